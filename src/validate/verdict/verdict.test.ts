import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { randomArray } from "../problem/random.ts";
import { runReference } from "../reference/reference.ts";
import { arrayOf, problemOf } from "../testing/problems.ts";
import { compareOutputs, expectationsOf } from "./expectation.ts";
import { summarize } from "./summary.ts";

const WIDTH = 500;

/** Flat patches, on which a blur lands on whole numbers, and then noise. */
const INPUT = arrayOf(
  "u8",
  [...randomArray("u8", [WIDTH + 100], 1).elements].map((value, x) =>
    x < 400 ? 37 * Math.floor(x / 100) + 20 : value | 16,
  ),
);

async function setUp(body) {
  const declarations = `ImageParam input(UInt(8), 1, "input"); Var x("x"); Func out("out");
    Func in; in(x) = cast<float>(input(x));`;
  const pipeline = await capturePipeline(`${declarations}\n${body}`, { func: "out" });
  return { pipeline, problem: problemOf(pipeline, [WIDTH], { input: INPUT }) };
}

/** Judges what one program computes as an implementation of another. */
async function judge(algorithm, implementation) {
  const other = await setUp(implementation);
  const outputs = runReference(other.pipeline, other.problem);
  const { pipeline, problem } = await setUp(algorithm);
  const [comparison] = compareOutputs(pipeline, problem, outputs);
  return { ...comparison, summary: summarize(comparison.verdict, [comparison], outputs) };
}

const blur = (term, finish = "total") =>
  `RDom r(0, 61); Expr total = sum(${term}); out(x) = cast<uint8_t>(${finish});`;

test("a blur may be summed in any order, even where that flips most results", async () => {
  const { verdict, counts } = await judge(
    blur("in(x + r) / 61"),
    blur("in(x + 60 - r)", "total / 61"),
  );
  expect(verdict).toBe("within-rounding");
  expect(counts["within-rounding"]).toBeGreaterThan(50);
});

test.each([
  ["rounds instead of truncating", blur("in(x + r) / 61", "total + 0.5f")],
  ["has its taps off by one", blur("in(x + r + 1) / 61")],
  ["has slightly wrong weights", blur("in(x + r) / 61.01f")],
])("a blur that %s is wrong", async (_, implementation) => {
  expect((await judge(blur("in(x + r) / 61"), implementation)).verdict).toBe("wrong");
});

test("one integer that is off by one is wrong, and is named", async () => {
  const { counts, summary } = await judge(
    "out(x) = input(x) * 2;",
    "out(x) = input(x) * 2; out(7) += 1;",
  );
  expect(counts).toEqual({ exact: WIDTH - 1, "within-rounding": 0, inconclusive: 0, wrong: 1 });
  expect(summary).toBe("1 of 500 values are wrong. out(7) is 41, where the reference has 40.");
});

test("an exact tie must round to even", async () => {
  const { verdict } = await judge(
    "out(x) = round(in(x) / 2);",
    "out(x) = floor(in(x) / 2 + 0.5f);",
  );
  expect(verdict).toBe("wrong");
});

const BELOW = "(in(x) / 61 * 61 - 1e-6f)";
const ABOVE = "(in(x) / 61 * 61 + 1e-6f)";

test.each([
  ["a comparison", (value) => `out(x) = select(${value} < in(x), 0, 1000);`],
  ["an index", (value) => `out(x) = input(400 + clamp(cast<int>(${value}), 0, 199));`],
  [
    "a scatter",
    (value) => `Func bin; bin(x) = clamp(cast<int>(${value}), 0, 255);
      RDom r(0, 500); out(x) = 0; out(bin(r)) += 1;`,
  ],
])("%s may flip only as far as rounding reaches", async (_, program) => {
  expect((await judge(program(ABOVE), program(BELOW))).verdict).toBe("within-rounding");
  expect((await judge(program("(in(x) / 61 * 61 + 0.01f)"), program(BELOW))).verdict).toBe("wrong");
});

const CHAOS = "Expr v = in(x) / 300; for (int i = 0; i < 9; i++) v = 3.9f * v * (1 - v);";

test.each([
  ["a division by zero", "out(x) = 1 / (in(x) - in(x));", "out(x) = in(x);"],
  ["a cast out of range", "out(x) = cast<uint8_t>(in(x) + 300);", "out(x) = input(x);"],
  ["int32 overflow", "out(x) = (cast<int>(input(x)) + 2) * 2000000000;", "out(x) = x + input(x);"],
  ["amplified rounding", `${CHAOS} out(x) = v * 20 - v * 19;`, `${CHAOS} out(x) = v;`],
])("a difference after %s is inconclusive", async (_, algorithm, implementation) => {
  expect((await judge(algorithm, implementation)).verdict).toBe("inconclusive");
});

test("the arrays for make check swap the ends of what is inconclusive", async () => {
  const { pipeline, problem } = await setUp("out(x) = in(x) / x;");
  const { expected, low, high } = expectationsOf(pipeline, problem).get("out");
  expect([low.elements[0], high.elements[0]]).toEqual([Infinity, -Infinity]);
  expect([low.elements[4], high.elements[4]]).toEqual([5, 5]);
  expect(low.elements[3]).toBeLessThan(expected.elements[3]);
  expect(high.elements[3]).toBeGreaterThan(expected.elements[3]);
});
