// Walking and rewriting expressions. Each shared node is handled once, and untouched nodes keep
// their identity.

import { nth, unreachable } from "./assert.ts";
import * as build from "./build.ts";
import type { Expr, Load, Message, Read, Variable } from "./expr.ts";

const NO_OPERANDS: readonly Expr[] = [];

/** A tree of up to this many nodes is quicker to walk again than to look up. */
const SMALL_TREE = 24;

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "const":
    case "var":
    case "undef":
      return NO_OPERANDS;
    case "cast":
    case "reinterpret":
    case "lane":
      return [expr.value];
    case "binary":
    case "compare":
      return [expr.a, expr.b];
    case "select":
      return [expr.condition, expr.ifTrue, expr.ifFalse];
    case "call":
    case "read":
      return expr.args;
    case "effect":
      return [expr.condition, expr.value, ...build.messageValues(expr.message)];
    case "load":
      return expr.indices;
    case "vector":
      return expr.elements;
    default:
      return unreachable(expr);
  }
}

/** Like `map`, but gives back the list itself if no item changes. */
export function mapAll<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  let changed: T[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as T;
    const result = change(item);
    if (result !== item) {
      changed ??= items.slice();
      changed[index] = result;
    }
  }
  return changed ?? items;
}

export function mapMessage(message: Message, change: (expr: Expr) => Expr): Message {
  return mapAll(message, (part) => (typeof part === "string" ? part : change(part)));
}

function rebuild(expr: Expr, operands: readonly Expr[]): Expr {
  switch (expr.kind) {
    case "const":
    case "var":
    case "undef":
      return expr;
    case "cast":
      return build.cast(expr.type, nth(operands, 0));
    case "reinterpret":
      return build.reinterpret(expr.type, nth(operands, 0));
    case "lane":
      return build.lane(nth(operands, 0), expr.index);
    case "binary":
      return build.binary(expr.op, nth(operands, 0), nth(operands, 1));
    case "compare":
      return build.compare(expr.op, nth(operands, 0), nth(operands, 1));
    case "select":
      return build.select(nth(operands, 0), nth(operands, 1), nth(operands, 2));
    case "call":
      return build.call(expr.name, ...operands);
    case "read":
      return build.read(expr.source, operands, expr.element);
    case "effect": {
      let next = 2;
      const message = mapMessage(expr.message, () => nth(operands, next++));
      return build.effect(expr.effect, nth(operands, 0), message, nth(operands, 1));
    }
    case "load":
      return build.load(expr.buffer, operands, expr.lanes, expr.isAligned);
    case "vector":
      return build.vector(operands, expr.lanes);
    default:
      return unreachable(expr);
  }
}

/** Gives a replacement the span and label of the node that it stands for. */
export function inheritOrigin(replacement: Expr, original: Expr): Expr {
  if (replacement.kind === "const" || replacement.kind === "var") {
    return replacement;
  }
  const span = original.span ?? replacement.span;
  return build.withOrigin(replacement, span, original.label ?? replacement.label);
}

export function mapOperands(expr: Expr, change: (operand: Expr) => Expr): Expr {
  if (expr.kind === "const" || expr.kind === "var") {
    return expr;
  }
  if (expr.kind === "binary") {
    const a = change(expr.a);
    const b = change(expr.b);
    return a === expr.a && b === expr.b ? expr : build.binary(expr.op, a, b, expr);
  }
  const before = operandsOf(expr);
  const after = mapAll(before, change);
  if (after === before) {
    return expr;
  }
  const rebuilt = rebuild(expr, after);
  // A cast to the type that its operand now has is that operand.
  return rebuilt === after[0]
    ? inheritOrigin(rebuilt, expr)
    : build.setOrigin(rebuilt, expr.span ?? rebuilt.span, expr.label);
}

/** Makes a recursive function on expressions that computes each node's result once. */
export function memoize<T>(
  compute: (expr: Expr, recur: (expr: Expr) => T) => T,
): (expr: Expr) => T {
  const results = new Map<Expr, T>();
  const recur = (expr: Expr): T => {
    // Constants are many and short-lived, and cheaper to compute than to look up.
    if (expr.kind === "const") {
      return compute(expr, recur);
    }
    const known = results.get(expr);
    if (known !== undefined) {
      return known;
    }
    const result = compute(expr, recur);
    results.set(expr, result);
    return result;
  };
  return recur;
}

