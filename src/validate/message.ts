// Fills in the messages of checks, requirements and prints, as the generated C does.

import { nth } from "../ir/assert.ts";
import type { Message } from "../ir/expr.ts";
import { isFloat, type Scalar, type ScalarType } from "../ir/type.ts";

const SIX_DECIMALS = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 6,
  maximumFractionDigits: 6,
  roundingMode: "halfEven",
  useGrouping: false,
});

function formatFloat(value: number): string {
  if (Number.isFinite(value)) {
    return SIX_DECIMALS.format(value);
  }
  return Number.isNaN(value) ? "nan" : `${value < 0 ? "-" : ""}inf`;
}

function formatValue(type: ScalarType, value: Scalar): string {
  if (type === "bool") {
    return String(value !== 0);
  }
  return isFloat(type) ? formatFloat(Number(value)) : String(value);
}

/** `values` holds one value for each expression in the message. */
export function formatMessage(message: Message, values: readonly Scalar[]): string {
  let next = 0;
  return message
    .map((part) => (typeof part === "string" ? part : formatValue(part.type, nth(values, next++))))
    .join("");
}
