// Runs the conformance cases and the hand-written kernels on WebGPU, on the adapter that Dawn finds.
// Usage: npm run test:webgpu [-- WORD...]

import { spawnSync } from "node:child_process";
import { bundle } from "./bundle.js";

const tool = await bundle("src/cli/testing/check-webgpu.ts", "dist/tools");
const { status } = spawnSync(process.execPath, [tool, ...process.argv.slice(2)], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