/** Makes a function that applies `change` to every node, operands first. */
export function rewriter(change: (expr: Expr) => Expr): (expr: Expr) => Expr {
  return memoize<Expr>((expr, recur) => change(mapOperands(expr, recur)));
}

export function substituter(values: ReadonlyMap<Variable, Expr>): (expr: Expr) => Expr {
  return rewriter((expr) => (expr.kind === "var" ? (values.get(expr.variable) ?? expr) : expr));
}

export function substitute(expr: Expr, variable: Variable, value: Expr): Expr {
  return substituter(new Map([[variable, value]]))(expr);
}

/** Every distinct node under the roots, operands before their users. */
export function nodesOf(roots: Iterable<Expr>): Set<Expr> {
  const nodes = new Set<Expr>();
  const visit = (expr: Expr): void => {
    if (nodes.has(expr)) {
      return;
    }
    for (const operand of operandsOf(expr)) {
      visit(operand);
    }
    nodes.add(expr);
  };
  for (const root of roots) {
    visit(root);
  }
  return nodes;
}

function someOperand(expr: Expr, test: (operand: Expr) => boolean): boolean {
  return expr.kind === "binary" ? test(expr.a) || test(expr.b) : operandsOf(expr).some(test);
}

/** Makes a function that says whether an expression holds a node that passes the test. */
export function finder(test: (expr: Expr) => boolean): (expr: Expr) => boolean {
  let results: Map<Expr, boolean> | undefined;
  const holds = (expr: Expr): boolean => {
    if (expr.size <= SMALL_TREE) {
      return test(expr) || someOperand(expr, holds);
    }
    results ??= new Map();
    let result = results.get(expr);
    if (result === undefined) {
      result = test(expr) || someOperand(expr, holds);
      results.set(expr, result);
    }
    return result;
  };
  return holds;
}

/**
 * Calls `visit` on the nodes that `enters` admits, binary ones aside, operands first,
 * and perhaps more than once. Only a node with two large operands can make a walk exponential, so
 * only those are remembered.
 */
function walk(
  roots: Iterable<Expr>,
  enters: (expr: Expr) => boolean,
  visit: (expr: Expr) => void,
): void {
  let seen: Set<Expr> | undefined;
  const step = (expr: Expr): void => {
    if (!enters(expr)) {
      return;
    }
    const lesser = expr.kind === "binary" ? Math.min(expr.a.size, expr.b.size) : expr.size;
    if (lesser > SMALL_TREE) {
      seen ??= new Set();
      if (seen.has(expr)) {
        return;
      }
      seen.add(expr);
    }
    if (expr.kind === "binary") {
      step(expr.a);
      step(expr.b);
    } else {
      operandsOf(expr).forEach(step);
      visit(expr);
    }
  };
  for (const root of roots) {
    step(root);
  }
}

/** In order of first use, and perhaps more than once. */
export function forEachVariable(roots: Iterable<Expr>, visit: (variable: Variable) => void): void {
  walk(
    roots,
    ({ kind }) => kind !== "const",
    (expr) => expr.kind === "var" && visit(expr.variable),
  );
}

/** In order of first use. */
export function variablesOf(roots: Iterable<Expr>): Set<Variable> {
  const variables = new Set<Variable>();
  forEachVariable(roots, (variable) => variables.add(variable));
  return variables;
}

/** Each comes after those in its coordinates, and perhaps more than once. */
export function forEachRead(roots: Iterable<Expr>, visit: (read: Read | Load) => void): void {
  walk(
    roots,
    ({ readsMemory }) => readsMemory,
    (expr) => (expr.kind === "read" || expr.kind === "load") && visit(expr),
  );
}

/** Every distinct Read and Load under the roots, each after those in its coordinates. */
export function memoryReadsOf(roots: Iterable<Expr>): (Read | Load)[] {
  const reads = new Set<Read | Load>();
  forEachRead(roots, (read) => reads.add(read));
  return [...reads];
}

export function uses(expr: Expr, variable: Variable): boolean {
  return finder((node) => node.kind === "var" && node.variable === variable)(expr);
}
