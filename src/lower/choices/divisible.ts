// Decides whether a stage's loops can be cut between the GPU and the host, and at which loop.

import { nth } from "../../ir/assert.ts";
import type { FuncId, Source } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { blocksOf, exprsOf, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import { funcOf, readsIn } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import type { Banding } from "../schedule/bands.ts";
import { accessesOf, isBlockLoop } from "../statements.ts";

/** As OFFLOAD_MAX_DIMENSIONS in the runtime, whose descriptors say where rows lie. */
export const MAX_DIMENSIONS = 16;

/** One stage's loops: those on the host, if any, and the one kernel that is all they hold. */
export interface Divisible {
  readonly loops: For;
  readonly kernel: For;
  readonly func: Func;
  /** The loop whose iterations are shared out. */
  readonly cutLoop: For;
  readonly banding: Banding;
}

/** The statements from `stmt` down to its kernel, if the host does nothing else on the way. */
export function pathToKernel(stmt: Stmt): Block | undefined {
  if (isBlockLoop(stmt)) {
    return [stmt];
  }
  const inner = stmt.kind === "for" || stmt.kind === "if" ? blocksOf(stmt).flat() : [];
  const lets = inner.filter(({ kind }) => kind === "let");
  const [only, ...others] = inner.filter(({ kind }) => kind !== "let" && kind !== "comment");
  const rest = only && others.length === 0 ? pathToKernel(only) : undefined;
  return rest && [stmt, ...lets, ...rest];
}

/** Leaves out the Funcs that the block stores for itself. */
export function outsideOf(block: Block, sources: Iterable<Source>): Source[] {
  const own = new Set<Source>(
    statementsOf(block).flatMap((stmt) => (stmt.kind === "realize" ? [stmt.func] : [])),
  );
  return [...sources].filter((source) => !own.has(source));
}

function findObstacle(path: Block, func: FuncId): string | undefined {
  const loops = path.slice(0, 1);
  const others = outsideOf(loops, accessesOf(loops).writes).filter((source) => source !== func);
  if (others.length > 0) {
    return `its kernel also writes ${nth(others, 0).name}`;
  }
  if (someStmt(loops, ({ kind }) => kind === "print")) {
    return "it prints, and some lines would come twice";
  }
  if (readsIn(path.flatMap(exprsOf)).length > 0) {
    return "its launch depends on data";
  }
  if (func.dimensions === 0) {
    return "it has only one element";
  }
  return func.dimensions > MAX_DIMENSIONS ? `it has over ${MAX_DIMENSIONS} dimensions` : undefined;
}

/** Takes what `pathToKernel` gave. A string says why the stage cannot be cut. */
export function findCut(path: Block, { pipeline, bandings }: Program): Divisible | string {
  const loopsOnPath = path.filter((stmt) => stmt.kind === "for");
  const [loops, kernel] = [nth(loopsOnPath, 0), nth(loopsOnPath, -1)];
  const { func: id, stage } = kernel.origin;
  const obstacle = id && findObstacle(path, id);
  if (!id || obstacle) {
    return obstacle ?? "it computes no one Func";
  }
  const func = funcOf(pipeline, id);
  const isFolded = (dimension: number): boolean =>
    func.schedule.storage.some((dim) => dim.dimension === dimension && dim.fold);
  const [last] = [...loopsOnPath, ...statementsOf(kernel.body).filter(isBlockLoop)]
    .filter(({ origin }) => origin.func === id && origin.stage === stage)
    .flatMap((cutLoop) => {
      const banding = bandings.get(cutLoop.variable);
      return banding && !isFolded(banding.dimension) ? [{ cutLoop, banding }] : [];
    })
    .toSorted((a, b) => b.banding.dimension - a.banding.dimension);
  return last
    ? { loops, kernel, func, ...last }
    : "its work-groups do not each keep to rows of their own, as they would with gpu_blocks() over a pure Var";
}
