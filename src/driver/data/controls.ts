// What a user can set of a pipeline from outside its source, as a form needs it.

import type { GeneratorSetting, NumberRange, Pipeline, ScalarInput } from "../../ir/pipeline.ts";
import { isFloat, shortestText, typeName } from "../../ir/type.ts";
import { tryEvaluate } from "../../validate/problem/params.ts";
import { bufferInputs, scalarInputs } from "../../validate/problem/problem.ts";

export interface ParamControl extends Omit<GeneratorSetting, "value"> {
  readonly type: string;
}

export interface SizeControl {
  readonly name: string;
  /** Those of its buffers, which differ from its own for a Tuple output. */
  readonly buffers: readonly string[];
  readonly axes: readonly string[];
}

export interface Controls {
  readonly inputs: readonly string[];
  readonly params: readonly ParamControl[];
  readonly generatorParams: readonly GeneratorSetting[];
  /** The inputs, then the outputs. Scalars have no size, and are left out. */
  readonly sizes: readonly SizeControl[];
}

function rangeOf({ variable: { type }, min, max }: ScalarInput): NumberRange | undefined {
  const [low, high] = [min, max].map((end) => tryEvaluate(end, new Map()));
  if (low === undefined || high === undefined) {
    return undefined;
  }
  const ends = { min: Number(shortestText(type, low)), max: Number(shortestText(type, high)) };
  return { ...ends, isWhole: !isFloat(type) };
}

function paramControl(input: ScalarInput): ParamControl {
  const { name, type } = input.variable;
  return type === "bool"
    ? { name, type, choices: ["false", "true"] }
    : { name, type: typeName(type), range: rangeOf(input) };
}

export function controlsOf(pipeline: Pipeline): Controls {
  const outputs = pipeline.outputs.map(({ func, buffers }) => ({
    name: func.name,
    buffers: buffers.map(({ buffer }) => buffer.name),
    axes: pipeline.funcs.get(func)?.variables.map(({ name }) => name) ?? [],
  }));
  const inputs = bufferInputs(pipeline).map(({ buffer: { name, dims } }) => ({
    name,
    buffers: [name],
    axes: dims.map((_, index) => `dim(${index})`),
  }));
  return {
    inputs: inputs.map(({ name }) => name),
    params: scalarInputs(pipeline).map(paramControl),
    generatorParams: pipeline.generatorParams ?? [],
    sizes: [...inputs, ...outputs].filter(({ axes }) => axes.length > 0),
  };
}
