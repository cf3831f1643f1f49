// Gives a buffer the mins, extents and strides that the source constrains it to.

import type { ArrayDim } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { BufferArgument } from "../../ir/pipeline.ts";
import { uses } from "../../ir/traverse.ts";
import type { Scalar } from "../../ir/type.ts";
import { type Bindings, compileExpressions } from "../javascript/evaluate.ts";

/** The greatest alignment that a constraint can ask of an extent or a stride. */
const MAX_ALIGNMENT = 4096;

export class Constraints {
  readonly #compiled = new Map<Expr, (bindings: Bindings) => Scalar[]>();

  /** Applies a buffer's constraints, packs its other strides, and binds the result. */
  apply(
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
    if (constraint === undefined) {
      bindings.set(variable, wanted);
      return wanted;
    }
    const tries = uses(constraint, variable) ? MAX_ALIGNMENT : 0;
    for (let padding = 0; padding < tries; padding++) {
      const value = wanted + padding;
      bindings.set(variable, value);
      if (this.#evaluate(constraint, bindings) === value) {
        return value;
      }
    }
    const required = this.#evaluate(constraint, bindings);
    bindings.set(variable, required);
    return required;
  }

  #evaluate(expr: Expr, bindings: Bindings): number {
    const compiled = this.#compiled.get(expr) ?? compileExpressions([expr]);
    this.#compiled.set(expr, compiled);
    return Number(nth(compiled(bindings), 0));
  }
}
