import { readdirSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { check } from "../../driver/check.ts";
import { explore } from "../../driver/explore.ts";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { nodeWebGpu } from "../../webgpu/testing/node-gpu.ts";
import { EXAMPLES } from "./examples.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

test("every source in the folder is in the gallery", () => {
  const files = readdirSync(import.meta.dirname).filter((file) => !file.endsWith(".ts"));
  expect(EXAMPLES).toHaveLength(files.length);
});

// The simulator runs first, and WebGPU gives the verdict only if the two agree.
test.for(EXAMPLES)("$name compiles with no complaint, and validates", async ({ workspace }) => {
  const frontend = await frontendFor(workspace.language);
  const { diagnostics, exitStatus, generated } = explore(workspace, frontend, () => {});
  expect(diagnostics).toEqual([]);
  expect(exitStatus).toBe(0);

  const offload = generated.offersParallelOffload ? "parallel" : undefined;
  const outcome = await check({ ...workspace, offload }, frontend, (program) => gpu.open(program));
  expect(outcome.verdict, outcome.summary).toMatch(/^(exact|within-rounding)$/);
  expect(outcome.device.kind, outcome.summary).toBe("webgpu");
});
