// The data on which a candidate is checked: the timed problem in small. It is three of the
// candidate's tiles across and ends raggedly, so the interior's code runs as well as the edges'.

import type { Sample } from "../../emit/sample.ts";
import type { NdArray } from "../../ir/array.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import type { Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Reach } from "../../tune/summary.ts";
import { chooseProblem, type Given } from "../../validate/problem/choose.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { randomArray } from "../../validate/problem/random.ts";
import { INTERACTIVE_BUDGET } from "../../validate/reference/budget.ts";
import { BudgetExceeded } from "../../validate/refusal.ts";
import { expectationsOf } from "../../validate/verdict/expectation.ts";

export interface Checkable {
  readonly problem: Problem;
  readonly outputs: Sample["outputs"];
}

/** Smaller tiles all share one sample, since the reference is slow. */
const LEAST_TILE = [128, 32];
const TILES = 3;
/** Rows keep their length modulo this, and with it the alignment that they have when timed. */
const WIDEST_VECTOR = 16;
const MOST_PLANES = 4;

function shrunk(extent: number, dimension: number, tile: readonly number[]): number {
  const least = LEAST_TILE[dimension];
  if (least === undefined) {
    return Math.min(extent, MOST_PLANES);
  }
  const overhang = dimension === 0 ? WIDEST_VECTOR + (extent % WIDEST_VECTOR) : TILES;
  return Math.min(extent, TILES * Math.max(least, tile[dimension] ?? 1) + overhang);
}

function smallLike({ type, dims }: NdArray, tile: readonly number[]): NdArray {
  const extents = dims.map(({ extent }, dimension) => shrunk(extent, dimension, tile));
  return randomArray(type, extents, 1);
}

function shapesOf({ inputs, outputs }: Problem): string {
  const shapes = [...[...inputs.values()].map(({ dims }) => dims), ...outputs.values()];
  return JSON.stringify(shapes);
}

export class Samples {
  readonly #pipeline: Pipeline;
  readonly #timed: Problem;
  readonly #known = new Map<string, Checkable | BudgetExceeded>();

  constructor(pipeline: Pipeline, timed: Problem) {
    this.#pipeline = pipeline;
    this.#timed = timed;
  }

  /** From the closest likeness of the timed problem, to any problem that the pipeline takes. */
  #wishes({ ofOutputs, ofInputs }: Reach): Given[] {
    const { params, inputs, outputs } = this.#timed;
    const extents = new Map(
      [...outputs].map(([name, dims]) => [
        name,
        dims.map(({ extent }, dimension) => shrunk(extent, dimension, ofInputs ?? ofOutputs)),
      ]),
    );
    const small =
      ofInputs && new Map([...inputs].map(([name, array]) => [name, smallLike(array, ofInputs)]));
    return [
      ...(small ? [{ params, extents, inputs: small }] : []),
      { params, extents },
      { params, isAligned: true },
    ];
  }

  #checkable(problem: Problem): Checkable {
    const key = shapesOf(problem);
    let known = this.#known.get(key);
    try {
      known ??= { problem, outputs: expectationsOf(this.#pipeline, problem, INTERACTIVE_BUDGET) };
    } catch (error) {
      if (!(error instanceof BudgetExceeded)) {
        throw error;
      }
      known = error;
    }
    this.#known.set(key, known);
    if (known instanceof BudgetExceeded) {
      throw known;
    }
    return known;
  }

  /** Throws the last refusal, or BudgetExceeded, if no sample serves. */
  sampleFor(pipeline: Pipeline, module: Module, reach: Reach): Checkable {
    let failure: unknown;
    for (const wish of this.#wishes(reach)) {
      try {
        return this.#checkable(chooseProblem(pipeline, module, wish));
      } catch (error) {
        if (!(error instanceof DiagnosticError || error instanceof BudgetExceeded)) {
          throw error;
        }
        failure = error;
      }
    }
    throw failure;
  }
}
