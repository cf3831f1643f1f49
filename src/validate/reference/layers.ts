// Groups a Func's definitions into layers: runs of stages with the same pure dimensions. A layer can
// be evaluated for one slice of its pure dimensions at a time, on top of the layer below.

import { defined, nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import type { Expr, FuncId } from "../../ir/expr.ts";
import type { Definition, Func, Pipeline } from "../../ir/pipeline.ts";
import { finder, forEachRead, memoize, operandsOf, rewriter } from "../../ir/traverse.ts";

export interface Layer {
  readonly pureDimensions: readonly number[];
  /**
   * Each value is the element's new value even where nothing is to be stored: it selects the old
   * one under a false predicate or an `undef`.
   */
  readonly definitions: readonly Definition[];
}

export function expressionsOf({ args, values, predicates }: Definition): Expr[] {
  return [...predicates, ...args, ...values];
}

export function pureDimensionsOf(func: Func, { args }: Definition): number[] {
  return [...args.keys()].filter((dimension) => {
    const arg = nth(args, dimension);
    return arg.kind === "var" && arg.variable === func.variables[dimension];
  });
}

/** The Funcs that the outputs' definitions reach, each after those that it reads. */
export function algorithmFuncs(pipeline: Pipeline): Func[] {
  const visited = new Set<FuncId>();
  const order: Func[] = [];
  const visit = (id: FuncId): void => {
    if (visited.has(id)) {
      return;
    }
    visited.add(id);
    const func = defined(pipeline.funcs.get(id), `the definition of ${id.name}`);
    const exprs = func.stages.flatMap((stage) => expressionsOf(stage.definition));
    const sources = new Set<FuncId>();
    forEachRead(exprs, (node) => {
      if (node.kind === "read" && node.source.kind === "func") {
        sources.add(node.source);
      }
    });
    sources.forEach(visit);
    order.push(func);
  };
  for (const output of pipeline.outputs) {
    visit(output.func);
  }
  return order;
}

/** Turns `undef` and predicates into selects. `old` gives what an element holds beforehand. */
function makeTotal(definition: Definition, old: (element: number) => Expr): Definition {
  const hasUndef = finder((node) => node.kind === "undef");
  const zeroUndefs = rewriter((node) =>
    node.kind === "undef" ? build.constant(node.type, 0) : node,
  );
  const isDefined = memoize<Expr>((node, recur) => {
    if (node.kind === "undef" || !hasUndef(node)) {
      return build.bool(node.kind !== "undef");
    }
    if (node.kind === "select" && !hasUndef(node.condition)) {
      return build.select(node.condition, recur(node.ifTrue), recur(node.ifFalse));
    }
    return build.allOf(operandsOf(node).map(recur));
  });
  const predicates = [...definition.predicates, ...definition.args.filter(hasUndef).map(isDefined)];
  const values = definition.values.map((value, element) => {
    const conditions = hasUndef(value) ? [...predicates, isDefined(value)] : predicates;
    const stored = zeroUndefs(value);
    return conditions.length === 0
      ? stored
      : build.select(build.allOf(conditions), stored, old(element));
  });
  return { ...definition, args: definition.args.map(zeroUndefs), values, predicates };
}

/** The first layer is pure in every dimension. */
export function layersOf(func: Func): Layer[] {
  const layers: { pureDimensions: number[]; definitions: Definition[] }[] = [];
  for (const [stage, { definition }] of func.stages.entries()) {
    const total = makeTotal(definition, (element) =>
      stage === 0
        ? build.undef(nth(func.id.types, element))
        : build.read(func.id, definition.args, element),
    );
    const pureDimensions = pureDimensionsOf(func, definition);
    const last = layers.at(-1);
    if (last?.pureDimensions.join() === pureDimensions.join()) {
      last.definitions.push(total);
    } else {
      layers.push({ pureDimensions, definitions: [total] });
    }
  }
  return layers;
}
