// The data on which `make check` runs a project: its files, and the arguments that name them.

import type { ArrayDim, NdArray } from "../ir/array.ts";
import { defined } from "../ir/assert.ts";
import type { Scalar, ScalarType } from "../ir/type.ts";
import type { Argument, Interface, NamedBuffer, ScalarArgument } from "./host/interface.ts";
import { encodeNpy } from "./npy.ts";
import { Namer } from "./syntax/namer.ts";

/** All three have the output's type and shape. Swapped bounds mark an element as inconclusive. */
interface Expectation {
  readonly expected: NdArray;
  readonly low: NdArray;
  readonly high: NdArray;
}

/** Keyed by the names in the source. Arrays may have any mins and strides. */
export interface Sample {
  readonly inputs: ReadonlyMap<string, NdArray>;
  readonly params: ReadonlyMap<string, Scalar>;
  readonly outputs: ReadonlyMap<string, Expectation>;
  /** Larger shapes for all the buffers, at which `make tune` times random data. */
  readonly tuningShapes?: ReadonlyMap<string, readonly ArrayDim[]>;
}

export interface SampleFiles {
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** Words for ./pipeline, made of identifiers and numbers only, and quoted for a shell. */
  readonly inputs: readonly string[];
  readonly expectations: readonly string[];
  readonly tuningInputs: readonly string[];
}

function scalarText(type: ScalarType, value: Scalar): string {
  if (type === "bool") {
    return value ? "true" : "false";
  }
  return Object.is(value, -0) ? "-0" : String(value);
}

function shapeWords({ identifier, isOutput }: NamedBuffer, dims: readonly ArrayDim[]): string[] {
  const list = (field: "min" | "extent"): string =>
    `${identifier}:[${dims.map((dim) => dim[field]).join(",")}]`;
  return [
    ...(isOutput ? [`'--output_extents=${list("extent")}'`] : []),
    ...(dims.some((dim) => dim.min !== 0) ? [`'--mins=${list("min")}'`] : []),
  ];
}

function scalarWord(
  { identifier, variable: { name, type } }: ScalarArgument,
  sample: Sample,
): string {
  return `${identifier}=${scalarText(type, defined(sample.params.get(name), name))}`;
}

function tuningWords(arg: Argument, sample: Sample): string[] {
  if (arg.kind === "scalar") {
    return [scalarWord(arg, sample)];
  }
  const dims = defined(sample.tuningShapes?.get(arg.buffer.name), arg.buffer.name);
  const random = `'${arg.identifier}=random:0:[${dims.map(({ extent }) => extent).join(",")}]'`;
  return [...(arg.isOutput ? [] : [random]), ...shapeWords(arg, dims)];
}

export function sampleFiles(api: Interface, sample: Sample): SampleFiles {
  const files = new Map<string, Uint8Array>();
  const inputs: string[] = [];
  const expectations: string[] = [];
  // Some file systems ignore case.
  const stems = new Namer();
  for (const arg of api.args) {
    if (arg.kind === "scalar") {
      inputs.push(scalarWord(arg, sample));
      continue;
    }
    const { name } = arg.buffer;
    const stem = `sample/${stems.declareGlobal(arg.identifier.toLowerCase())}`;
    if (arg.isOutput) {
      const { expected, low, high } = defined(sample.outputs.get(name), name);
      files.set(`${stem}.npy`, encodeNpy(expected));
      files.set(`${stem}.low.npy`, encodeNpy(low));
      files.set(`${stem}.high.npy`, encodeNpy(high));
      inputs.push(...shapeWords(arg, expected.dims));
      expectations.push(`--expect=${arg.identifier}:${stem}`);
    } else {
      const array = defined(sample.inputs.get(name), name);
      files.set(`${stem}.npy`, encodeNpy(array));
      inputs.push(`${arg.identifier}=${stem}.npy`, ...shapeWords(arg, array.dims));
    }
  }
  const tuningInputs = sample.tuningShapes
    ? api.args.flatMap((arg) => tuningWords(arg, sample))
    : inputs;
  return { files, inputs, expectations, tuningInputs };
}
