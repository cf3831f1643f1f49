import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../driver/check.ts";
import { explore } from "../../driver/explore.ts";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { DeviceError } from "../../opencl/device.ts";
import { EXAMPLES } from "./examples.ts";

const noWebGpu = () => Promise.reject(new DeviceError("There is no WebGPU."));

test("every source in the folder is in the gallery", () => {
  const files = readdirSync(import.meta.dirname).filter((file) => !file.endsWith(".ts"));
  expect(EXAMPLES).toHaveLength(files.length);
});

// e2e/gallery.spec.ts validates them with WebGPU.
test.for(EXAMPLES)("$name compiles with no complaint, and validates", async ({ workspace }) => {
  const frontend = await frontendFor(workspace.language);
  const { diagnostics, exitStatus, generated } = explore(workspace, frontend, () => {});
  expect(diagnostics).toEqual([]);
  expect(exitStatus).toBe(0);

  const offload = generated.offersParallelOffload ? "parallel" : undefined;
  const outcome = await check({ ...workspace, offload }, frontend, noWebGpu);
  expect(outcome.verdict, outcome.summary).toMatch(/^(exact|within-rounding)$/);
  expect(outcome.device.kind, outcome.summary).toBe("simulator");
});
