// Drops a let whose value an earlier one in scope already holds.

import { ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { finder, substituter } from "../../ir/traverse.ts";
import { mapBlocks, mapExprs } from "../../ir/traverse-stmt.ts";
import type { Program } from "../program.ts";

export function mergeLets(program: Program): Program {
  const replacements = new Map<Variable, Expr>();
  const replace = substituter(replacements);
  const readsMemory = finder((expr) => expr.kind === "load");
  const visit = (block: Block, outer: readonly ExprMap<Variable>[]): Block => {
    const own = new ExprMap<Variable>();
    const scopes = [...outer, own];
    return block.flatMap((original) => {
      const stmt = mapExprs(original, replace);
      if (stmt.kind !== "let" || readsMemory(stmt.value)) {
        return mapBlocks(stmt, (inner) => visit(inner, scopes));
      }
      const earlier = scopes.map((scope) => scope.get(stmt.value)).find((variable) => variable);
      if (earlier) {
        replacements.set(stmt.variable, ref(earlier));
        return [];
      }
      own.set(stmt.value, stmt.variable);
      return stmt;
    });
  };
  return { ...program, body: visit(program.body, []) };
}
