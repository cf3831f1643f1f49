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

/** Trees of up to this many nodes are cheaper to compare without a record of what is proven. */
const SMALL_TREE = 64;

type Proven = Map<Expr, Expr> | undefined;

function equalOperands(a: Expr, b: Expr, proven: Proven): boolean {
  if (a.kind === "binary" && b.kind === "binary") {
    return equalNodes(a.a, b.a, proven) && equalNodes(a.b, b.b, proven);
  }
  const left = operandsOf(a);
  const right = operandsOf(b);
  return (
    left.length === right.length &&
    left.every((operand, index) => equalNodes(operand, nth(right, index), proven))
  );
}

function equalNodes(a: Expr, b: Expr, record: Proven): boolean {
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
  const proven = a.size <= SMALL_TREE ? undefined : (record ?? new Map<Expr, Expr>());
  const isEqual = a.size === 1 ? b.size === 1 : equalOperands(a, b, proven);
  if (isEqual) {
    proven?.set(a, b);
  }
  return isEqual;
}

export function equal(a: Expr, b: Expr): boolean {
  if (a.kind === "var" && b.kind === "var") {
    return a.variable === b.variable;
  }
  return a === b || (a.hash === b.hash && equalNodes(a, b, undefined));
}

export function allEqual(left: readonly Expr[], right: readonly Expr[]): boolean {
  return left.length === right.length && left.every((expr, i) => equal(expr, nth(right, i)));
}

interface Entry<T> {
  readonly key: Expr;
  value: T;
  /** Another with the same hash. */
  readonly next: Entry<T> | undefined;
}

/** A map whose keys are compared by structure. */
export class ExprMap<T> {
  readonly #buckets = new Map<number, Entry<T>>();

  get(key: Expr): T | undefined {
    return this.#find(key)?.value;
  }

  set(key: Expr, value: T): void {
    const entry = this.#find(key);
    if (entry) {
      entry.value = value;
    } else {
      this.#buckets.set(key.hash, { key, value, next: this.#buckets.get(key.hash) });
    }
  }

  #find(key: Expr): Entry<T> | undefined {
    let entry = this.#buckets.get(key.hash);
    while (entry && !equal(entry.key, key)) {
      entry = entry.next;
    }
    return entry;
  }
}

/** The first of each set of equal expressions. */
export function distinct(exprs: readonly Expr[]): Expr[] {
  const seen = new ExprMap<true>();
  return exprs.filter((expr) => {
    const isNew = !seen.get(expr);
    seen.set(expr, true);
    return isNew;
  });
}
