// Halide's `realize`: runs a Module of target "cpu" on the values that the program gave its inputs.

import type { NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Budget } from "../../ir/budget.ts";
import type { Module } from "../../ir/module.ts";
import { bytesOf } from "../../ir/type.ts";
import { copyElements, countElements, poisonedArray } from "../arrays.ts";
import {
  type Arrays,
  bindProblem,
  bufferInputs,
  checkedArray,
  type Problem,
  scalarInputs,
} from "../problem/problem.ts";
import { covering, ShapeSolver, sameShape } from "../problem/shapes.ts";
import { checkIndexable } from "../refusal.ts";
import { type Print, runOnHost } from "./run.ts";

function problemOf(module: Module, outputs: Arrays): Problem {
  return {
    params: new Map(
      scalarInputs(module).flatMap(({ variable, value }) =>
        value === undefined ? [] : [[variable.name, value]],
      ),
    ),
    inputs: new Map(
      bufferInputs(module).map((input) => [input.buffer.name, checkedArray(input, input.value)]),
    ),
    outputs: new Map([...outputs].map(([name, { dims }]) => [name, dims])),
  };
}

/** Replaces each output that is smaller than the schedule needs, or laid out otherwise. */
function grow(module: Module, outputs: Arrays, budget?: Budget): Arrays {
  const shapes = new ShapeSolver(module).solve(
    bindProblem(module, problemOf(module, outputs)),
    new Map(module.outputs.map(({ buffer }) => [buffer, defined(outputs.get(buffer.name)).dims])),
    new Set(bufferInputs(module).map(({ buffer }) => buffer)),
    (_buffer, dim, footprint) => covering(dim, footprint),
  );
  return new Map(
    module.outputs.map(({ buffer, span }) => {
      const asked = defined(outputs.get(buffer.name));
      const dims = defined(shapes.get(buffer));
      const holdsAsked = asked.dims.every(({ min, extent }, dimension) => {
        const dim = nth(dims, dimension);
        return dim.min <= min && dim.min + dim.extent >= min + extent;
      });
      // If a constraint shrank it, the host program is left to say so.
      if (!holdsAsked || sameShape(asked.dims, dims)) {
        return [buffer.name, asked];
      }
      checkIndexable(buffer, countElements(dims), span);
      budget?.allocateBytes(span, countElements(dims) * bytesOf(buffer.type));
      return [buffer.name, poisonedArray(buffer.type, dims)];
    }),
  );
}

/**
 * Fills one array for each output buffer. With `canGrow`, the schedule may compute more than was
 * asked for, and the rest is cropped. Throws a Refusal if the pipeline cannot run.
 */
export function realize(
  module: Module,
  arrays: readonly NdArray[],
  canGrow: boolean,
  print: Print,
  budget?: Budget,
): void {
  const asked = new Map(
    module.outputs.map((output, index) => [
      output.buffer.name,
      checkedArray(output, arrays[index]),
    ]),
  );
  const outputs = canGrow ? grow(module, asked, budget) : asked;
  runOnHost(module, problemOf(module, outputs), print, outputs, budget);
  for (const [name, array] of asked) {
    const computed = defined(outputs.get(name));
    if (computed !== array) {
      copyElements(computed, array);
    }
  }
}
