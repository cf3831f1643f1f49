// Shorthands for making and inspecting statements, shared by the passes.

import { constantOf } from "../ir/algebra/linear.ts";
import { add, int, newVariable, ref, sub } from "../ir/build.ts";
import type { Buffer, Expr, Source, Variable } from "../ir/expr.ts";
import type { LoopMode } from "../ir/schedule.ts";
import type { Block, For, If, Interval, Let, Origin, Stmt } from "../ir/stmt.ts";

import { finder, forEachRead, sourceOf } from "../ir/traverse.ts";

import {
  allExprs,
  lanesOf,
  memoryAccessesOf,
  someStmt,
  statementsOf,
} from "../ir/traverse-stmt.ts";

export const AXES = ["x", "y", "z"] as const;

export function axisName(dimension: number): string {
  return [...AXES, "w"][dimension] ?? `${dimension}`;
}

export function letStmt(origin: Origin, variable: Variable, value: Expr): Let {
  return { kind: "let", origin, variable, value };
}

export function ifStmt(origin: Origin, condition: Expr, ifTrue: Block, ifFalse: Block = []): If {
  return { kind: "if", origin, condition, ifTrue, ifFalse };
}

export function guarded(origin: Origin, condition: Expr, body: Block): Block {
  return constantOf(condition) === 1 ? body : [ifStmt(origin, condition, body)];
}

export function countingLoop(
  origin: Origin,
  mode: LoopMode,
  variable: Variable,
  extent: Expr,
  body: Block,
): For {
  return { kind: "for", origin, mode, variable, min: int(0), extent, step: 1, body };
}

export function extentOf({ min, max }: Interval): Expr {
  return add(sub(max, min), 1);
}

export function intervalFrom(min: Expr, extent: Expr): Interval {
  return { min, max: sub(add(min, extent), 1) };
}

export function isThreadMode(mode: LoopMode): boolean {
  return mode === "gpuThread" || mode === "gpuLane";
}

export function isGpuMode(mode: LoopMode): boolean {
  return mode === "gpuBlock" || isThreadMode(mode);
}

/** Whether the loop's iterations run one after another. */
export function isOrdered(mode: LoopMode): boolean {
  return mode === "serial" || mode === "unrolled";
}

/** On the host, such a loop is where a kernel begins. */
export function isBlockLoop(stmt: Stmt): stmt is For & { readonly mode: "gpuBlock" } {
  return stmt.kind === "for" && stmt.mode === "gpuBlock";
}

export function isVectorized(stmt: Stmt): stmt is For & { readonly mode: "vectorized" } {
  return stmt.kind === "for" && stmt.mode === "vectorized";
}

export function hasGpuLoop(block: Block): boolean {
  return someStmt(block, (stmt) => stmt.kind === "for" && isGpuMode(stmt.mode));
}

export interface Accesses {
  readonly reads: Set<Source>;
  readonly writes: Set<Source>;
}

/** The Funcs and buffers that a block reads and writes, at any depth. */
export function accessesOf(block: Block): Accesses {
  const reads = new Set<Source>();
  forEachRead(allExprs(block), (read) => reads.add(sourceOf(read)));
  return { reads, writes: writesOf(block) };
}

export function writesOf(block: Block): Set<Source> {
  const writes = new Set<Source>();
  for (const stmt of statementsOf(block)) {
    if (stmt.kind === "provide" || stmt.kind === "store" || stmt.kind === "atomic") {
      writes.add(stmt.kind === "provide" ? stmt.func : stmt.buffer);
    }
  }
  return writes;
}

/** What a block either reads or writes. */
export function touchedBy(block: Block): Set<Source> {
  const { reads, writes } = accessesOf(block);
  return new Set([...reads, ...writes]);
}

/** The buffers that a block allocates, at any depth. */
export function allocatedIn(block: Block): Set<Source> {
  const allocations = statementsOf(block).filter((stmt) => stmt.kind === "allocate");
  return new Set(allocations.map(({ buffer }) => buffer));
}

/** The lanes of the widest vector that a block loads or stores as aligned, or 1. */
export function widestAlignedVector(block: Block): number {
  const aligned = memoryAccessesOf(block).filter(
    (access) => access.kind !== "atomic" && access.isAligned,
  );
  return aligned.reduce((widest, access) => Math.max(widest, lanesOf(access)), 1);
}

export function newBuffer(name: string, type: Buffer["type"]): Buffer {
  return { kind: "buffer", name, type, dims: [] };
}

/** Moves values into lets, so that they are computed before the stores that would change them. */
export class Settler {
  readonly lets: Let[] = [];
  readonly #origin: Origin;
  readonly #mayChange: (expr: Expr) => boolean;

  constructor(origin: Origin, mayChange: (expr: Expr) => boolean) {
    this.#origin = origin;
    this.#mayChange = finder(mayChange);
  }

  readonly settle = (name: string, expr: Expr): Expr => {
    if (!this.#mayChange(expr)) {
      return expr;
    }
    const variable = newVariable(name, expr.type);
    this.lets.push(letStmt(this.#origin, variable, expr));
    return ref(variable);
  };
}
