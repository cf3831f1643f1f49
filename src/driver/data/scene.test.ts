// The sizes and the data that the page draws, with and without a user's files.

import { encode as encodePng } from "fast-png";
import { expect, test } from "vitest";
import { encodeNpy } from "../../emit/npy.ts";
import { rawNpy } from "../../emit/testing/raw-npy.ts";
import { denseArray } from "../../ir/array.ts";
import { controlsOf } from "./controls.ts";
import { sceneOf } from "./survey.ts";
import { BLUR, extentsOf, subjectOf, valueAt } from "./testing/subject.ts";
import { readUpload } from "./upload.ts";

const GREY = `ImageParam in(UInt(8), 2, "in");`;
const COLOUR = `ImageParam in(Float(32), 3, "in"); out(x, y, c) = in(x, y, c);`;

function png(width, height, pixel, depth = 8) {
  const values = Array.from({ length: width * height }, () => pixel).flat();
  const data = depth === 8 ? Uint8Array.from(values) : Uint16Array.from(values);
  return readUpload("a.png", encodePng({ width, height, data, depth, channels: pixel.length }));
}

function npy(type, extents, value = 0) {
  const array = denseArray(type, extents);
  array.elements.fill(value);
  return readUpload("a.npy", encodeNpy(array));
}

async function scene(body, upload, settings) {
  const { problem, origins, objections } = sceneOf(
    await subjectOf(body, settings, upload ? { in: await upload } : {}),
  );
  const [input, output] = [problem.inputs.get("in"), extentsOf(problem.outputs.get("out"))];
  return { input, output, origin: origins.get("in"), objections };
}

test.for([
  ["no estimates", BLUR, [100, 68]],
  ["estimates", `${COLOUR} out.set_estimates({{0, 1536}, {0, 2560}, {0, 4}});`, [96, 160, 4]],
  ["a bound", `${COLOUR} out.bound(x, 0, 40);`, [40, 68, 3]],
])("with %s, a sample picture has a legal size", async ([, body, output]) => {
  expect(await scene(body)).toMatchObject({ output, origin: "sample data", objections: [] });
});

test("data that breaks a requirement gives way to data that keeps it", async () => {
  const body = `${GREY} out(x, y) = require(in(x, y) < 128, in(x, y));`;
  expect((await scene(body)).origin).toBe("random data");
});

test("an input's size sets that of an output which has none", async () => {
  const body = `${GREY} out(x, y) = in(x + 2, y) + in(x, y);`;
  const sizes = async (extents) => {
    const { input, output } = await scene(body, undefined, { extents });
    return [extentsOf(input.dims), output].join(" to ");
  };
  expect(await sizes({ in: [40, 30] })).toBe("40,30 to 38,30");
  expect(await sizes({ in: [40, 30], out: [8, 8] })).toBe("40,30 to 8,8");
  await expect(sizes({ in: [40, 30], out: [40, 30] })).rejects.toThrow("must be 42×30, not 40×30");
  await expect(sizes({ in: [40] })).rejects.toThrow(/dimension/);
});

test.for(["in", "out"])(
  "a size of %s too large to draw is set aside, with a word",
  async (name) => {
    const extents = { [name]: [4000, 3000] };
    const { output, objections } = await scene(BLUR, undefined, { extents });
    expect(output).toEqual([100, 68]);
    expect(objections).toEqual([expect.stringContaining("smaller than the sizes given")]);
  },
);

test.for([
  ["a boundary condition", BLUR, [50, 37]],
  ["a bare stencil", `${GREY} out(x, y) = in(x - 1, y) + in(x + 1, y + 3);`, [48, 34]],
  ["a mirror", `${GREY} out(x, y) = BoundaryConditions::mirror_image(in)(x, y);`, [50, 37]],
  ["a transpose", `${GREY} out(x, y) = in(y, x);`, [37, 50]],
  ["a halving", `${GREY} out(x, y) = in(2 * x, 2 * y) + in(2 * x + 1, 2 * y + 1);`, [25, 18]],
  ["a doubling", `${GREY} out(x, y) = in(x / 2, y / 2);`, [100, 74]],
  [
    "whole tiles",
    `${GREY} out(x, y) = in(x, y); out.gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::RoundUp);`,
    [48, 32],
  ],
  [
    "a histogram",
    `${GREY} RDom r(in); out(x) = 0; out(in(r.x, r.y)) += 1; out.bound(x, 0, 256);`,
    [256],
  ],
])("the output of %s follows a picture's size", async ([, body, output]) => {
  const fitted = await scene(body, png(50, 37, [9]));
  expect(fitted).toMatchObject({ output, origin: "a.png", objections: [] });
  expect(extentsOf(fitted.input.dims)).toEqual([50, 37]);
});

