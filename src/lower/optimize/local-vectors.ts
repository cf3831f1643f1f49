// Aligns the local arrays that are used in vectors, so that each such vector moves in one access.

import { remainderOf } from "../../ir/algebra/residue.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { load } from "../../ir/build.ts";
import type { Buffer, Load } from "../../ir/expr.ts";
import type { Allocate, Block, Store } from "../../ir/stmt.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import { lanesOf, mapExprs, memoryAccessesOf } from "../../ir/traverse-stmt.ts";
import { ALIGNABLE_WIDTHS, bytesOf } from "../../ir/type.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import { descend, mapKnowing } from "../knowing.ts";
import type { Program } from "../program.ts";
import { isLocalArray, lengthsOf, Padder } from "./local-arrays.ts";

/** The lanes of the widest vector in which each buffer is used, among those that can be aligned. */
function widestVectors(body: Block): Map<Buffer, number> {
  const widest = new Map<Buffer, number>();
  for (const access of memoryAccessesOf(body)) {
    const { buffer } = access;
    const lanes = lanesOf(access);
    if (ALIGNABLE_WIDTHS.includes(lanes) && buffer.type !== "bool") {
      widest.set(buffer, Math.max(lanes, widest.get(buffer) ?? 1));
    }
  }
  return widest;
}

function alignKernel({ body }: Grid, simplifier: Simplifier): Block {
  const arrays = body.filter(isLocalArray);
  const widest = widestVectors(body);
  const padder = new Padder(arrays);
  const aligned = new Map<Buffer, Allocate>();
  for (const array of arrays) {
    const lanes = widest.get(array.buffer) ?? 1;
    const excess = (lengthsOf(array).at(-1) ?? 0) % lanes;
    const padded = padder.pad(array, (lanes - excess) % lanes, "so that vectors are aligned");
    if (lanes > 1 && padded) {
      aligned.set(array.buffer, { ...padded, alignment: lanes * bytesOf(array.buffer.type) });
    }
  }

  const isAligned = ({ buffer, indices }: Load | Store, lanes: number): boolean =>
    lanes > 1 &&
    aligned.has(buffer) &&
    (widest.get(buffer) ?? 1) % lanes === 0 &&
    remainderOf(simplifier.facts.residueOf(nth(indices, indices.length - 1)), lanes) === 0;
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (original) => {
      const markLoads = readRewriter((expr) =>
        expr.kind === "load" && isAligned(expr, expr.lanes)
          ? inheritOrigin(load(expr.buffer, expr.indices, expr.lanes, true), expr)
          : expr,
      );
      const stmt = descend(simplifier, mapExprs(original, markLoads), visit);
      if (stmt.kind === "store" && isAligned(stmt, stmt.value.lanes)) {
        return { ...stmt, isAligned: true };
      }
      return stmt.kind === "allocate" ? (aligned.get(stmt.buffer) ?? stmt) : stmt;
    });
  return aligned.size > 0 ? visit(body) : body;
}

export function alignLocalVectors(program: Program): Program {
  return mapKernels(program, isLocalArray, alignKernel);
}
