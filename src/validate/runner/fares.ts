// What a host program's loops cost. A loop pays before it starts, and for the loops inside it too as
// far as their extents are known by then, so a huge nest is refused before any of it runs.

import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, For } from "../../ir/stmt.ts";
import { nodesOf, variablesOf } from "../../ir/traverse.ts";
import { blocksOf, exprsOf, statementsOf } from "../../ir/traverse-stmt.ts";

/** Operations for each iteration of some loops, each inside the one before. */
export interface Fare {
  readonly loops: readonly For[];
  readonly operations: number;
}

/** The operations of a block, without those of its loops. A branch costs as both its sides. */
function operationsIn(block: Block): number {
  return block.reduce((sum, stmt) => {
    const inner = stmt.kind === "for" ? [] : blocksOf(stmt).flat();
    return sum + 1 + nodesOf(exprsOf(stmt)).size + operationsIn(inner);
  }, 0);
}

/** The loop's own fare, and those of the loops that it is sure to run. */
export function faresOf(outermost: For): Fare[] {
  const inner = new Set<Variable>(
    statementsOf([outermost]).flatMap((stmt) =>
      stmt.kind === "let" || stmt.kind === "for" ? [stmt.variable] : [],
    ),
  );
  const isKnown = (extent: Expr): boolean =>
    !extent.readsMemory && ![...variablesOf([extent])].some((variable) => inner.has(variable));
  const collect = (loop: For, around: readonly For[]): Fare[] => {
    const loops = [...around, loop];
    const nested = loop.body.flatMap((stmt) =>
      stmt.kind === "for" && isKnown(stmt.extent) ? collect(stmt, loops) : [],
    );
    return [{ loops, operations: 1 + operationsIn(loop.body) }, ...nested];
  };
  return collect(outermost, []);
}