test("a picture takes its input's type and layout", async () => {
  const planar = await scene(COLOUR, png(20, 20, [255, 0, 51]));
  expect([0, 1, 2].map((c) => valueAt(planar.input, 3, 3, c))).toEqual([1, 0, Math.fround(0.2)]);

  const strides = "in.dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);";
  const interleaved = await scene(COLOUR + strides, png(20, 20, [255, 0, 0, 255]));
  expect([...interleaved.input.elements.slice(0, 4)]).toEqual([1, 0, 0, 1]);

  expect(valueAt((await scene(BLUR, png(20, 20, [0, 255, 0]))).input, 0, 0)).toBe(150);

  const wide = `ImageParam in(UInt(16), 2, "in"); out(x, y) = in(x, y);`;
  expect(valueAt((await scene(wide, png(20, 20, [12345], 16))).input, 0, 0)).toBe(12345);
});

test("a large picture is shrunk, and says so", async () => {
  const { input, origin } = await scene(BLUR, png(801, 400, [7]));
  expect([extentsOf(input.dims), origin]).toEqual([[401, 200], "a.png, at 1/2 size"]);
  expect(new Set(input.elements)).toEqual(new Set([7]));
});

test("an array of another type is converted if its values allow", async () => {
  const { input, origin } = await scene(BLUR, npy("i64", [20, 20], 200n));
  expect([valueAt(input, 1, 1), origin]).toEqual([200, "a.npy, converted from int64"]);
});

test.for([
  [BLUR, () => npy("f32", [20, 20], 0.5), "holds float32 values such as 0.5, which uint8 cannot"],
  [BLUR, () => npy("u8", [20]), "a.npy is 1-dimensional, and in is 2-dimensional"],
  [BLUR, () => png(5, 5, [0]), "a.png does not fit: "],
  [`${BLUR} in.dim(0).set_extent(64);`, () => png(50, 37, [0]), "in must be 64×37, not 50×37"],
  [`ImageParam in(Int(32), 1, "in"); out(x) = in(x);`, () => png(5, 5, [0]), "is a picture"],
])("a file that does not fit is set aside (%#)", async ([body, upload, message]) => {
  const { origin, objections } = await scene(body, upload());
  expect([origin, objections]).toEqual(["sample data", [expect.stringContaining(message)]]);
});

test.for([
  ["a.npy", rawNpy({ type: ">u2" }), "a.npy is big-endian"],
  ["a.png", rawNpy(), "a.png cannot be read as PNG"],
  ["a.gif", new Uint8Array(), "not named as a PNG, JPEG or .npy file"],
])("%s is refused by name (%#)", async ([name, bytes, message]) => {
  await expect(readUpload(name, bytes)).rejects.toThrow(message);
});

test("the controls list what can be set, with its limits", async () => {
  const source = `enum class Mode { Soft, Hard };
    class G : public Generator<G> { public:
      GeneratorParam<int> radius{"radius", 2, 1, 9};
      GeneratorParam<float> gain{"gain", 0.1f};
      GeneratorParam<bool> flip{"flip", false};
      GeneratorParam<Mode> mode{"mode", Mode::Soft, {{"soft", Mode::Soft}, {"hard", Mode::Hard}}};
      Input<float> amount{"amount", 0.5f, 0.1f, 2.0f};
      Output<Buffer<float, 1>> out{"out"};
      void generate() { Var i("i"); out(i) = amount; }
    };
    HALIDE_REGISTER_GENERATOR(G, g)`;
  const { rebuilt } = await subjectOf("", { source, generatorParams: { mode: "hard" } });
  expect(controlsOf(rebuilt.pipeline)).toEqual({
    inputs: [],
    params: [{ name: "amount", type: "float32", range: { min: 0.1, max: 2, isWhole: false } }],
    generatorParams: [
      { name: "radius", value: "2", range: { min: 1, max: 9, isWhole: true } },
      { name: "gain", value: "0.1" },
      { name: "flip", value: "false", choices: ["false", "true"] },
      { name: "mode", value: "hard", choices: ["soft", "hard"] },
    ],
    sizes: [{ name: "out", buffers: ["out"], axes: ["i"] }],
  });
});
