// Walking and rewriting statements.

import { unreachable } from "./assert.ts";
import type { Expr } from "./expr.ts";
import type { Block, LaunchArgument, Stmt } from "./stmt.ts";
import { mapAll, mapMessage } from "./traverse.ts";

/** The blocks directly inside a statement. A launch's kernel is not one. */
export function blocksOf(stmt: Stmt): readonly Block[] {
  switch (stmt.kind) {
    case "for":
    case "produce":
      return [stmt.body];
    case "if":
      return [stmt.ifTrue, stmt.ifFalse];
    default:
      return [];
  }
}

export function mapBlocks(stmt: Stmt, change: (block: Block) => Block): Stmt {
  switch (stmt.kind) {
    case "for":
    case "produce":
      return { ...stmt, body: change(stmt.body) };
    case "if":
      return { ...stmt, ifTrue: change(stmt.ifTrue), ifFalse: change(stmt.ifFalse) };
    default:
      return stmt;
  }
}

function mapArgument(arg: LaunchArgument, change: (expr: Expr) => Expr): LaunchArgument {
  if (arg.kind === "buffer") {
    return arg;
  }
  return arg.kind === "local"
    ? { ...arg, length: change(arg.length) }
    : { ...arg, value: change(arg.value) };
}

/**
 * Changes a statement's own expressions, but not those in its blocks. The common kinds are copied
 * only if they change. A loop or an allocation always is, since tables are keyed by their identity.
 */
export function mapExprs(stmt: Stmt, change: (expr: Expr) => Expr): Stmt {
  const all = (exprs: readonly Expr[]): readonly Expr[] => mapAll(exprs, change);
  switch (stmt.kind) {
    case "let": {
      const value = change(stmt.value);
      return value === stmt.value ? stmt : { ...stmt, value };
    }
    case "for":
      return { ...stmt, min: change(stmt.min), extent: change(stmt.extent) };
    case "if": {
      const condition = change(stmt.condition);
      return condition === stmt.condition ? stmt : { ...stmt, condition };
    }
    case "store":
    case "atomic": {
      const value = change(stmt.value);
      const indices = all(stmt.indices);
      return value === stmt.value && indices === stmt.indices ? stmt : { ...stmt, value, indices };
    }
    case "allocate":
      return { ...stmt, extents: all(stmt.extents) };
    case "launch": {
      const args = stmt.args.map((arg) => mapArgument(arg, change));
      return { ...stmt, groups: all(stmt.groups), args };
    }
    case "check": {
      const condition = change(stmt.condition);
      const message = mapMessage(stmt.message, change);
      const isSame = condition === stmt.condition && message === stmt.message;
      return isSame ? stmt : { ...stmt, condition, message };
    }
    case "print":
      return { ...stmt, message: mapMessage(stmt.message, change) };
    case "realize": {
      const box = stmt.box.map(({ min, max }) => ({ min: change(min), max: change(max) }));
      return { ...stmt, box, folds: stmt.folds.map((fold) => fold && change(fold)) };
    }
    case "provide":
      return { ...stmt, args: all(stmt.args), values: all(stmt.values) };
    case "transfer":
    case "move": {
      const { rows } = stmt;
      return rows
        ? { ...stmt, rows: { ...rows, first: change(rows.first), last: change(rows.last) } }
        : stmt;
    }
    case "free":
    case "barrier":
    case "return":
    case "comment":
    case "produce":
      return stmt;
    default:
      return unreachable(stmt);
  }
}

/** A statement's own expressions, without those in its blocks. */
export function exprsOf(stmt: Stmt): Expr[] {
  switch (stmt.kind) {
    case "let":
      return [stmt.value];
    case "for":
      return [stmt.min, stmt.extent];
    case "provide":
      return [...stmt.args, ...stmt.values];
    default: {
      const exprs: Expr[] = [];
      mapExprs(stmt, (expr) => {
        exprs.push(expr);
        return expr;
      });
      return exprs;
    }
  }
}

/** Every statement in a block, at any depth, in the order of the text. */
export function statementsOf(block: Block): Stmt[] {
  const statements: Stmt[] = [];
  const visit = (inner: Block): void => {
    for (const stmt of inner) {
      statements.push(stmt);
      blocksOf(stmt).forEach(visit);
    }
  };
  visit(block);
  return statements;
}

/** Every expression in a block, at any depth. */
export function allExprs(block: Block): Expr[] {
  const exprs: Expr[] = [];
  for (const stmt of statementsOf(block)) {
    exprs.push(...exprsOf(stmt));
  }
  return exprs;
}

export function someStmt(block: Block, test: (stmt: Stmt) => boolean): boolean {
  return block.some((stmt) => test(stmt) || blocksOf(stmt).some((inner) => someStmt(inner, test)));
}

/** Replaces each statement of one block. It does what `flatMap` does, which is slow in Node 20. */
export function replaceEach(
  block: Block,
  change: (stmt: Stmt, index: number) => Stmt | Block,
): Block {
  const result: Stmt[] = [];
  block.forEach((stmt, index) => {
    const replacement = change(stmt, index);
    if ("kind" in replacement) {
      result.push(replacement);
    } else {
      for (const each of replacement) {
        result.push(each);
      }
    }
  });
  return result;
}

/** Replaces every statement by what `change` returns for it, inner statements first. */
export function rewriteBlock(block: Block, change: (stmt: Stmt) => Stmt | Block): Block {
  return replaceEach(block, (stmt) =>
    change(mapBlocks(stmt, (inner) => rewriteBlock(inner, change))),
  );
}

/** Changes every expression in a block, at any depth. */
export function mapAllExprs(block: Block, change: (expr: Expr) => Expr): Block {
  return rewriteBlock(block, (stmt) => mapExprs(stmt, change));
}
