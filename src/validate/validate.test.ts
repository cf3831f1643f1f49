import { afterAll, expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { lower } from "../lower/lower.ts";
import { compileKernels } from "../opencl/compile.ts";
import { nodeWebGpu } from "../webgpu/testing/node-gpu.ts";
import { chooseProblem } from "./problem/choose.ts";
import { validate } from "./validate.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

const DECLARATIONS = `ImageParam input(Float(32), 1, "input");
  Var x("x"), xi("xi");
  Func scaled("scaled"), out("out");
  scaled(x) = input(x) * 0.3f;
  out(x) = scaled(x) + scaled(x + 1);`;

/** The device computes the first stage, and the host the second. */
const SPLIT = `${DECLARATIONS} scaled.compute_root().gpu_tile(x, xi, 16);`;

async function verdictOf(source, { editKernels = (text) => text, editHost = (host) => host } = {}) {
  const pipeline = await capturePipeline(source, { func: "out" });
  const lowered = lower(pipeline, { target: "opencl", offload: "none" }).module;
  const module = { ...lowered, host: editHost(lowered.host) };
  const problem = chooseProblem(pipeline, module);
  const device = await gpu.open(
    compileKernels(editKernels(listingText(emitKernels(module)))).program,
  );
  try {
    return await validate({ pipeline, module, problem, device });
  } finally {
    device.dispose();
  }
}

test("generated kernels are exact, and the trace shows each transfer", async () => {
  const { verdict, trace } = await verdictOf(SPLIT);
  expect(verdict).toBe("exact");
  expect(trace.filter(({ kind }) => kind !== "allocate")).toMatchObject([
    { kind: "copy", buffer: "input", to: "device", bytes: 4 * 1004 },
    { kind: "launch", groups: [63, 1, 1], groupSize: [16, 1, 1] },
    { kind: "copy", buffer: "scaled", to: "host", bytes: 4 * 1004 },
  ]);
});

test.each([
  ["0.30000004f", "within-rounding"],
  ["0.30001f", "wrong"],
])("a kernel whose 0.3f is edited to %s is %s", async (constant, expected) => {
  const editKernels = (text) => text.replace("0.3f", constant);
  expect((await verdictOf(SPLIT, { editKernels })).verdict).toBe(expected);
});

test("a host program that lacks a copy is wrong", async () => {
  const editHost = (host) => host.filter((stmt) => stmt.action !== "copy" || stmt.side !== "host");
  expect((await verdictOf(SPLIT, { editHost })).verdict).toBe("wrong");
});

test("a pipeline with no kernels needs no device", async () => {
  const pipeline = await capturePipeline(DECLARATIONS, { func: "out" });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const { summary } = await validate({
    pipeline,
    module,
    problem: chooseProblem(pipeline, module),
  });
  expect(summary).toBe("1003 of 1003 values equal the reference.");
});
