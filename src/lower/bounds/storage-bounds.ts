// Gives each Realize the box that is touched in the rest of its block.

import type { Block } from "../../ir/stmt.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { boxOf, type Footprints } from "./sweep.ts";
import { touchedBoxes } from "./touched.ts";

export function inferStorageBounds(program: Program): Program {
  const simplifier = simplifierFor(program.pipeline);
  const visit = (block: Block): Block => {
    // A block's lets all come before its first Realize, so one walk from there serves them all.
    let touched: Footprints | undefined;
    return mapKnowing(simplifier, block, (stmt, index) => {
      if (stmt.kind !== "realize") {
        return descend(simplifier, stmt, visit);
      }
      const realized = block.flatMap((other) => (other.kind === "realize" ? [other.func] : []));
      touched ??= touchedBoxes(block.slice(index), realized, simplifier);
      const footprint = touched.get(stmt.func);
      return footprint ? { ...stmt, box: boxOf(stmt.func, footprint) } : [];
    });
  };
  return { ...program, body: visit(program.body) };
}
