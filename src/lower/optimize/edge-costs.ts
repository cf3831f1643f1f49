// Decides whether edges or unaligned vectors cost enough to be worth a second copy of some code.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Expr, Source } from "../../ir/expr.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { finder, memoryReadsOf } from "../../ir/traverse.ts";
import {
  allExprs,
  blocksOf,
  memoryAccessesOf,
  someStmt,
  statementsOf,
} from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { isVectorized } from "../statements.ts";
import type { ItemView } from "./item-view.ts";

/** Outside loops, that is. In one, a single clamped load is enough. */
const LEAST_CLAMPED_LOADS = 4;
/** A word in and a word out. A GPU moves so few bytes singly sooner than it tests their alignment. */
const MOST_BYTES_MOVED_SINGLY = 8;

function isLimiting(expr: Expr): boolean {
  return expr.kind === "binary" && (expr.op === "min" || expr.op === "max" || expr.op === "mod");
}

/** False if none of the tests below can hold, which is known without building the second form. */
export function mayGainFromInterior(work: Block): boolean {
  return (
    someStmt(work, ({ kind }) => kind === "for") ||
    memoryReadsOf(allExprs(work)).filter(finder(isLimiting)).length >= LEAST_CLAMPED_LOADS
  );
}

export function dropsManyClamps(general: Block, interior: Block, view: ItemView): boolean {
  const isClamped = finder((expr) => isLimiting(expr) && !view.isUniform(expr));
  const countIn = (block: Block): number => memoryReadsOf(allExprs(block)).filter(isClamped).length;
  const looped = (block: Block): Block => statementsOf(block).filter(({ kind }) => kind === "for");
  return (
    countIn(general) - countIn(interior) >= LEAST_CLAMPED_LOADS ||
    countIn(looped(general)) > countIn(looped(interior))
  );
}

/** A guard in a loop is paid for at every step, and keeps the steps' loads from being issued together. */
export function dropsGuardsInLoops(general: Block, interior: Block): boolean {
  const countIn = (block: Block): number => {
    const loops = statementsOf(block).filter(({ kind }) => kind === "for");
    return statementsOf(loops).filter(
      (stmt) => stmt.kind === "if" && stmt.condition.kind !== "const",
    ).length;
  };
  return countIn(general) > countIn(interior);
}

/** Counts global memory alone, which is all but `arrays`. */
export function movesManyBytesInVectors(work: Block, arrays: ReadonlySet<Source>): boolean {
  const bytesPerLane = (body: Block): number =>
    memoryAccessesOf(body)
      .map(({ buffer }) => buffer)
      .filter((buffer) => !arrays.has(buffer))
      .reduce((total, { type }) => total + bytesOf(type), 0);
  const bytesInBlock = (block: Block): number =>
    block.reduce((total, stmt) => total + bytesIn(stmt), 0);
  const bytesIn = (stmt: Stmt): number => {
    if (stmt.kind !== "for") {
      return bytesInBlock(blocksOf(stmt).flat());
    }
    const perStep = isVectorized(stmt) ? bytesPerLane(stmt.body) : bytesInBlock(stmt.body);
    return perStep * (constantOf(stmt.extent) ?? MOST_BYTES_MOVED_SINGLY);
  };
  return bytesInBlock(work) > MOST_BYTES_MOVED_SINGLY;
}
