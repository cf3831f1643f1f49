// Checks random pipelines with random schedules, by seed.
// Usage: node scripts/fuzz.js project|halide FIRST END

import { build } from "vite";

const [peer, ...seeds] = process.argv.slice(2);
if (!["project", "halide"].includes(peer) || seeds.length !== 2) {
  console.error("Usage: node scripts/fuzz.js project|halide FIRST END");
  process.exit(2);
}
await build({
  configFile: false,
  publicDir: false,
  logLevel: "error",
  build: { ssr: "src/lower/testing/random/campaign.ts", outDir: "dist/fuzz" },
});
await import("../dist/fuzz/campaign.js");
