// Proposes extents for outputs and inputs: small, but large enough to reach the schedule's tails.

import type { ArrayDim } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { BufferArgument, Func, Output, Pipeline, Stage } from "../../ir/pipeline.ts";
import { nodesOf, uses } from "../../ir/traverse.ts";
import type { Bindings } from "../javascript/evaluate.ts";
import { algorithmFuncs, expressionsOf } from "../reference/layers.ts";
import { hasFastPath } from "./fast-paths.ts";
import { tryEvaluate } from "./params.ts";
import { bufferInputs } from "./problem.ts";
import { bindShapes, denseShape, type ShapeSolver, type Shapes } from "./shapes.ts";

/** The least width and height of an output, and how many whole tiles it must pass. */
interface AwkwardScale {
  readonly extents: readonly number[];
  readonly wholeTiles: number;
}

/**
 * How large an output is to be. A number is the extent of each of the first two dimensions. A
 * thumbnail has the proportions of the estimates.
 */
export type Scale = AwkwardScale | "estimates" | "thumbnail" | number;

const USUAL_EXTENTS = [67, 45];
const SMALL_EXTENTS = [7, 5];
/** Stands in for the usual width where there is only one dimension. */
const USUAL_LENGTH = 1003;
/** For dimensions after the second, which are mostly channels. */
const PLANES = 3;

/** The awkward ones, from large to small, and then those that strict requirements may accept. */
export const SCALES: readonly Scale[] = [
  { extents: USUAL_EXTENTS, wholeTiles: 2 },
  { extents: [29, 19], wholeTiles: 2 },
  { extents: SMALL_EXTENTS, wholeTiles: 1 },
  64,
  32,
  "estimates",
  8,
  1,
];

/** Tried before those, for kernels that treat interior tiles apart. */
export const INTERIOR_SCALES: readonly Scale[] = [
  { extents: USUAL_EXTENTS, wholeTiles: 3 },
  { extents: SMALL_EXTENTS, wholeTiles: 3 },
];

/** Tried first of all, for data that a person is to look at. */
export const PICTURE_SCALES: readonly Scale[] = [
  "thumbnail",
  { extents: [100, 68], wholeTiles: 2 },
];

/** A thumbnail is halved until it has no more elements than this in a plane, or in a plot. */
const THUMBNAIL_AREA = 2 ** 14;
const THUMBNAIL_LENGTH = 2 ** 10;
const THUMBNAIL_PLANES = 8;

/** An output with more planes than this is not taken to be a list of separate results. */
const MAX_PLANES = 64;
/** How far an output reaches into its last tile, at the least. */
const OVERHANG = 3;
/** Stands for an input of unlimited size. */
const PROBE_EXTENT = 2 ** 20;

