import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluateBinary, evaluateCast, wrap } from "../arithmetic.ts";
import {
  add,
  binary,
  call,
  cast,
  clamp,
  compare,
  constant,
  div,
  ge,
  int,
  min,
  mod,
  mul,
  newVariable,
  ref,
  select,
  sub,
} from "../build.ts";
import { equal } from "../equal.ts";
import { evaluator } from "../testing/evaluate.ts";
import { nodesOf } from "../traverse.ts";
import { SCALAR_TYPES } from "../type.ts";
import { boundsAnalysis } from "./bounds.ts";
import { fold, IDENTITIES } from "./fold.ts";
import { lowerBound, upperBound } from "./prove.ts";
import { Simplifier } from "./simplify.ts";

const [width, tile, lane, base, x] = ["width", "tile", "lane", "base", "x"].map((name) =>
  newVariable(name),
);
const baseValue = min(mul(ref(tile), 8), sub(ref(width), 8));
const xValue = add(ref(base), ref(lane));

/** The facts inside a tiled loop: width >= 8, tile in [0, ceil(width / 8)), lane in [0, 8). */
function tiledLoop() {
  const simplifier = new Simplifier();
  const { facts } = simplifier;
  facts.assume(ge(ref(width), 8));
  facts.enterLoop(tile, int(0), div(add(ref(width), 7), 8));
  facts.define(base, baseValue);
  facts.enterLoop(lane, int(0), int(8));
  facts.define(x, xValue);
  return simplifier;
}

function valuesAt(w, t, l) {
  const start = Math.min(t * 8, w - 8);
  return new Map([
    [width, w],
    [tile, t],
    [lane, l],
    [base, start],
    [x, start + l],
  ]);
}

const anyIteration = fc
  .tuple(fc.integer({ min: 8, max: 40 }), fc.nat(), fc.nat(7))
  .map(([w, t, l]) => valuesAt(w, t % Math.ceil(w / 8), l));

const smallConstant = fc.integer({ min: -9, max: 9 }).map(int);

const { index: anyIndex } = fc.letrec((tie) => {
  const operand = tie("index");
  const apply = (ops, b) =>
    fc.tuple(fc.constantFrom(...ops), operand, b).map((parts) => binary(...parts));
  const narrowed = fc
    .tuple(
      fc.constantFrom("u8", "i8", "u16"),
      fc.constantFrom("add", "sub", "mul", "div", "mod", "shr", "and"),
      operand,
      operand,
    )
    .map(([type, op, a, b]) => cast("i32", binary(op, cast(type, a), cast(type, b))));
  const comparison = fc.tuple(
    fc.constantFrom("lt", "le", "gt", "ge", "eq", "ne"),
    operand,
    operand,
  );
  return {
    index: fc.oneof(
      { maxDepth: 4, depthIdentifier: "index" },
      fc.oneof(smallConstant, fc.constantFrom(width, tile, lane, base, x).map(ref)),
      { arbitrary: apply(["add", "sub", "min", "max"], operand), weight: 4 },
      { arbitrary: apply(["mul", "div", "mod"], smallConstant), weight: 3 },
      apply(["mul", "div", "mod", "quot", "rem", "and", "or", "xor"], operand),
      apply(["shl", "shr"], fc.nat(3).map(int)),
      narrowed,
      operand.map((value) => cast("i32", call("abs", value))),
      operand.map((value) => cast("i32", call("floor", mul(cast("f32", value), -0.375)))),
      fc.tuple(comparison, operand, operand).map(([test, a, b]) => select(compare(...test), a, b)),
    ),
  };
});

/** int32 is assumed not to overflow, so samples that come near it prove nothing. */
function evaluateSafely(expr, values) {
  const evaluate = evaluator(values);
  fc.pre(
    [...nodesOf([expr])].every((node) => node.type !== "i32" || Math.abs(evaluate(node)) < 2 ** 15),
  );
  return evaluate(expr);
}

const RUNS = { numRuns: 3000, seed: 1 };

describe("for any index expression", () => {
  test("simplifying keeps the value", () => {
    fc.assert(
      fc.property(anyIndex, anyIteration, (expr, values) => {
        expect(evaluator(values)(tiledLoop().simplify(expr))).toBe(evaluateSafely(expr, values));
      }),
      RUNS,
    );
  });

  test("constant bounds hold", () => {
    fc.assert(
      fc.property(anyIndex, anyIteration, (expr, values) => {
        const { facts } = tiledLoop();
        const value = evaluateSafely(expr, values);
        expect(value).toBeLessThanOrEqual(upperBound(expr, facts));
        expect(value).toBeGreaterThanOrEqual(lowerBound(expr, facts));
      }),
      RUNS,
    );
  });

  test("symbolic bounds hold, and are free of the swept variables", () => {
    fc.assert(
      fc.property(anyIndex, anyIteration, (expr, values) => {
        const scope = new Map([
          [lane, { min: int(0), max: int(7) }],
          [x, { min: ref(base), max: add(ref(base), 7) }],
        ]);
        const bounds = boundsAnalysis({ simplifier: tiledLoop(), scope })(expr);
        const value = evaluateSafely(expr, values);
        const outside = new Map([...values].filter(([variable]) => !scope.has(variable)));
        expect(value).toBeGreaterThanOrEqual(
          bounds.min ? evaluateSafely(bounds.min, outside) : -Infinity,
        );
        expect(value).toBeLessThanOrEqual(
          bounds.max ? evaluateSafely(bounds.max, outside) : Infinity,
        );
      }),
      RUNS,
    );
  });
});

