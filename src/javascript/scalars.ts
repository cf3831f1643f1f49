// Spells each scalar operation in JavaScript, with the meaning that src/ir/arithmetic.ts gives it.
// Operands are identifiers or literals, so they may be repeated. Rare operations call that file.

import { evaluateBinary, evaluateCall, evaluateCast, MATH_FUNCTIONS } from "../ir/arithmetic.ts";
import { ARRAY_CLASSES } from "../ir/array.ts";
import { nth } from "../ir/assert.ts";
import type { BinaryOp, CompareOp, Intrinsic } from "../ir/expr.ts";
import {
  bitsOf,
  integerRange,
  isBig,
  isFloat,
  isSigned,
  type Scalar,
  type ScalarType,
} from "../ir/type.ts";
import type { Script } from "./script.ts";

export const INFIX: Partial<Record<BinaryOp, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  and: "&",
  or: "|",
  xor: "^",
};

export const COMPARISONS: Readonly<Record<CompareOp, string>> = {
  eq: "===",
  ne: "!==",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

export function literal(value: Scalar): string {
  if (typeof value === "bigint") {
    return `(${value}n)`;
  }
  return Object.is(value, -0) ? "(-0)" : `(${value})`;
}

/** Wraps or rounds a result to its type. */
export function fit(type: ScalarType, text: string): string {
  const spareBits = 32 - bitsOf(type);
  if (isFloat(type)) {
    return type === "f32" ? `Math.fround(${text})` : `(${text})`;
  }
  if (isBig(type)) {
    return `BigInt.${isSigned(type) ? "asIntN" : "asUintN"}(64, ${text})`;
  }
  if (spareBits === 0) {
    return `((${text}) ${isSigned(type) ? "|" : ">>>"} 0)`;
  }
  return `((${text}) << ${spareBits} ${isSigned(type) ? ">>" : ">>>"} ${spareBits})`;
}

function spellFloatBinary(op: BinaryOp, type: ScalarType, a: string, b: string): string {
  switch (op) {
    case "min":
    case "max":
      return `${a} ${op === "min" ? "<" : ">"} ${b} || ${b} !== ${b} ? ${a} : ${b}`;
    case "mod":
      return fit(type, `${a} - ${fit(type, `${b} * Math.floor(${fit(type, `${a} / ${b}`)})`)}`);
    case "div":
      return fit(type, `${a} / ${b}`);
    default:
      return fit(type, `${a} ${INFIX[op]} ${b}`);
  }
}

/** A division by zero gives infinity or NaN, which wraps to the 0 that Halide asks for. */
function spellSmallBinary(op: BinaryOp, type: ScalarType, a: string, b: string): string {
  const count = `(${b} & ${bitsOf(type) - 1})`;
  const floored = `Math.floor(${a} / Math.abs(${b}))`;
  switch (op) {
    case "mul":
      return `Math.imul(${a}, ${b})`;
    case "div":
      return `${b} < 0 ? -${floored} : ${floored}`;
    case "mod":
      return `${a} - Math.abs(${b}) * ${floored}`;
    case "quot":
      return `${a} / ${b}`;
    case "rem":
      return `${a} % ${b}`;
    case "shl":
      return `${a} << ${count}`;
    case "shr":
      return `${a} ${isSigned(type) ? ">>" : ">>>"} ${count}`;
    default:
      return `${a} ${INFIX[op]} ${b}`;
  }
}

export function spellBinary(
  script: Script,
  op: BinaryOp,
  type: ScalarType,
  a: string,
  b: string,
): string {
  if (isFloat(type)) {
    return spellFloatBinary(op, type, a, b);
  }
  if (op === "min" || op === "max") {
    return `${a} ${op === "min" ? "<" : ">"} ${b} ? ${a} : ${b}`;
  }
  if (!isBig(type)) {
    return fit(type, spellSmallBinary(op, type, a, b));
  }
  if (op in INFIX) {
    return fit(type, `${a} ${INFIX[op]} ${b}`);
  }
  return script.call(evaluateBinary, script.capture(op), script.capture(type), a, b);
}

export function spellCast(script: Script, to: ScalarType, from: ScalarType, a: string): string {
  if (to === "bool") {
    return `Number(${a}) !== 0 ? 1 : 0`;
  }
  if ((isBig(from) && isFloat(to)) || (isFloat(from) && isBig(to))) {
    return script.call(evaluateCast, script.capture(to), script.capture(from), a);
  }
  if (isFloat(from) && !isFloat(to)) {
    const [low, high] = integerRange(to);
    return fit(to, `Math.min(Math.max(${a}, ${low}), ${high})`);
  }
  if (isBig(to)) {
    return fit(to, `BigInt(${a})`);
  }
  return fit(to, isBig(from) ? `Number(BigInt.asIntN(32, ${a}))` : a);
}

export function spellReinterpret(
  script: Script,
  to: ScalarType,
  from: ScalarType,
  a: string,
): string {
  const source = new ARRAY_CLASSES[from](1);
  const target = new ARRAY_CLASSES[to](source.buffer);
  return `(${script.capture(source)}[0] = ${a}, ${script.capture(target)}[0])`;
}

export function spellCall(
  script: Script,
  name: Intrinsic,
  type: ScalarType,
  operandType: ScalarType,
  args: readonly string[],
): string {
  const [a, b] = args;
  switch (name) {
    case "neg":
      return `-${a}`;
    case "not":
      return fit(type, `~${a}`);
    case "abs":
      return isBig(type) ? `${a} < 0n ? -${a} : ${a}` : `Math.abs(${a})`;
    case "absd":
      return fit(
        type,
        isBig(type) ? `${a} > ${b} ? ${a} - ${b} : ${b} - ${a}` : `Math.abs(${a} - ${b})`,
      );
    case "promiseClamped":
      return nth(args, 0);
    case "popcount":
    case "clz":
    case "ctz":
    case "isNan":
    case "isInf":
    case "isFinite":
      return script.call(evaluateCall, script.capture(name), script.capture(operandType), `[${a}]`);
    default:
      return fit(type, script.call(MATH_FUNCTIONS[name], ...args));
  }
}
