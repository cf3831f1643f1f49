// Finds the private arrays that are used only a whole row at a time. These read best as arrays of
// vectors: `sum[2] += v`, in place of a vload and a vstore.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs, statementsOf } from "../../ir/traverse-stmt.ts";

/** With the lanes of each. */
export function findVectorArrays(body: Block): Map<Buffer, number> {
  const statements = statementsOf(body);
  const arrays = new Map<Buffer, number>();
  for (const stmt of statements) {
    if (stmt.kind === "allocate" && stmt.memory === "private" && !stmt.contents) {
      const row = stmt.extents.at(-1);
      if (row && stmt.buffer.type !== "bool") {
        arrays.set(stmt.buffer, constantOf(row) ?? 0);
      }
    }
  }
  const note = (buffer: Buffer, indices: readonly Expr[], lanes: number): void => {
    const column = indices.at(-1);
    if (lanes === 1 || lanes !== arrays.get(buffer) || !column || constantOf(column) !== 0) {
      arrays.delete(buffer);
    }
  };
  for (const stmt of arrays.size > 0 ? statements : []) {
    if (stmt.kind === "store" || stmt.kind === "atomic") {
      note(stmt.buffer, stmt.indices, stmt.value.lanes);
    }
  }
  for (const node of arrays.size > 0 ? nodesOf(allExprs(body)) : []) {
    if (node.kind === "load") {
      note(node.buffer, node.indices, node.lanes);
    }
  }
  return arrays;
}
