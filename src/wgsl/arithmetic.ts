// OpenCL's operators and primitive built-ins on one lane.

import { nth } from "../ir/assert.ts";
import { C_SYMBOLS } from "../ir/symbols.ts";
import { bitsOf, isBig, isSigned, type ScalarType, toUnsigned } from "../ir/type.ts";
import type { BinaryOp, CompareOp, Primitive } from "../opencl/tree.ts";
import { type Body, bare, type Code, call, isLiteral, literalValue } from "./code.ts";
import { fromWord, literal, toWord, uint, wrapLane } from "./scalars.ts";

export function unaryLane(body: Body, op: "neg" | "not", scalar: ScalarType, a: Code): Code {
  if (scalar === "bool" || scalar === "f32") {
    return body.prefix(scalar === "bool" ? "!" : "-", a);
  }
  return op === "neg"
    ? binaryLane(body, "sub", scalar, literal(scalar, 0), a)
    : wrapLane(body, scalar, body.prefix("~", a));
}

export function binaryLane(body: Body, op: BinaryOp, scalar: ScalarType, a: Code, b: Code): Code {
  const operator = C_SYMBOLS[op];
  if (op === "and" || op === "or" || op === "xor") {
    return body.infix(a, operator, b);
  }
  if (op === "shl" || op === "shr") {
    const count = shiftCount(body, toWord(body, scalar, b), bitsOf(scalar));
    return isBig(scalar)
      ? call(op === "shl" ? "shl_u64" : `shr_${scalar}`, a, count)
      : wrapLane(body, scalar, body.infix(a, operator, count));
  }
  const reciprocal = op === "div" && scalar === "f32" ? exactReciprocal(b) : undefined;
  if (reciprocal !== undefined) {
    return body.infix(a, "*", reciprocal);
  }
  const divides = op === "div" || op === "rem";
  if (isBig(scalar) || (scalar === "f32" && divides)) {
    return call(`${op}_${divides ? scalar : "u64"}`, a, b);
  }
  const right = divides && literalValue(b) === 0 ? body.let(b) : b;
  return wrapLane(body, scalar, body.infix(a, operator, right));
}

/** For a literal power of two. Our accurate division is slow to compile, and stencils have many. */
function exactReciprocal(divisor: Code): Code | undefined {
  const value = isLiteral(divisor) ? Math.fround(Number.parseFloat(bare(divisor))) : Number.NaN;
  const power = Math.round(Math.log2(Math.abs(value)));
  const isExact = Math.abs(power) < 126 && Math.abs(value) === 2 ** power;
  return isExact ? literal("f32", 1 / value) : undefined;
}

function shiftCount(body: Body, count: Code, bits: number): Code {
  const known = literalValue(count);
  return known === undefined ? body.infix(count, "&", uint(bits - 1)) : uint(known & (bits - 1));
}

export function compareLane(body: Body, op: CompareOp, scalar: ScalarType, a: Code, b: Code): Code {
  if (isBig(scalar) && (op === "eq" || op === "ne")) {
    return call(op === "eq" ? "all" : "any", body.infix(a, C_SYMBOLS[op], b));
  }
  if (isBig(scalar)) {
    const swaps = op === "gt" || op === "le";
    const isLess = call(`less_${scalar}`, swaps ? b : a, swaps ? a : b);
    return op === "lt" || op === "gt" ? isLess : body.prefix("!", isLess);
  }
  if (scalar === "f32" && op === "ne") {
    // WGSL's own `!=` may be false for NaN.
    return body.prefix("!", compareLane(body, "eq", scalar, a, b));
  }
  if (scalar === "f32" && op === "eq" && a === b) {
    return body.prefix("!", call("is_nan", a));
  }
  return body.infix(a, C_SYMBOLS[op], b);
}

/** WGSL's functions that are exact. The other float functions are in our library. */
const EXACT_FUNCTIONS: Partial<Record<Primitive, string>> = {
  floor: "floor",
  ceil: "ceil",
  trunc: "trunc",
  rint: "round",
  fabs: "abs",
};

/** `scalar` is the first argument's type. `select` is not handled here. */
export function primitiveLane(
  body: Body,
  name: Primitive,
  scalar: ScalarType,
  args: readonly Code[],
): Code {
  if (scalar === "f32") {
    const exact = EXACT_FUNCTIONS[name];
    return exact === undefined ? call(`${name}_f32`, ...args) : body.builtin(exact, ...args);
  }
  const a = nth(args, 0);
  if (name === "abs" && !isSigned(scalar)) {
    return a;
  }
  if (isBig(scalar)) {
    const counts = name === "clz" || name === "popcount";
    return call(`${name}_${counts ? "u64" : scalar}`, ...args);
  }
  if (name === "min" || name === "max") {
    return body.builtin(name, ...args);
  }
  if (name === "abs") {
    return toWord(body, scalar, body.builtin("abs", a));
  }
  const bits = wrapLane(body, toUnsigned(scalar), toWord(body, scalar, a));
  const count =
    name === "popcount"
      ? body.builtin("countOneBits", bits)
      : body.infix(body.builtin("countLeadingZeros", bits), "-", uint(32 - bitsOf(scalar)));
  return fromWord(body, scalar, count);
}
