import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../driver/check.ts";
import { explore } from "../../driver/explore.ts";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { listingText } from "../../ir/listing.ts";
import { BUILTIN_NAMES } from "../../opencl/check/builtins.ts";
import { DeviceError } from "../../opencl/device.ts";
import { explain } from "../help/explain.ts";
import { EXAMPLES } from "./examples.ts";

const noWebGpu = () => Promise.reject(new DeviceError("There is no WebGPU."));

/** The calls of OpenCL, and of the runtime, on which hovering would say nothing. */
function unexplainedCalls({ host, kernels }) {
  const callsIn = (listing) => listingText(listing).match(/\w+(?=\()/g) ?? [];
  return [
    ...callsIn(host).filter(
      (name) => /^(cl[A-Z]|offload_)/.test(name) && !explain("cpp", "", name),
    ),
    ...callsIn(kernels).filter(
      (name) => BUILTIN_NAMES.includes(name) && !explain("opencl", "", name),
    ),
  ];
}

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
  expect(unexplainedCalls(generated)).toEqual([]);

  const offload = generated.offersParallelOffload ? "parallel" : undefined;
  const outcome = await check({ ...workspace, offload }, frontend, noWebGpu);
  expect(outcome.verdict, outcome.summary).toMatch(/^(exact|within-rounding)$/);
  expect(outcome.device.kind, outcome.summary).toBe("simulator");
});
