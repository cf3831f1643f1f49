// The values of C++'s literals, with the types that they have where a long has 64 bits.

import { wrap } from "../../../ir/arithmetic.ts";
import { refuse } from "../../../ir/diagnostic.ts";
import { integerRange, isSigned, type Scalar, type ScalarType } from "../../../ir/type.ts";
import { parseInteger, unquote } from "../../../preprocessor/literals.ts";
import type { Token } from "../../../preprocessor/tokens.ts";

export interface NumberLiteral {
  readonly type: ScalarType;
  readonly value: Scalar;
}

const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([fl]?)$/;
const HEX_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)([fl]?)$/;

export function readNumber(token: Token): NumberLiteral {
  const text = token.text.replaceAll("'", "").toLowerCase();
  const literal = readInteger(text) ?? readFloat(text);
  return literal ?? refuse("syntax", token.span, `${token.text} is not a number that C++ has.`);
}

function readInteger(text: string): NumberLiteral | undefined {
  const literal = parseInteger(text);
  if (literal === undefined) {
    return undefined;
  }
  const { value, isDecimal, isUnsigned, isLong } = literal;
  const candidates: ScalarType[] = isLong ? ["i64", "u64"] : ["i32", "u32", "i64", "u64"];
  const type = candidates.find((candidate) => {
    const isAllowed = isUnsigned ? !isSigned(candidate) : !(isDecimal && candidate === "u32");
    return isAllowed && value <= integerRange(candidate)[1];
  });
  return type === undefined ? undefined : { type, value: wrap(type, value) };
}

function readFloat(text: string): NumberLiteral | undefined {
  const type = text.endsWith("f") ? "f32" : "f64";
  const decimal = DECIMAL_FLOAT.exec(text);
  if (decimal !== null) {
    return { type, value: wrap(type, Number(decimal[1])) };
  }
  const [, whole, fraction = "", exponent] = HEX_FLOAT.exec(text) ?? [];
  if (whole === undefined) {
    return undefined;
  }
  const scale = 2 ** (Number(exponent) - 4 * fraction.length);
  return { type, value: wrap(type, Number(`0x0${whole}${fraction}`) * scale) };
}

export function readString({ text }: Token): string {
  if (text.startsWith("R")) {
    const delimiterEnd = text.indexOf("(") + 1;
    return text.slice(delimiterEnd, 1 - delimiterEnd).replaceAll("\r\n", "\n");
  }
  return unquote(text);
}

export function readCharacter(token: Token): NumberLiteral {
  const text = unquote(token.text);
  if (text.length !== 1 || text.charCodeAt(0) > 0xff) {
    const message = `${token.text} is not one character. Write a string in double quotes.`;
    refuse("syntax", token.span, message);
  }
  return { type: "i8", value: wrap("i8", text.charCodeAt(0)) };
}