test.each(IDENTITIES)(
  "$op with $operand folds to the same value in every type",
  ({ op, operand, types }) => {
    for (const type of SCALAR_TYPES.filter(types)) {
      const variable = newVariable("value", type);
      const expr = binary(op, ref(variable), constant(type, operand));
      expect(fold(expr).kind).not.toBe("binary");
      for (const value of [0, 1, -1, 127, 128, 2 ** 31]) {
        const evaluate = evaluator(new Map([[variable, wrap(type, value)]]));
        expect(evaluate(fold(expr))).toBe(evaluate(expr));
      }
    }
  },
);

describe("inside a tile", () => {
  const last = sub(ref(width), 1);
  test.each([
    ["a coordinate minus its base is the lane", sub(ref(x), ref(base)), ref(lane)],
    ["a clamp to the image does nothing", clamp(ref(x), 0, last), ref(x)],
    ["multiples leave a division", div(add(mul(ref(tile), 8), ref(lane)), 8), ref(tile)],
    ["multiples leave a remainder", mod(add(mul(ref(tile), 8), ref(lane)), 8), ref(lane)],
    [
      "an even start has no low bit",
      binary("and", min(mul(ref(tile), 2), mul(ref(width), 4)), int(1)),
      int(0),
    ],
    ["the nearer tap wins", min(div(ref(x), 2), div(add(ref(x), 1), 2)), div(ref(x), 2)],
  ])("%s", (_, expr, expected) => {
    expect(equal(tiledLoop().simplify(expr), expected)).toBe(true);
  });

  const clamped = (offset) => clamp(add(ref(base), offset), 3, ref(newLimit));
  const newLimit = newVariable("limit");
  test.each([
    ["guarded", sub(min(add(ref(base), 7), ref(newLimit)), ref(base)), 7],
    ["clamped", sub(clamped(8), clamped(-1)), 9],
    ["halved", sub(div(add(ref(base), 23), 2), div(sub(ref(base), 1), 2)), 12],
  ])("a %s extent has a constant bound", (_, expr, bound) => {
    expect(upperBound(expr, tiledLoop().facts)).toBe(bound);
  });
});

test.each([
  ["x - x % 4", sub(ref(x), mod(ref(x), 4)), 0, 60],
  ["x - (x / 8) * 8", sub(ref(x), mul(div(ref(x), 8), 8)), 0, 7],
  ["16 * (x / 8) - x + 7", add(sub(mul(div(ref(x), 8), 16), ref(x)), 7), 0, 63],
  ["x - min(x, 10)", sub(ref(x), min(ref(x), 10)), 0, 53],
  ["(x + 64) % 128", mod(add(ref(x), 64), 128), 64, 127],
  ["absd(x, 20)", cast("i32", call("absd", ref(x), int(20))), 0, 43],
])("%s is bounded tightly while x sweeps 0 to 63", (_, expr, low, high) => {
  const scope = new Map([[x, { min: int(0), max: int(63) }]]);
  const bounds = boundsAnalysis({ simplifier: new Simplifier(), scope })(expr);
  expect([bounds.min.value, bounds.max.value]).toEqual([low, high]);
});

test("an end that would overflow is unknown, and does not wrap", () => {
  const sample = newVariable("sample", "i16");
  const square = mul(cast("i32", ref(sample)), cast("i32", ref(sample)));
  const boundsOf = boundsAnalysis({ simplifier: new Simplifier(), scope: new Map([[sample, {}]]) });
  expect(boundsOf(square).max.value).toBe(2 ** 30);
  expect(boundsOf(add(add(square, square), square)).max).toBeUndefined();
});

test("a chain of shared sums is simplified once a node, not once a path", () => {
  const seed = newVariable("seed", "f32");
  let expr = ref(seed);
  for (let depth = 0; depth < 200; depth++) {
    expr = add(mul(expr, 1), expr);
  }
  expect(nodesOf([new Simplifier().simplify(expr)]).size).toBe(201);
});

test.each([
  ["div", "i32", -7, 2, -4],
  ["mod", "i32", -7, 2, 1],
  ["div", "i32", -7, -2, 4],
  ["mod", "i32", 7, -2, 1],
  ["div", "i32", 5, 0, 0],
  ["mod", "u8", 5, 0, 0],
  ["quot", "i32", -7, 2, -3],
  ["add", "u8", 200, 100, 44],
  ["mul", "u16", 65535, 65535, 1],
  ["shr", "i8", -128, 7, -1],
  ["mod", "f32", -1, 4, 3],
  ["mul", "u64", 2n ** 63n, 2n, 0n],
])("%s in %s of %s and %s is %s, as in Halide", (op, type, a, b, expected) => {
  expect(evaluateBinary(op, type, a, b)).toBe(expected);
});

test("an int64 is rounded to float32 once", () => {
  expect(evaluateCast("f32", "i64", 2n ** 60n + 2n ** 36n + 1n)).toBe(2 ** 60 + 2 ** 37);
});
