// Copies a block so that it can stand beside the original: all that it binds is bound afresh.

import { defined } from "../../ir/assert.ts";
import { load, newVariable, ref } from "../../ir/build.ts";
import { copyLet } from "../../ir/copy-stmt.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, rewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";

/** `values` stand in for variables that are bound outside the block. */
export function copyBlock(block: Block, values: ReadonlyMap<Variable, Expr>): Block {
  const variables = new Map<Variable, Variable>();
  const buffers = new Map<Buffer, Buffer>();
  for (const stmt of statementsOf(block)) {
    if (stmt.kind === "let" || stmt.kind === "for") {
      const { name, type, lanes } = stmt.variable;
      variables.set(stmt.variable, newVariable(name, type, lanes));
    } else if (stmt.kind === "allocate") {
      buffers.set(stmt.buffer, { ...stmt.buffer });
    }
  }
  const copyExpr = rewriter((expr) => {
    if (expr.kind === "var") {
      const fresh = variables.get(expr.variable);
      return fresh ? ref(fresh) : (values.get(expr.variable) ?? expr);
    }
    const fresh = expr.kind === "load" ? buffers.get(expr.buffer) : undefined;
    return fresh && expr.kind === "load"
      ? inheritOrigin(load(fresh, expr.indices, expr.lanes), expr)
      : expr;
  });
  return rewriteBlock(block, (original): Stmt => {
    const stmt = mapExprs(original, copyExpr);
    if (stmt.kind === "let") {
      return copyLet(stmt, variables.get(stmt.variable) ?? stmt.variable, stmt.value);
    }
    if (stmt.kind === "for") {
      return { ...stmt, variable: variables.get(stmt.variable) ?? stmt.variable };
    }
    const isOwn = "buffer" in stmt && buffers.has(stmt.buffer);
    return isOwn ? { ...stmt, buffer: defined(buffers.get(stmt.buffer)) } : stmt;
  });
}
