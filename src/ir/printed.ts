// The text of a value in a Message, as the generated code prints it.

import { isFloat, type Scalar, type ScalarType } from "./type.ts";

const SIX: Intl.NumberFormatOptions = {
  minimumFractionDigits: 6,
  maximumFractionDigits: 6,
  roundingMode: "halfEven",
  useGrouping: false,
};
const FIXED = new Intl.NumberFormat("en-US", SIX);
const SCIENTIFIC = new Intl.NumberFormat("en-US", { ...SIX, notation: "scientific" });

/** The conversion of `printf` with which Halide prints a float. */
export function floatConversion(type: ScalarType): string {
  return type === "f64" ? "%e" : "%f";
}

function scientific(value: number): string {
  const [digits, exponent = ""] = SCIENTIFIC.format(value).split("E");
  const sign = exponent.startsWith("-") ? "-" : "+";
  return `${digits}e${sign}${exponent.replace("-", "").padStart(2, "0")}`;
}

function formatFloat(type: ScalarType, value: number): string {
  if (Number.isFinite(value)) {
    return type === "f64" ? scientific(value) : FIXED.format(value);
  }
  return Number.isNaN(value) ? "nan" : `${value < 0 ? "-" : ""}inf`;
}

export function printedText(type: ScalarType, value: Scalar): string {
  if (type === "bool") {
    return String(value !== 0);
  }
  return isFloat(type) ? formatFloat(type, Number(value)) : String(value);
}
