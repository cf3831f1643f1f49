// The page's verdict on every conformance case, with WebGPU running in Node.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { frontendFor } from "../frontend/testing/capture.ts";
import { nodeWebGpu } from "../webgpu/testing/node-gpu.ts";
import { check } from "./check.ts";
import { VALUE_CASES } from "./testing/cases.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

async function verdictOn(workspace) {
  return check(workspace, await frontendFor(workspace.language), (program) => gpu.open(program));
}

function workspaceOf(spec) {
  const { language, folder, source, func, generator_params, params, outputs } = spec;
  const sizes = Object.entries(outputs).map(([name, { extents }]) => [name, extents]);
  const extents = spec.only_at_extents ? Object.fromEntries(sizes) : undefined;
  const text = readFileSync(join(folder, source), "utf8");
  return { language, source: text, func, generatorParams: generator_params, params, extents };
}

const WITH_DOUBLES = VALUE_CASES.find(({ name }) => name === "types/doubles_and_bools");

// The large cases take minutes on a software GPU. They run on PoCL, in src/cli/corpus.test.ts.
const ON_WEBGPU = VALUE_CASES.filter(
  (spec) => spec !== WITH_DOUBLES && !spec.name.startsWith("large/"),
);

test.for(ON_WEBGPU)("$name validates", async (spec) => {
  const { verdict, summary, device } = await verdictOn(workspaceOf(spec));
  expect(verdict, summary).toMatch(/^(exact|within-rounding)$/);
  expect(device?.kind).toBe(spec.min_kernels > 0 ? "webgpu" : undefined);
});

test("a kernel that WebGPU cannot express is judged by the simulator, with the reason", async () => {
  const { verdict, summary, device } = await verdictOn(workspaceOf(WITH_DOUBLES));
  expect(verdict).toMatch(/^(exact|within-rounding)$/);
  expect(device?.kind).toBe("simulator");
  expect(summary).toMatch(/double/);
});

test.for([
  [{ params: { gian: 1 } }, /no parameter named "gian". It has: gain/],
  [{ params: { gain: 0.5 } }, /gain has type int32/],
  [{ extents: { f: [8, 8] } }, /f is 1-dimensional/],
  [{ extents: { f: [3] } }, /\bf\b.*GuardWithIf/],
  [{ kernels: "__kernel void other(void) {}" }, /compute_f/],
])("a link's %j is an error that says why", async ([settings, reason]) => {
  const source = `Param<int> gain("gain"); Var x, xi; Func f("f"); f(x) = x * gain; f.gpu_tile(x, xi, 8);`;
  const { verdict, summary } = await verdictOn({ language: "cpp", source, ...settings });
  expect(summary).toMatch(reason);
  expect(verdict).toBe("error");
});
