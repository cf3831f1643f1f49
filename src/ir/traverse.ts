// Walking and rewriting expressions. Each shared node is handled once, and untouched nodes keep
// their identity.

import * as build from "./build.ts";
import type { Expr, Load, Message, Read, Source, Variable } from "./expr.ts";

const NO_OPERANDS: readonly Expr[] = [];

/** A tree of up to this many nodes is quicker to walk again than to look up. */
const SMALL_TREE = 24;

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "const":
    case "var":
      return NO_OPERANDS;
    case "binary":
    case "compare":
      return [expr.a, expr.b];
    default:
      return expr.operands;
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
  if (expr.kind === "compare") {
    const a = change(expr.a);
    const b = change(expr.b);
    return a === expr.a && b === expr.b ? expr : build.compare(expr.op, a, b, expr);
  }
  const after = mapAll(expr.operands, change);
  if (after === expr.operands) {
    return expr;
  }
  const rebuilt = build.withOperands(expr, after);
  // A cast to the type that its operand now has is that operand.
  return rebuilt === after[0]
    ? inheritOrigin(rebuilt, expr)
    : build.setOrigin(rebuilt, expr.span ?? rebuilt.span, expr.label);
}

/** How far a memoised walk recurses before it works from the bottom up. */
const DEEPEST_DESCENT = 200;

/** Keeps a memoised walk within JavaScript's stack, however deep its expression is. */
export class Descent {
  #depth = 0;

  /** Before `walk` recurses into the node. */
  enter(expr: Expr, walk: (expr: Expr) => unknown): void {
    if (++this.#depth > DEEPEST_DESCENT) {
      const depth = this.#depth;
      this.#depth = 0;
      for (const landing of landingsUnder(expr)) {
        walk(landing);
      }
      this.#depth = depth;
    }
  }

  leave(): void {
    this.#depth--;
  }
}

/** Nodes at intervals along the path through the largest operands, deepest first. */
function landingsUnder(expr: Expr): Expr[] {
  const path: Expr[] = [];
  for (let operands = operandsOf(expr); operands.length > 0; ) {
    const largest = operands.reduce((a, b) => (b.size > a.size ? b : a));
    path.push(largest);
    operands = operandsOf(largest);
  }
  return path.filter((_, index) => index % (DEEPEST_DESCENT / 4) === 0).reverse();
}

/** Makes a recursive function on expressions that computes each node's result once. */
export function memoize<T>(
  compute: (expr: Expr, recur: (expr: Expr) => T) => T,
): (expr: Expr) => T {
  let results: Map<Expr, T> | undefined;
  const descent = new Descent();
  const recur = (expr: Expr): T => {
    // Constants are many and short-lived, and cheaper to compute than to look up.
    if (expr.kind === "const") {
      return compute(expr, recur);
    }
    results ??= new Map();
    const known = results.get(expr);
    if (known !== undefined) {
      return known;
    }
    descent.enter(expr, recur);
    const result = compute(expr, recur);
    descent.leave();
    results.set(expr, result);
    return result;
  };
  return recur;
}

/** Makes a function that applies `change` to every node that `enters` admits, operands first. */
export function rewriter(
  change: (expr: Expr) => Expr,
  enters?: (expr: Expr) => boolean,
): (expr: Expr) => Expr {
  let results: Map<Expr, Expr> | undefined;
  const descent = new Descent();
  const rewrite = (expr: Expr): Expr => {
    if (enters && !enters(expr)) {
      return expr;
    }
    if (expr.kind === "const" || expr.kind === "var") {
      return change(expr);
    }
    results ??= new Map();
    let result = results.get(expr);
    if (!result) {
      descent.enter(expr, rewrite);
      result = change(mapOperands(expr, rewrite));
      descent.leave();
      results.set(expr, result);
    }
    return result;
  };
  return rewrite;
}

const readsMemory = (expr: Expr): boolean => expr.readsMemory;

/** Makes a function that applies `change` to every Read and Load, those in its coordinates first. */
export function readRewriter(change: (read: Read | Load) => Expr): (expr: Expr) => Expr {
  return rewriter(
    (expr) => (expr.kind === "read" || expr.kind === "load" ? change(expr) : expr),
    readsMemory,
  );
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
    if (expr.kind === "binary") {
      visit(expr.a);
      visit(expr.b);
    } else {
      operandsOf(expr).forEach(visit);
    }
    nodes.add(expr);
  };
  for (const root of roots) {
    visit(root);
  }
  return nodes;
}

