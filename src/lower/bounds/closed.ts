// Restates expressions in the pipeline's arguments alone, so that they can be evaluated with no run.

import type { Facts } from "../../ir/algebra/facts.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { finder, mapOperands, memoize } from "../../ir/traverse.ts";
import { bufferArguments } from "../algorithm/graph.ts";

export function freeVariables(pipeline: Pipeline): Set<Variable> {
  const dims = bufferArguments(pipeline).flatMap(({ buffer }) => buffer.dims);
  return new Set([
    ...pipeline.inputs.flatMap((input) => (input.kind === "scalar" ? [input.variable] : [])),
    ...dims.flatMap(({ min, extent, stride }) => [min, extent, stride]),
  ]);
}

/** Makes a function that gives nothing for what depends on data or on a loop. Its results are DAGs. */
export function closerFor(pipeline: Pipeline, facts: Facts): (expr: Expr) => Expr | undefined {
  const expand = memoize<Expr>((expr, recur) => {
    const value = expr.kind === "var" ? facts.valueOf(expr.variable) : undefined;
    return value ? recur(value) : mapOperands(expr, recur);
  });
  const free = freeVariables(pipeline);
  const needsRun = finder((node) =>
    node.kind === "var" ? !free.has(node.variable) : node.kind === "read" || node.kind === "load",
  );
  return (expr) => (needsRun(expand(expr)) ? undefined : expand(expr));
}
