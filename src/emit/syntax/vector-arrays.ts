// Finds the private arrays that are used only a whole row at a time. These read best as arrays of
// vectors: `sum[2] += v`, in place of a vload and a vstore.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { lanesOf, memoryAccessesOf, statementsOf } from "../../ir/traverse-stmt.ts";

/** With the lanes of each. */
export function findVectorArrays(body: Block): Map<Buffer, number> {
  const arrays = new Map<Buffer, number>();
  for (const stmt of statementsOf(body)) {
    if (stmt.kind === "allocate" && stmt.memory === "private" && !stmt.contents) {
      const row = stmt.extents.at(-1);
      if (row && stmt.buffer.type !== "bool") {
        arrays.set(stmt.buffer, constantOf(row) ?? 0);
      }
    }
  }
  for (const access of arrays.size > 0 ? memoryAccessesOf(body) : []) {
    const lanes = lanesOf(access);
    const column = access.indices.at(-1);
    if (lanes === 1 || lanes !== arrays.get(access.buffer) || !column || constantOf(column) !== 0) {
      arrays.delete(access.buffer);
    }
  }
  return arrays;
}
