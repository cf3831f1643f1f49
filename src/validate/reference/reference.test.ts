import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { poisonValue } from "../arrays.ts";
import { BudgetExceeded, Refusal } from "../refusal.ts";
import { arrayOf, problemOf } from "../testing/problems.ts";
import { compileReference, runReference } from "./reference.ts";

function capture(body) {
  const declarations =
    'ImageParam input(Int(32), 1, "input"); Var x("x"), y("y"); Func out("out");';
  return capturePipeline(`${declarations}\n${body}`, { func: "out" });
}

async function valuesOf(body, extents, params = {}) {
  const pipeline = await capture(body);
  const problem = problemOf(pipeline, extents, { input: arrayOf("i32", [3, 1, 2]) }, params);
  return [...runReference(pipeline, problem).values()].flatMap(({ elements }) => [...elements]);
}

test("a read outside a buffer is refused by name", async () => {
  const values = valuesOf("out(x) = input(x + 1);", [3]);
  await expect(values).rejects.toThrow(Refusal);
  await expect(values).rejects.toThrow("input is read at (3), but covers only [0, 2]");
});

test("an arm that is not taken reads nothing", async () => {
  expect(await valuesOf("out(x) = select(x < 2, input(x + 1), -1);", [4])).toEqual([1, 2, -1, -1]);
});

test("a predicate guards the coordinates of a scatter", async () => {
  const body = "RDom r(0, 9); r.where(r < 3); out(x) = 0; out(input(r)) += r + 1;";
  expect(await valuesOf(body, [4])).toEqual([0, 2, 3, 1]);
});

test("updates along different dimensions see each other's results", async () => {
  const body = `RDom r(1, 2);
    out(x, y) = 1;
    out(r, y) += out(r - 1, y);
    out(x, r) += out(x, r - 1);
    out(x, y) *= 10;
    out(0, 0) = out(2, 2);`;
  expect(await valuesOf(body, [3, 3])).toEqual([90, 20, 30, 20, 40, 60, 30, 60, 90]);
});

test("a Tuple's elements are all read before any is written", async () => {
  const body = `RDom r(0, 5);
    out(x) = Tuple(0, 1);
    out(x) = Tuple(out(x)[1], out(x)[0] + out(x)[1] + r * 0);
    out(1) = Tuple(out(1)[1], out(1)[0]);`;
  expect(await valuesOf(body, [2])).toEqual([5, 8, 8, 5]);
});

test("undef stores nothing", async () => {
  const body = `out(x) = select(x == 0, undef<int>(), 7);
    out(x) = select(x == 2, x * 5, undef<int>());`;
  expect(await valuesOf(body, [3])).toEqual([poisonValue("i32"), 7, 10]);
});

test("a long scan and a long chain of Funcs do not exhaust the stack", async () => {
  const body = `RDom r(1, 99999);
    Func last;
    last(x) = 1;
    last(r) += last(r - 1);
    for (int i = 0; i < 300; i++) {
      Func next;
      next(x) = max(last(x - 1), last(x + 1));
      last = next;
    }
    out(x) = last(x + 90000);`;
  expect(await valuesOf(body, [1])).toEqual([90301]);
});

test.each([
  ['out(x) = require(input(x) > 1, x, "too small:", input(x));', "too small: 1"],
  ["out(x) = unsafe_promise_clamped(input(x), 0, 2);", "is given 3, outside [0, 2]"],
  [
    'Param<int> gain("gain"); gain.set_range(0, 4); out(x) = gain;',
    "gain is 5, but must be at most 4",
  ],
  ["input.dim(0).set_extent(4); out(x) = input(x);", "dimension 0 of input is 3, but must be 4"],
])("%s is refused", async (body, message) => {
  await expect(valuesOf(body, [3], { gain: 5 })).rejects.toThrow(message);
});

test("an intermediate Func can be read anywhere", async () => {
  const pipeline = await capture('Func square("square"); square(x) = x * x; out(x) = square(x);');
  const square = [...pipeline.funcs.keys()].find(({ name }) => name === "square");
  expect(compileReference(pipeline, problemOf(pipeline, [1]))(square, 0)([-300])).toBe(90000);
});

test("a budget limits steps and memory", async () => {
  const pipeline = await capture("RDom r(0, 100000); out(x) = 0; out(r) = r;");
  const run = (steps, bytes) => () =>
    runReference(pipeline, problemOf(pipeline, [1]), { steps, bytes });
  expect(run(1e4, 1e7)).toThrow(BudgetExceeded);
  expect(run(1e7, 1e4)).toThrow(BudgetExceeded);
  expect(run(1e7, 1e7)).not.toThrow();
});
