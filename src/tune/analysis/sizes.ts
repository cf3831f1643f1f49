// The Params and buffer sizes that a schedule is chosen for.

import { ANYTHING, type Range } from "../../ir/algebra/range.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { BufferArgument, Pipeline } from "../../ir/pipeline.ts";
import type { Scalar } from "../../ir/type.ts";
import { bufferArguments, funcOf, realizationOrder } from "../../lower/algorithm/graph.ts";
import { scalarInputs } from "../../validate/problem/problem.ts";
import { exactly, lengthOf, type Ranges, Regions } from "./regions.ts";

/** What the user has said of the calls to come, by name. */
export interface Expected {
  readonly params?: ReadonlyMap<string, Scalar>;
  readonly extents?: ReadonlyMap<string, readonly number[]>;
}

/** With nothing to go by, a buffer is a 4K frame, or a signal of about as many samples. */
const USUAL_EXTENTS = [3840, 2160];
const USUAL_LENGTH = 2 ** 22;
const USUAL_PLANES = 3;
const MOST_CHANNELS = 4;
const USUAL_PARAM = 4;

/** Outputs of the first size, with inputs of the second, meet no boundary condition. */
const PROBE = 256;
const UNCLAMPED = 2 ** 20;
/** An extent that is so far from the usual one counts something else, such as channels. */
const ANOTHER_KIND = 64;

function constantIn(expr: Expr | undefined): number | undefined {
  return expr?.kind === "const" ? Number(expr.value) : undefined;
}

/** The mins and extents that the source fixes. */
export function fixedSizes(pipeline: Pipeline): Ranges {
  const fixed = new Map<Variable, Range>();
  for (const { buffer, constraints } of bufferArguments(pipeline)) {
    for (const [index, { min, extent }] of buffer.dims.entries()) {
      const length = constantIn(nth(constraints, index).extent);
      const start = constantIn(nth(constraints, index).min);
      if (length !== undefined) {
        fixed.set(extent, exactly(length));
      }
      if (start !== undefined || length !== undefined) {
        fixed.set(min, exactly(start ?? 0));
      }
    }
  }
  return fixed;
}

/** For each dimension, the extent that a constraint or an output's `bound` fixes. */
function fixedExtents(pipeline: Pipeline, argument: BufferArgument): (number | undefined)[] {
  const output = pipeline.outputs.find(({ buffers }) => buffers.includes(argument));
  const bounds = output ? funcOf(pipeline, output.func).schedule.bounds : [];
  return argument.constraints.map(({ extent }, index) =>
    constantIn(extent ?? bounds.find(({ dimension }) => dimension === index)?.extent),
  );
}

function statedExtents(pipeline: Pipeline, argument: BufferArgument): (number | undefined)[] {
  const { constraints, value } = argument;
  return fixedExtents(pipeline, argument).map(
    (fixed, index) =>
      fixed ?? nth(constraints, index).estimate?.extent ?? value?.dims[index]?.extent,
  );
}

function ownExtents(pipeline: Pipeline, argument: BufferArgument): number[] {
  const stated = statedExtents(pipeline, argument);
  // Beside an image, a buffer of one dimension goes with its rows or its columns.
  const isSignal = bufferArguments(pipeline).every(({ buffer }) => buffer.dims.length <= 1);
  // Interleaved channels come before the width.
  const channels = stated.length > 2 && (stated[0] ?? Infinity) <= MOST_CHANNELS ? 1 : 0;
  return stated.map(
    (extent, dimension) =>
      extent ?? (isSignal ? USUAL_LENGTH : (USUAL_EXTENTS[dimension - channels] ?? USUAL_PLANES)),
  );
}

function sizesWith(
  pipeline: Pipeline,
  params: ReadonlyMap<string, Scalar>,
  extentsOf: (argument: BufferArgument) => readonly number[],
): Ranges {
  const sizes = new Map<Variable, Range>();
  for (const { variable } of scalarInputs(pipeline)) {
    sizes.set(variable, exactly(Number(params.get(variable.name))));
  }
  for (const argument of bufferArguments(pipeline)) {
    const extents = extentsOf(argument);
    for (const [dimension, { min, extent }] of argument.buffer.dims.entries()) {
      sizes.set(min, exactly(0)).set(extent, exactly(nth(extents, dimension)));
    }
  }
  return new Map([...sizes, ...fixedSizes(pipeline)]);
}

/**
 * The extent that the inputs allow a dimension of an output, if any grows with it. So the `c` of
 * `histogram(level, c)` counts the input's channels.
 */
function extentFromInputs(
  pipeline: Pipeline,
  params: ReadonlyMap<string, Scalar>,
  { buffers }: Pipeline["outputs"][number],
  dimension: number,
): number | undefined {
  const funcs = realizationOrder(pipeline);
  const inputs = pipeline.inputs.filter((input) => input.kind === "buffer");
  const neededAt = (extent: number): number[] => {
    const sizes = sizesWith(pipeline, params, (argument) =>
      argument.buffer.dims.map((_, index) =>
        inputs.includes(argument)
          ? UNCLAMPED
          : buffers.includes(argument) && index === dimension
            ? extent
            : PROBE,
      ),
    );
    const regions = new Regions(pipeline, funcs, sizes);
    return inputs.flatMap(({ buffer }) =>
      buffer.dims.map((_, index) => lengthOf(regions.boxOf(buffer)[index] ?? ANYTHING)),
    );
  };
  const [less, more] = [neededAt(PROBE), neededAt(2 * PROBE)];
  const allowed = inputs
    .flatMap((input) => ownExtents(pipeline, input))
    .map((extent, index) => Math.ceil((extent * PROBE) / (nth(more, index) - nth(less, index))))
    .filter(Number.isFinite);
  return allowed.length > 0 ? Math.min(...allowed) : undefined;
}

/** Every Param and size: as the source states it, or else as is usual. */
export function estimatesOf(pipeline: Pipeline): Required<Expected> {
  const params = new Map(
    scalarInputs(pipeline).map(({ variable, estimate, value }) => [
      variable.name,
      estimate ?? value ?? USUAL_PARAM,
    ]),
  );
  const extents = new Map(
    bufferArguments(pipeline).map((one) => [one.buffer.name, ownExtents(pipeline, one)]),
  );
  for (const output of pipeline.outputs) {
    const first = nth(output.buffers, 0);
    const stated = statedExtents(pipeline, first);
    const amended = ownExtents(pipeline, first).map((usual, dimension) => {
      const implied =
        stated[dimension] ?? extentFromInputs(pipeline, params, output, dimension) ?? usual;
      return Math.max(implied / usual, usual / implied) > ANOTHER_KIND ? implied : usual;
    });
    for (const { buffer } of output.buffers) {
      extents.set(buffer.name, amended);
    }
  }
  return { params, extents };
}

/** Every Param and size: as fixed, as given, or else as estimated. */
export function expectedSizes(pipeline: Pipeline, expected: Expected): Ranges {
  const { params, extents } = estimatesOf(pipeline);
  return sizesWith(
    pipeline,
    new Map([...params, ...(expected.params ?? [])]),
    ({ buffer: { name } }) => expected.extents?.get(name) ?? defined(extents.get(name)),
  );
}
