// Halide's bounds query: the shapes that a Module needs of the inputs that have no data yet.

import type { ArrayDim } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import { bufferInputs, scalarInputs } from "../problem/problem.ts";
import { covering, denseShape, ShapeSolver } from "../problem/shapes.ts";

/** Takes a shape for each output buffer, and gives one for each such input, by name. */
export function inferInputs(
  module: Module,
  outputs: readonly (readonly ArrayDim[])[],
): Map<string, readonly ArrayDim[]> {
  const inputs = bufferInputs(module);
  const unbound = new Set(inputs.flatMap(({ buffer, value }) => (value ? [] : [buffer])));
  const params = scalarInputs(module).flatMap(({ variable, value }) =>
    value === undefined ? [] : [[variable, value] as const],
  );
  const initial = new Map<Buffer, readonly ArrayDim[]>([
    ...module.outputs.map(({ buffer }, index) => [buffer, nth(outputs, index)] as const),
    ...inputs.map(
      ({ buffer, value }) => [buffer, value?.dims ?? denseShape(buffer.dims.map(() => 1))] as const,
    ),
  ]);
  const shapes = new ShapeSolver(module).solve(
    new Map(params),
    initial,
    new Set(inputs.flatMap(({ buffer, value }) => (value ? [buffer] : []))),
    (buffer, dim, needed) =>
      unbound.has(buffer)
        ? { ...dim, min: needed.min, extent: needed.max - needed.min + 1 }
        : covering(dim, needed),
  );
  return new Map(
    [...shapes].flatMap(([buffer, dims]) => (unbound.has(buffer) ? [[buffer.name, dims]] : [])),
  );
}
