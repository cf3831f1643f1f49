// The values of the Funcs that no memory holds as a whole, from the reference, wherever the outputs
// read them.

import { denseArray, type NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Scalar } from "../../ir/type.ts";
import { forEachElement, offsetOf } from "../../validate/arrays.ts";
import { outputShape, type Problem } from "../../validate/problem/problem.ts";
import { INTERACTIVE_BUDGET } from "../../validate/reference/budget.ts";
import type { Evaluator } from "../../validate/reference/evaluator.ts";
import { compileReference, mapOutputs } from "../../validate/reference/reference.ts";
import { STANDINGS } from "../../validate/verdict/verdict.ts";
import { type Dataset, datasetName } from "./dataset.ts";
import { MAX_ELEMENTS } from "./upload.ts";

/** In all of them together. The Funcs nearest the outputs come first. */
const ROOM = 4 * MAX_ELEMENTS;
const USED = STANDINGS.indexOf("exact");

type Notify = (coordinates: readonly number[]) => void;

/** Evaluates all the outputs, and tells of each read of the Funcs that have a listener. */
function readAll(
  pipeline: Pipeline,
  problem: Problem,
  listeners: ReadonlyMap<unknown, Notify>,
): Evaluator<Scalar> {
  const reference = compileReference(pipeline, problem, INTERACTIVE_BUDGET, (source) =>
    listeners.get(source),
  );
  mapOutputs(pipeline, ({ buffer }, func, element) => {
    const read = reference(func, element);
    forEachElement(outputShape(problem, buffer), (_, coordinates) => void read(coordinates));
  });
  return reference;
}

/** A zeroed array over the box around each Func's reads, as far as there is room. */
function masksOf(pipeline: Pipeline, problem: Problem, funcs: readonly Func[]): Map<Func, NdArray> {
  const boxes = funcs.map((func) => ({
    func,
    mins: func.variables.map(() => Infinity),
    maxes: func.variables.map(() => -Infinity),
  }));
  const listeners = boxes.map(({ func, mins, maxes }): [unknown, Notify] => [
    func.id,
    (coordinates) => {
      for (let dimension = 0; dimension < coordinates.length; dimension++) {
        const coordinate = coordinates[dimension] as number;
        mins[dimension] = Math.min(mins[dimension] as number, coordinate);
        maxes[dimension] = Math.max(maxes[dimension] as number, coordinate);
      }
    },
  ]);
  readAll(pipeline, problem, new Map(listeners));
  const masks = new Map<Func, NdArray>();
  let room = ROOM;
  for (const { func, mins, maxes } of boxes.toReversed()) {
    const extents = maxes.map((max, dimension) => Math.max(max - nth(mins, dimension) + 1, 0));
    const count = extents.reduce((product, extent) => product * extent, 1);
    if (count > 0 && count <= Math.min(room, MAX_ELEMENTS)) {
      masks.set(func, denseArray("u8", extents, mins));
      room -= count;
    }
  }
  return masks;
}

function datasetsOf(func: Func, mask: NdArray, reference: Evaluator<Scalar>): Dataset[] {
  const isInlined = func.schedule.computeAt === undefined && func.stages.length === 1;
  return func.id.types.map((type, element) => {
    const read = reference(func.id, element);
    const actual = { ...denseArray(type, [mask.elements.length]), dims: mask.dims };
    forEachElement(mask.dims, (offset, coordinates) => {
      if (mask.elements[offset] === USED) {
        actual.elements[offset] = read(coordinates);
      }
    });
    return {
      name: datasetName(func.id, element),
      func: func.id.name,
      role: isInlined ? "inlined" : "fleeting",
      origin: "from the reference",
      axes: func.variables.map(({ name }) => name),
      actual,
      standings: new Uint8Array(mask.elements.buffer),
    };
  });
}

/** Leaves out a Func that nothing reads, or whose reads lie too far apart to draw. */
export function fleetingDatasets(
  pipeline: Pipeline,
  problem: Problem,
  funcs: readonly Func[],
): Dataset[] {
  if (funcs.length === 0) {
    return [];
  }
  const masks = masksOf(pipeline, problem, funcs);
  const listeners = [...masks].map(([func, { dims, elements }]): [unknown, Notify] => [
    func.id,
    (coordinates) => {
      elements[defined(offsetOf(dims, coordinates))] = USED;
    },
  ]);
  const reference = readAll(pipeline, problem, new Map(listeners));
  return [...masks].flatMap(([func, mask]) => datasetsOf(func, mask, reference));
}
