// <cmath>, and the few other functions that take numbers and give one.

import { HalideObject } from "../../../halide/value.ts";
import { MATH_FUNCTIONS, roundToEven } from "../../../ir/arithmetic.ts";
import { bitsOf, isFloat, type ScalarType } from "../../../ir/type.ts";
import { hostView } from "../evaluate/bridge.ts";
import { convert, isTrue } from "../evaluate/convert.ts";
import { callValue } from "../evaluate/functions.ts";
import { fail } from "../evaluate/machine.ts";
import { elementsOf } from "../evaluate/members.ts";
import type { Arguments, NativeBody } from "../evaluate/native.ts";
import {
  calculate,
  calculateUnary,
  castNumber,
  isArithmetic,
  makeDouble,
  scalarOf,
  scalarTypeOf,
} from "../evaluate/numbers.ts";
import { assign, isLess } from "../evaluate/operators.ts";
import { balance } from "../evaluate/sample-values.ts";
import { type Arithmetic, Braces, load, type Operand } from "../evaluate/values.ts";
import { type Entries, functionEntries, libraryType } from "./entries.ts";
import { makeTuple, PAIR } from "./tuples.ts";

type RealFunction = (...args: number[]) => number;

function roundAway(x: number): number {
  return Math.sign(x) * Math.round(Math.abs(x));
}

function isNegative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