function plainExtent(extents: readonly number[], rank: number, dimension: number): number {
  return rank === 1 && extents === USUAL_EXTENTS ? USUAL_LENGTH : (extents[dimension] ?? PLANES);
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

/** Undefined unless every dimension has an estimate. */
function thumbnailOf({ constraints }: BufferArgument): number[] | undefined {
  let extents = constraints.flatMap(({ estimate }) => estimate?.extent ?? []);
  const limit = extents.length === 1 ? THUMBNAIL_LENGTH : THUMBNAIL_AREA;
  // The channels of an interleaved image come first, and are not to be halved.
  const isLong = (extent: number): boolean => extent > THUMBNAIL_PLANES;
  while (extents.filter(isLong).reduce((area, extent) => area * extent, 1) > limit) {
    extents = extents.map((extent) => (isLong(extent) ? Math.ceil(extent / 2) : extent));
  }
  return extents.length === constraints.length ? extents : undefined;
}

/** Undefined if the scale needs estimates that the output lacks. */
export function outputExtents(
  pipeline: Pipeline,
  output: Output,
  scale: Scale,
  params: Bindings,
): number[] | undefined {
  if (scale === "thumbnail") {
    return thumbnailOf(nth(output.buffers, 0));
  }
  const func = defined(pipeline.funcs.get(output.func));
  const rank = func.variables.length;
  const alike = algorithmFuncs(pipeline).filter(({ id }) => id.dimensions === rank);
  return func.variables.map((variable, dimension) => {
    const estimate = nth(nth(output.buffers, 0).constraints, dimension).estimate?.extent;
    if (scale === "estimates") {
      return estimate ?? plainExtent(USUAL_EXTENTS, rank, dimension);
    }
    if (typeof scale === "number") {
      return dimension < 2 ? scale : Math.min(PLANES, scale);
    }
    const tiles = (dimension < 2 ? alike : [func]).flatMap(({ stages, variables }) =>
      stages.map((stage) => tileOf(stage, nth(variables, dimension), params)),
    );
    const tile = Math.max(...tiles);
    const wholeTiles = dimension < 2 ? scale.wholeTiles : 1;
    const plain = plainExtent(scale.extents, rank, dimension);
    const extent = Math.max(
      plain,
      wholeTiles * tile + (tile > 1 ? OVERHANG : 0),
      planesOf(func, variable),
    );
    return tile > 1 && extent % tile === 0 ? extent + 1 : extent;
  });
}

/** How large an input is where nothing else decides that, as for a filter's weights. */
export type FreeSize = "usual" | "small" | "thumbnail";

/** Whether the pipeline mirrors or repeats what has this extent, and so always reads all of it. */
function isPeriod(pipeline: Pipeline, extent: Variable): boolean {
  const exprs = algorithmFuncs(pipeline).flatMap(({ stages }) =>
    stages.flatMap(({ definition }) => expressionsOf(definition)),
  );
  return [...nodesOf(exprs)].some(
    (node) => node.kind === "binary" && node.op === "mod" && uses(node.b, extent),
  );
}

/**
 * The extents that suit each input, before its footprint enlarges them. Where the footprint follows
 * the outputs' size, the input does too, so that a boundary condition is met on both sides.
 */
export function inputShapes(
  pipeline: Pipeline,
  module: Module,
  solver: ShapeSolver,
  params: Bindings,
  outputs: Shapes,
  freeSize: FreeSize,
): Shapes {
  const inputs = bufferInputs(module).map(({ buffer }) => buffer);
  const thumbnails = new Map(bufferInputs(module).map((each) => [each.buffer, thumbnailOf(each)]));
  const plainExtents = (input: Buffer): number[] =>
    (freeSize === "thumbnail" ? thumbnails.get(input) : undefined) ??
    input.dims.map((_, dimension) =>
      plainExtent(
        freeSize === "small" ? SMALL_EXTENTS : USUAL_EXTENTS,
        input.dims.length,
        dimension,
      ),
    );

  /** The last coordinates read of an unlimited input, with the outputs' extents multiplied. */
  const reachOf = (input: Buffer, factor: number): number[] => {
    const shapes = new Map(inputs.map((other) => [other, denseShape(plainExtents(other))]));
    shapes.set(input, denseShape(input.dims.map(() => PROBE_EXTENT)));
    for (const [output, dims] of outputs) {
      shapes.set(output, denseShape(dims.map(({ extent }) => extent * factor)));
    }
    return defined(solver.footprints(bindShapes(params, shapes)).get(input)).map(({ max }) => max);
  };

  /** The extent of an output that the source declares to be equal to this one of an input. */
  const tiedTo = (extent: Variable): number | undefined => {
    for (const { func, buffers } of pipeline.outputs) {
      const { buffer, constraints } = nth(buffers, 0);
      const tie = [
        ...constraints.map((constraint, dimension) => ({ ...constraint, dimension })),
        ...defined(pipeline.funcs.get(func)).schedule.bounds,
      ].find((one) => one.extent?.kind === "var" && one.extent.variable === extent);
      if (tie) {
        return outputs.get(buffer)?.[tie.dimension]?.extent;
      }
    }
    return undefined;
  };

  const extentsOf = (input: Buffer): number[] => {
    const footprint = module.footprints.get(input);
    if (footprint === undefined) {
      return plainExtents(input);
    }
    const [reach, doubledReach] = [reachOf(input, 1), reachOf(input, 2)];
    return plainExtents(input).map((plain, dimension) => {
      const growth = nth(doubledReach, dimension) - nth(reach, dimension);
      if (growth > 0 && nth(reach, dimension) < PROBE_EXTENT / 64) {
        return growth;
      }
      const { extent } = nth(input.dims, dimension);
      if (!uses(nth(footprint, dimension).max, extent)) {
        return 1;
      }
      // A tile is interior only if it lies within one period.
      const followsOutputs = hasFastPath(module) && isPeriod(pipeline, extent);
      const others = [...outputs.values()].map((dims) => dims[dimension]?.extent ?? 0);
      return followsOutputs ? Math.max(plain, ...others) : plain;
    });
  };
  const shapeOf = (input: Buffer): ArrayDim[] =>
    denseShape(extentsOf(input).map((own, axis) => tiedTo(nth(input.dims, axis).extent) ?? own));
  return new Map(inputs.map((input) => [input, shapeOf(input)]));
}
