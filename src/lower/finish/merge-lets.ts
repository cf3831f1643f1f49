// Drops the lets that a reader does not need: one whose value an earlier one in scope already holds,
// and an incidental one that only one other let uses.

import { ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { finder, forEachVariable, nodesOf, operandsOf, substituter } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs, replaceEach, statementsOf } from "../../ir/traverse-stmt.ts";
import type { Program } from "../program.ts";

/** The incidental lets that are used once, and by a let. */
function findSingleUses(body: Block): Set<Variable> {
  const statements = statementsOf(body);
  const incidental = new Set<Variable>();
  const usesIncidental = finder((node) => node.kind === "var" && incidental.has(node.variable));
  const isSingle = new Map<Variable, boolean>();
  for (const stmt of statements) {
    if (stmt.kind === "let" && stmt.isIncidental) {
      incidental.add(stmt.variable);
    }
  }
  for (const stmt of incidental.size > 0 ? statements : []) {
    const roots = exprsOf(stmt);
    if (stmt.kind !== "let") {
      forEachVariable(roots, (variable) => isSingle.set(variable, false));
    } else if (usesIncidental(stmt.value)) {
      for (const node of [stmt.value, ...[...nodesOf(roots)].flatMap(operandsOf)]) {
        if (node.kind === "var") {
          isSingle.set(node.variable, !isSingle.has(node.variable));
        }
      }
    }
  }
  return new Set([...incidental].filter((variable) => isSingle.get(variable)));
}

export function mergeLets(program: Program): Program {
  const usedOnce = findSingleUses(program.body);
  const replacements = new Map<Variable, Expr>();
  const replace = substituter(replacements);
  const visit = (block: Block, outer: readonly ExprMap<Variable>[]): Block => {
    const own = new ExprMap<Variable>();
    const scopes = [...outer, own];
    return replaceEach(block, (original) => {
      const stmt = replacements.size > 0 ? mapExprs(original, replace) : original;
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
