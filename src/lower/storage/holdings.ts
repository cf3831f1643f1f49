// Records which Func an allocation holds, and how, so that a validator can read it after a run.
// The record names no `let`, so it keeps none alive and changes no generated code.

import type { Facts } from "../../ir/algebra/facts.ts";
import { nth } from "../../ir/assert.ts";
import { int, mul } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Block, Holding, Realize } from "../../ir/stmt.ts";
import { funcOf } from "../algorithm/graph.ts";
import { closerFor } from "../bounds/closed.ts";
import type { Axis } from "./layout.ts";

function dimsOf(pipeline: Pipeline, { func }: Realize, axes: readonly Axis[]): Holding["dims"] {
  const { storage } = funcOf(pipeline, func).schedule;
  const dims: Holding["dims"][number][] = [];
  let stride: Expr = int(1);
  for (const [index, { min, extent, pitch }] of axes.toReversed().entries()) {
    dims[nth(storage, index).dimension] = { min, extent, stride };
    stride = mul(stride, pitch ?? extent);
  }
  return dims;
}

/**
 * Takes the flat allocations of a Realize outside every loop. It leaves them unmarked if the storage
 * is circular, or if its box depends on data.
 */
export function markHoldings(
  allocations: Block,
  pipeline: Pipeline,
  realize: Realize,
  axes: readonly Axis[],
  facts: Facts,
): Block {
  const close = closerFor(pipeline, facts);
  const own = dimsOf(pipeline, realize, axes);
  const dims = own.flatMap((dim) => {
    const [min, extent, stride] = [dim.min, dim.extent, dim.stride].map(close);
    return min && extent && stride ? [{ min, extent, stride }] : [];
  });
  const isCircular = realize.folds.some((fold) => fold !== undefined);
  if (isCircular || dims.length < own.length) {
    return allocations;
  }
  return allocations.map((stmt, element) =>
    stmt.kind === "allocate" ? { ...stmt, holds: { func: realize.func, element, dims } } : stmt,
  );
}
