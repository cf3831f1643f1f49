// Walks over the typed tree, in the order of evaluation.

import { unreachable } from "../ir/assert.ts";
import type { Block, Expr, FunctionDefinition, Stmt } from "./tree.ts";

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "constant":
    case "variable":
    case "null":
    case "barrier":
    case "string":
      return [];
    case "dereference":
      return [expr.pointer];
    case "member":
    case "swizzle":
      return [expr.base];
    case "address":
      return [expr.place];
    case "offset":
      return [expr.pointer, expr.index];
    case "pointerCast":
    case "unary":
    case "convert":
    case "splat":
    case "reinterpret":
    case "discard":
      return [expr.operand];
    case "pointerDifference":
    case "binary":
    case "compare":
    case "logical":
    case "comma":
      return [expr.a, expr.b];
    case "conditional":
      return [expr.condition, expr.ifTrue, expr.ifFalse];
    case "vector":
      return expr.parts;
    case "aggregate":
      return expr.parts.map((part) => part.value);
    case "assign":
      return [expr.target, expr.value];
    case "call":
    case "primitive":
    case "printf":
      return expr.args;
    case "workItem":
      return [expr.dimension];
    case "atomic":
      return [expr.pointer, ...expr.args];
    default:
      return unreachable(expr);
  }
}

/** The expressions and the blocks that a statement holds directly. */
export function partsOf(stmt: Stmt): { exprs: readonly Expr[]; blocks: readonly Block[] } {
  const present = (...exprs: (Expr | undefined)[]): Expr[] => exprs.filter((e) => e !== undefined);
  switch (stmt.kind) {
    case "declare":
      return { exprs: present(stmt.initial), blocks: [] };
    case "evaluate":
      return { exprs: [stmt.expr], blocks: [] };
    case "if":
      return { exprs: [stmt.condition], blocks: [stmt.ifTrue, stmt.ifFalse] };
    case "loop":
      return { exprs: present(stmt.condition, stmt.step), blocks: [stmt.start, stmt.body] };
    case "switch":
      return { exprs: [stmt.selector], blocks: stmt.clauses.map((clause) => clause.body) };
    case "return":
      return { exprs: present(stmt.value), blocks: [] };
    case "break":
    case "continue":
      return { exprs: [], blocks: [] };
    default:
      return unreachable(stmt);
  }
}

/** The statement with each of its blocks changed. One that holds none keeps its identity. */
export function withBlocks(stmt: Stmt, change: (block: Block) => Block): Stmt {
  switch (stmt.kind) {
    case "if":
      return { ...stmt, ifTrue: change(stmt.ifTrue), ifFalse: change(stmt.ifFalse) };
    case "loop":
      return { ...stmt, start: change(stmt.start), body: change(stmt.body) };
    case "switch":
      return { ...stmt, clauses: stmt.clauses.map((c) => ({ ...c, body: change(c.body) })) };
    default:
      return stmt;
  }
}

/** The expression and all inside it, operands first. */
export function subexpressions(expr: Expr, found: Expr[] = []): Expr[] {
  for (const operand of operandsOf(expr)) {
    subexpressions(operand, found);
  }
  found.push(expr);
  return found;
}

/** Every statement of a block, at any depth. */
export function statementsIn(block: Block): Stmt[] {
  return block.flatMap((stmt) => [stmt, ...partsOf(stmt).blocks.flatMap(statementsIn)]);
}

/** Every expression of a block, at any depth. It does not follow calls. */
export function expressionsIn(block: Block): Expr[] {
  return statementsIn(block).flatMap((stmt) =>
    partsOf(stmt).exprs.flatMap((expr) => subexpressions(expr)),
  );
}

/** A function and all that it calls, directly or not. Callees come before their callers. */
export function reachableFunctions(
  root: FunctionDefinition,
  found = new Set<FunctionDefinition>(),
): Set<FunctionDefinition> {
  for (const expr of expressionsIn(root.body)) {
    if (expr.kind === "call" && !found.has(expr.callee)) {
      reachableFunctions(expr.callee, found);
    }
  }
  return found.add(root);
}
