// What a problem must be like for the kernels' fast paths to run, and so to be checked.

import type { ArrayDim } from "../../ir/array.ts";
import type { Module } from "../../ir/module.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import { widestAlignedVector } from "../../lower/statements.ts";

export function hasFastPath({ kernels }: Module): boolean {
  return kernels.some(({ body }) =>
    someStmt(body, (stmt) => stmt.kind === "if" && stmt.fastPath !== undefined),
  );
}

/** The lanes of the widest vector that is taken to be aligned, or 1. */
export function vectorAlignment({ kernels }: Module): number {
  return kernels.reduce((widest, { body }) => Math.max(widest, widestAlignedVector(body)), 1);
}

/** Widens a shape until its rows start and end at multiples of `lanes`. Strides are left stale. */
export function withAlignedRows(dims: readonly ArrayDim[], lanes: number): ArrayDim[] {
  return dims.map((dim, dimension) => {
    const min = Math.floor(dim.min / lanes) * lanes;
    const end = Math.ceil((dim.min + dim.extent) / lanes) * lanes;
    return dimension === 0 ? { ...dim, min, extent: end - min } : dim;
  });
}
