import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { lower } from "../../lower/lower.ts";
import { validate } from "../validate.ts";
import { chooseProblem } from "./choose.ts";
import { randomArray } from "./random.ts";

/** Also checks that the problem runs. */
async function choose(body, given) {
  const declarations = `ImageParam input(UInt(16), 2, "input"); Func out("out");
    Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");`;
  const pipeline = await capturePipeline(`${declarations}\n${body}`, { func: "out" });
  const { module } = lower(pipeline, { target: "cpu", offload: "none" });
  const problem = chooseProblem(pipeline, module, given);
  expect((await validate({ pipeline, module, problem })).verdict).toBe("exact");
  const field = (dims, name) => dims?.map((dim) => dim[name]);
  const input = problem.inputs.get("input")?.dims;
  return {
    problem,
    out: field(problem.outputs.get("out"), "extent"),
    outStrides: field(problem.outputs.get("out"), "stride"),
    input: field(input, "extent"),
    inputMins: field(input, "min"),
  };
}

const EDGE = "Func edge = BoundaryConditions::repeat_edge(input);";

test.each([
  [
    "passes two tiles",
    "out(x, y) = input(x, y); out.gpu_tile(x, y, xi, yi, 64, 4);",
    { out: [131, 45] },
  ],
  [
    "stays inside a huge guarded tile",
    "out(x, y) = x + y; out.tile(x, y, xi, yi, 2048, 2048, TailStrategy::GuardWithIf);",
    { out: [64, 64] },
  ],
  [
    "is a multiple where the schedule needs one",
    "out(x, y) = input(x, y); out.gpu_tile(x, y, xi, yi, 16, 8, TailStrategy::RoundUp);",
    { out: [80, 48], input: [80, 48] },
  ],
  [
    "gives a stencil its border",
    "out(x, y) = input(x - 1, y) + input(x + 2, y);",
    { input: [70, 45], inputMins: [-1, 0] },
  ],
  [
    "meets a boundary on both sides",
    `${EDGE} out(x, y) = edge(y - 2, x) + edge(y + 2, x);`,
    { input: [45, 67] },
  ],
  [
    "scales the input of a downsampling",
    `${EDGE} out(x, y) = edge(2 * x + 2, 2 * y);`,
    { input: [134, 90] },
  ],
  [
    "sizes an input that the output is bounded by",
    `${EDGE} out(x, y) = edge(x / 512, y); out.bound(x, 0, input.width());
     out.gpu_tile(x, y, xi, yi, 32, 1, TailStrategy::RoundUp);`,
    { out: [64, 64], input: [64, 64] },
  ],
  ["obeys bounds", "out(x, y) = input(x, y); out.bound(y, 0, 4);", { out: [67, 4] }],
  ["reaches every plane", "out(x, y, c) = select(c == 5, 0, input(x, y));", { out: [67, 45, 7] }],
  [
    "interleaves",
    `out(x, y, c) = input(x, y);
     out.output_buffer().dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);`,
    { outStrides: [3, 201, 1] },
  ],
  [
    "aligns",
    "out(x, y) = input(x, y); input.dim(0).set_extent(input.width() / 8 * 8);",
    { input: [72, 45] },
  ],
  [
    "stays inside an input of a fixed size",
    "out(x, y) = input(x - 1, y); input.dim(0).set_bounds(0, 50);",
    { out: [29, 19], input: [50, 35] },
  ],
  [
    "keeps a filter small",
    "RDom r(input); out(x, y) = sum(input(r.x, r.y) * (x + r.x) * (y + r.y));",
    { out: [67, 45], input: [7, 5] },
  ],
  [
    "keeps a promise",
    "Func lut; lut(x) = x * 3; lut.compute_root(); out(x, y) = lut(unsafe_promise_clamped(cast<int>(input(x, y)), 0, 255));",
    { out: [67, 45] },
  ],
])("the chosen problem %s", async (_, body, expected) => {
  expect(await choose(body)).toMatchObject(expected);
});

test("parameters take their value, their estimate or something in range", async () => {
  const { problem } = await choose(`Param<int> a("a"), b("b"), low("low"), free("free");
    a.set(11);
    b.set_estimate(12);
    low.set_range(20, 30);
    out(x, y) = input(x, y) + a + b + low + free;`);
  const { free, ...rest } = Object.fromEntries(problem.params);
  expect(rest).toEqual({ a: 11, b: 12, low: 20 });
  expect(free).toBeGreaterThan(1);
});

test("given extents are kept, or refused in the host program's words", async () => {
  const body = "out(x, y) = input(x, y); out.gpu_tile(x, y, xi, yi, 8, 8);";
  const given = (extents) => ({ extents: new Map([["out", extents]]) });
  expect(await choose(body, given([9, 10]))).toMatchObject({ out: [9, 10], input: [9, 10] });
  await expect(choose(body, given([9, 3]))).rejects.toThrow("GuardWithIf");
});

test("random data stays the same between releases", () => {
  expect([...randomArray("u8", [2, 2], 1).elements]).toEqual([82, 52, 206, 54]);
  expect([...randomArray("i64", [2], 7).elements]).toEqual([-30n, 397n]);
  expect([...randomArray("f32", [1], 0xffffffff).elements]).toEqual([8311929 / 2 ** 24]);
});

test("a long reduction is shortened only on request, and never if its length is given", async () => {
  const body = `Param<int> taps("taps", 64); RDom r(0, taps); ${EDGE} out(x, y) = sum(edge(x + r, y));`;
  const tapsWith = async (given) =>
    (await choose(body, { work: 1, ...given })).problem.params.get("taps");
  expect(await tapsWith({})).toBe(64);
  expect(await tapsWith({ mayShortenLoops: true })).toBe(4);
  expect(await tapsWith({ mayShortenLoops: true, params: new Map([["taps", 20]]) })).toBe(20);
});

test("a tile too large for any buffer is refused", async () => {
  const splits = "split(x, x, xi, 1 << 30).split(x, x, yi, 1 << 30).split(x, x, c, 1 << 30)";
  await expect(choose(`out(x, y) = x; out.${splits};`)).rejects.toThrow("out cannot be tested");
});
