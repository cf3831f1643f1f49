// What each pure operation does to intervals.

import { evaluateCall, reinterpreter, wrap } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import type { Binary, Call, Cast, CompareOp, Expr, Reinterpret } from "../../ir/expr.ts";
import { integerRange, isFloat, type Scalar, type ScalarType } from "../../ir/type.ts";
import * as float from "./float.ts";
import { applyFunction } from "./functions.ts";
import { integerBinary, integerCall, integerCast } from "./integer.ts";
import {
  between,
  choose,
  highOf,
  isFlipped,
  isUnknown,
  lowOf,
  UNDECIDED,
  UNKNOWN,
  type Value,
} from "./value.ts";

export type Operation = (a: Value, b: Value, c: Value) => Value;

function decide(isSurelyTrue: boolean, isSurelyFalse: boolean): Value {
  return isSurelyTrue || isSurelyFalse ? Number(isSurelyTrue) : UNDECIDED;
}

function compare(op: CompareOp, a: Value, b: Value): Value {
  if (isUnknown(a) || isUnknown(b)) {
    return UNKNOWN;
  }
  const isBelow = highOf(a) < lowOf(b);
  const isAbove = lowOf(a) > highOf(b);
  const isAtMost = highOf(a) <= lowOf(b);
  const isAtLeast = lowOf(a) >= highOf(b);
  switch (op) {
    case "eq":
      return decide(isAtMost && isAtLeast, isBelow || isAbove);
    case "ne":
      return decide(isBelow || isAbove, isAtMost && isAtLeast);
    case "lt":
      return decide(isBelow, isAtLeast);
    case "le":
      return decide(isAtMost, isAbove);
    case "gt":
      return decide(isAbove, isAtMost);
    default:
      return decide(isAtLeast, isBelow);
  }
}

/** An unknown integer still lies in its type, which settles such things as `x < false`. */
function compareIntegers(op: CompareOp, type: ScalarType): Operation {
  const [least, greatest] = integerRange(type);
  const anything = between(wrap(type, least), wrap(type, greatest), false);
  return (a, b) => {
    const result = compare(op, a === UNKNOWN ? anything : a, b === UNKNOWN ? anything : b);
    return result === UNDECIDED && (a === UNKNOWN || b === UNKNOWN) ? UNKNOWN : result;
  };
}

function extreme(pick: (a: number, b: number) => number, a: Value, b: Value): Value {
  if (isUnknown(a) || isUnknown(b)) {
    return UNKNOWN;
  }
  const low = pick(Number(lowOf(a)), Number(lowOf(b)));
  const high = pick(Number(highOf(a)), Number(highOf(b)));
  return between(low, high, isFlipped(a) || isFlipped(b));
}

function binaryOperation({ op, type }: Binary): Operation {
  if (!isFloat(type)) {
    return (a, b) => integerBinary(op, type, a, b);
  }
  const precision = float.precisionOf(type);
  switch (op) {
    case "add":
      return (a, b) => float.add(precision, a, b);
    case "sub":
      return (a, b) => float.subtract(precision, a, b);
    case "mul":
      return (a, b) => float.multiply(precision, a, b);
    case "div":
      return (a, b) => float.divide(precision, a, b);
    case "mod":
      return (a, b) => float.modulo(precision, a, b);
    default:
      return (a, b) => extreme(op === "min" ? Math.min : Math.max, a, b);
  }
}

function holdsExactly(type: ScalarType, value: Scalar): boolean {
  const nearest = wrap(type, value);
  return nearest >= value && nearest <= value;
}

function castToFloat(to: ScalarType, value: Value): Value {
  const low = lowOf(value);
  const high = highOf(value);
  if (value !== UNKNOWN && holdsExactly(to, low) && holdsExactly(to, high)) {
    return between(Number(low), Number(high), isFlipped(value));
  }
  return float.rounded(float.precisionOf(to), Number(low), Number(high), 1, isFlipped(value));
}

/** A float that the type cannot hold has no defined result. */
function truncation(to: ScalarType): Operation {
  const [least, greatest] = integerRange(to);
  return (value) => {
    const whole = float.stepped(value, Math.trunc);
    const [low, high] = [lowOf(whole), highOf(whole)];
    const fits = low >= least && high <= greatest;
    return fits ? between(wrap(to, low), wrap(to, high), isFlipped(whole)) : UNKNOWN;
  };
}

function castOperation({ type: to, value: { type: from } }: Cast): Operation {
  if (to === "bool") {
    return (value) => compare("ne", value, 0);
  }
  if (isFloat(to)) {
    return (value) => castToFloat(to, value);
  }
  return isFloat(from) ? truncation(to) : (value) => integerCast(to, value);
}

/** Positive finite floats are ordered as their bits are. */
function reinterpretOperation({ type: to, value: { type: from } }: Reinterpret): Operation {
  if (!isFloat(to) && !isFloat(from)) {
    return (value) => integerCast(to, value);
  }
  const reinterpret = reinterpreter(to, from);
  return (value) => {
    if (isUnknown(value)) {
      return UNKNOWN;
    }
    const low = reinterpret(lowOf(value));
    const high = reinterpret(highOf(value));
    const isOrdered = lowOf(value) === highOf(value) || (lowOf(value) > 0 && low > 0 && high > 0);
    return isOrdered ? between(low, high, isFlipped(value)) : UNKNOWN;
  };
}

function callOperation({ name, args }: Call): Operation {
  const { type } = nth(args, 0);
  const precision = float.precisionOf(type);
  if (name === "promiseClamped") {
    return (value) => value;
  }
  if (!isFloat(type)) {
    return (...values) => integerCall(name, type, values);
  }
  switch (name) {
    case "neg":
      return (value) => float.negate(precision, value);
    case "abs":
      return float.absolute;
    case "absd":
      return (a, b) => float.absolute(float.subtract(precision, a, b));
    case "isNan":
    case "isInf":
    case "isFinite":
      return (value) => {
        const atLow = evaluateCall(name, type, [lowOf(value)]);
        const isSame = value !== UNKNOWN && atLow === evaluateCall(name, type, [highOf(value)]);
        return isSame && (typeof value !== "object" || Number.isFinite(value.low))
          ? atLow
          : UNKNOWN;
      };
    case "not":
    case "popcount":
    case "clz":
    case "ctz":
      throw new Error(`${name} is not a float operation`);
    default:
      return (...values) => applyFunction(precision, name, values);
  }
}

/** It must be called with exactly the node's operands. */
export function operationOf(node: Expr): Operation {
  switch (node.kind) {
    case "cast":
      return castOperation(node);
    case "reinterpret":
      return reinterpretOperation(node);
    case "binary":
      return binaryOperation(node);
    case "compare":
      return isFloat(node.a.type)
        ? (a, b) => compare(node.op, a, b)
        : compareIntegers(node.op, node.a.type);
    case "select":
      return choose;
    case "call":
      return callOperation(node);
    default:
      throw new Error(`a ${node.kind} is not a scalar operation`);
  }
}
