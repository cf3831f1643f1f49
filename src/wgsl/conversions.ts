// Conversions between scalar types, and reinterpretation of bytes.

import { wrap } from "../ir/arithmetic.ts";
import { nth } from "../ir/assert.ts";
import { bitsOf, integerRange, isBig, isSigned, type ScalarType, toUnsigned } from "../ir/type.ts";
import type { Convert, Rounding } from "../opencl/tree.ts";
import { type NumberType, sizeOf } from "../opencl/types.ts";
import { compareLane, primitiveLane } from "./arithmetic.ts";
import { type Body, type Code, call } from "./code.ts";
import { fromWord, literal, toWord, uint, wgslType, wrapLane } from "./scalars.ts";

type Mode = Pick<Convert, "saturates" | "rounding">;

const ROUNDERS: Readonly<Record<Rounding, string>> = {
  rte: "round",
  rtz: "trunc",
  rtp: "ceil",
  rtn: "floor",
};

export function convertLane(
  body: Body,
  to: ScalarType,
  from: ScalarType,
  code: Code,
  mode: Mode = {},
): Code {
  if (to === from) {
    return code;
  }
  if (to === "bool") {
    return compareLane(body, "ne", from, code, literal(from, 0));
  }
  if (from === "bool") {
    return body.builtin("select", literal(to, 0), literal(to, 1), code);
  }
  if (wgslType(to) === "f32") {
    return integerToFloat(body, from, code, mode.rounding);
  }
  if (wgslType(from) === "f32") {
    return floatToInteger(body, to, code, mode);
  }
  return resize(body, to, from, mode.saturates ? clampTo(body, to, from, code) : code);
}

function resize(body: Body, to: ScalarType, from: ScalarType, code: Code): Code {
  if (isBig(to)) {
    return isBig(from) ? code : call(`widen_${wgslType(from)}`, code);
  }
  const [low, high] = integerRange(to);
  const [least, greatest] = integerRange(from);
  if (low > least || high < greatest) {
    return fromWord(body, to, toWord(body, from, code));
  }
  return wgslType(to) === wgslType(from) ? code : body.builtin(wgslType(to), code);
}

function clampTo(body: Body, to: ScalarType, from: ScalarType, code: Code): Code {
  const [low, high] = integerRange(to);
  const [least, greatest] = integerRange(from);
  const limit = (name: "min" | "max", value: Code, bound: bigint): Code =>
    primitiveLane(body, name, from, [value, literal(from, wrap(from, bound))]);
  const raised = low > least ? limit("max", code, low) : code;
  return high < greatest ? limit("min", raised, high) : raised;
}

function integerToFloat(body: Body, from: ScalarType, code: Code, rounding?: Rounding): Code {
  if (bitsOf(from) < 32 || (from === "i32" && rounding === undefined)) {
    return body.builtin("f32", code);
  }
  if (from === "u32" && rounding === undefined) {
    return call("u32_to_f32", code);
  }
  const wide = isSigned(from) ? "i64" : "u64";
  const mode = (rounding ?? "rte").toUpperCase();
  return call(`${wide}_to_f32`, resize(body, wide, from, code), mode);
}

function floatToInteger(body: Body, to: ScalarType, code: Code, mode: Mode): Code {
  const whole = mode.rounding === undefined ? code : body.builtin(ROUNDERS[mode.rounding], code);
  if (isBig(to) || (mode.saturates && bitsOf(to) === 32)) {
    return call(`f32_to_${to}`, whole);
  }
  if (bitsOf(to) === 32) {
    return body.builtin(to, whole);
  }
  const word = mode.saturates ? call("f32_to_i32", whole) : body.builtin("i32", whole);
  return convertLane(body, to, "i32", word, mode);
}

export function reinterpret(
  body: Body,
  to: NumberType,
  from: NumberType,
  lanes: readonly Code[],
): Code[] {
  const words = packWords(body, from, lanes);
  const bits = bitsOf(to.scalar);
  const shared = bits < 32 ? words.map((word) => body.share(word)) : words;
  return Array.from({ length: to.lanes }, (_, lane) => {
    const first = Math.floor((lane * bits) / 32);
    const word = nth(shared, first);
    if (wgslType(to.scalar) === "vec2u") {
      return call("join_words", word, nth(shared, first + 1));
    }
    const shift = (lane * bits) % 32;
    return fromWord(body, to.scalar, shift === 0 ? word : body.infix(word, ">>", uint(shift)));
  });
}

function packWords(body: Body, type: NumberType, lanes: readonly Code[]): Code[] {
  const { scalar } = type;
  const bits = bitsOf(scalar);
  const words: Code[] = Array(Math.ceil(sizeOf(type) / 4)).fill("0u");
  for (const [lane, code] of lanes.entries()) {
    const index = Math.floor((lane * bits) / 32);
    if (isBig(scalar)) {
      const pair = body.let(code);
      words.splice(index, 2, `${pair}.x`, `${pair}.y`);
      continue;
    }
    const word = wrapLane(body, toUnsigned(scalar), toWord(body, scalar, code));
    const shift = (lane * bits) % 32;
    words[index] =
      shift === 0 ? word : body.infix(nth(words, index), "|", body.infix(word, "<<", uint(shift)));
  }
  return words;
}
