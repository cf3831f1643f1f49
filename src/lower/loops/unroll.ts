// Writes out the iterations of unrolled loops.

import { constantOf } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import { add, gt, int, lt, newVariable, ref } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { LIMITS, refuseLimit } from "../../ir/limits.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { nodesOf, uses } from "../../ir/traverse.ts";
import { allExprs, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { PassContext, Program } from "../program.ts";
import { ifStmt, letStmt } from "../statements.ts";
import { copyBlock } from "./copy.ts";

/** In a tile at an edge, a longer loop is not worth unrolling. */
const LONGEST_EDGE_LOOP = 64;

/** `count` is the loop's extent, or a bound on it. */
export function unrolled({ origin, variable, min, extent, body, name }: For, count: number): Block {
  const operations = statementsOf(body).length + nodesOf(allExprs(body)).size;
  if (count * operations > LIMITS.unrolling.most) {
    refuseLimit("unrolling", origin.span, {
      what: `The ${count} iterations of ${name} are too many to unroll`,
      advice: "Split the loop, and unroll only the inner part.",
    });
  }
  const shifting = body.map((stmt) =>
    stmt.kind === "let" && uses(stmt.value, variable)
      ? { ...stmt, isCoordinate: stmt.value.type === "i32" }
      : stmt,
  );
  return Array.from({ length: count }, (_, index) => {
    const copy = copyBlock(shifting, new Map([[variable, add(min, index)]]));
    return constantOf(extent) === undefined ? [ifStmt(origin, gt(extent, index), copy)] : copy;
  }).flat();
}

/** A loop that the kernel's compiler can unroll, since it counts to a constant. */
function countedLoop(loop: For, count: number): For {
  const { origin, variable, min, extent, body } = loop;
  if (constantOf(extent) !== undefined) {
    return { ...loop, mode: "serial" };
  }
  const step = newVariable(`${variable.name}_step`);
  const iteration = [letStmt(origin, variable, add(min, ref(step))), ...body];
  const guarded = [ifStmt(origin, lt(ref(step), extent), iteration)];
  return {
    ...loop,
    mode: "serial",
    variable: step,
    min: int(0),
    extent: int(count),
    body: guarded,
  };
}

function isUnrolled(stmt: Stmt): stmt is For & { readonly mode: "unrolled" } {
  return stmt.kind === "for" && stmt.mode === "unrolled";
}

export function unrollLoops(program: Program, { options }: PassContext): Program {
  if (!someStmt(program.body, isUnrolled)) {
    return program;
  }
  const simplifier = simplifierFor(program.pipeline);
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (original) => {
      const stmt = descend(simplifier, original, visit);
      if (!isUnrolled(stmt)) {
        return stmt;
      }
      const count = upperBound(stmt.extent, simplifier.facts);
      if (stmt.isLeftToCompiler && count > LONGEST_EDGE_LOOP) {
        return { ...stmt, mode: "serial", isLeftToCompiler: false };
      }
      if (stmt.isLeftToCompiler && options.target === "opencl") {
        return countedLoop(stmt, Math.max(0, count));
      }
      if (!Number.isFinite(count)) {
        const message = `The loop over ${stmt.name} of ${stmt.origin.func?.name} cannot be unrolled, because its extent is not constant. Give unroll() a factor, or fix the extent with bound().`;
        refuse("unroll-extent", stmt.origin.span, message);
      }
      return unrolled(stmt, Math.max(0, count));
    });
  return { ...program, body: visit(program.body) };
}
