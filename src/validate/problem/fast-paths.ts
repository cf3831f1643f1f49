// What a problem must be like for the kernels' fast paths to run, and so to be checked.

import type { ArrayDim } from "../../ir/array.ts";
import type { Module } from "../../ir/module.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";

export function hasFastPath({ kernels }: Module): boolean {
  return kernels.some(({ body }) =>
    someStmt(body, (stmt) => stmt.kind === "if" && stmt.fastPath !== undefined),
  );
}

/** The lanes of the widest vector that is taken to be aligned, or 1. */
export function vectorAlignment({ kernels }: Module): number {
  const body = kernels.flatMap((kernel) => kernel.body);
  const loads = [...nodesOf(allExprs(body))].filter((node) => node.kind === "load");
  const stores = statementsOf(body).filter((stmt) => stmt.kind === "store");
  const vectors = [
    ...loads.filter(({ isAligned }) => isAligned),
    ...stores.filter(({ isAligned }) => isAligned).map(({ value }) => value),
  ];
  return vectors.reduce((widest, { lanes }) => Math.max(widest, lanes), 1);
}

/** Widens a shape until its rows start and end at multiples of `lanes`. Strides are left stale. */
export function withAlignedRows(dims: readonly ArrayDim[], lanes: number): ArrayDim[] {
  return dims.map((dim, dimension) => {
    const min = Math.floor(dim.min / lanes) * lanes;
    const end = Math.ceil((dim.min + dim.extent) / lanes) * lanes;
    return dimension === 0 ? { ...dim, min, extent: end - min } : dim;
  });
}
