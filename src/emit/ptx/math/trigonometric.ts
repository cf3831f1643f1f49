// The circular functions and their inverses. Every polynomial is a Taylor series over a short range.

import { nth } from "../../../ir/assert.ts";
import {
  add,
  and,
  binary,
  call,
  cast,
  constant,
  div,
  eq,
  gt,
  int,
  max,
  min,
  mul,
  ne,
  or,
  reinterpret,
  select,
  sub,
} from "../../../ir/build.ts";
import type { Expr } from "../../../ir/expr.ts";
import {
  abs,
  type Cell,
  errorOfSum,
  factorial,
  fma,
  hasSignBit,
  like,
  neg,
  partsOf,
  powerOfTwo,
  type Recipe,
  series,
  withSignOf,
} from "./recipe.ts";

const HALF_PI = [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33];

const DIGIT_BITS = 24;
/** How many digits of 2/pi matter to one argument, and how many the largest double reaches. */
const DIGITS_USED = 9;
const DIGIT_COUNT = 50;

/** `atan(1 / n) * one`. */
function arcCotangent(n: bigint, one: bigint): bigint {
  let sum = 0n;
  for (let k = 0n, power = one / n; power !== 0n; k++, power /= -n * n) {
    sum += power / (2n * k + 1n);
  }
  return sum;
}

/** The digits of 2/pi in base 2^24, by Machin's formula. */
function digitsOfTwoOverPi(): Int32Array<ArrayBuffer> {
  const bits = BigInt(DIGIT_BITS * (DIGIT_COUNT + 2));
  const one = 1n << bits;
  const halfPi = 8n * arcCotangent(5n, one) - 2n * arcCotangent(239n, one);
  const fraction = (one * one) / halfPi;
  return Int32Array.from({ length: DIGIT_COUNT }, (_, index) =>
    Number(BigInt.asUintN(DIGIT_BITS, fraction >> (bits - BigInt(DIGIT_BITS * (index + 1))))),
  );
}

const TWO_OVER_PI = digitsOfTwoOverPi();

/** The angle is `quadrant` quarter turns plus `rest`, which is at most an eighth of a turn. */
interface Reduced {
  readonly quadrant: Cell;
  readonly rest: Cell;
}

/** Payne and Hanek's method, in doubles: exact products with digits of 2/pi, less whole turns. */
function reduceHuge(recipe: Recipe, angle: Expr, { quadrant, rest }: Reduced): void {
  const digit = recipe.table("two_over_pi", "i32", TWO_OVER_PI);
  const x = recipe.let("wide", cast("f64", angle));
  const field = binary("shr", reinterpret("u64", abs(x)), constant("u64", 52));
  const lowestBit = sub(cast("i32", field), 1023 + 52);
  const first = recipe.let(
    "first",
    binary("quot", max(sub(lowestBit, 2), 0), int(DIGIT_BITS)),
    "The digits of 2/pi before this one add only whole turns.",
  );
  const scaled = recipe.cell("scaled", mul(x, powerOfTwo(x, mul(first, -DIGIT_BITS))));
  const [high, low] = [recipe.cell("high", like(x, 0)), recipe.cell("low", like(x, 0))];
  quadrant.set(int(0));

  const accumulate = (value: Expr): void => {
    const part = recipe.let("part", value);
    const turns = recipe.let("turns", fma(call("round", mul(part, 0.25)), -4, part));
    const sum = recipe.let("sum", add(high.value, turns));
    low.set(add(low.value, errorOfSum(recipe, high.value, turns, sum)));
    const whole = recipe.let("whole", call("round", sum));
    quadrant.set(add(quadrant.value, cast("i32", whole)));
    high.set(sub(sum, whole));
  };
  recipe.repeat("index", DIGITS_USED, (index) => {
    scaled.set(mul(scaled.value, 2 ** -DIGIT_BITS));
    const factor = recipe.let("digit", cast("f64", digit(add(first, index))));
    const product = recipe.let("product", mul(scaled.value, factor));
    accumulate(product);
    accumulate(fma(scaled.value, factor, neg(product)));
  });
  const small = fma(high.value, nth(HALF_PI, 1), mul(low.value, nth(HALF_PI, 0)));
  rest.set(cast(angle.type, fma(high.value, nth(HALF_PI, 0), small)));
}

interface Turned {
  readonly quadrant: Expr;
  /** Of the rest of the angle. */
  readonly sine: Expr;
  readonly cosine: Expr;
}

