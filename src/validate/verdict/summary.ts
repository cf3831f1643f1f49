// Puts a verdict into words.

import { defined } from "../../ir/assert.ts";
import type { Scalar, ScalarType } from "../../ir/type.ts";
import { poisonValue } from "../arrays.ts";
import type { Arrays } from "../problem/problem.ts";
import type { Comparison, Difference, Verdict } from "./verdict.ts";

/** Enough to tell any two float32 values apart. */
const FLOAT32_DIGITS = 9;

export function showScalar(type: ScalarType, value: Scalar): string {
  return String(type === "f32" ? Number(Number(value).toPrecision(FLOAT32_DIGITS)) : value);
}

export function describeDifference(name: string, type: ScalarType, difference: Difference): string {
  const { coordinates, actual, expected, low, high } = difference;
  // A byte holds the poison too often by chance for that to mean anything.
  const isUnwritten = type !== "u8" && type !== "i8" && actual === poisonValue(type);
  const found = isUnwritten ? "holds uninitialised memory" : `is ${showScalar(type, actual)}`;
  const allowed =
    low < high ? ` (rounding allows ${showScalar(type, low)} to ${showScalar(type, high)})` : "";
  const element = `${name}(${coordinates.join(", ")})`;
  return `${element} ${found}, where the reference has ${showScalar(type, expected)}${allowed}.`;
}

export function summarize(
  verdict: Verdict,
  comparisons: readonly Comparison[],
  outputs: Arrays,
): string {
  const add = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);
  const total = add(comparisons.flatMap(({ counts }) => Object.values(counts)));
  const share = `${add(comparisons.map(({ counts }) => counts[verdict]))} of ${total} values`;
  const worst = comparisons.find((comparison) => comparison.verdict === verdict);
  if (worst?.first === undefined) {
    return `${share} equal the reference.`;
  }
  if (verdict === "within-rounding") {
    return `${share} differ from the reference, each by no more than float rounding allows.`;
  }
  const example = describeDifference(
    worst.name,
    defined(outputs.get(worst.name)).type,
    worst.first,
  );
  return verdict === "wrong"
    ? `${share} are wrong. ${example}`
    : `${share} differ where overflow, undefined behaviour or amplified rounding leaves the right value open. ${example}`;
}
