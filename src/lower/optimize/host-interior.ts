// Gives the innermost loops of the host a second form for interior tiles. Without its clamps and
// guards, such a loop reads consecutive elements, and the C compiler vectorizes it.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { blocksOf, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { isBlockLoop, isVectorized } from "../statements.ts";
import { Assumptions } from "./assumptions.ts";
import { branchOnInterior } from "./branch.ts";
import { dropsGuardsInLoops, dropsManyClamps } from "./edge-costs.ts";
import { ItemView } from "./item-view.ts";
import { TypicalCall } from "./typical.ts";

function isInnermostLoop(stmt: Stmt): stmt is For & { readonly mode: "serial" | "vectorized" } {
  return (
    stmt.kind === "for" &&
    (stmt.mode === "serial" || stmt.mode === "vectorized") &&
    !someStmt(stmt.body, (inner) => inner.kind === "for" && inner.mode !== "unrolled")
  );
}

function split(loop: For, program: Program, { facts }: Simplifier): Block {
  const view = new ItemView([]);
  const assumptions = new Assumptions(view, new TypicalCall(program, facts));
  const general = [loop];
  const interior = assumptions.block(general);
  // A loop that sums into one element gains nothing from vectors.
  const storesAlongRow = statementsOf(loop.body).some(
    (stmt) => stmt.kind === "store" && stmt.indices.some((index) => !view.isUniform(index)),
  );
  const { conditions } = assumptions;
  const isWorthwhile =
    storesAlongRow &&
    conditions.length > 0 &&
    (dropsManyClamps(general, interior, view) ||
      (isVectorized(loop) && dropsGuardsInLoops(general, interior)));
  return (isWorthwhile && branchOnInterior(conditions, { interior, general }, [])) || general;
}

function hasHostLoop(block: Block): boolean {
  return block.some((stmt) =>
    stmt.kind === "for" ? !isBlockLoop(stmt) : blocksOf(stmt).some(hasHostLoop),
  );
}

export function separateHostInteriors(program: Program): Program {
  if (!hasHostLoop(program.body)) {
    return program;
  }
  const simplifier = simplifierFor(program.pipeline);
  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (isBlockLoop(stmt)) {
      return stmt;
    }
    return isInnermostLoop(stmt) ? split(stmt, program, simplifier) : undefined;
  });
  return { ...program, body };
}
