import { afterAll, expect, test, vi } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { lower } from "../lower/lower.ts";
import { DeviceError } from "../opencl/device.ts";
import { compileOrThrow } from "../opencl/testing/run.ts";
import { Simulator } from "../simulator/simulator.ts";
import { nodeWebGpu } from "../webgpu/testing/node-gpu.ts";
import { arbitrate } from "./arbitrate.ts";

const sourceOf = (type) => `ImageParam in(${type}, 1, "in");
Var x("x"), xo("xo"), xi("xi");
Func staged("staged"), out("out");
staged(x) = in(x) + 211;
out(x) = staged(x) + staged(x + 1);
out.gpu_tile(x, xo, xi, 16);
staged.compute_at(out, xo).gpu_threads(x);`;

const gpu = nodeWebGpu();
const onWebGpu = (program) => gpu.open(program);
afterAll(() => gpu.dispose());

async function caseOf({ type = "Int(32)", edit = (text) => text, given = {} } = {}) {
  const pipeline = await capturePipeline(sourceOf(type), { language: "cpp" });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const generated = listingText(emitKernels(module));
  const text = edit(generated);
  return {
    pipeline,
    module,
    given,
    program: compileOrThrow(text),
    isEdited: text !== generated,
    generated,
  };
}

/** A GPU that runs another text than the one that it is given. */
const gpuRunning = (text) => async () =>
  Object.assign(new Simulator(compileOrThrow(text)), { kind: "webgpu" });

const misread = (text) => text.replace("211", "212");

test("a fault in either variant shows, whichever is picked", async () => {
  const source = `ImageParam in(Int(32), 1, "in");
    Var x("x"), xi("xi");
    Func out("out");
    out(x) = in(x) + in(x + 1) + 211;
    out.gpu_tile(x, xi, 16);`;
  const pipeline = await capturePipeline(source, { language: "cpp" });
  const { module } = lower(pipeline, { target: "opencl", offload: "none", localVariants: true });
  const text = listingText(emitKernels(module));
  const summaryOf = async (kernels, variant) => {
    const program = compileOrThrow(kernels);
    const subject = { pipeline, module: { ...module, settings: { variant } }, given: {}, program };
    const { verdict, summary } = await arbitrate(subject, gpuRunning(kernels));
    return `${verdict}. ${summary}`;
  };
  expect(await summaryOf(text)).toMatch(/^exact.*Both variants pass/);
  for (const faulty of ["local", "nolocal"]) {
    const start = text.indexOf(`void compute_out_${faulty}`);
    const edited = text.slice(0, start) + misread(text.slice(start));
    for (const picked of ["local", "nolocal"]) {
      expect(await summaryOf(edited, picked)).toContain(`wrong. With the ${faulty} variant:`);
    }
  }
});

test("WebGPU gives the verdict when the two agree", async () => {
  const right = await arbitrate(await caseOf(), onWebGpu);
  expect(right).toMatchObject({ verdict: "exact", device: { kind: "webgpu" } });
  const wrong = await arbitrate(await caseOf({ edit: misread }), onWebGpu);
  expect(wrong).toMatchObject({ verdict: "wrong", device: { kind: "webgpu" } });
  expect([right.suspect, wrong.suspect]).toEqual([undefined, undefined]);
});

test.for([
  ["data-race", ""],
  ["runaway-loop", "for (;;) {}"],
])("a kernel with a %s never reaches the GPU", async ([code, replacement]) => {
  const open = vi.fn(onWebGpu);
  const edit = (text) => text.replace(/barrier\(.*?;/, replacement);
  const ruling = await arbitrate(await caseOf({ edit }), open);
  expect(ruling).toMatchObject({ verdict: "wrong", device: { kind: "simulator" } });
  expect(ruling.simulation.findings[0].code).toBe(code);
  expect(open).not.toHaveBeenCalled();
});

test("the simulator stands in for doubles, and for a device that is lost", async () => {
  const doubles = await arbitrate(await caseOf({ type: "Float(64)" }), onWebGpu);
  expect(doubles).toMatchObject({ verdict: "exact", device: { kind: "simulator" } });
  expect(doubles.summary).toContain("double");

  const lost = await arbitrate(await caseOf(), async (program) =>
    Object.assign(new Simulator(program), { read: () => Promise.reject(new DeviceError("Lost")) }),
  );
  expect(lost).toMatchObject({ verdict: "exact", device: { kind: "simulator" } });
  expect(lost.summary).toMatch(/Lost\.$/);
});

test("where the two disagree, the simulator names the suspect", async () => {
  const subject = await caseOf();
  expect(await arbitrate(subject, gpuRunning(misread(subject.generated)))).toMatchObject({
    verdict: "exact",
    device: { kind: "simulator" },
    suspect: "device",
  });
  expect(
    await arbitrate(await caseOf({ edit: misread }), gpuRunning(subject.generated)),
  ).toMatchObject({
    verdict: "wrong",
    device: { kind: "simulator" },
    suspect: "kernel",
  });
});

test("a large problem is simulated in full only if the GPU does not settle it", async () => {
  const subject = await caseOf({ given: { extents: new Map([["out", [300_000]]]) } });
  const simulated = async (open) => {
    const { verdict, simulation } = await arbitrate(subject, open);
    expect(verdict).toBe("exact");
    return simulation.validation.outputs.get("out").elements.length;
  };
  expect(await simulated(gpuRunning(subject.generated))).toBeLessThan(10_000);
  expect(await simulated(() => Promise.reject(new DeviceError("None.")))).toBe(300_000);
});
