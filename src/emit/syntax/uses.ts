// What a block reads and writes, and the removal of what nothing reads, about which compilers warn.

import type { Buffer, Variable } from "../../ir/expr.ts";
import type { KernelParameter } from "../../ir/module.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { forEachRead, forEachVariable } from "../../ir/traverse.ts";
import { allExprs, exprsOf, mapBlocks, statementsOf } from "../../ir/traverse-stmt.ts";

/** Each set is in order of first use. Transfers and launches do not count as uses of a buffer. */
export interface Uses {
  readonly variables: Set<Variable>;
  readonly read: Set<Buffer>;
  readonly written: Set<Buffer>;
}

export function subjectOf(parameter: KernelParameter): Buffer | Variable {
  return parameter.kind === "scalar" ? parameter.variable : parameter.buffer;
}

function noUses(): Uses {
  return { variables: new Set(), read: new Set(), written: new Set() };
}

function addOwnUses(uses: Uses, stmt: Stmt): void {
  forEachVariable(
    exprsOf(stmt),
    (variable) => uses.variables.add(variable),
    (node) => node.kind === "load" && uses.read.add(node.buffer),
  );
  if (stmt.kind === "store" || stmt.kind === "atomic") {
    uses.written.add(stmt.buffer);
  }
}

export function usesOf(block: Block): Uses {
  const uses = noUses();
  for (const stmt of statementsOf(block)) {
    addOwnUses(uses, stmt);
  }
  return uses;
}

/** Arrays that only the block's own loads can observe, and that it never loads. */
function unreadArrays(block: Block): Set<Buffer> {
  const arrays = new Set<Buffer>();
  for (const stmt of statementsOf(block)) {
    if (stmt.kind === "allocate" && ["stack", "private", "local"].includes(stmt.memory)) {
      arrays.add(stmt.buffer);
    }
  }
  if (arrays.size > 0) {
    forEachRead(allExprs(block), (node) => node.kind === "load" && arrays.delete(node.buffer));
  }
  return arrays;
}

function isDead(stmt: Stmt, later: Uses, unread: ReadonlySet<Buffer>): boolean {
  switch (stmt.kind) {
    case "let":
      return !later.variables.has(stmt.variable);
    case "allocate":
    case "store":
    case "atomic":
      return unread.has(stmt.buffer);
    case "for":
      return stmt.body.length === 0;
    case "if":
      return stmt.ifTrue.length === 0 && stmt.ifFalse.length === 0;
    default:
      return false;
  }
}

function sweep(block: Block, later: Uses, unread: ReadonlySet<Buffer>): Block {
  const kept: Stmt[] = [];
  for (const original of block.toReversed()) {
    const stmt = mapBlocks(original, (inner) => sweep(inner, later, unread));
    if (!isDead(stmt, later, unread)) {
      kept.push(stmt);
      addOwnUses(later, stmt);
    }
    // The same variable may be bound again on another path.
    if (stmt.kind === "let") {
      later.variables.delete(stmt.variable);
    }
  }
  return kept.reverse();
}

export function withoutDeadCode(block: Block): Block {
  const swept = sweep(block, noUses(), unreadArrays(block));
  return unreadArrays(swept).size > 0 ? withoutDeadCode(swept) : swept;
}
