// Gives each Realize the box that is touched in the rest of its block.

import type { Block, Realize, Stmt } from "../../ir/stmt.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { boxOf, type Footprints } from "./sweep.ts";
import { touchedBoxes } from "./touched.ts";

function isRealize(stmt: Stmt): stmt is Realize {
  return stmt.kind === "realize";
}

export function inferStorageBounds(program: Program): Program {
  if (!someStmt(program.body, isRealize)) {
    return program;
  }
  const simplifier = simplifierFor(program.pipeline);
  const visit = (block: Block): Block => {
    // A block's lets all come before its first Realize, so one walk from there serves them all.
    let touched: Footprints | undefined;
    return mapKnowing(simplifier, block, (stmt, index) => {
      if (stmt.kind !== "realize") {
        return descend(simplifier, stmt, visit);
      }
      touched ??= touchedBoxes(
        block.slice(index),
        block.filter(isRealize).map(({ func }) => func),
        simplifier,
      );
      const footprint = touched.get(stmt.func);
      return footprint ? { ...stmt, box: boxOf(stmt.func, footprint) } : [];
    });
  };
  return { ...program, body: visit(program.body) };
}
