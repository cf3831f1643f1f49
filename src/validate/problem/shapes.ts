// Finds shapes for a Module's buffers that meet their constraints and hold their footprints. Both
// may depend on any buffer's shape, so they are applied in turn until nothing changes. The result
// is only a proposal: the host program's checks decide whether it is legal.

import type { ArrayDim } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Scalar } from "../../ir/type.ts";
import { type Bindings, compileExpressions } from "../javascript/evaluate.ts";
import { Constraints } from "./constraints.ts";
import { bindShape, bufferInputs } from "./problem.ts";

export type Shapes = ReadonlyMap<Buffer, readonly ArrayDim[]>;

/** Both ends are included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

const MAX_ROUNDS = 16;

export function denseShape(extents: readonly number[], min = 0): ArrayDim[] {
  return extents.map((extent, dimension) => {
    const stride = extents.slice(0, dimension).reduce((product, inner) => product * inner, 1);
    return { min, extent, stride };
  });
}

export function sameShape(a: readonly ArrayDim[], b: readonly ArrayDim[]): boolean {
  return a.every(({ min, extent, stride }, dimension) => {
    const other = nth(b, dimension);
    return min === other.min && extent === other.extent && stride === other.stride;
  });
}

export function bindShapes(params: Bindings, shapes: Shapes): Map<Variable, Scalar> {
  const bindings = new Map(params);
  for (const [buffer, dims] of shapes) {
    bindShape(bindings, buffer, dims);
  }
  return bindings;
}

/** Widens a dimension to hold a range. */
export function covering(dim: ArrayDim, range: Range): ArrayDim {
  const min = Math.min(dim.min, range.min);
  return { ...dim, min, extent: Math.max(dim.min + dim.extent - 1, range.max) - min + 1 };
}

/** Says what a dimension of a buffer becomes, given its footprint there. */
export type Fit = (buffer: Buffer, dim: ArrayDim, footprint: Range) => ArrayDim;

export class ShapeSolver {
  readonly #module: Module;
  readonly #footprints: (bindings: Bindings) => Scalar[];
  readonly #constraints = new Constraints();

  constructor(module: Module) {
    const ends = [...module.footprints.values()].flat().flatMap(({ min, max }) => [min, max]);
    this.#module = module;
    this.#footprints = compileExpressions(ends);
  }

  footprints(bindings: Bindings): Map<Buffer, Range[]> {
    const ends = this.#footprints(bindings).map(Number);
    const next = (): number => defined(ends.shift());
    return new Map(
      [...this.#module.footprints].map(([buffer, box]) => [
        buffer,
        box.map(() => ({ min: next(), max: next() })),
      ]),
    );
  }

  /** Changes the shapes of all buffers but the fixed ones. */
  solve(params: Bindings, initial: Shapes, fixed: ReadonlySet<Buffer>, fit: Fit): Shapes {
    const shapes = new Map(initial);
    const bindings = bindShapes(params, shapes);
    // Outputs settle first, so that inputs do not grow for a size that is then given up.
    const inputs = bufferInputs(this.#module);
    const groups = [this.#module.outputs, inputs];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      let isSettled = true;
      for (const group of groups) {
        const footprints = this.footprints(bindings);
        for (const argument of group.filter(({ buffer }) => !fixed.has(buffer))) {
          const { buffer } = argument;
          const before = defined(shapes.get(buffer));
          const fitted = before.map((dim, dimension) => {
            const range = footprints.get(buffer)?.[dimension];
            if (!range || range.min > range.max) {
              return dim;
            }
            const longer =
              group === inputs
                ? this.#lengthened(buffer, dimension, dim, range, bindings)
                : undefined;
            return longer ?? fit(buffer, dim, range);
          });
          const after = this.#constraints.apply(argument, fitted, bindings);
          isSettled &&= sameShape(before, after);
          shapes.set(buffer, after);
        }
      }
      if (isSettled) {
        break;
      }
    }
    return shapes;
  }

  /** A buffer that is read backwards from its end must grow longer, not start earlier. */
  #lengthened(
    buffer: Buffer,
    dimension: number,
    dim: ArrayDim,
    range: Range,
    bindings: Bindings,
  ): ArrayDim | undefined {
    if (range.min >= dim.min) {
      return undefined;
    }
    const extent = dim.extent + dim.min - range.min;
    const longer = new Map(bindings).set(nth(buffer.dims, dimension).extent, extent);
    const { min } = nth(defined(this.footprints(longer).get(buffer)), dimension);
    return min > range.min ? { ...dim, extent } : undefined;
  }
}
