// Turns RunGen's arguments into a problem for a pipeline. What is given neither here nor by the
// source is asked for by name.

import { readFileSync } from "node:fs";
import { findNamed, resolveGiven, scalarsByName } from "../driver/arguments.ts";
import { decodeNpy } from "../driver/data/npy.ts";
import type { ArrayDim, NdArray } from "../ir/array.ts";
import { defined } from "../ir/assert.ts";
import type { BufferArgument, Pipeline } from "../ir/pipeline.ts";
import { rearrange } from "../validate/arrays.ts";
import { Constraints } from "../validate/problem/constraints.ts";
import {
  type Arrays,
  bindProblem,
  bufferInputs,
  checkedArray,
  type Problem,
  signatureOf,
} from "../validate/problem/problem.ts";
import { randomArray } from "../validate/problem/random.ts";
import { denseShape } from "../validate/problem/shapes.ts";
import { attempt, misuse, refusal } from "./failure.ts";

export interface RunArguments {
  readonly problem: Problem;
  /** The file for each output buffer that is to be saved. */
  readonly destinations: ReadonlyMap<string, string>;
}

function parseExtents(text: string): number[] {
  if (!/^\[\s*(\d+\s*(,\s*\d+\s*)*)?\]$/.test(text)) {
    throw misuse(`"${text}" is not a list of sizes, such as [640,480]`);
  }
  const extents = text.match(/\d+/g)?.map(Number) ?? [];
  if (extents.reduce((count, extent) => count * Math.max(extent, 1), 1) >= 2 ** 31) {
    throw refusal(`the sizes ${text} make more elements than an int32 can index`);
  }
  return extents;
}

function readInput(
  input: BufferArgument,
  text: string | undefined,
  fill: typeof randomArray,
): NdArray {
  const { name, type } = input.buffer;
  if (text === undefined) {
    if (!input.value) {
      throw misuse(`the input ${name} is missing; give ${name}=FILE.npy or ${name}=random:0:[W,H]`);
    }
    return input.value;
  }
  if (!text.startsWith("random:")) {
    const bytes = attempt(`read ${text}`, () => readFileSync(text));
    return checkedArray(input, decodeNpy(text, bytes));
  }
  const [, seed, extents] = /^random:(\d+):(.*)$/.exec(text) ?? [];
  if (extents === undefined) {
    throw misuse(`${name}=${text} must have the form random:SEED:[W,H]`);
  }
  return checkedArray(input, fill(type, parseExtents(extents), Number(seed)));
}

/** Sizes for one output come after those for all, so they prevail. */
function namedExtents(pipeline: Pipeline, flags: readonly string[]): [string, number[]][] {
  const forAll: [string, number[]][] = [];
  const forOne: [string, number[]][] = [];
  for (const flag of flags) {
    const colon = flag.lastIndexOf(":");
    const extents = parseExtents(flag.slice(colon + 1));
    if (colon >= 0) {
      forOne.push([flag.slice(0, colon), extents]);
    } else {
      forAll.push(...pipeline.outputs.map(({ func }): [string, number[]] => [func.name, extents]));
    }
  }
  return [...new Map([...forAll, ...forOne])];
}

/** As the generated program guesses: the size of the first input like it, or else its estimate. */
function guessExtents(output: BufferArgument, inputs: Arrays): readonly number[] {
  const { name, dims } = output.buffer;
  const alike = [...inputs.values()].find((input) => input.dims.length === dims.length);
  return output.constraints.map(({ extent, estimate }, index) => {
    const guess =
      extent?.kind === "const" ? Number(extent.value) : (alike?.dims[index] ?? estimate)?.extent;
    if (guess === undefined) {
      throw misuse(`the size of ${name} is missing; give --output_extents=[W,H]`);
    }
    return guess;
  });
}

/** A name may itself hold `=`, so the longest of the `known` ones that fits wins. */
function splitArguments(
  args: readonly string[],
  known: ReadonlyMap<string, unknown>,
): Map<string, string> {
  const longestFirst = [...known.keys()].sort((a, b) => b.length - a.length);
  const values = new Map<string, string>();
  for (const argument of args) {
    const name =
      longestFirst.find((each) => argument.startsWith(`${each}=`)) ??
      /^[^=]+(?==)/.exec(argument)?.[0];
    if (name === undefined) {
      throw misuse(`"${argument}" is not of the form name=value`);
    }
    findNamed("input or output", name, known);
    values.set(name, argument.slice(name.length + 1));
  }
  return values;
}

function byName(buffers: readonly BufferArgument[]): Map<string, BufferArgument> {
  return new Map(buffers.map((argument) => [argument.buffer.name, argument]));
}

/**
 * Gives the outputs, and the inputs that were named, the mins and strides that the source asks for.
 * Their sizes stand, and the pipeline refuses them if they are wrong.
 */
function laidOut(pipeline: Pipeline, dense: Problem, named: ReadonlyMap<string, string>): Problem {
  const signature = signatureOf(pipeline);
  const bindings = bindProblem(signature, dense);
  const solver = new Constraints();
  const shapeOf = (argument: BufferArgument, dims: readonly ArrayDim[]): ArrayDim[] => {
    const constraints = argument.constraints.map(({ min, stride }) => ({ min, stride }));
    return solver.apply({ ...argument, constraints }, dims, bindings);
  };
  const [inputs, outputs] = [new Map(dense.inputs), new Map(dense.outputs)];
  for (const input of bufferInputs(signature).filter(({ buffer }) => named.has(buffer.name))) {
    const array = defined(inputs.get(input.buffer.name));
    inputs.set(input.buffer.name, rearrange(array, shapeOf(input, array.dims)));
  }
  for (const output of signature.outputs) {
    outputs.set(output.buffer.name, shapeOf(output, defined(outputs.get(output.buffer.name))));
  }
  return { ...dense, inputs, outputs };
}

/** `fill` makes the arrays that are given as `random:`. */
export function readRunArguments(
  pipeline: Pipeline,
  args: readonly string[],
  extentFlags: readonly string[],
  fill = randomArray,
): RunArguments {
  const scalars = scalarsByName(pipeline);
  const inputs = byName(bufferInputs(pipeline));
  const outputs = byName(signatureOf(pipeline).outputs);
  const values = splitArguments(
    args,
    new Map<string, unknown>([...inputs, ...scalars, ...outputs]),
  );

  const { params, extents } = resolveGiven(
    pipeline,
    [...values].filter(([name]) => scalars.has(name)),
    namedExtents(pipeline, extentFlags),
  );
  for (const [name, { value, estimate }] of scalars) {
    const chosen = params.get(name) ?? value ?? estimate;
    if (chosen === undefined) {
      throw misuse(`the parameter ${name} has no default; give ${name}=VALUE`);
    }
    params.set(name, chosen);
  }
  const arrays = new Map(
    [...inputs].map(([name, input]) => [name, readInput(input, values.get(name), fill)]),
  );
  const shapes = new Map<string, readonly ArrayDim[]>();
  for (const [name, output] of outputs) {
    const sizes = extents.get(name) ?? guessExtents(output, arrays);
    shapes.set(name, denseShape(sizes));
  }
  return {
    problem: laidOut(pipeline, { params, inputs: arrays, outputs: shapes }, values),
    destinations: new Map([...values].filter(([name]) => outputs.has(name))),
  };
}
