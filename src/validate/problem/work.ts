// A rough count of the reference's work at some shapes, in expression nodes evaluated. Each Func is
// taken to be as long, in each dimension, as the loops that its readers' coordinates add up.

import { defined, nth } from "../../ir/assert.ts";
import type { Read, Source, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Pipeline } from "../../ir/pipeline.ts";
import { memoize, nodesOf, operandsOf } from "../../ir/traverse.ts";
import { countElements } from "../arrays.ts";
import type { Bindings } from "../javascript/evaluate.ts";
import { algorithmFuncs, expressionsOf, pureDimensionsOf } from "../reference/layers.ts";
import { tryEvaluate } from "./params.ts";
import { bindShapes, type Shapes } from "./shapes.ts";

type Extents = Map<Source, readonly number[]>;

function loopsOf(
  func: Func,
  definition: Definition,
  extents: readonly number[],
  bindings: Bindings,
): Map<Variable, number> {
  const loops = new Map<Variable, number>();
  for (const dimension of pureDimensionsOf(func, definition)) {
    loops.set(nth(func.variables, dimension), nth(extents, dimension));
  }
  for (const { variable, extent } of definition.domain) {
    loops.set(variable, Math.max(Number(tryEvaluate(extent, bindings)), 0));
  }
  return loops;
}

function addReads(reads: readonly Read[], loops: Map<Variable, number>, extents: Extents): void {
  const extentOf = memoize<number>((expr, recur) => {
    if (expr.kind === "var") {
      return loops.get(expr.variable) ?? 1;
    }
    const isSum = expr.kind === "binary" && (expr.op === "add" || expr.op === "sub");
    return isSum ? recur(expr.a) + recur(expr.b) - 1 : Math.max(1, ...operandsOf(expr).map(recur));
  });
  for (const { source, args } of reads) {
    const known = extents.get(source);
    extents.set(
      source,
      args.map((arg, index) => Math.max(extentOf(arg), known?.[index] ?? 1)),
    );
  }
}

/** Makes a function that estimates the work at one set of shapes after another. */
export function workEstimator(pipeline: Pipeline): (params: Bindings, shapes: Shapes) => number {
  const stages = algorithmFuncs(pipeline)
    .toReversed()
    .flatMap((func) =>
      func.stages.map(({ definition }) => {
        const nodes = [...nodesOf(expressionsOf(definition))];
        const reads = nodes.filter((node) => node.kind === "read");
        return { func, definition, cost: nodes.length, reads };
      }),
    );
  return (params, shapes) => {
    const bindings = bindShapes(params, shapes);
    const extents: Extents = new Map(
      pipeline.outputs.map(({ func, buffers }) => [
        func,
        defined(shapes.get(nth(buffers, 0).buffer)).map(({ extent }) => extent),
      ]),
    );
    let work = [...shapes.values()].reduce((sum, dims) => sum + countElements(dims), 0);
    for (const { func, definition, cost, reads } of stages) {
      const loops = loopsOf(func, definition, defined(extents.get(func.id)), bindings);
      work += [...loops.values()].reduce((count, extent) => count * extent, cost);
      addReads(reads, loops, extents);
    }
    return work;
  };
}