/** From its Taylor series with every term positive, which loses no digits. */
function erf(x: number): number {
  if (Math.abs(x) > 6) {
    return Math.sign(x);
  }
  let sum = 0;
  for (let n = 1, term = x; Math.abs(term) > Math.abs(sum) * Number.EPSILON; n++) {
    sum += term;
    term *= (2 * x * x) / (2 * n + 1);
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

const REAL_FUNCTIONS: Readonly<Record<string, RealFunction>> = {
  ...MATH_FUNCTIONS,
  round: roundAway,
  rint: roundToEven,
  nearbyint: roundToEven,
  fabs: Math.abs,
  cbrt: Math.cbrt,
  exp2: (x) => 2 ** x,
  expm1: Math.expm1,
  log2: Math.log2,
  log10: Math.log10,
  log1p: Math.log1p,
  erf,
  fdim: (x, y) => Math.max(x - y, 0),
  remainder: (x, y) => x - y * roundToEven(x / y),
  hypot: (x, y) => Math.hypot(x, y),
  fmod: (x, y) => x % y,
  fmin: (x, y) => (x < y || Number.isNaN(y) ? x : y),
  fmax: (x, y) => (x > y || Number.isNaN(y) ? x : y),
  copysign: (x, y) => (isNegative(y) ? -Math.abs(x) : Math.abs(x)),
  ldexp: (x, exponent) => x * 2 ** exponent,
};

/** Without a type, floats give a float and anything else a double. */
function real(calculation: RealFunction, fixed?: ScalarType): NativeBody {
  const indices = Array.from({ length: calculation.length }, (_, index) => index);
  return (args) => {
    const given = indices.map((index) => args.arithmetic(index));
    const deciding = calculation === REAL_FUNCTIONS.ldexp ? given.slice(0, 1) : given;
    const type =
      fixed ?? (deciding.every((value) => scalarTypeOf(value) === "f32") ? "f32" : "f64");
    const inputs = given.map((value) => Number(scalarOf(castNumber(value, type))));
    return castNumber(makeDouble(calculation(...inputs)), type);
  };
}

function absolute(args: Arguments): Arithmetic {
  const value = args.arithmetic(0);
  const type = scalarTypeOf(value);
  if (isFloat(type)) {
    return castNumber(makeDouble(Math.abs(args.number(0))), type);
  }
  return calculateUnary(args.number(0) < 0 ? "-" : "+", value, args.site);
}

function rounding(round: RealFunction): NativeBody {
  return (args) => castNumber(makeDouble(round(args.number(0))), "i64");
}

/** The exponent that leaves a fraction from a half to 1. */
function exponentOf(x: number): number {
  if (x === 0 || !Number.isFinite(x)) {
    return 0;
  }
  const guess = Math.floor(Math.log2(Math.abs(x)));
  return Math.abs(x) < 2 ** guess ? guess : guess + 1;
}

/** Returns one part of a number, and stores the other through a pointer. */
function splitting(stored: RealFunction, returned: RealFunction): NativeBody {
  return (args) => {
    const place = args.pointer(1).dereference(args.site);
    assign(place, "=", makeDouble(stored(args.number(0))), args.site);
    return real(returned)(args);
  };
}

const frexp = splitting(exponentOf, (x) => x * 2 ** -exponentOf(x));
const modf = splitting(Math.trunc, (x) => x - Math.trunc(x));

/** GCC's `__builtin_clz` and its like, on the binary digits of their argument. */
const BIT_COUNTS: Readonly<Record<string, (digits: string) => number>> = {
  clz: (digits) => `${digits}1`.indexOf("1"),
  ctz: (digits) => digits.length - 1 - digits.lastIndexOf("1"),
  popcount: (digits) => digits.replaceAll("0", "").length,
};

function bitCount(count: (digits: string) => number, type: ScalarType): NativeBody {
  return (args) =>
    count(
      scalarOf(castNumber(args.arithmetic(0), type))
        .toString(2)
        .padStart(bitsOf(type), "0"),
    );
}

export const C_MATH: Entries = functionEntries(
  {
    ...Object.fromEntries(
      Object.entries(REAL_FUNCTIONS).flatMap(([name, calculation]) => [
        [name, real(calculation)],
        [`${name}f`, real(calculation, "f32")],
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(BIT_COUNTS).flatMap(([name, count]) => [
        [`__builtin_${name}`, bitCount(count, "u32")],
        [`__builtin_${name}l`, bitCount(count, "u64")],
        [`__builtin_${name}ll`, bitCount(count, "u64")],
      ]),
    ),
    frexp,
    frexpf: frexp,
    modf,
    modff: modf,
    abs: absolute,
    labs: absolute,
    llabs: absolute,
    lround: rounding(roundAway),
    lroundf: rounding(roundAway),
    llround: rounding(roundAway),
    lrint: rounding(roundToEven),
    lrintf: rounding(roundToEven),
    isnan: (args) => Number.isNaN(args.number(0)),
    isinf: (args) => Math.abs(args.number(0)) === Number.POSITIVE_INFINITY,
    isfinite: (args) => Number.isFinite(args.number(0)),
    signbit: (args) => isNegative(args.number(0)),
  },
  true,
);

/** The comparison that an algorithm is given at an index, or else `<`. */
export function orderAt(args: Arguments, index: number): (a: Operand, b: Operand) => boolean {
  const { site } = args;
  const order = index < args.count ? args.value(index) : undefined;
  return (a, b) =>
    order === undefined ? isLess(a, b, site) : isTrue(callValue(order, [a, b], site), site);
}

function operandsOf(args: Arguments, operands: readonly Operand[]): Operand[] {
  return operands.map((operand) => {
    const value = load(operand);
    const host = hostView(value, args.site);
    return args.explicit.length > 0
      ? convert(operand, args.type(0), args.site)
      : host === value
        ? operand
        : host;
  });
}

function extreme(isMaximum: boolean): NativeBody {
  return (args) => {
    const first = args.value(0);
    const second = args.count === 2 ? args.value(1) : undefined;
    if (typeof first === "number" && typeof second === "number" && args.explicit.length === 0) {
      return isMaximum ? Math.max(first, second) : Math.min(first, second);
    }
    const isList = first instanceof Braces;
    const candidates = operandsOf(
      args,
      isList ? [...elementsOf(first, args.site)] : [args.operand(0), args.operand(1)],
    );
    const precedes = orderAt(args, isList ? 1 : 2);
    const hasOrder = args.count > (isList ? 1 : 2);
    if (!hasOrder && candidates.some((candidate) => load(candidate) instanceof HalideObject)) {
      const message = `std::${args.name} cannot compare Exprs, whose values are known only when the pipeline runs. Write Halide's min or max, without std::.`;
      fail(args.site, "type-mismatch", message);
    }
    if (candidates.length === 0) {
      args.reject(0, "a list with an element");
    }
    return candidates.reduce((best, next) => {
      const isBetter = isMaximum ? precedes(best, next) : precedes(next, best);
      const [winner, loser] = isBetter ? [next, best] : [best, next];
      const [a, b] = [load(winner), load(loser)];
      return isArithmetic(a) && isArithmetic(b) ? balance(a, b) : winner;
    });
  };
}

function gcd(args: Arguments): Arithmetic {
  let [a, b] = [balance(args.arithmetic(0), args.arithmetic(1)), args.arithmetic(1)];
  while (isTrue(b, args.site)) {
    [a, b] = [b, calculate("%", a, b, args.site)];
  }
  return isLess(a, 0, args.site) ? calculateUnary("-", a, args.site) : a;
}

export const STD_MATH: Entries = functionEntries(
  {
    min: extreme(false),
    max: extreme(true),
    minmax: (args) =>
      makeTuple(libraryType(PAIR), [extreme(false)(args), extreme(true)(args)], args.site),
    clamp(args) {
      const [value, low, high] = operandsOf(args, [
        args.operand(0),
        args.operand(1),
        args.operand(2),
      ]);
      return isLess(value, low, args.site) ? low : isLess(high, value, args.site) ? high : value;
    },
    gcd,
    lcm(args) {
      const divisor = gcd(args);
      const part = isTrue(divisor, args.site)
        ? calculate("/", args.arithmetic(0), divisor, args.site)
        : divisor;
      const product = calculate("*", part, args.arithmetic(1), args.site);
      return isLess(product, 0, args.site) ? calculateUnary("-", product, args.site) : product;
    },
  },
  true,
);
