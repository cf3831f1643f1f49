// Decides whether edges cost some work enough to be worth a second copy of its code.

import type { Block } from "../../ir/stmt.ts";
import { finder, nodesOf } from "../../ir/traverse.ts";
import { allExprs, statementsOf } from "../../ir/traverse-stmt.ts";
import type { ItemView } from "./item-view.ts";

/** Outside loops, that is. In one, a single clamped load is enough. */
const LEAST_CLAMPED_LOADS = 4;

export function dropsManyClamps(general: Block, interior: Block, view: ItemView): boolean {
  const isClamped = finder(
    (expr) =>
      expr.kind === "binary" && ["min", "max", "mod"].includes(expr.op) && !view.isUniform(expr),
  );
  const countIn = (block: Block): number =>
    [...nodesOf(allExprs(block))].filter((node) => node.kind === "load" && isClamped(node)).length;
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
