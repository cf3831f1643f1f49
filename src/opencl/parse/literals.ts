// The types and values of number and character literals.

import { refuse } from "../../ir/diagnostic.ts";
import { integerRange, isBig, isUnsigned, type ScalarType } from "../../ir/type.ts";
import { type IntegerLiteral, parseInteger, unquote } from "../../preprocessor/literals.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import { constant } from "../check/convert.ts";
import type { Expr } from "../tree.ts";
import { INT, numberType } from "../types.ts";

const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f?)$/;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([+-]?\d+)(f?)$/;

const INTEGER_TYPES: readonly ScalarType[] = ["i32", "u32", "i64", "u64"];

function integerType(literal: IntegerLiteral): ScalarType | undefined {
  return INTEGER_TYPES.find((type) => {
    const mayBeUnsigned = literal.isUnsigned || !literal.isDecimal || type === "u64";
    const signFits = isUnsigned(type) ? mayBeUnsigned : !literal.isUnsigned;
    return signFits && (isBig(type) || !literal.isLong) && literal.value <= integerRange(type)[1];
  });
}

function parseFloatLiteral(text: string): { value: number; isSingle: boolean } | undefined {
  const [, decimal, decimalSuffix] = DECIMAL_FLOAT.exec(text) ?? [];
  if (decimal !== undefined) {
    return { value: Number(decimal), isSingle: decimalSuffix === "f" };
  }
  const [, whole, fraction = "", exponent, suffix] = HEX_FLOAT.exec(text) ?? [];
  if (whole === undefined) {
    return undefined;
  }
  const significand = Number(`0x${whole}${fraction}`) / 16 ** fraction.length;
  return { value: significand * 2 ** Number(exponent), isSingle: suffix === "f" };
}

export function numberLiteral({ text, span }: Token): Expr {
  const integer = parseInteger(text);
  if (integer !== undefined) {
    const type =
      integerType(integer) ?? refuse("bad-literal", span, `${text} does not fit in 64 bits.`);
    return constant(numberType(type), integer.value, span);
  }
  const float =
    parseFloatLiteral(text.toLowerCase()) ??
    refuse("bad-literal", span, `${text} is not a number.`);
  return constant(numberType(float.isSingle ? "f32" : "f64"), float.value, span);
}

export function characterLiteral({ text, span }: Token): Expr {
  const character = unquote(text);
  if (character.length !== 1 || character.charCodeAt(0) > 0xff) {
    refuse("bad-literal", span, `${text} must hold one character of one byte.`);
  }
  return constant(INT, (character.charCodeAt(0) << 24) >> 24, span);
}

/** A run of escaped bytes beyond ASCII, or any other escape. */
const ESCAPED_BYTES = /((?:\\(?:[23][0-7]{2}|x[89a-f][\da-f]))+)|\\./gi;

/** Escaped bytes are read as UTF-8, which is how a terminal shows what a device prints. */
export function stringText(literal: string): string {
  const decode = (run: string): string =>
    new TextDecoder().decode(Uint8Array.from(unquote(`"${run}"`), (byte) => byte.charCodeAt(0)));
  return unquote(literal.replace(ESCAPED_BYTES, (all, run?: string) => (run ? decode(run) : all)));
}
