// The sizes at which `make tune` times a project. At a sample's size, a launch would cost more than
// all the work, and the CPU would always win.

import type { ArrayDim } from "../ir/array.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { countElements } from "../validate/arrays.ts";
import { chooseShapes } from "../validate/problem/choose.ts";
import type { Problem } from "../validate/problem/problem.ts";
import { Refusal } from "../validate/refusal.ts";

const WANTED_ELEMENTS = 2 ** 20;
const MOST_CHANNELS = 4;

/** Whole multiples keep any tiles whole. */
function enlarged(dims: readonly ArrayDim[]): number[] {
  const growing = dims.filter(({ extent }) => extent > MOST_CHANNELS).slice(0, 2);
  const factor = Math.ceil((WANTED_ELEMENTS / countElements(dims)) ** (1 / growing.length));
  return dims.map((dim) => (growing.includes(dim) ? dim.extent * factor : dim.extent));
}

/** By the buffers' names. Gives nothing if there is nothing to tune, or if no larger size is legal. */
export function tuningShapes(
  pipeline: Pipeline,
  module: Module,
  { params, outputs }: Problem,
): Map<string, readonly ArrayDim[]> | undefined {
  const isEmpty = [...outputs.values()].some((dims) => countElements(dims) === 0);
  if (isEmpty || !(module.choices.gpuRatio || module.choices.usesLocal)) {
    return undefined;
  }
  const extents = new Map([...outputs].map(([name, dims]) => [name, enlarged(dims)]));
  try {
    const shapes = chooseShapes(pipeline, module, { params, extents, work: Infinity });
    return new Map([...shapes].map(([{ name }, dims]) => [name, dims]));
  } catch (error) {
    if (error instanceof Refusal) {
      return undefined;
    }
    throw error;
  }
}
