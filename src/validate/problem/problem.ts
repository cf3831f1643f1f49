// The arguments of one run of a pipeline, keyed by the names that the source gives them.

import type { ArrayDim, NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import type { BufferArgument, Input, Pipeline, ScalarInput } from "../../ir/pipeline.ts";
import { type Scalar, typeName } from "../../ir/type.ts";
import { Refusal } from "../refusal.ts";

export type Arrays = ReadonlyMap<string, NdArray>;

export interface Problem {
  readonly params: ReadonlyMap<string, Scalar>;
  readonly inputs: Arrays;
  /** The shape of each output buffer. */
  readonly outputs: ReadonlyMap<string, readonly ArrayDim[]>;
}

/** What a Pipeline and its Module have in common. */
export interface Signature {
  readonly inputs: readonly Input[];
  readonly outputs: readonly BufferArgument[];
}

export function signatureOf(pipeline: Pipeline): Signature {
  return { inputs: pipeline.inputs, outputs: pipeline.outputs.flatMap(({ buffers }) => buffers) };
}

export function scalarInputs({ inputs }: Pick<Signature, "inputs">): ScalarInput[] {
  return inputs.filter((input) => input.kind === "scalar");
}

export function bufferInputs({ inputs }: Pick<Signature, "inputs">): BufferArgument[] {
  return inputs.filter((input) => input.kind === "buffer");
}

export function outputShape(problem: Problem, buffer: Buffer): readonly ArrayDim[] {
  return defined(problem.outputs.get(buffer.name), `the shape of ${buffer.name}`);
}

export function bindShape(
  bindings: Map<Variable, Scalar>,
  buffer: Buffer,
  dims: readonly ArrayDim[],
): void {
  for (const [index, variables] of buffer.dims.entries()) {
    const { min, extent, stride } = nth(dims, index);
    bindings.set(variables.min, min).set(variables.extent, extent).set(variables.stride, stride);
  }
}

export function checkRank({ buffer, span }: BufferArgument, rank: number): void {
  if (rank !== buffer.dims.length) {
    const message = `${buffer.name} must be ${buffer.dims.length}-dimensional, not ${rank}-dimensional`;
    throw new Refusal("buffer", span, message);
  }
}

/** Refuses an array of the wrong type or rank, or none. */
export function checkedArray(argument: BufferArgument, array: NdArray | undefined): NdArray {
  const { name, type } = argument.buffer;
  if (array === undefined) {
    throw new Refusal("buffer", argument.span, `${name} has been given no data`);
  }
  if (array.type !== type) {
    const message = `${name} must hold ${typeName(type)}, not ${typeName(array.type)}`;
    throw new Refusal("buffer", argument.span, message);
  }
  checkRank(argument, array.dims.length);
  return array;
}

/** The value of each scalar input and of each buffer's mins, extents and strides. */
export function bindProblem(signature: Signature, problem: Problem): Map<Variable, Scalar> {
  const bindings = new Map<Variable, Scalar>();
  for (const { variable, span } of scalarInputs(signature)) {
    const value = problem.params.get(variable.name);
    if (value === undefined) {
      throw new Refusal("parameter", span, `${variable.name} has been given no value`);
    }
    bindings.set(variable, value);
  }
  for (const input of bufferInputs(signature)) {
    const array = checkedArray(input, problem.inputs.get(input.buffer.name));
    bindShape(bindings, input.buffer, array.dims);
  }
  for (const output of signature.outputs) {
    const dims = outputShape(problem, output.buffer);
    checkRank(output, dims.length);
    bindShape(bindings, output.buffer, dims);
  }
  return bindings;
}
