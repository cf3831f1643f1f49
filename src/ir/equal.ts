// Structural equality of expressions. Spans and labels do not count.

import { nth } from "./assert.ts";
import type { Expr } from "./expr.ts";
import { operandsOf } from "./traverse.ts";

/** What tells a node from others of its kind and type, operands aside. */
function detailOf(expr: Expr): unknown {
  switch (expr.kind) {
    case "const":
      return expr.value;
    case "var":
      return expr.variable;
    case "binary":
    case "compare":
      return expr.op;
    case "call":
      return expr.name;
    case "read":
      return expr.source;
    case "load":
      return expr.buffer;
    case "lane":
      return expr.index;
    case "effect":
      return expr.effect + expr.message.filter((part) => typeof part === "string").join();
    default:
      return undefined;
  }
}

/** Most comparisons end within this depth, and are cheaper without a record of what is proven. */
const SHALLOW = 3;

function equalNodes(a: Expr, b: Expr, depth: number, record: Map<Expr, Expr> | undefined): boolean {
  if (a === b || record?.get(a) === b) {
    return true;
  }
  if (a.hash !== b.hash || a.kind !== b.kind || a.type !== b.type || a.lanes !== b.lanes) {
    return false;
  }
  if (!Object.is(detailOf(a), detailOf(b))) {
    return false;
  }
  if (a.kind === "read" && b.kind === "read" && a.element !== b.element) {
    return false;
  }
  if (a.kind === "load" && b.kind === "load" && a.isAligned !== b.isAligned) {
    return false;
  }
  const proven = record ?? (depth < SHALLOW ? undefined : new Map<Expr, Expr>());
  const left = operandsOf(a);
  const right = operandsOf(b);
  const isEqual =
    left.length === right.length &&
    left.every((operand, index) => equalNodes(operand, nth(right, index), depth + 1, proven));
  if (isEqual) {
    proven?.set(a, b);
  }
  return isEqual;
}

export function equal(a: Expr, b: Expr): boolean {
  if (a.kind === "var" && b.kind === "var") {
    return a.variable === b.variable;
  }
  return a === b || (a.hash === b.hash && equalNodes(a, b, 0, undefined));
}

export function allEqual(left: readonly Expr[], right: readonly Expr[]): boolean {
  return left.length === right.length && left.every((expr, i) => equal(expr, nth(right, i)));
}

/** A map whose keys are compared by structure. */
export class ExprMap<T> {
  readonly #buckets = new Map<number, { key: Expr; value: T }[]>();

  get(key: Expr): T | undefined {
    return this.#buckets.get(key.hash)?.find((entry) => equal(entry.key, key))?.value;
  }

  set(key: Expr, value: T): void {
    const others = this.#buckets.get(key.hash)?.filter((entry) => !equal(entry.key, key)) ?? [];
    this.#buckets.set(key.hash, [...others, { key, value }]);
  }
}
