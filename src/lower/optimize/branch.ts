// Puts the two forms of some work under one `if`, with what they have in common before it.

import { nth } from "../../ir/assert.ts";
import { allOf, bool, newVariable, ref } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, If, Stmt } from "../../ir/stmt.ts";
import { finder, variablesOf } from "../../ir/traverse.ts";
import { allExprs } from "../../ir/traverse-stmt.ts";
import { copyBlock } from "../loops/copy.ts";
import { ifStmt, letStmt } from "../statements.ts";

const loadsMemory = (expr: Expr): boolean => expr.kind === "load";

/** The positions of the statements that can stand before the branch and serve both forms. */
function commonPositions(interior: Block, general: Block): Set<number> {
  const hasOneComment = general.filter(({ kind }) => kind === "comment").length === 1;
  const inBranch = new Set<Variable>();
  const needsBranch = finder(
    (expr) => loadsMemory(expr) || (expr.kind === "var" && inBranch.has(expr.variable)),
  );
  const isCommon = (stmt: Stmt, twin: Stmt): boolean => {
    if (stmt.kind === "let") {
      return twin.kind === "let" && twin.value === stmt.value && !needsBranch(stmt.value);
    }
    return stmt.kind === "allocate" || (stmt.kind === "comment" && hasOneComment);
  };
  const positions = new Set<number>();
  for (const [position, stmt] of general.entries()) {
    if (isCommon(stmt, nth(interior, position))) {
      positions.add(position);
    } else if (stmt.kind === "let") {
      inBranch.add(stmt.variable);
    }
  }
  return positions;
}

/** The positions of the lets on which later statements depend. */
function lastingPositions(general: Block, later: Block): Set<number> {
  const needed = variablesOf(allExprs(later));
  const positions = new Set<number>();
  for (const [position, stmt] of [...general.entries()].reverse()) {
    if (stmt.kind === "let" && needed.has(stmt.variable)) {
      positions.add(position);
      for (const variable of variablesOf([stmt.value])) {
        needed.add(variable);
      }
    }
  }
  return positions;
}

/** The two forms match statement for statement. */
export interface Forms {
  readonly interior: Block;
  readonly general: Block;
  /** If interior tiles move vectors: what runs in their place where rows are not aligned. */
  readonly unaligned?: "interior" | "general";
}

/**
 * `later` follows the work in its block. Undefined if it needs a value that the work loads, which
 * could not move out of the branch.
 */
export function branchOnInterior(
  conditions: readonly Expr[],
  { interior, general, unaligned }: Forms,
  later: Block,
): Block | undefined {
  const common = commonPositions(interior, general);
  const outside = new Set([...common, ...lastingPositions(general, later)]);
  const before = general.filter((_, position) => outside.has(position));
  if (allExprs(before).some(finder(loadsMemory))) {
    return undefined;
  }
  const inside = interior.filter((_, position) => !common.has(position));
  const edge = general.filter((_, position) => !outside.has(position));
  const { origin } = nth(edge, edge.length - 1);
  const branch = (fastPath: If["fastPath"], test: Expr, fast: Block, other: Block): If => ({
    ...ifStmt(origin, test, copyBlock(fast, new Map()), other),
    fastPath,
  });
  const fast = unaligned === "interior" ? [branch("vectors", bool(true), inside, [])] : inside;
  const isInterior = newVariable("is_interior", "bool");
  const why = "Away from the edges, a tile needs no clamp and no tail.";
  return [
    ...before,
    { ...letStmt(origin, isInterior, allOf(conditions)), why },
    branch(unaligned === "general" ? "vectors" : "interior", ref(isInterior), fast, edge),
  ];
}
