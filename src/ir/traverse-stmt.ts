// Walking and rewriting statements. What does not change keeps its identity.

import { unreachable } from "./assert.ts";
import { messageValues } from "./build.ts";
import { copyCheck, copyFor, copyIf, copyLet, copyStore } from "./copy-stmt.ts";
import type { Expr, Load } from "./expr.ts";
import type { Atomic, Block, If, LaunchArgument, Stmt, Store } from "./stmt.ts";
import { mapAll, mapMessage, memoryReadsOf } from "./traverse.ts";

const NO_BLOCKS: readonly Block[] = [];
const NO_EXPRS: readonly Expr[] = [];

/** The blocks directly inside a statement. A launch's kernel is not one. */
export function blocksOf(stmt: Stmt): readonly Block[] {
  switch (stmt.kind) {
    case "for":
    case "produce":
      return [stmt.body];
    case "if":
      return [stmt.ifTrue, stmt.ifFalse];
    default:
      return NO_BLOCKS;
  }
}

export function withBranches(stmt: If, ifTrue: Block, ifFalse: Block): If {
  const isSame = ifTrue === stmt.ifTrue && ifFalse === stmt.ifFalse;
  return isSame ? stmt : copyIf(stmt, stmt.condition, ifTrue, ifFalse);
}

export function mapBlocks(stmt: Stmt, change: (block: Block) => Block): Stmt {
  switch (stmt.kind) {
    case "for": {
      const body = change(stmt.body);
      return body === stmt.body ? stmt : copyFor(stmt, stmt.min, stmt.extent, body);
    }
    case "produce": {
      const { kind, origin, func } = stmt;
      const body = change(stmt.body);
      return body === stmt.body ? stmt : { kind, origin, func, body };
    }
    case "if":
      return withBranches(stmt, change(stmt.ifTrue), change(stmt.ifFalse));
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

/** Changes a statement's own expressions, but not those in its blocks. */
export function mapExprs(stmt: Stmt, change: (expr: Expr) => Expr): Stmt {
  switch (stmt.kind) {
    case "let": {
      const value = change(stmt.value);
      return value === stmt.value ? stmt : copyLet(stmt, stmt.variable, value);
    }
    case "for": {
      const min = change(stmt.min);
      const extent = change(stmt.extent);
      const isSame = min === stmt.min && extent === stmt.extent;
      return isSame ? stmt : copyFor(stmt, min, extent, stmt.body);
    }
    case "if": {
      const condition = change(stmt.condition);
      const isSame = condition === stmt.condition;
      return isSame ? stmt : copyIf(stmt, condition, stmt.ifTrue, stmt.ifFalse);
    }
    case "store":
    case "atomic": {
      const value = change(stmt.value);
      const indices = mapAll(stmt.indices, change);
      if (value === stmt.value && indices === stmt.indices) {
        return stmt;
      }
      return stmt.kind === "store" ? copyStore(stmt, indices, value) : { ...stmt, indices, value };
    }
    case "allocate": {
      const extents = mapAll(stmt.extents, change);
      return extents === stmt.extents ? stmt : { ...stmt, extents };
    }
    case "launch": {
      const args = stmt.args.map((arg) => mapArgument(arg, change));
      return { ...stmt, groups: mapAll(stmt.groups, change), args };
    }
    case "check": {
      const condition = change(stmt.condition);
      const message = mapMessage(stmt.message, change);
      const isSame = condition === stmt.condition && message === stmt.message;
      return isSame ? stmt : copyCheck(stmt, condition, message);
    }
    case "print":
      return { ...stmt, message: mapMessage(stmt.message, change) };
    case "realize": {
      const box = stmt.box.map(({ min, max }) => ({ min: change(min), max: change(max) }));
      return { ...stmt, box, folds: stmt.folds.map((fold) => fold && change(fold)) };
    }
    case "provide": {
      const { kind, origin, func, atomic } = stmt;
      const args = mapAll(stmt.args, change);
      const values = mapAll(stmt.values, change);
      const isSame = args === stmt.args && values === stmt.values;
      return isSame ? stmt : { kind, origin, func, args, values, atomic };
    }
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
export function exprsOf(stmt: Stmt): readonly Expr[] {
  switch (stmt.kind) {
    case "let":
      return [stmt.value];
    case "for":
      return [stmt.min, stmt.extent];
    case "provide":
      return [...stmt.args, ...stmt.values];
    case "if":
      return [stmt.condition];
    case "store":
      return [stmt.value, ...stmt.indices];
    case "check":
      return [stmt.condition, ...messageValues(stmt.message)];
    case "produce":
    case "comment":
      return NO_EXPRS;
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

/** Whether any statement passes the test. They are tried at any depth, in the order of the text. */
export function someStmt(block: Block, test: (stmt: Stmt) => boolean): boolean {
  for (const stmt of block) {
    const { kind } = stmt;
    const isFound =
      test(stmt) ||
      ((kind === "for" || kind === "produce") && someStmt(stmt.body, test)) ||
      (kind === "if" && (someStmt(stmt.ifTrue, test) || someStmt(stmt.ifFalse, test)));
    if (isFound) {
      return true;
    }
  }
  return false;
}

/** Every statement in a block, at any depth, in the order of the text. */
export function statementsOf(block: Block): Stmt[] {
  const statements: Stmt[] = [];
  someStmt(block, (stmt) => {
    statements.push(stmt);
    return false;
  });
  return statements;
}

/** Every expression in a block, at any depth. */
export function allExprs(block: Block): Expr[] {
  const exprs: Expr[] = [];
  for (const stmt of statementsOf(block)) {
    for (const expr of exprsOf(stmt)) {
      exprs.push(expr);
    }
  }
  return exprs;
}

/** Every distinct Load in a block, at any depth, and then every Store and Atomic. */
export function memoryAccessesOf(block: Block): (Load | Store | Atomic)[] {
  return [
    ...memoryReadsOf(allExprs(block)).filter((read) => read.kind === "load"),
    ...statementsOf(block).filter((stmt) => stmt.kind === "store" || stmt.kind === "atomic"),
  ];
}

/** How many consecutive elements it moves. */
export function lanesOf(access: Load | Store | Atomic): number {
  return access.kind === "load" ? access.lanes : access.value.lanes;
}

function isBlock(replacement: Stmt | Block): replacement is Block {
  return Array.isArray(replacement);
}

/** Replaces each statement of one block. Like `flatMap`, but gives back a block that is unchanged. */
export function replaceEach(
  block: Block,
  change: (stmt: Stmt, index: number) => Stmt | Block,
): Block {
  let result: Stmt[] | undefined;
  let index = 0;
  for (const stmt of block) {
    const replacement = change(stmt, index);
    if (replacement !== stmt) {
      result ??= block.slice(0, index);
    }
    if (isBlock(replacement)) {
      for (const each of replacement) {
        result?.push(each);
      }
    } else {
      result?.push(replacement);
    }
    index++;
  }
  return result ?? block;
}

/** Replaces every statement by what `change` returns for it, inner statements first. */
export function rewriteBlock(block: Block, change: (stmt: Stmt) => Stmt | Block): Block {
  const rewriteStmt = (stmt: Stmt): Stmt | Block => change(mapBlocks(stmt, rewrite));
  const rewrite = (inner: Block): Block => replaceEach(inner, rewriteStmt);
  return rewrite(block);
}
