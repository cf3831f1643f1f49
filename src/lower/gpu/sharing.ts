// Decides what the work-items of a group really share, and synchronises them over it.

import { nth } from "../../ir/assert.ts";
import { read, sub } from "../../ir/build.ts";
import type { Expr, FuncId, Source } from "../../ir/expr.ts";
import type { Block, Realize } from "../../ir/stmt.ts";
import { inheritOrigin, rewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";
import { funcOf } from "../algorithm/graph.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { PassContext, Program } from "../program.ts";
import { isBlockLoop } from "../statements.ts";
import { placeBarriers } from "./barriers.ts";
import { enterGrid, gridLoops } from "./grid.ts";
import { findOwnership, type Part } from "./ownership.ts";

/** Gives each work-item storage for its own part alone. */
function privatize(body: Block, partitions: ReadonlyMap<Source, readonly Part[]>): Block {
  const shifted = (source: Source, args: readonly Expr[]): readonly Expr[] =>
    partitions.get(source)?.map(({ shift }, dimension) => sub(nth(args, dimension), shift)) ?? args;
  const shiftReads = rewriter((expr) =>
    expr.kind === "read" && partitions.has(expr.source)
      ? inheritOrigin(read(expr.source, shifted(expr.source, expr.args), expr.element), expr)
      : expr,
  );
  return rewriteBlock(body, (original) => {
    const stmt = mapExprs(original, shiftReads);
    const parts = stmt.kind === "realize" ? partitions.get(stmt.func) : undefined;
    if (stmt.kind === "realize" && parts) {
      return { ...stmt, shared: undefined, box: parts.map((part) => part.interval) };
    }
    return stmt.kind === "provide" ? { ...stmt, args: shifted(stmt.func, stmt.args) } : stmt;
  });
}

export function synchronize(program: Program, { report }: PassContext): Program {
  const simplifier = simplifierFor(program.pipeline);
  const memoryOf = (id: FuncId) => funcOf(program.pipeline, id).schedule.memory;
  const wantsRegisters = (id: FuncId): boolean =>
    ["Register", "Stack"].includes(memoryOf(id)?.type ?? "Auto");

  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (!isBlockLoop(stmt)) {
      return undefined;
    }
    const grid = enterGrid(stmt, simplifier);
    const { owned, ownedWhileComputed } = findOwnership(grid, simplifier);
    const shared = statementsOf(grid.body).filter(
      (inner): inner is Realize => inner.kind === "realize" && !!inner.shared,
    );
    const contended = new Set(shared.map(({ func }) => func).filter((func) => !owned.has(func)));
    for (const func of [...contended].filter(wantsRegisters)) {
      const message = `${func.name} is stored in local memory, not in registers, because a work-item reads elements of it that another computes.`;
      report({
        severity: "warning",
        code: "register-shared",
        span: memoryOf(func)?.span ?? stmt.origin.span,
        message,
      });
    }
    const partitions = new Map([...owned].filter(([func]) => wantsRegisters(func)));
    return gridLoops({
      ...grid,
      body: placeBarriers(privatize(grid.body, partitions), { contended, ownedWhileComputed }),
    });
  });
  return { ...program, body };
}
