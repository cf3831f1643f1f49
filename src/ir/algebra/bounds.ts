// Symbolic interval arithmetic: the least and greatest value of an expression while some of its
// variables sweep intervals. The ends are expressions in the other variables.

import { nth } from "../assert.ts";
import { add, binary, call, cast, constant, max, min, mul, select, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Call, Cast, Expr, Intrinsic, Read, Select, Variable } from "../expr.ts";
import { mapOperands, memoize, operandsOf } from "../traverse.ts";
import { bitsOf, isFloat, type ScalarType } from "../type.ts";
import { constantOf, isIndex } from "./linear.ts";
import { fitsType, neverWraps, type Range, typeRange, unwrappedRange } from "./range.ts";
import { respell } from "./respell.ts";
import type { Simplifier } from "./simplify.ts";

/** A missing end is unbounded. A single point has the same object at both ends. */
export interface Bounds {
  readonly min?: Expr | undefined;
  readonly max?: Expr | undefined;
}

export interface BoundsContext {
  readonly simplifier: Simplifier;
  /** Variables that are not here stay as they are. */
  readonly scope: ReadonlyMap<Variable, Bounds>;
  /** What is known of a value that is read, beyond its type. */
  readonly valueBounds?: (read: Read) => Bounds;
}

const RISING: ReadonlySet<Intrinsic> = new Set([
  "floor",
  "ceil",
  "round",
  "trunc",
  "sqrt",
  "exp",
  "log",
  "atan",
  "tanh",
]);

/** Each can double the work on a sum, so there must be an end to them. */
const RESPELLING_LIMIT = 200;

function point(expr: Expr): Bounds {
  return { min: expr, max: expr };
}

export function pointOf(bounds: Bounds): Expr | undefined {
  return bounds.min === bounds.max ? bounds.min : undefined;
}

type End = Expr | undefined;

function both(a: End, b: End, combine: (a: Expr, b: Expr) => Expr): End {
  return a && b && combine(a, b);
}

function either(a: End, b: End, combine: (a: Expr, b: Expr) => Expr): End {
  return both(a, b, combine) ?? a ?? b;
}

function mapEnds(bounds: Bounds, change: (end: Expr) => Expr): Bounds {
  return { min: bounds.min && change(bounds.min), max: bounds.max && change(bounds.max) };
}

function flipped(bounds: Bounds): Bounds {
  return { min: bounds.max, max: bounds.min };
}

export function union(a: Bounds, b: Bounds): Bounds {
  const outer =
    (combine: typeof min) =>
    (x: Expr, y: Expr): Expr =>
      equal(x, y) ? x : combine(x, y);
  return { min: both(a.min, b.min, outer(min)), max: both(a.max, b.max, outer(max)) };
}

export function intersection(a: Bounds, b: Bounds): Bounds {
  return { min: either(a.min, b.min, max), max: either(a.max, b.max, min) };
}

export function simplifyBounds(bounds: Bounds, simplifier: Simplifier): Bounds {
  const simple = mapEnds(bounds, simplifier.simplify);
  return simple.min && simple.max && equal(simple.min, simple.max) ? point(simple.min) : simple;
}

function fromRange({ low, high }: Range, type: ScalarType): Bounds {
  const end = (value: number): End => (Number.isFinite(value) ? constant(type, value) : undefined);
  return { min: end(low), max: end(high) };
}

function negative(expr: Expr): Expr {
  return sub(constant(expr.type, 0), expr);
}

function distance(a: Expr, b: Expr): Expr {
  return call("absd", a, b);
}

class Analysis {
  readonly #context: BoundsContext;
  #respellingsLeft = RESPELLING_LIMIT;

  constructor(context: BoundsContext) {
    this.#context = context;
  }

  readonly boundsOf: (expr: Expr) => Bounds = memoize<Bounds>((expr) => {
    const { scope, simplifier } = this.#context;
    if (expr.kind === "var") {
      const swept = scope.get(expr.variable) ?? point(expr);
      const limits = fromRange(typeRange(expr.type), expr.type);
      return { min: swept.min ?? limits.min, max: swept.max ?? limits.max };
    }
    const isOpaque = expr.kind === "read" || expr.kind === "undef" || expr.kind === "effect";
    if (!isOpaque && operandsOf(expr).every((operand) => pointOf(this.boundsOf(operand)))) {
      const atPoint = mapOperands(expr, (operand) => pointOf(this.boundsOf(operand)) ?? operand);
      const isPromise = atPoint.kind === "call" && atPoint.name === "promiseClamped";
      return point(simplifier.simplify(isPromise ? nth(atPoint.args, 0) : atPoint));
    }
    const respelt = this.#respelt(expr);
    const own = this.#nodeBounds(expr);
    const found = respelt === expr ? own : intersection(this.boundsOf(respelt), own);
    if (found.min && found.max) {
      return simplifyBounds(found, simplifier);
    }
    const limits = fromRange(simplifier.facts.rangeOf(expr), expr.type);
    return simplifyBounds(
      { min: found.min ?? limits.min, max: found.max ?? limits.max },
      simplifier,
    );
  });

