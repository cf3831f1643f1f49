// exp, log and pow, and the hyperbolic functions that are built on them. Every polynomial is a
// Taylor series over a short range.

import { nth } from "../../../ir/assert.ts";
import {
  add,
  and,
  binary,
  call,
  cast,
  clamp,
  constant,
  div,
  eq,
  ge,
  gt,
  int,
  lt,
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
  errorOfSum,
  factorial,
  fma,
  formatOf,
  hasSignBit,
  like,
  neg,
  partsOf,
  powerOfTwo,
  type Recipe,
  series,
  withSignOf,
} from "./recipe.ts";

const LN2 = [Math.LN2, 2.3190468138462996e-17];

/** `e^(x + low) * 2^shift`, where `low` is far smaller than x. x must not be NaN. */
function scaledExp(recipe: Recipe, x: Expr, shift: number, low?: Expr): Expr {
  const { bias, fractionBits } = formatOf(x);
  const ln2 = partsOf(x, LN2);
  const limit = bias + fractionBits;
  const bounded = recipe.let(
    "bounded",
    clamp(x, -limit, limit),
    "Beyond this, the result is 0 or infinite.",
  );
  const n = recipe.let(
    "n",
    call("round", mul(bounded, Math.LOG2E)),
    "e^x is 2^n * e^r, for a small r.",
  );
  const reduced = fma(n, -nth(ln2, 1), fma(n, -nth(ln2, 0), bounded));
  const r = recipe.let("r", low ? add(reduced, low) : reduced);
  const power = recipe.let(
    "power",
    series(r, { f32: 8, f64: 14 }, (k) => 1 / factorial(k)),
  );
  const whole = shift === 0 ? cast("i32", n) : add(cast("i32", n), shift);
  const exponent = recipe.let("exponent", whole, "2^n comes as two factors, each a normal number.");
  const half = recipe.let("halved", binary("shr", exponent, int(1)));
  return mul(mul(power, powerOfTwo(x, half)), powerOfTwo(x, sub(exponent, half)));
}

function keepingNan(x: Expr, result: Expr): Expr {
  return select(call("isNan", x), x, result);
}

export function exp(recipe: Recipe, x: Expr): Expr {
  return keepingNan(x, scaledExp(recipe, x, 0));
}

/** A positive x is `2^exponent * (1 + f)`, and log(1 + f) is `2 * s + s * tail`. */
interface Logarithm {
  readonly exponent: Expr;
  readonly f: Expr;
  readonly s: Expr;
  readonly tail: Expr;
}

function logarithmParts(recipe: Recipe, x: Expr): Logarithm {
  const { bits, fractionBits, bias } = formatOf(x);
  const isDenormal = recipe.let("is_denormal", lt(x, 2 ** (1 - bias)));
  const normal = select(isDenormal, mul(x, 2 ** fractionBits), x);
  const word = recipe.let("word", reinterpret(bits, normal));
  const width = constant(bits, fractionBits);
  const fromRoot = sub(word, reinterpret(bits, like(x, Math.SQRT1_2)));
  const scale = recipe.let(
    "scale",
    binary("shr", fromRoot, width),
    "x is 2^exponent * (1 + f), with 1 + f between the roots of 1/2 and 2.",
  );
  const undone = select(isDenormal, int(fractionBits), int(0));
  const exponent = recipe.let("exponent", cast(x.type, sub(cast("i32", scale), undone)));
  const f = recipe.let("f", sub(reinterpret(x.type, sub(word, binary("shl", scale, width))), 1));
  const s = recipe.let(
    "s",
    div(f, add(f, 2)),
    "log(1 + f) is 2 * atanh(s), which is 2 * s + s * tail.",
  );
  const square = recipe.let("square", mul(s, s));
  const tail = recipe.let(
    "tail",
    mul(
      square,
      series(square, { f32: 5, f64: 11 }, (k) => 2 / (2 * k + 3)),
    ),
  );
  return { exponent, f, s, tail };
}

/** The logarithm's values for 0, infinity, negative numbers and NaN. */
function withLogarithmLimits(x: Expr, result: Expr): Expr {
  const special = select(eq(x, 0), like(x, -Infinity), select(gt(x, 0), x, like(x, Number.NaN)));
  return select(and(gt(x, 0), lt(x, Infinity)), result, special);
}

export function log(recipe: Recipe, x: Expr): Expr {
  const { exponent, f, s, tail } = logarithmParts(recipe, x);
  const ln2 = partsOf(x, LN2);
  const small = recipe.let(
    "small",
    fma(s, sub(tail, f), mul(exponent, nth(ln2, 1))),
    "2 * s is f - s * f, in which f is exact.",
  );
  return withLogarithmLimits(x, fma(exponent, nth(ln2, 0), add(f, small)));
}