function turned(recipe: Recipe, x: Expr): Turned {
  const n = recipe.let(
    "n",
    call("round", mul(x, 2 / Math.PI)),
    "x is n quarter turns and a small rest.",
  );
  const rest = partsOf(x, HALF_PI).reduce((left, part) => fma(n, -part, left), x);
  const reduced = {
    quadrant: recipe.cell("quadrant", cast("i32", n)),
    rest: recipe.cell("rest", rest),
  };
  recipe.when(gt(abs(x), x.type === "f32" ? 2 ** 15 : 2 ** 30), () =>
    reduceHuge(recipe, x, reduced),
  );

  const r = reduced.rest.value;
  const square = recipe.let("square", mul(r, r));
  const odd = series(square, { f32: 4, f64: 8 }, (k) => (-1) ** (k + 1) / factorial(2 * k + 3));
  const even = series(square, { f32: 6, f64: 10 }, (k) => (-1) ** k / factorial(2 * k));
  return {
    quadrant: reduced.quadrant.value,
    sine: recipe.let("sine", select(eq(x, 0), x, fma(mul(square, odd), r, r))),
    cosine: recipe.let("cosine", even),
  };
}

function hasBit(value: Expr, bit: number): Expr {
  return ne(and(value, bit), 0);
}

function sineIn(recipe: Recipe, quadrant: Expr, { sine, cosine }: Turned): Expr {
  const value = recipe.let("value", select(hasBit(quadrant, 1), cosine, sine));
  return select(hasBit(quadrant, 2), neg(value), value);
}

export function sin(recipe: Recipe, x: Expr): Expr {
  const angle = turned(recipe, x);
  return sineIn(recipe, angle.quadrant, angle);
}

export function cos(recipe: Recipe, x: Expr): Expr {
  const angle = turned(recipe, x);
  return sineIn(recipe, recipe.let("ahead", add(angle.quadrant, 1)), angle);
}

export function tan(recipe: Recipe, x: Expr): Expr {
  const { quadrant, sine, cosine } = turned(recipe, x);
  const isOdd = recipe.let("is_odd", hasBit(quadrant, 1));
  return div(select(isOdd, neg(cosine), sine), select(isOdd, sine, cosine));
}

export function atan2(recipe: Recipe, y: Expr, x: Expr): Expr {
  const [across, up] = [recipe.let("across", abs(x)), recipe.let("up", abs(y))];
  const whenEqual = select(eq(up, 0), like(x, 0), like(x, 1));
  const ratio = div(min(across, up), max(across, up));
  const slope = recipe.let(
    "slope",
    select(eq(across, up), whenEqual, ratio),
    "Mirrored into the first eighth of a turn.",
  );
  const isSteep = recipe.let(
    "is_steep",
    gt(slope, 0.5),
    "A steep slope is measured from the diagonal.",
  );
  const t = recipe.let("t", select(isSteep, div(sub(slope, 1), add(slope, 1)), slope));
  const square = recipe.let("square", mul(t, t));
  const rest = series(square, { f32: 10, f64: 24 }, (k) => (-1) ** (k + 1) / (2 * k + 3));
  const small = recipe.let("small", fma(mul(square, rest), t, t));

  const isUpright = recipe.let(
    "is_upright",
    gt(up, across),
    "Mirrored back: a number of quarter turns, with the small angle added or taken away.",
  );
  const isLeft = recipe.let("is_left", hasSignBit(x));
  const inOctant = recipe.let("in_octant", select(isSteep, like(x, 0.5), like(x, 0)));
  const inQuadrant = recipe.let(
    "in_quadrant",
    select(isUpright, sub(like(x, 1), inOctant), inOctant),
  );
  const turns = recipe.let("turns", select(isLeft, sub(like(x, 2), inQuadrant), inQuadrant));
  const signed = select(binary("xor", isUpright, isLeft), neg(small), small);
  const halfPi = partsOf(x, HALF_PI);
  const angle = recipe.let("angle", fma(turns, nth(halfPi, 0), fma(turns, nth(halfPi, 1), signed)));
  return select(or(call("isNan", x), call("isNan", y)), add(x, y), withSignOf(y, angle));
}

export function atan(_: Recipe, x: Expr): Expr {
  return call("atan2", x, like(x, 1));
}

function otherSide(recipe: Recipe, x: Expr): Expr {
  return recipe.let("other_side", call("sqrt", fma(neg(x), x, 1)));
}

export function asin(recipe: Recipe, x: Expr): Expr {
  return call("atan2", x, otherSide(recipe, x));
}

export function acos(recipe: Recipe, x: Expr): Expr {
  return call("atan2", otherSide(recipe, x), x);
}
