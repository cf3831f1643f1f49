// What an exercise is run on. The lesson fixes all of it, so that nothing in an attempt can make the
// problem smaller or easier.

import type { ArrayDim } from "../../ir/array.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { BufferArgument } from "../../ir/pipeline.ts";
import { testData } from "../../validate/problem/data.ts";
import { bufferInputs, type Problem, scalarInputs } from "../../validate/problem/problem.ts";
import { denseShape } from "../../validate/problem/shapes.ts";
import type { Rebuilt } from "../rebuild.ts";
import { type Lesson, LessonError } from "./lesson.ts";

function shapesOf(
  lesson: Lesson,
  field: "inputs" | "outputs",
  buffers: readonly BufferArgument[],
): (readonly [Buffer, ArrayDim[]])[] {
  return buffers.map(({ buffer }) => {
    const extents = lesson[field].get(buffer.name);
    if (extents?.length !== buffer.dims.length) {
      const size = `a ${buffer.dims.length}-dimensional size`;
      throw new LessonError(`The lesson's ${field} must give ${buffer.name} ${size}.`);
    }
    return [buffer, denseShape(extents)];
  });
}

function paramsOf({ pipeline, given: { params = new Map() } }: Rebuilt): Problem["params"] {
  const missing = scalarInputs(pipeline).find(({ variable }) => !params.has(variable.name));
  if (missing) {
    throw new LessonError(`The lesson's params must give ${missing.variable.name} a value.`);
  }
  return params;
}

/** Throws a LessonError if the lesson does not describe its own pipeline's arguments. */
export function problemOf(lesson: Lesson, solution: Rebuilt): Problem {
  const inputs = shapesOf(lesson, "inputs", bufferInputs(solution.module));
  const outputs = shapesOf(lesson, "outputs", solution.module.outputs);
  return {
    params: paramsOf(solution),
    inputs: new Map(
      inputs.map(([{ name, type }, dims], seed) => [name, testData(type, dims, seed, undefined)]),
    ),
    outputs: new Map(outputs.map(([{ name }, dims]) => [name, dims])),
  };
}
