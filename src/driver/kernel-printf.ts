// Formats what a simulated kernel passes to OpenCL's printf.

import { formatValue } from "../frontend/printf.ts";
import type { Scalar } from "../ir/type.ts";

const CONVERSION = /%([-+ #0]*)(\d*)(?:\.(\d*))?(?:v\d+)?(hh|hl|h|l)?([diuoxXfFeEgGcs%])/g;
const BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, l: 64 };
/** Bounds the text that one conversion can make. */
const MAX_DIGITS = 1000;

/** A value that does not fit its conversion is converted, where a device would print junk. */
function fitted(letter: string, size: string, value: Scalar | string): Scalar | string {
  if (typeof value === "string" || letter === "s") {
    return String(value);
  }
  if (letter === "c") {
    return String.fromCharCode(Number(value) & 0xff);
  }
  if (/[feg]/i.test(letter)) {
    return Number(value);
  }
  if (!Number.isFinite(Number(value))) {
    return String(value);
  }
  const whole = BigInt(typeof value === "bigint" ? value : Math.trunc(value));
  return (/[di]/.test(letter) ? BigInt.asIntN : BigInt.asUintN)(BITS[size] ?? 32, whole);
}

/** Each argument is the list of its lanes. */
export function formatKernelPrint(
  format: string,
  args: readonly (readonly (Scalar | string)[])[],
): string {
  const rest = [...args];
  const count = (digits: string): number => Math.min(Number(digits), MAX_DIGITS);
  return format.replace(
    CONVERSION,
    (text, flags: string, width: string, digits?: string, size = "", letter = "") => {
      if (letter === "%") {
        return "%";
      }
      const precision = digits === undefined ? undefined : count(digits);
      const conversion = { flags, width: count(width), precision, letter };
      const lanes = rest
        .shift()
        ?.map((lane) => formatValue(conversion, fitted(letter, size, lane)));
      return lanes?.join(",") ?? text;
    },
  );
}
