// Pipelines that are stored in images, from the source to each device.

import { afterAll, describe, expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { compiled } from "../emit/testing/compile.ts";
import { ProjectFolder } from "../emit/testing/project-folder.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { imagesOf } from "../ir/module.ts";
import { lower } from "../lower/lower.ts";
import { compileOrThrow } from "../opencl/testing/run.ts";
import { chooseProblem } from "../validate/problem/choose.ts";
import { validate } from "../validate/validate.ts";
import { nodeWebGpu } from "../webgpu/testing/node-gpu.ts";
import { simulate } from "./simulation.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

const TEXTURE = "store_in(MemoryType::GPUTexture)";
const TILES = "gpu_tile(x, y, xi, yi, 8, 4)";

function source(body: string, input = "UInt(8), 2") {
  return `
    ImageParam in(${input}, "in");
    Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");
    Func f("f"), g("g"), h("h"), out("out");
    ${body}
    out.compile_to_file("textured", {in}, "textured");`;
}

/** Images of each rank, written by the host and by kernels, in vectors, and as a Tuple. */
const EVERYTHING = source(`
  in.${TEXTURE};
  Func clamped = BoundaryConditions::repeat_edge(in);
  h(x) = cast<int16_t>(x * 300);
  f(x, y) = {clamped(x - 1, y) + clamped(x, y + 2), h(x / 2) * 0.5f, clamped(x, y) > 99};
  g(c, x, y) = cast<int8_t>(f(x, y - 1)[0] * c) + select(f(x, y)[2], cast<int8_t>(1), cast<int8_t>(2));
  out(x, y) = cast<uint16_t>(g(0, x + 1, y) - g(2, x, y)) + cast<uint16_t>(cast<int>(f(x, y)[1]));
  h.compute_root().${TEXTURE};
  f.compute_root().vectorize(x, 4).${TILES}.${TEXTURE};
  g.compute_root().reorder_storage(x, y, c).${TILES}.${TEXTURE};
  out.vectorize(x, 2).${TILES}.output_buffer().${TEXTURE};`);

async function prepare(text: string, options = {}) {
  const pipeline = await capturePipeline(text);
  const { module, diagnostics } = lower(pipeline, {
    target: "opencl",
    offload: "none",
    ...options,
  });
  const images = [...imagesOf(module.kernels)].map(({ name }) => name).sort();
  const problem = chooseProblem(pipeline, module);
  return { pipeline, module, problem, diagnostics, images };
}

function kernelsOf({ module }, edit = (text: string) => text) {
  return compileOrThrow(edit(listingText(emitKernels(module))));
}

describe("a pipeline of images", () => {
  test("is right on the simulator and on WebGPU", async () => {
    const subject = await prepare(EVERYTHING);
    expect(subject.images).toEqual(["f.0", "f.1", "f.2", "g", "h", "in", "out"]);
    expect(subject.diagnostics).toEqual([]);
    expect(await simulate(subject, kernelsOf(subject))).toMatchObject({ verdict: "exact" });
    const device = await gpu.open(kernelsOf(subject));
    expect(await validate({ ...subject, device })).toMatchObject({ verdict: "exact" });
  });

  test("is right on PoCL, and clean under Oclgrind", async () => {
    const folder = new ProjectFolder(await compiled(EVERYTHING));
    expect(folder.succeed("make -s OPTIMIZE=-O0 check")).toContain("exact");
    const checked = folder.succeed("oclgrind --check-api --data-races make -s check");
    expect(checked).not.toMatch(/data race|Invalid|error/);
  });

  test.each(["cuda", "cpu"])("has plain buffers on the target %s", async (target) => {
    expect(await prepare(EVERYTHING, { target })).toMatchObject({ images: [], diagnostics: [] });
  });
});

test.each([
  [
    "an interleaved input",
    `in.${TEXTURE}.dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);
    out(x, y) = in(x - 2, y, 0) + in(x, y, 2); out.${TILES};`,
    "UInt(8), 3",
    ["in"],
  ],
  [
    "a Func that the host updates",
    `f(x, y) = in(x, y); f(x, 0) += 1; out(x, y) = f(x, y) * 2;
    f.compute_root().${TILES}.${TEXTURE}; out.${TILES}.${TEXTURE};`,
    "Int(32), 2",
    ["f", "out"],
  ],
  [
    "a sliding window in a host loop",
    `f(x, y) = in(x, y); out(x, y) = f(x, y) + f(x, y + 1);
    f.store_root().compute_at(out, y).gpu_tile(x, xi, 8).${TEXTURE}; out.gpu_tile(x, xi, 8);`,
    "Float(32), 2",
    ["f"],
  ],
])("%s can be an image", async (_, body, input, images) => {
  const subject = await prepare(source(body, input));
  expect(subject.images).toEqual(images);
  expect(await simulate(subject, kernelsOf(subject))).toMatchObject({ verdict: "exact" });
});

test.each([
  ["cannot hold int64", `f(x, y) = cast<int64_t>(in(x, y)); f.compute_root().${TILES};`],
  ["4 dimensions", `f(x, y, c, xi) = in(x, y); f.compute_root();`, "f(x, y, 0, 1)"],
  ["inside a kernel", "f(x, y) = in(x, y); f.compute_at(out, x);"],
  [
    "both reads and writes",
    `f(x, y) = in(x, y); f(x, y) += 1; f.compute_root().update().${TILES};`,
  ],
  [
    "no kernel uses it",
    "f(x, y) = in(x, y); g(x, y) = f(x, y); f.compute_root(); g.compute_root();",
    "g(x, y)",
  ],
])("a buffer takes its place, with the warning: %s", async (reason, body, use = "f(x, y)") => {
  const subject = await prepare(source(`${body} f.${TEXTURE}; out(x, y) = ${use}; out.${TILES};`));
  expect(subject.images).toEqual([]);
  expect(subject.diagnostics).toMatchObject([
    { severity: "warning", code: "no-image", message: expect.stringContaining(reason) },
  ]);
  expect(await simulate(subject, kernelsOf(subject))).toMatchObject({ verdict: "exact" });
});

test.each([
  [
    /(read_imageui\(in, )/,
    "$1(int2)(0, 1) + ",
    /reads in at \(0, 45\), outside the 67 x 45 pixels/,
  ],
  [/(write_imageui\(out, )/, "$1(int2)(-1, 0) + ", /writes out at \(-1, 0\), outside the 67 x 45/],
  [
    /(write_imageui\(out, )/,
    "$1(int2)(1, 0) * ",
    /writes out at \(0, 0\), which work-item \(0, 0\)/,
  ],
  ["read_imageui", "read_imagei", /calls read_imagei on in, whose pixels are uchar/],
  ["read_imageui(in,", "read_imageui(in, CLK_FILTER_LINEAR,", /an int position and a sampler for/],
  ["read_imageui(in,", "read_imageui(in, CLK_ADDRESS_REPEAT,", /a sampler that repeats whole/],
])("an edit of %s to %s is found", async (from, to, message) => {
  const body = `in.${TEXTURE}; out(x, y) = in(x, y); out.${TILES}.${TEXTURE};`;
  const subject = await prepare(source(body));
  const edited = kernelsOf(subject, (text) => text.replace(from, to));
  expect((await simulate(subject, edited)).findings[0].message).toMatch(message);
});

test("a pipeline whose rows the two sides share has no images", async () => {
  const body = `in.${TEXTURE}; out(x, y) = in(x, y); out.${TILES};`;
  const { images, diagnostics } = await prepare(source(body), { hybrid: true });
  expect(images).toEqual([]);
  expect(diagnostics).toMatchObject([{ code: "no-image" }]);
});
