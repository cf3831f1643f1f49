import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { arrayOf, problemOf } from "../testing/problems.ts";
import { UNLIMITED } from "./budget.ts";
import { compileReference } from "./reference.ts";

const DECLARATIONS = `ImageParam input(Int(32), 1, "input"); Var x("x"); Func f, out("out");
  Func edge = BoundaryConditions::repeat_edge(input);
  RDom r(-3, 8);`;

const COORDINATES = Array.from({ length: 161 }, (_, index) => index - 80);

async function readerOf(body, budget, watch) {
  const pipeline = await capturePipeline(`${DECLARATIONS}\n${body}`, { func: "out" });
  const problem = problemOf(pipeline, [1], { input: arrayOf("i32", [3, 1, 4, 15, 9]) });
  return compileReference(pipeline, problem, budget, watch)(pipeline.outputs[0].func, 0);
}

// An update makes the reference remember a Func, and only then does it look for plateaus.
test.each([
  "edge(x - 2) + 3 * edge(x + 5)",
  "edge(3 * x + 1) - edge(7 - 2 * x)",
  "edge(x / 3 - 1 + 2 * (x % 2))",
  "edge((5 - x) / 4)",
  "edge(x % 4) + edge(x)",
  "edge(min(x, 2) + x % 2)",
  "edge(max(min(x, -9), 3 - x))",
  "edge(min(x + 20, x - 1 + r))",
  "edge(x * r) + edge(x)",
  "edge(x + r) * r",
  "edge(x + clamp(edge(x / 9), -30, 30))",
  "select(x < -20 || x == 31, 7, edge(x))",
  "select(2 * x >= r, 7, edge(0))",
  "clamp(x, -40, 50) + edge(x)",
  "BoundaryConditions::constant_exterior(input, 8)(x + r)",
  "BoundaryConditions::mirror_image(input)(x)",
])("plateaus change no value of %s", async (value) => {
  const body = `f(x) = 0; f(x) += ${value}; out(x) = f(x - 1); out(x) += f(2 * x) * out(x);`;
  const quick = await readerOf(body);
  const watched = await readerOf(body, UNLIMITED, () => undefined);
  expect(COORDINATES.map((x) => quick([x]))).toEqual(COORDINATES.map((x) => watched([x])));
});

test("a deep pyramid over a small image takes few steps", async () => {
  const body = `Func level = edge;
    for (int i = 0; i < 16; i++) {
      Func next;
      next(x) = sum(level(2 * x + r)) / 8;
      level = next;
    }
    out(x) = level(x);`;
  const read = await readerOf(body, { steps: 1e5, bytes: 1e7 });
  expect([read([-100]), read([100])]).toEqual([3, 9]);
});
