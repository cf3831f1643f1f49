// Sizes a pipeline's outputs to suit inputs of given sizes, such as a user's own picture. An input's
// extent is taken to grow in a straight line with an output's, which two probes then measure.

import { defined, nth } from "../../ir/assert.ts";
import type { Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { Refusal } from "../refusal.ts";
import { chooseShapes, type Given } from "./choose.ts";
import type { Shapes } from "./shapes.ts";

type Extents = ReadonlyMap<string, readonly number[]>;

/** Most tiles and scale factors divide it, and so do the levels of a pyramid. */
const PROBE = 1536;
/** Tried in turn, for outputs that must be whole tiles. */
const MULTIPLES = [1, 2, 4, 8, 16, 32, 64];

type Choose = (given: Given) => Shapes | Refusal;

function extentsByName(shapes: Shapes): Extents {
  return new Map([...shapes].map(([{ name }, dims]) => [name, dims.map(({ extent }) => extent)]));
}

/** The largest extent that the inputs can feed, or Infinity if they do not limit it. */
function largestExtent(inputs: Extents, probe: (extent: number) => Shapes | Refusal): number {
  const [near, far] = [probe(PROBE), probe(2 * PROBE)];
  if (near instanceof Refusal || far instanceof Refusal) {
    return Infinity;
  }
  const limits = [...inputs].flatMap(([name, extents]) =>
    extents.map((available, dimension) => {
      const needed = nth(defined(extentsByName(near).get(name)), dimension);
      const growth = nth(defined(extentsByName(far).get(name)), dimension) - needed;
      return growth > 0 ? PROBE + Math.floor(((available - needed) * PROBE) / growth) : Infinity;
    }),
  );
  return Math.min(...limits);
}

/** The same, for each dimension of each output. Those that the user has sized are not limited. */
function outputLimits(pipeline: Pipeline, given: Given, usual: Extents, choose: Choose): Extents {
  const limits = new Map<string, readonly number[]>();
  for (const { buffers } of pipeline.outputs) {
    const { name } = nth(buffers, 0).buffer;
    const extents = defined(usual.get(name));
    const limitOf = (dimension: number): number =>
      largestExtent(defined(given.inputExtents), (extent) =>
        choose({
          params: given.params,
          extents: new Map([[name, extents.with(dimension, extent)]]),
          work: Infinity,
        }),
      );
    if (!given.extents?.has(name)) {
      limits.set(name, [...extents.keys()].map(limitOf));
    }
  }
  return limits;
}

/** Sizes to try in turn. `free` gives the extents of an output where the inputs set no limit. */
function proposals(limits: Extents, free: (name: string) => readonly number[]): Extents[] {
  return MULTIPLES.map((multiple) => {
    const roundDown = (limit: number): number =>
      limit > multiple ? limit - (limit % multiple) : Math.max(limit, 1);
    const extentsOf = (name: string, each: readonly number[]): number[] =>
      each.map((limit, dimension) =>
        limit < Infinity ? roundDown(limit) : nth(free(name), dimension),
      );
    return new Map([...limits].map(([name, each]) => [name, extentsOf(name, each)]));
  });
}

/**
 * Adds extents for the outputs to what is given, which has `inputExtents` and every parameter.
 * Throws a Refusal if the pipeline cannot take such inputs.
 */
export function fitOutputs(pipeline: Pipeline, module: Module, given: Given): Given {
  const choose: Choose = (wanted) => {
    try {
      return chooseShapes(pipeline, module, wanted);
    } catch (error) {
      if (error instanceof Refusal) {
        return error;
      }
      throw error;
    }
  };
  const usual = extentsByName(
    chooseShapes(pipeline, module, { ...given, inputExtents: undefined }),
  );
  const limits = outputLimits(pipeline, given, usual, choose);
  const usualOf = (name: string): readonly number[] => defined(usual.get(name));
  // A repeated or mirrored image feeds any size, and its own is then the natural one.
  const alikeOf = (name: string): readonly number[] =>
    [...defined(given.inputExtents).values()].find(
      ({ length }) => length === usualOf(name).length,
    ) ?? usualOf(name);
  let firstRefusal: Refusal | undefined;
  for (const proposal of [...proposals(limits, alikeOf), ...proposals(limits, usualOf)]) {
    const extents = new Map([...(given.extents ?? []), ...proposal]);
    const result = choose({ ...given, extents });
    if (!(result instanceof Refusal)) {
      return { ...given, extents };
    }
    firstRefusal ??= result;
  }
  throw defined(firstRefusal);
}
