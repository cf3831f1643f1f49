// What a kernel does with each of its variables, which decides how WGSL can hold it.

import {
  expressionsIn,
  operandsOf,
  partsOf,
  statementsIn,
  subexpressions,
} from "../opencl/traverse.ts";
import type { Block, Expr, Variable } from "../opencl/tree.ts";
import { innermostElement } from "../opencl/types.ts";

/** The variable that a place lies in, or that a pointer is visibly derived from. */
function rootOf(expr: Expr, isPointer = false): Variable | undefined {
  if (isPointer) {
    if (expr.kind === "offset") {
      return rootOf(expr.pointer, true);
    }
    return expr.kind === "address" ? rootOf(expr.place) : undefined;
  }
  switch (expr.kind) {
    case "variable":
      return expr.variable;
    case "dereference":
      return rootOf(expr.pointer, true);
    case "member":
    case "swizzle":
      return rootOf(expr.base);
    default:
      return undefined;
  }
}

function rootsOf(exprs: readonly Expr[], isPointer: boolean): Variable[] {
  return exprs.flatMap((expr) => rootOf(expr, isPointer) ?? []);
}

function mentionedIn(exprs: readonly Expr[]): Variable[] {
  return exprs.flatMap((expr) => (expr.kind === "variable" ? [expr.variable] : []));
}

export function assignedIn(block: Block): Set<Variable> {
  const targets = expressionsIn(block).flatMap((e) => (e.kind === "assign" ? [e.target] : []));
  return new Set(rootsOf(targets, false));
}

/** The variables that need an address: all but plain values, and arrays that are only indexed. */
export function addressedIn(block: Block): Set<Variable> {
  const exprs = expressionsIn(block);
  const escaping = [
    ...statementsIn(block).flatMap((stmt) => partsOf(stmt).exprs),
    ...exprs.filter(({ kind }) => kind !== "dereference" && kind !== "offset").flatMap(operandsOf),
  ];
  const places = exprs.flatMap((expr) => (expr.kind === "address" ? [expr.place] : []));
  return new Set([
    ...rootsOf(escaping, true),
    ...rootsOf(places, false).filter(({ type }) => type.kind !== "array"),
  ]);
}

export function isMadeOfStructs({ type }: Variable): boolean {
  return innermostElement(type).kind === "struct";
}

export function declaredIn(block: Block): Variable[] {
  return statementsIn(block).flatMap((stmt) => (stmt.kind === "declare" ? [stmt.variable] : []));
}

/**
 * The variables that cannot be declared where C declares them: those that outlive a phase or a
 * switch's clause, and those that their own initialisers mention.
 */
export function longLived(phases: readonly Block[], functions: readonly Block[]): Set<Variable> {
  const found = new Set<Variable>();
  const seen = new Set<Variable>();
  for (const phase of phases) {
    for (const variable of new Set([...declaredIn(phase), ...mentionedIn(expressionsIn(phase))])) {
      (seen.has(variable) ? found : seen).add(variable);
    }
  }
  for (const stmt of statementsIn([...phases, ...functions].flat())) {
    const inClauses = stmt.kind === "switch" ? stmt.clauses.flatMap(({ body }) => body) : [];
    for (const inner of inClauses.filter((s) => s.kind === "declare")) {
      found.add(inner.variable);
    }
    const initial = stmt.kind === "declare" && stmt.initial ? subexpressions(stmt.initial) : [];
    if (stmt.kind === "declare" && mentionedIn(initial).includes(stmt.variable)) {
      found.add(stmt.variable);
    }
  }
  return found;
}