  #respelt(expr: Expr): Expr {
    const isSum =
      expr.kind === "binary" && (expr.op === "add" || expr.op === "sub") && isIndex(expr);
    if (
      !isSum ||
      this.#respellingsLeft === 0 ||
      pointOf(this.boundsOf(expr.a)) ||
      pointOf(this.boundsOf(expr.b))
    ) {
      return expr;
    }
    const other = respell(expr, (atom) => !pointOf(this.boundsOf(atom)));
    this.#respellingsLeft -= other ? 1 : 0;
    return other ?? expr;
  }

  #rangeOf(bounds: Bounds): Range {
    const { rangeOf } = this.#context.simplifier.facts;
    return {
      low: bounds.min ? (constantOf(bounds.min) ?? rangeOf(bounds.min).low) : -Infinity,
      high: bounds.max ? (constantOf(bounds.max) ?? rangeOf(bounds.max).high) : Infinity,
    };
  }

  #nodeBounds(expr: Expr): Bounds {
    switch (expr.kind) {
      case "cast":
        return this.#castBounds(expr);
      case "binary":
        return expr.type === "bool" ? {} : this.#binaryBounds(expr);
      case "select":
        return this.#selectBounds(expr);
      case "call":
        return this.#callBounds(expr);
      case "read":
        return this.#context.valueBounds?.(expr) ?? {};
      case "effect":
        return this.boundsOf(expr.value);
      default:
        return {};
    }
  }

  #castBounds({ value, type }: Cast): Bounds {
    const bounds = this.boundsOf(value);
    const range = this.#rangeOf(bounds);
    // As in Halide, a wide value is trusted to fit an int32, unless constants show otherwise.
    const isKnown = Number.isFinite(range.low) && Number.isFinite(range.high);
    const isMagnitude =
      value.type === "u32" && bounds.max !== undefined && bounds.max.kind !== "const";
    const isTrusted = neverWraps(type) && ((neverWraps(value.type) && !isKnown) || isMagnitude);
    const keepsOrder = isFloat(type) || isTrusted || (type !== "bool" && fitsType(range, type));
    return keepsOrder ? mapEnds(bounds, (end) => cast(type, end)) : {};
  }

  #selectBounds({ condition, ifTrue, ifFalse, type }: Select): Bounds {
    const [a, b] = [this.boundsOf(ifTrue), this.boundsOf(ifFalse)];
    const fixed = pointOf(this.boundsOf(condition));
    if (!fixed) {
      return type === "bool" ? {} : union(a, b);
    }
    const choose = (x: Expr, y: Expr): Expr => select(fixed, x, y);
    return { min: both(a.min, b.min, choose), max: both(a.max, b.max, choose) };
  }

  #callBounds({ name, args, type }: Call): Bounds {
    const first = this.boundsOf(nth(args, 0));
    if (RISING.has(name)) {
      return mapEnds(first, (end) => call(name, end));
    }
    switch (name) {
      case "neg":
        return mapEnds(flipped(first), negative);
      case "abs": {
        const largest = both(first.min, first.max, (a, b) => max(call("abs", a), call("abs", b)));
        return { min: constant(type, 0), max: largest };
      }
      case "absd": {
        const second = this.boundsOf(nth(args, 1));
        const gaps = [both(first.max, second.min, distance), both(first.min, second.max, distance)];
        return { min: constant(type, 0), max: both(gaps[0], gaps[1], max) };
      }
      case "sin":
      case "cos":
        return fromRange({ low: -1, high: 1 }, type);
      case "promiseClamped": {
        const promised = {
          min: this.boundsOf(nth(args, 1)).min,
          max: this.boundsOf(nth(args, 2)).max,
        };
        return intersection(first, promised);
      }
      default:
        return {};
    }
  }

  #binaryBounds(expr: Binary): Bounds {
    const [a, b] = [this.boundsOf(expr.a), this.boundsOf(expr.b)];
    if (expr.op === "min") {
      return { min: both(a.min, b.min, min), max: either(a.max, b.max, min) };
    }
    if (expr.op === "max") {
      return { min: either(a.min, b.min, max), max: both(a.max, b.max, max) };
    }
    if (isFloat(expr.type)) {
      return this.#arithmeticBounds(expr, a, b);
    }
    const range = unwrappedRange(expr, this.#rangeOf(a), this.#rangeOf(b));
    const fits = fitsType(range, expr.type);
    if (!fits && !neverWraps(expr.type)) {
      return {};
    }
    const found = this.#arithmeticBounds(expr, a, b);
    if (fits) {
      const limits = fromRange(range, expr.type);
      return { min: found.min ?? limits.min, max: found.max ?? limits.max };
    }
    // The value itself is assumed not to overflow, but an end that no data reaches still can.
    const isSafe = (end: number): boolean =>
      !Number.isFinite(end) || fitsType({ low: end, high: end }, expr.type);
    return isSafe(range.low) && isSafe(range.high) ? found : {};
  }

  #arithmeticBounds({ op, type }: Binary, a: Bounds, b: Bounds): Bounds {
    const apply = (x: Expr, y: Expr): Expr => binary(op, x, y);
    switch (op) {
      case "add":
        return { min: both(a.min, b.min, add), max: both(a.max, b.max, add) };
      case "sub":
        return { min: both(a.min, b.max, sub), max: both(a.max, b.min, sub) };
      case "mul":
        return pointOf(a) ? this.#scaledBounds(b, a, mul) : this.#scaledBounds(a, b, mul);
      case "div":
      case "quot": {
        const { low, high } = this.#rangeOf(b);
        if (pointOf(b) || low > 0 || high < 0) {
          return this.#scaledBounds(a, b, apply);
        }
        const largest = isFloat(type)
          ? undefined
          : both(a.min, a.max, (x, y) => max(negative(x), y));
        return this.#rangeOf(a).low >= 0 && low >= 0
          ? { min: constant(type, 0), max: isFloat(type) ? undefined : a.max }
          : { min: largest && negative(largest), max: largest };
      }
      case "mod":
        return this.#withinOnePeriod(a, b, type) ?? this.#remainderBounds(b, type);
      case "shl":
      case "shr": {
        const count = this.#rangeOf(b);
        const isUnmasked = count.low >= 0 && count.high < bitsOf(type);
        return pointOf(b) || isUnmasked ? this.#cornerBounds(a, b, apply) : {};
      }
      case "and":
        return this.#rangeOf(b).low >= 0 ? { min: constant(type, 0), max: b.max } : {};
      default:
        return {};
    }
  }

  #withinOnePeriod(dividend: Bounds, divisor: Bounds, type: ScalarType): Bounds | undefined {
    const period = divisor.min && pointOf(divisor) ? (constantOf(divisor.min) ?? 0) : 0;
    const { low, high } = this.#rangeOf(dividend);
    const start = Math.floor(low / period) * period;
    const isWithin = type === "i32" && period > 0 && high < start + period;
    return isWithin ? mapEnds(dividend, (end) => sub(end, start)) : undefined;
  }

  #remainderBounds(divisor: Bounds, type: ScalarType): Bounds {
    const zero = constant(type, 0);
    const { low } = this.#rangeOf(divisor);
    if (isFloat(type)) {
      return low > 0 ? { min: zero, max: divisor.max } : {};
    }
    const largest =
      low >= 0 ? divisor.max : both(divisor.min, divisor.max, (a, b) => max(negative(a), b));
    const isSafe = low >= 0 || neverWraps(type);
    return { min: zero, max: isSafe && largest ? sub(max(largest, 1), 1) : undefined };
  }

  /** For an operation that rises with `a` when `b` is positive, and falls when it is negative. */
  #scaledBounds(a: Bounds, b: Bounds, apply: (a: Expr, b: Expr) => Expr): Bounds {
    const factor = pointOf(b);
    const { low, high } = this.#rangeOf(b);
    if (factor && (low >= 0 || high <= 0)) {
      return mapEnds(low >= 0 ? a : flipped(a), (end) => apply(end, factor));
    }
    return this.#cornerBounds(a, b, apply);
  }

  /** For an operation that is monotonic in each operand, in whichever direction. */
  #cornerBounds(a: Bounds, b: Bounds, apply: (a: Expr, b: Expr) => Expr): Bounds {
    const corners = [a.min, a.max].flatMap((x) => [b.min, b.max].map((y) => both(x, y, apply)));
    return corners.map((corner): Bounds => ({ min: corner, max: corner })).reduce(union);
  }
}

/** Makes a memoised function from expressions to their bounds. The scope may grow between calls. */
export function boundsAnalysis(context: BoundsContext): (expr: Expr) => Bounds {
  return new Analysis(context).boundsOf;
}
