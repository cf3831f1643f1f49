// Proposes extents for outputs and inputs: small, but large enough to reach the schedule's tails.

import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Func, Output, Pipeline, Stage } from "../../ir/pipeline.ts";
import { nodesOf, uses } from "../../ir/traverse.ts";
import type { Bindings } from "../javascript/evaluate.ts";
import { algorithmFuncs, expressionsOf } from "../reference/layers.ts";
import { tryEvaluate } from "./params.ts";
import { bufferInputs } from "./problem.ts";
import { bindShapes, denseShape, type ShapeSolver, type Shapes } from "./shapes.ts";

/** How large an output is to be. A number is the extent of each of the first two dimensions. */
export type Scale = "three-tiles" | "two-tiles" | "estimates" | number;

export const SCALES: readonly Scale[] = ["three-tiles", "two-tiles", 64, 32, "estimates", 8, 1];

/** An output with more planes than this is not taken to be a list of separate results. */
const MAX_PLANES = 64;
/** Stands for an input of unlimited size. */
const PROBE_EXTENT = 2 ** 20;

/** The odd extents that serve when nothing asks for others. */
function plainExtent(rank: number, dimension: number, isSmall: boolean): number {
  const extents = isSmall ? [7, 5] : [rank === 1 ? 1003 : 67, 45];
  return extents[dimension] ?? 3;
}

/** The length of a stage's largest tile in one dimension. */
function tileOf({ schedule }: Stage, variable: Variable, params: Bindings): number {
  const steps = new Map([[variable, 1]]);
  for (const split of schedule.splits) {
    const step = split.kind === "fuse" ? undefined : steps.get(split.old);
    if (step !== undefined && split.kind === "rename") {
      steps.set(split.renamed, step);
    } else if (step !== undefined && split.kind === "split") {
      steps.set(split.inner, step);
      steps.set(split.outer, step * Number(tryEvaluate(split.factor, params) ?? 1));
    }
  }
  return Math.max(...steps.values());
}

/** How many planes it takes to reach each arm of `select(c == 0, ..., c == 1, ...)`. */
function planesOf(func: Func, variable: Variable): number {
  let planes = 0;
  const exprs = func.stages.flatMap(({ definition }) => expressionsOf(definition));
  for (const node of nodesOf(exprs)) {
    if (node.kind === "compare" && node.a.kind === "var" && node.b.kind === "const") {
      planes = Math.max(planes, node.a.variable === variable ? Number(node.b.value) + 2 : 0);
    }
  }
  return Math.min(planes, MAX_PLANES);
}

export function outputExtents(
  pipeline: Pipeline,
  output: Output,
  scale: Scale,
  params: Bindings,
): number[] {
  const func = defined(pipeline.funcs.get(output.func));
  const rank = func.variables.length;
  const alike = algorithmFuncs(pipeline).filter(({ id }) => id.dimensions === rank);
  return func.variables.map((variable, dimension) => {
    const plain = plainExtent(rank, dimension, scale === "two-tiles");
    const estimate = nth(nth(output.buffers, 0).constraints, dimension).estimate?.extent;
    if (scale === "estimates") {
      return estimate ?? plain;
    }
    if (typeof scale === "number") {
      return dimension < 2 ? scale : Math.min(plain, scale);
    }
    const tiles = (dimension < 2 ? alike : [func]).flatMap(({ stages, variables }) =>
      stages.map((stage) => tileOf(stage, nth(variables, dimension), params)),
    );
    const tile = Math.max(...tiles);
    const wholeTiles = scale === "three-tiles" && dimension < 2 ? 2 : 1;
    const extent = Math.max(plain, wholeTiles * tile + 1, planesOf(func, variable));
    return tile > 1 && extent % tile === 0 ? extent + 1 : extent;
  });
}

/**
 * The extents that suit each input, before its footprint enlarges them. Where the footprint follows
 * the outputs' size, the input does too, so that a boundary condition is met on both sides.
 */
export function inputShapes(
  module: Module,
  solver: ShapeSolver,
  params: Bindings,
  outputs: Shapes,
  isSmall: boolean,
): Shapes {
  const inputs = bufferInputs(module).map(({ buffer }) => buffer);
  const reachAt = (factor: number): ((buffer: Buffer, dimension: number) => number) => {
    const shapes = new Map(
      inputs.map((input) => [input, denseShape(input.dims.map(() => PROBE_EXTENT))]),
    );
    for (const [output, dims] of outputs) {
      shapes.set(output, denseShape(dims.map(({ extent }) => extent * factor)));
    }
    const footprints = solver.footprints(bindShapes(params, shapes));
    return (buffer, dimension) => footprints.get(buffer)?.[dimension]?.max ?? 0;
  };
  const [reach, doubledReach] = [reachAt(1), reachAt(2)];

  const extentOf = (input: Buffer, dimension: number): number => {
    const growth = doubledReach(input, dimension) - reach(input, dimension);
    if (growth > 0 && reach(input, dimension) < PROBE_EXTENT / 64) {
      return growth;
    }
    const last = module.footprints.get(input)?.[dimension]?.max;
    const isOwnChoice = last !== undefined && uses(last, nth(input.dims, dimension).extent);
    return isOwnChoice ? plainExtent(input.dims.length, dimension, isSmall) : 1;
  };
  return new Map(
    inputs.map((input) => [
      input,
      denseShape(input.dims.map((_, dimension) => extentOf(input, dimension))),
    ]),
  );
}
