// Conversions between types: plain, saturating, and of the bits alone.

import * as build from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  isInteger,
  SCALAR_TYPES,
  type ScalarType,
  toUnsigned,
  typeName,
} from "../../ir/type.ts";
import { type Call, isNumber } from "../call.ts";
import { takeType, typeLimit } from "../type.ts";
import { exactConstant, exprArguments, toExpr } from "./expr-object.ts";
import type { ExprFunctions } from "./math.ts";
import { shift } from "./operators.ts";
import { convert, integerType } from "./promote.ts";

export function saturate(type: ScalarType, value: Expr): Expr {
  if (isFloat(type) || type === value.type) {
    return convert(type, value);
  }
  const [low, high] = integerRange(type);
  const limit = (bound: bigint): Expr => build.constant(value.type, bound);
  if (isFloat(value.type)) {
    if (bitsOf(type) < bitsOf(value.type)) {
      return convert(type, build.clamp(value, limit(low), limit(high)));
    }
    // The float nearest to the upper limit lies above it, so clamping would still overflow.
    const raised = build.max(value, limit(low));
    return build.select(
      build.ge(raised, limit(high)),
      typeLimit(type, "max"),
      convert(type, raised),
    );
  }
  const [ownLow, ownHigh] = integerRange(value.type);
  const lowered = high < ownHigh ? build.min(value, limit(high)) : value;
  return convert(type, low > ownLow ? build.max(lowered, limit(low)) : lowered);
}

/** A host number is converted from its own type, so `f64(0.1)` loses nothing. */
function operand(call: Call): Expr {
  call.expectCount(1);
  const [value] = call.args;
  return isNumber(value) ? exactConstant(value, call) : toExpr(value, call);
}

function reinterpret(type: ScalarType, value: Expr, call: Call): Expr {
  if (bitsOf(type) !== bitsOf(value.type)) {
    call.refuse(
      "reinterpret-width",
      `reinterpret keeps the bits, so it cannot turn ${typeName(value.type)} into ${typeName(type)}. Use a type of ${bitsOf(value.type)} bits, or cast.`,
    );
  }
  return build.reinterpret(type, value);
}

function bitsAsUnsigned(value: Expr): Expr {
  return build.reinterpret(integerType(false, bitsOf(value.type)), value);
}

function extractBits(type: ScalarType, call: Call): Expr {
  const [value, lowestBit] = exprArguments(call, 2);
  const unsigned = integerType(false, bitsOf(type));
  const bits = bitsAsUnsigned(value);
  const wide = bitsOf(unsigned) > bitsOf(bits.type) ? convert(unsigned, bits) : bits;
  return build.reinterpret(type, convert(unsigned, shift("shr", wide, lowestBit, call)));
}

/** The first part holds the lowest bits. */
function concatBits(call: Call): Expr {
  const parts = call.flatArgs().map((part) => toExpr(part, call));
  const type = parts[0]?.type ?? "bool";
  const width = bitsOf(type) * parts.length;
  if (!isInteger(type) || ![8, 16, 32, 64].includes(width) || parts.some((p) => p.type !== type)) {
    call.usage("{low, ..., high}, with integers of one type that make up 8, 16, 32 or 64 bits");
  }
  const unsigned = integerType(false, width);
  const placed = parts.map((part, index) => {
    const wide = convert(unsigned, bitsAsUnsigned(part));
    return build.binary("shl", wide, build.constant(unsigned, index * bitsOf(type)));
  });
  const joined = placed.reduce((a, b) => build.or(a, b));
  return convert(integerType(toUnsigned(type) !== type, width), joined);
}

function typed(make: (type: ScalarType, rest: Call) => Expr): (call: Call) => Expr {
  return (call) => make(...takeType(call));
}

export const CASTS: ExprFunctions = {
  cast: typed((type, rest) => convert(type, operand(rest))),
  saturating_cast: typed((type, rest) => saturate(type, operand(rest))),
  reinterpret: typed((type, rest) => reinterpret(type, exprArguments(rest, 1)[0], rest)),
  extract_bits: typed(extractBits),
  concat_bits: concatBits,
  undef: typed(build.undef),
};

const NUMERIC_TYPES = SCALAR_TYPES.filter((type) => type !== "bool");

/** `u8`, `f32`, `i16_sat` and so on. */
export const CONCISE_CASTS: ExprFunctions = Object.fromEntries([
  ...NUMERIC_TYPES.map((type) => [type, (call: Call) => convert(type, operand(call))]),
  ...NUMERIC_TYPES.filter(isInteger).map((type) => [
    `${type}_sat`,
    (call: Call) => saturate(type, operand(call)),
  ]),
]);
