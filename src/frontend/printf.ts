// C's printf conversions, which Python's `%` and C++'s streams share. Floats are rounded from their
// exact values, with ties to even, as the C library rounds them.

import type { Scalar } from "../ir/type.ts";

export interface Conversion {
  /** Any of `-+ #0`. */
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** One of `diuoxXfFeEgGs`. */
  readonly letter: string;
}

/** What a conversion costs of a program's budget. */
export function stepsFor({ letter, width, precision = 0 }: Conversion): number {
  return width + ("fFeEgG".includes(letter) ? 1000 + 10 * precision : 50);
}

/** The caller has already made the value fit: an unsigned conversion gets no negative number. */
export function formatValue(conversion: Conversion, value: Scalar | string): string {
  const { flags, letter, precision } = conversion;
  if (typeof value === "string") {
    return pad(conversion, "", value.slice(0, precision), false);
  }
  const isNegative = value < 0 || Object.is(value, -0);
  const sign = isNegative ? "-" : (["+", " "].find((flag) => flags.includes(flag)) ?? "");
  const magnitude = isNegative ? -value : value;
  const text = "fFeEgG".includes(letter)
    ? formatFloat(conversion, sign, Number(magnitude))
    : formatInteger(conversion, sign, BigInt(magnitude));
  return "XFEG".includes(letter) ? text.toUpperCase() : text;
}

function pad({ flags, width }: Conversion, prefix: string, body: string, zeros: boolean): string {
  if (flags.includes("-")) {
    return (prefix + body).padEnd(width);
  }
  if (zeros && flags.includes("0")) {
    return prefix + body.padStart(width - prefix.length, "0");
  }
  return (prefix + body).padStart(width);
}

function formatInteger(conversion: Conversion, sign: string, value: bigint): string {
  const { flags, letter, precision } = conversion;
  const isHex = letter === "x" || letter === "X";
  const radix = isHex ? 16 : letter === "o" ? 8 : 10;
  const hasMark = flags.includes("#") && radix !== 10 && value !== 0n;
  const prefix = sign + (hasMark ? (isHex ? "0x" : "0") : "");
  const digits = value.toString(radix).padStart(precision ?? 1, "0");
  return pad(conversion, prefix, digits, precision === undefined);
}

function formatFloat(conversion: Conversion, sign: string, value: number): string {
  if (!Number.isFinite(value)) {
    return pad(conversion, sign, Number.isNaN(value) ? "nan" : "inf", false);
  }
  const { flags, letter, precision = 6 } = conversion;
  switch (letter.toLowerCase()) {
    case "f":
      return pad(conversion, sign, fixed(value, precision), true);
    case "e":
      return pad(conversion, sign, scientific(value, precision), true);
    default:
      return pad(conversion, sign, general(value, precision || 1, flags.includes("#")), true);
  }
}

/** The whole number nearest to `value * 10 ** power`. */
function scaled(value: number, power: number): bigint {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0] ?? 0n;
  const isNormal = bits >> 52n > 0n;
  const mantissa = BigInt.asUintN(52, bits) + (isNormal ? 1n << 52n : 0n);
  const exponent = (isNormal ? Number(bits >> 52n) : 1) - 1075;
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const numerator = mantissa * factor(exponent, power);
  const denominator = factor(-exponent, -power);
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

function withPoint(digits: bigint, decimals: number): string {
  const text = digits.toString().padStart(decimals + 1, "0");
  return decimals === 0 ? text : `${text.slice(0, -decimals)}.${text.slice(-decimals)}`;
}

function fixed(value: number, decimals: number): string {
  return withPoint(scaled(value, decimals), decimals);
}

/** The decimal exponent of the value once it is rounded to `decimals + 1` digits. */
function exponentOf(value: number, decimals: number): number {
  const exponent = Number(value.toExponential(30).split("e")[1]);
  const carries = scaled(value, decimals - exponent).toString().length > decimals + 1;
  return carries ? exponent + 1 : exponent;
}

function scientific(value: number, decimals: number): string {
  const exponent = exponentOf(value, decimals);
  const mantissa = withPoint(scaled(value, decimals - exponent), decimals);
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function general(value: number, digits: number, keepsZeros: boolean): string {
  const exponent = exponentOf(value, digits - 1);
  const isPlain = exponent >= -4 && exponent < digits;
  const text = isPlain ? fixed(value, digits - 1 - exponent) : scientific(value, digits - 1);
  return keepsZeros || !text.includes(".") ? text : text.replace(/\.?0*(?=e|$)/, "");
}
