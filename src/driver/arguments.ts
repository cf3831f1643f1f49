// Reads the values that a user gives a pipeline, on the command line or in a link.

import type { Output, Pipeline, ScalarInput } from "../ir/pipeline.ts";
import {
  integerRange,
  isBig,
  isFloat,
  type Scalar,
  type ScalarType,
  typeName,
} from "../ir/type.ts";
import type { Given } from "../validate/problem/choose.ts";
import { scalarInputs } from "../validate/problem/problem.ts";

/** Its message is for the user. */
export class ArgumentError extends Error {}

/** What the user has fixed of a problem. */
interface GivenValues extends Given {
  readonly params: Map<string, Scalar>;
  readonly extents: Map<string, readonly number[]>;
}

const BOOLEANS = new Map([
  ["false", 0],
  ["0", 0],
  ["true", 1],
  ["1", 1],
]);

function parseFloatText(text: string): number | undefined {
  const spelled = text.replace(/inf(inity)?$/i, "Infinity");
  const value = Number(spelled);
  const isNumber = text.trim() !== "" && !Number.isNaN(value);
  return isNumber || /^[-+]?nan$/i.test(text) ? value : undefined;
}

function parseScalar(type: ScalarType, text: string): Scalar | undefined {
  if (type === "bool") {
    return BOOLEANS.get(text);
  }
  if (isFloat(type)) {
    const value = parseFloatText(text);
    const rounded = value !== undefined && type === "f32" ? Math.fround(value) : value;
    const overflows = !Number.isFinite(rounded) && /\d/.test(text);
    return overflows ? undefined : rounded;
  }
  const [least, greatest] = integerRange(type);
  if (!/^[-+]?\d+$/.test(text) || BigInt(text) < least || BigInt(text) > greatest) {
    return undefined;
  }
  return isBig(type) ? BigInt(text) : Number(BigInt(text));
}

function parseParam({ variable }: ScalarInput, text: string): Scalar {
  const value = parseScalar(variable.type, text);
  if (value === undefined) {
    throw new ArgumentError(
      `${variable.name} has type ${typeName(variable.type)}, which cannot hold "${text}".`,
    );
  }
  return value;
}

/** The item of that name, or an error that lists the names there are. */
export function findNamed<Item>(
  what: string,
  name: string,
  items: ReadonlyMap<string, Item>,
): Item {
  const item = items.get(name);
  if (item === undefined) {
    const known = [...items.keys()].join(", ") || "none";
    throw new ArgumentError(`The pipeline has no ${what} named "${name}". It has: ${known}.`);
  }
  return item;
}

export function scalarsByName(pipeline: Pipeline): ReadonlyMap<string, ScalarInput> {
  return new Map(scalarInputs(pipeline).map((input) => [input.variable.name, input]));
}

/** Outputs by every name that they go by: a Tuple's own, and those of its elements. */
function outputsByName(pipeline: Pipeline): ReadonlyMap<string, Output> {
  return new Map(
    pipeline.outputs.flatMap((output) =>
      [output.func, ...output.buffers.map(({ buffer }) => buffer)].map(({ name }) => [
        name,
        output,
      ]),
    ),
  );
}

function checkExtents(output: Output, extents: readonly number[]): void {
  const { name, dimensions } = output.func;
  if (extents.length !== dimensions) {
    throw new ArgumentError(
      `${name} is ${dimensions}-dimensional, which the extents [${extents}] are not.`,
    );
  }
}

/** Checks named values against the pipeline. The extents come back under each buffer's name. */
export function resolveGiven(
  pipeline: Pipeline,
  params: Iterable<readonly [string, string | number | boolean]>,
  extents: Iterable<readonly [string, readonly number[]]>,
): GivenValues {
  const given: GivenValues = { params: new Map(), extents: new Map() };
  for (const [name, value] of params) {
    const input = findNamed("parameter", name, scalarsByName(pipeline));
    given.params.set(name, parseParam(input, String(value)));
  }
  for (const [name, sizes] of extents) {
    const output = findNamed("output", name, outputsByName(pipeline));
    checkExtents(output, sizes);
    for (const { buffer } of output.buffers) {
      given.extents.set(buffer.name, sizes);
    }
  }
  return given;
}