function smallTreeHolds(expr: Expr, test: (expr: Expr) => boolean): boolean {
  if (test(expr)) {
    return true;
  }
  if (expr.kind === "binary" || expr.kind === "compare") {
    return smallTreeHolds(expr.a, test) || smallTreeHolds(expr.b, test);
  }
  for (const operand of operandsOf(expr)) {
    if (smallTreeHolds(operand, test)) {
      return true;
    }
  }
  return false;
}

/** Makes a function that says whether an expression holds a node that passes the test. */
export function finder(test: (expr: Expr) => boolean): (expr: Expr) => boolean {
  let results: Map<Expr, boolean> | undefined;
  const descent = new Descent();
  const holds = (expr: Expr): boolean => {
    if (expr.size <= SMALL_TREE) {
      return smallTreeHolds(expr, test);
    }
    results ??= new Map();
    let result = results.get(expr);
    if (result === undefined) {
      descent.enter(expr, holds);
      result = test(expr) || operandsOf(expr).some(holds);
      descent.leave();
      results.set(expr, result);
    }
    return result;
  };
  return holds;
}

/** Visits variables, or reads, or both: operands first, and perhaps more than once. */
class Walk {
  readonly #visitVariable: ((variable: Variable) => void) | undefined;
  readonly #visitRead: ((read: Read | Load) => void) | undefined;
  #seen: Set<Expr> | undefined;

  constructor(
    visitVariable?: (variable: Variable) => void,
    visitRead?: (read: Read | Load) => void,
  ) {
    this.#visitVariable = visitVariable;
    this.#visitRead = visitRead;
  }

  all(exprs: readonly Expr[]): void {
    for (const expr of exprs) {
      this.#step(expr);
    }
  }

  #step(expr: Expr): void {
    if (expr.kind === "var") {
      this.#visitVariable?.(expr.variable);
    } else if (expr.kind === "const" || !(expr.readsMemory || this.#visitVariable)) {
      return;
    } else if (expr.kind === "binary" || expr.kind === "compare") {
      if (this.#isNew(expr, Math.min(expr.a.size, expr.b.size))) {
        this.#step(expr.a);
        this.#step(expr.b);
      }
    } else if (this.#isNew(expr, expr.size)) {
      this.all(expr.operands);
      if (expr.kind === "read" || expr.kind === "load") {
        this.#visitRead?.(expr);
      }
    }
  }

  /** Only a node with two large operands can make a walk exponential, so only those are remembered. */
  #isNew(expr: Expr, lesserSize: number): boolean {
    if (lesserSize <= SMALL_TREE) {
      return true;
    }
    this.#seen ??= new Set();
    const isNew = !this.#seen.has(expr);
    this.#seen.add(expr);
    return isNew;
  }
}

/** In order of first use, and perhaps more than once. `visitRead` is as for `forEachRead`. */
export function forEachVariable(
  roots: readonly Expr[],
  visit: (variable: Variable) => void,
  visitRead?: (read: Read | Load) => void,
): void {
  new Walk(visit, visitRead).all(roots);
}

/** In order of first use. */
export function variablesOf(roots: readonly Expr[]): Set<Variable> {
  const variables = new Set<Variable>();
  forEachVariable(roots, (variable) => variables.add(variable));
  return variables;
}

/** Each comes after those in its coordinates, and perhaps more than once. */
export function forEachRead(roots: readonly Expr[], visit: (read: Read | Load) => void): void {
  new Walk(undefined, visit).all(roots);
}

export function sourceOf(read: Read | Load): Source {
  return read.kind === "read" ? read.source : read.buffer;
}

/** Every distinct Read and Load under the roots, each after those in its coordinates. */
export function memoryReadsOf(roots: readonly Expr[]): (Read | Load)[] {
  if (!roots.some(readsMemory)) {
    return [];
  }
  const reads = new Set<Read | Load>();
  forEachRead(roots, (read) => reads.add(read));
  return [...reads];
}

export function uses(expr: Expr, variable: Variable): boolean {
  return finder((node) => node.kind === "var" && node.variable === variable)(expr);
}
