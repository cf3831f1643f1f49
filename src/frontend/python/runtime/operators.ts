// The operators, on any values: the left operand is asked first, then the right, and then Halide.

import { compareScalars } from "../../scalar-operators.ts";
import { fromHalide, toHalide } from "../bridge.ts";
import { PyInstance } from "./classes.ts";
import { raise, wrongType } from "./errors.ts";
import { percentFormat } from "./format.ts";
import { metered } from "./iteration.ts";
import { floatBinary, integerBinary } from "./numbers.ts";
import { scanned } from "./text.ts";
import {
  isHalide,
  type Operator,
  PyObject,
  type PyValue,
  plain,
  type Site,
  typeNameOf,
} from "./values.ts";

/** Halide's objects that stand for a value which is known only when the pipeline runs. */
const SYMBOLIC = ["Expr", "FuncRef", "FuncTupleElementRef"];

export const COMPARISON_STEPS = 8;

export function isNumeric(value: PyValue): value is boolean | bigint | number {
  return typeof value === "bigint" || typeof value === "number" || typeof value === "boolean";
}

export function toInt(value: PyValue, site: Site): bigint {
  const own = plain(value);
  return typeof own === "bigint" || typeof own === "boolean"
    ? BigInt(own)
    : wrongType(site, "An int", value);
}

/** An int that serves as a size or an index. */
export function toCount(value: PyValue, site: Site): number {
  return Number(typeof value === "bigint" ? value : toInt(value, site));
}

export function toFloat(value: PyValue, site: Site): number {
  const own = plain(value);
  return isNumeric(own) ? Number(own) : wrongType(site, "A number", value);
}

export function toStr(value: PyValue, site: Site): string {
  const own = plain(value);
  return typeof own === "string" ? own : wrongType(site, "A str", value);
}

export function isTrue(value: PyValue, site: Site): boolean {
  if (typeof value !== "object" || value === null) {
    return Boolean(value) || Number.isNaN(value);
  }
  if (!isHalide(value)) {
    return value.truth?.(site) ?? (value.size?.(site) ?? 1) > 0;
  }
  if (SYMBOLIC.includes(value.className)) {
    raise(
      site,
      "TypeError",
      "An Expr is neither true nor false until the pipeline runs. Write hl.select for if, & and | for and and or, and hl.min and hl.max for min and max.",
    );
  }
  return true;
}

function stringBinary(operator: Operator, a: PyValue, b: PyValue, site: Site): PyValue | undefined {
  const [text, other] = typeof a === "string" ? [a, b] : [toStr(b, site), a];
  if (operator === "*" && typeof other === "bigint") {
    const times = text === "" ? 0 : Math.max(0, Number(other));
    site.runtime.budget.allocate(site.span, text.length * times);
    return text.repeat(times);
  }
  if (typeof other !== "string") {
    return undefined;
  }
  if (operator === "+") {
    site.runtime.budget.allocate(site.span, text.length + other.length, 10);
    return text + other;
  }
  return compareScalars(operator, scanned(text, site), other);
}

function primitiveBinary(
  operator: Operator,
  a: PyValue,
  b: PyValue,
  site: Site,
): PyValue | undefined {
  if (typeof a === "string" || typeof b === "string") {
    return stringBinary(operator, a, b, site);
  }
  if (!isNumeric(a) || !isNumeric(b)) {
    return undefined;
  }
  if (typeof a === "number" || typeof b === "number") {
    return floatBinary(operator, Number(a), Number(b), site);
  }
  const result = integerBinary(operator, BigInt(a), BigInt(b), site);
  const isLogical =
    typeof a === "boolean" && typeof b === "boolean" && ["&", "|", "^"].includes(operator);
  return isLogical ? result === 1n : result;
}

function tryBinary(operator: Operator, a: PyValue, b: PyValue, site: Site): PyValue | undefined {
  if (operator === "%" && typeof a === "string") {
    return percentFormat(a, b, site);
  }
  const own =
    (a instanceof PyObject ? a.binary?.(operator, b, false, site) : undefined) ??
    (b instanceof PyObject ? b.binary?.(operator, a, true, site) : undefined);
  if (own !== undefined) {
    return own;
  }
  if ((isHalide(a) || isHalide(b)) && operator !== "@") {
    return fromHalide(
      site.runtime.halide.binary(operator, toHalide(a, site), toHalide(b, site), site.span),
      site,
    );
  }
  return primitiveBinary(operator, plain(a), plain(b), site);
}

export function binary(operator: Operator, a: PyValue, b: PyValue, site: Site): PyValue {
  const result =
    typeof a === "bigint" && typeof b === "bigint"
      ? integerBinary(operator, a, b, site)
      : tryBinary(operator, a, b, site);
  if (result !== undefined) {
    return result;
  }
  if (operator === "==" || operator === "!=") {
    return (a === b) === (operator === "==");
  }
  return raise(
    site,
    "TypeError",
    `${operator} does not work on ${typeNameOf(a)} and ${typeNameOf(b)}.`,
  );
}

/** `a += b` and its kind. */
export function augmented(operator: Operator, a: PyValue, b: PyValue, site: Site): PyValue {
  return (
    (a instanceof PyObject ? a.inPlace?.(operator, b, site) : undefined) ??
    binary(operator, a, b, site)
  );
}

export function unary(operator: "-" | "+" | "~", value: PyValue, site: Site): PyValue {
  if (isHalide(value)) {
    return fromHalide(site.runtime.halide.unary(operator, value, site.span), site);
  }
  const own = value instanceof PyInstance ? plain(value) : value;
  if (own instanceof PyObject && own.unary !== undefined) {
    return own.unary(operator, site);
  }
  if (operator === "~") {
    return ~toInt(own, site);
  }
  const number = typeof own === "number" ? own : toInt(own, site);
  return operator === "-" ? -number : number;
}

export function areEqual(a: PyValue, b: PyValue, site: Site): boolean {
  site.runtime.budget.step(site.span, COMPARISON_STEPS);
  // Comparing two Vars makes an Expr, so within a container they are equal only if they are one.
  const result = a === b || binary("==", a, b, site);
  return !isHalide(result) && isTrue(result, site);
}

export function contains(container: PyValue, value: PyValue, site: Site): boolean {
  if (typeof container === "string") {
    return scanned(container, site).includes(toStr(value, site));
  }
  if (container instanceof PyObject && container.has !== undefined) {
    return container.has(value, site);
  }
  const answer =
    container instanceof PyInstance ? container.special("__contains__", [value], site) : undefined;
  if (answer !== undefined) {
    return isTrue(answer, site);
  }
  for (const item of metered(container, site)) {
    site.runtime.budget.step(site.span, COMPARISON_STEPS);
    if (areEqual(item, value, site)) {
      return true;
    }
  }
  return false;
}
