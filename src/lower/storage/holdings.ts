// Records which Func an allocation holds, and how, so that a validator can read it after a run.
// The record names no `let`, so it keeps none alive and changes no generated code.

import type { Facts } from "../../ir/algebra/facts.ts";
import { nth } from "../../ir/assert.ts";
import { int, mul } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Block, Holding, Realize } from "../../ir/stmt.ts";
import { finder, mapOperands, memoize } from "../../ir/traverse.ts";
import { bufferArguments, funcOf } from "../algorithm/graph.ts";
import type { Axis } from "./layout.ts";

function freeVariables(pipeline: Pipeline): Set<Variable> {
  const dims = bufferArguments(pipeline).flatMap(({ buffer }) => buffer.dims);
  return new Set([
    ...pipeline.inputs.flatMap((input) => (input.kind === "scalar" ? [input.variable] : [])),
    ...dims.flatMap(({ min, extent, stride }) => [min, extent, stride]),
  ]);
}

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
  const expand = memoize<Expr>((expr, recur) => {
    const value = expr.kind === "var" ? facts.valueOf(expr.variable) : undefined;
    return value ? recur(value) : mapOperands(expr, recur);
  });
  const free = freeVariables(pipeline);
  const needsRun = finder((node) =>
    node.kind === "var" ? !free.has(node.variable) : node.kind === "read" || node.kind === "load",
  );
  const expanded = axes.map((axis) => ({
    ...axis,
    min: expand(axis.min),
    extent: expand(axis.extent),
    pitch: axis.pitch && expand(axis.pitch),
  }));
  const isCircular = realize.folds.some((fold) => fold !== undefined);
  if (isCircular || expanded.some(({ min, extent }) => needsRun(min) || needsRun(extent))) {
    return allocations;
  }
  const dims = dimsOf(pipeline, realize, expanded);
  return allocations.map((stmt, element) =>
    stmt.kind === "allocate" ? { ...stmt, holds: { func: realize.func, element, dims } } : stmt,
  );
}
