// Decides what the work-items of a group really share, and synchronises them over it.

import { nth } from "../../ir/assert.ts";
import { read, sub } from "../../ir/build.ts";
import type { Expr, FuncId, Source } from "../../ir/expr.ts";
import type { Block, Realize, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";
import { funcOf } from "../algorithm/graph.ts";
import type { PassContext, Program } from "../program.ts";
import { placeBarriers } from "./barriers.ts";
import { mapKernels } from "./grid.ts";
import { findOwnership, type Part } from "./ownership.ts";

/** Gives each work-item storage for its own part alone. */
function privatize(body: Block, partitions: ReadonlyMap<Source, readonly Part[]>): Block {
  const shifted = (source: Source, args: readonly Expr[]): readonly Expr[] =>
    partitions.get(source)?.map(({ shift }, dimension) => sub(nth(args, dimension), shift)) ?? args;
  const shiftReads = readRewriter((expr) =>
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

function isShared(stmt: Stmt): stmt is Realize {
  return stmt.kind === "realize" && stmt.shared !== undefined;
}

export function synchronize(program: Program, { report }: PassContext): Program {
  const memoryOf = (id: FuncId) => funcOf(program.pipeline, id).schedule.memory;
  const wantsRegisters = (id: FuncId): boolean =>
    ["Register", "Stack"].includes(memoryOf(id)?.type ?? "Auto");
  return mapKernels(program, isShared, (grid, simplifier) => {
    const { owned, ownedWhileComputed } = findOwnership(grid, simplifier);
    const shared = statementsOf(grid.body).filter(isShared);
    const contended = new Set(shared.map(({ func }) => func).filter((func) => !owned.has(func)));
    for (const func of [...contended].filter(wantsRegisters)) {
      const message = `${func.name} is stored in local memory, not in registers, because a work-item reads elements of it that another computes.`;
      report({
        severity: "warning",
        code: "register-shared",
        span: memoryOf(func)?.span ?? grid.origin.span,
        message,
      });
    }
    const partitions = new Map([...owned].filter(([func]) => wantsRegisters(func)));
    const body = partitions.size > 0 ? privatize(grid.body, partitions) : grid.body;
    return placeBarriers(body, { contended, ownedWhileComputed });
  });
}
