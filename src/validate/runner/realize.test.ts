import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { denseArray } from "../../ir/array.ts";
import { lower } from "../../lower/lower.ts";
import { Refusal } from "../refusal.ts";
import { realize } from "./realize.ts";

async function realizeInto(body, array, canGrow) {
  const pipeline = await capturePipeline(`Var x("x"), y("y"), xi("xi"); Func out("out"); ${body}`, {
    func: "out",
  });
  const { module } = lower(pipeline, { target: "cpu", offload: "none" });
  const printed = [];
  realize(module, [array], canGrow, (text) => printed.push(text));
  return { values: [...array.elements], printed };
}

test("an output may have any mins and a padded stride", async () => {
  const dims = [
    { min: -1, extent: 2, stride: 1 },
    { min: 5, extent: 2, stride: 3 },
  ];
  const array = { type: "i32", dims, elements: new Int32Array(5) };
  const { values } = await realizeInto("out(x, y) = x + 10 * y;", array, false);
  expect(values).toEqual([49, 50, 0, 59, 60]);
});

test.each(["ShiftInwards", "RoundUp"])(
  "a %s tile outgrows an output only if allowed",
  async (tail) => {
    const body = `out(x) = x * x; out.split(x, x, xi, 8, TailStrategy::${tail});`;
    expect((await realizeInto(body, denseArray("i32", [3]), true)).values).toEqual([0, 1, 4]);
    await expect(realizeInto(body, denseArray("i32", [3]), false)).rejects.toThrow(Refusal);
  },
);

test("an output that starts as undef is updated in place", async () => {
  const array = { ...denseArray("i32", [3]), elements: Int32Array.of(5, 6, 7) };
  const { values } = await realizeInto("out(x) = undef<int>(); out(1) *= 2;", array, false);
  expect(values).toEqual([5, 12, 7]);
});

test("prints arrive in order", async () => {
  const { printed } = await realizeInto(
    'out(x) = print(x / 2.0f, "at", x);',
    denseArray("f32", [2]),
    true,
  );
  expect(printed).toEqual(["0.000000 at 0\n", "0.500000 at 1\n"]);
});

test("an input without data is refused by name", async () => {
  const run = realizeInto(
    'ImageParam photo(Int(32), 1, "photo"); out(x) = photo(x);',
    denseArray("i32", [2]),
    true,
  );
  await expect(run).rejects.toThrow("photo has been given no data");
});
