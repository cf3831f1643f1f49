// Drops the lets that a reader does not need: one whose value an earlier one in scope already holds,
// and an incidental one that only one other let uses.

import { ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { forEachVariable, nodesOf, operandsOf, substituter } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs, replaceEach, statementsOf } from "../../ir/traverse-stmt.ts";
import type { Program } from "../program.ts";

function findSingleUses(body: Block): Set<Variable> {
  const isSingle = new Map<Variable, boolean>();
  for (const stmt of statementsOf(body)) {
    const roots = exprsOf(stmt);
    if (stmt.kind !== "let") {
      forEachVariable(roots, (variable) => isSingle.set(variable, false));
      continue;
    }
    for (const operands of [roots, ...[...nodesOf(roots)].map(operandsOf)]) {
      for (const node of operands) {
        if (node.kind === "var") {
          isSingle.set(node.variable, !isSingle.has(node.variable));
        }
      }
    }
  }
  return new Set([...isSingle.keys()].filter((variable) => isSingle.get(variable)));
}

export function mergeLets(program: Program): Program {
  const usedOnce = findSingleUses(program.body);
  const replacements = new Map<Variable, Expr>();
  const replace = substituter(replacements);
  const visit = (block: Block, outer: readonly ExprMap<Variable>[]): Block => {
    const own = new ExprMap<Variable>();
    const scopes = [...outer, own];
    return replaceEach(block, (original) => {
      const stmt = mapExprs(original, replace);
      // Each buffer keeps a layout of its own, even where two happen to agree.
      if (
        stmt.kind !== "let" ||
        stmt.value.readsMemory ||
        program.layoutVariables.has(stmt.variable)
      ) {
        return mapBlocks(stmt, (inner) => visit(inner, scopes));
      }
      const earlier = scopes.map((scope) => scope.get(stmt.value)).find((variable) => variable);
      if (earlier || (stmt.isIncidental && usedOnce.has(stmt.variable))) {
        replacements.set(stmt.variable, earlier ? ref(earlier) : stmt.value);
        return [];
      }
      own.set(stmt.value, stmt.variable);
      return stmt;
    });
  };
  return { ...program, body: visit(program.body, []) };
}