/** The logarithm as a sum of two numbers, since pow multiplies its error by the exponent. */
function preciseLog(recipe: Recipe, x: Expr): [high: Expr, low: Expr] {
  const { exponent, f, s, tail } = logarithmParts(recipe, x);
  const ln2 = partsOf(x, LN2);
  const remainder = fma(neg(s), f, fma(s, -2, f));
  const lost = recipe.let(
    "lost",
    mul(remainder, fma(s, sub(s, 1), 1)),
    "The logarithm is kept as high + low, with what each rounding lost.",
  );
  const whole = recipe.let("whole", mul(exponent, nth(ln2, 0)));
  const wholeLow = fma(exponent, nth(ln2, 1), fma(exponent, nth(ln2, 0), neg(whole)));
  const twice = recipe.let("twice", mul(s, 2));
  const sum = recipe.let("sum", add(whole, twice));
  const errors = add(errorOfSum(recipe, whole, twice, sum), add(wholeLow, lost));
  const rest = recipe.let("rest", fma(s, tail, errors));
  const high = recipe.let("high", add(sum, rest));
  return [high, recipe.let("low", add(sub(sum, high), rest))];
}

export function pow(recipe: Recipe, x: Expr, y: Expr): Expr {
  const base = recipe.let("base", abs(x));
  const [high, low] = preciseLog(recipe, base);
  const product = recipe.let(
    "product",
    mul(y, withLogarithmLimits(base, high)),
    "x^y is e^(y * log(x)).",
  );
  const isModerate = lt(abs(product), formatOf(x).bias);
  const error = fma(y, low, fma(y, high, neg(product)));
  const productLow = recipe.let("product_low", select(isModerate, error, like(x, 0)));
  const general = keepingNan(product, scaledExp(recipe, product, 0, productLow));
  const size = recipe.let("size", select(or(eq(base, 1), eq(y, 0)), like(x, 1), general));

  const isWhole = recipe.let(
    "is_whole",
    eq(call("trunc", y), y),
    "A negative base needs a whole exponent, and keeps its sign under an odd one.",
  );
  const isOdd = and(isWhole, ne(mul(call("trunc", mul(y, 0.5)), 2), y));
  const isUndefined = and(and(lt(x, 0), call("isFinite", x)), call("not", isWhole));
  return select(
    isUndefined,
    like(x, Number.NaN),
    select(and(hasSignBit(x), isOdd), neg(size), size),
  );
}

/** For sizes below 1, where the exponentials would cancel. */
function smallSinh(recipe: Recipe, x: Expr): Expr {
  const square = recipe.let("square", mul(x, x));
  const rest = series(square, { f32: 5, f64: 9 }, (k) => 1 / factorial(2 * k + 3));
  return recipe.let("near_zero", fma(mul(square, rest), x, x));
}

/** e^|x| / 2, which overflows later than e^|x|. */
function halfExp(recipe: Recipe, x: Expr): Expr {
  return recipe.let("rising", scaledExp(recipe, abs(x), -1));
}

export function sinh(recipe: Recipe, x: Expr): Expr {
  const rising = halfExp(recipe, x);
  const large = withSignOf(x, sub(rising, div(like(x, 0.25), rising)));
  return select(ge(abs(x), 1), large, smallSinh(recipe, x));
}

export function cosh(recipe: Recipe, x: Expr): Expr {
  const rising = halfExp(recipe, x);
  return keepingNan(x, add(rising, div(like(x, 0.25), rising)));
}

export function tanh(recipe: Recipe, x: Expr): Expr {
  const grown = recipe.let("grown", scaledExp(recipe, mul(abs(x), 2), 0));
  const large = withSignOf(x, sub(like(x, 1), div(like(x, 2), add(grown, 1))));
  const sine = smallSinh(recipe, x);
  return select(ge(abs(x), 1), large, div(sine, call("sqrt", fma(sine, sine, 1))));
}

/** log(1 + u), with what the sum loses of a small u put back. */
function logOfOnePlus(recipe: Recipe, value: Expr): Expr {
  const u = recipe.let("u", value);
  const sum = recipe.let("sum", add(u, 1), "log(1 + u), with what the sum loses of u put back.");
  const lost = select(call("isFinite", sum), div(sub(u, sub(sum, 1)), sum), like(u, 0));
  return add(call("log", sum), lost);
}

/** `log(x + sqrt(x^2 ± 1))`, given that argument less 1. For a huge x it is log(2 * x). */
function inverseHyperbolic(recipe: Recipe, x: Expr, lessOne: Expr): Expr {
  const isHuge = recipe.let(
    "is_huge",
    gt(x, 2 ** 28),
    "Where the square might overflow, the result is log(x) + log(2).",
  );
  const logarithm = logOfOnePlus(recipe, select(isHuge, sub(x, 1), lessOne));
  return add(logarithm, select(isHuge, like(x, Math.LN2), like(x, 0)));
}

export function asinh(recipe: Recipe, x: Expr): Expr {
  const size = recipe.let("size", abs(x));
  const root = call("sqrt", fma(x, x, 1));
  return withSignOf(x, inverseHyperbolic(recipe, size, fma(size, div(size, add(root, 1)), size)));
}

export function acosh(recipe: Recipe, x: Expr): Expr {
  const excess = recipe.let("excess", sub(x, 1));
  const lessOne = add(excess, call("sqrt", fma(excess, excess, mul(excess, 2))));
  return select(lt(x, 1), like(x, Number.NaN), inverseHyperbolic(recipe, x, lessOne));
}

export function atanh(recipe: Recipe, x: Expr): Expr {
  const size = recipe.let("size", abs(x));
  const ratio = div(mul(size, 2), sub(like(x, 1), size));
  return withSignOf(x, mul(logOfOnePlus(recipe, ratio), 0.5));
}
