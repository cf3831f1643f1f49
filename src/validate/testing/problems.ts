// Small problems, written out by hand.

import { denseArray } from "../../ir/array.ts";

export function arrayOf(type, values, extents = [values.length]) {
  const array = denseArray(type, extents);
  array.elements.set(values);
  return array;
}

/** A problem in which every output has the given extents. */
export function problemOf(pipeline, extents, inputs = {}, params = {}) {
  const buffers = pipeline.outputs.flatMap((output) => output.buffers);
  return {
    params: new Map(Object.entries(params)),
    inputs: new Map(Object.entries(inputs)),
    outputs: new Map(
      buffers.map(({ buffer }) => [buffer.name, denseArray(buffer.type, extents).dims]),
    ),
  };
}
