// Finds shapes for a Module's buffers that meet their constraints and hold their footprints. Both
// may depend on any buffer's shape, so they are applied in turn until nothing changes. The result
// is only a proposal: the host program's checks decide whether it is legal.

import type { ArrayDim } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { BufferArgument } from "../../ir/pipeline.ts";
import { uses } from "../../ir/traverse.ts";
import type { Scalar } from "../../ir/type.ts";
import { type Bindings, compileExpressions } from "../javascript/evaluate.ts";
import { bindShape, bufferInputs } from "./problem.ts";

export type Shapes = ReadonlyMap<Buffer, readonly ArrayDim[]>;

/** Both ends are included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

const MAX_ROUNDS = 16;
/** The greatest alignment that a constraint can ask of an extent or a stride. */
const MAX_ALIGNMENT = 4096;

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
  readonly #constraints = new Map<Expr, (bindings: Bindings) => Scalar[]>();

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
          const after = this.#constrain(argument, fitted, bindings);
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

  /** Applies a buffer's constraints, packs its other strides, and binds the result. */
  #constrain(
    { buffer, constraints }: BufferArgument,
    wanted: readonly ArrayDim[],
    bindings: Map<Variable, Scalar>,
  ): ArrayDim[] {
    const dims = wanted.map((dim, dimension) => {
      const { min, extent } = nth(constraints, dimension);
      const variables = nth(buffer.dims, dimension);
      bindings.set(variables.min, dim.min);
      const lowest = min ? this.#evaluate(min, bindings) : dim.min;
      bindings.set(variables.min, lowest);
      return {
        ...dim,
        min: lowest,
        extent: this.#satisfy(variables.extent, extent, dim.extent, bindings),
      };
    });

    // A dimension with a free stride goes outside all those that are placed already.
    const isPinned = (dimension: number): boolean => {
      const { stride } = nth(constraints, dimension);
      return stride !== undefined && !buffer.dims.some((dim) => uses(stride, dim.stride));
    };
    const order = [...dims.keys()].sort((a, b) => Number(isPinned(b)) - Number(isPinned(a)));
    let packed = 1;
    for (const dimension of order) {
      const dim = nth(dims, dimension);
      const { stride } = nth(constraints, dimension);
      dim.stride = this.#satisfy(nth(buffer.dims, dimension).stride, stride, packed, bindings);
      packed = Math.max(packed, dim.stride * dim.extent);
    }
    return dims;
  }

  /** Binds a variable to its constraint, or to the least value from `wanted` up that meets it. */
  #satisfy(
    variable: Variable,
    constraint: Expr | undefined,
    wanted: number,
    bindings: Map<Variable, Scalar>,
  ): number {
    const tries = constraint === undefined || uses(constraint, variable) ? MAX_ALIGNMENT : 0;
    for (let value = wanted; value < wanted + tries; value++) {
      bindings.set(variable, value);
      if (constraint === undefined || this.#evaluate(constraint, bindings) === value) {
        return value;
      }
    }
    const required = this.#evaluate(defined(constraint), bindings);
    bindings.set(variable, required);
    return required;
  }

  #evaluate(expr: Expr, bindings: Bindings): number {
    const compiled = this.#constraints.get(expr) ?? compileExpressions([expr]);
    this.#constraints.set(expr, compiled);
    return Number(nth(compiled(bindings), 0));
  }
}
