// Random input data that keeps the promises and requirements which a pipeline makes of its values.

import { wrap } from "../../ir/arithmetic.ts";
import type { ArrayDim, NdArray } from "../../ir/array.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { finder } from "../../ir/traverse.ts";
import { isInteger, type ScalarType } from "../../ir/type.ts";
import { rearrange } from "../arrays.ts";
import { INTERACTIVE_BUDGET } from "../reference/budget.ts";
import { algorithmFuncs, expressionsOf } from "../reference/layers.ts";
import { runReference } from "../reference/reference.ts";
import { Refusal } from "../refusal.ts";
import type { Problem } from "./problem.ts";
import { randomArray } from "./random.ts";

/** Tried in turn. Without a limit, integers are as randomArray makes them. */
const LIMITS = [undefined, 1024, 128, 16, 2];

/** With a limit, integers lie from 0 up to below it. */
export function testData(
  type: ScalarType,
  dims: readonly ArrayDim[],
  seed: number,
  limit: number | undefined,
): NdArray {
  const extents = dims.map(({ extent }) => extent);
  const array = randomArray(type, extents, seed);
  if (limit !== undefined && isInteger(type)) {
    for (const [index, value] of array.elements.entries()) {
      array.elements[index] = wrap(type, Number(value) & (limit - 1));
    }
  }
  return rearrange(array, dims);
}

function isDemand(node: Expr): boolean {
  return node.kind === "effect"
    ? node.effect === "require"
    : node.kind === "call" && node.name === "promiseClamped";
}

function isAccepted(pipeline: Pipeline, problem: Problem): boolean {
  try {
    runReference(pipeline, problem, INTERACTIVE_BUDGET);
    return true;
  } catch (error) {
    if (error instanceof Refusal) {
      return false;
    }
    throw error;
  }
}

function makesDemands(pipeline: Pipeline): boolean {
  return algorithmFuncs(pipeline)
    .flatMap(({ stages }) => stages.flatMap(({ definition }) => expressionsOf(definition)))
    .some(finder(isDemand));
}

export function meetsDemands(pipeline: Pipeline, problem: Problem): boolean {
  return !makesDemands(pipeline) || isAccepted(pipeline, problem);
}

/** The loosest limit on integers under which the reference runs, if one is needed and helps. */
export function acceptedLimit(
  pipeline: Pipeline,
  problemWith: (limit: number | undefined) => Problem,
): number | undefined {
  return makesDemands(pipeline)
    ? LIMITS.find((limit) => isAccepted(pipeline, problemWith(limit)))
    : undefined;
}
