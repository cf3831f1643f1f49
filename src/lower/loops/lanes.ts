// Expressions in a vectorized loop: each has a scalar form for any one lane, and a vector form.

import { linearOf } from "../../ir/algebra/linear.ts";
import {
  add,
  int,
  lane,
  load,
  newVariable,
  ref,
  select,
  vector,
  withLabel,
} from "../../ir/build.ts";
import type { Expr, Load, Variable } from "../../ir/expr.ts";
import { finder, inheritOrigin, mapOperands, memoize, substituter } from "../../ir/traverse.ts";

export class Lanes {
  /** Counts the lanes from 0. */
  readonly counter: Variable;
  readonly count: number;
  /** For scalars that differ between lanes but cannot be recomputed, the vectors that hold them. */
  readonly #held = new Map<Variable, Variable>();
  readonly #substituters = new Map<number, (expr: Expr) => Expr>();

  constructor(counter: Variable, count: number) {
    this.counter = counter;
    this.count = count;
  }

  readonly varies = finder(
    (expr) =>
      expr.kind === "var" && (expr.variable === this.counter || this.#held.has(expr.variable)),
  );

  readonly readsHeld = finder((expr) => expr.kind === "var" && this.#held.has(expr.variable));

  hold(scalar: Variable): Variable {
    const held = newVariable(scalar.name, scalar.type, this.count);
    this.#held.set(scalar, held);
    this.#substituters.clear();
    return held;
  }

  /** What stands for each varying variable in one lane. */
  valuesIn(index: number): Map<Variable, Expr> {
    const held = [...this.#held].map(([scalar, all]): [Variable, Expr] => [
      scalar,
      lane(ref(all), index),
    ]);
    return new Map([[this.counter, int(index)], ...held]);
  }

  inLane(expr: Expr, index: number): Expr {
    const inLane = this.#substituters.get(index) ?? substituter(this.valuesIn(index));
    this.#substituters.set(index, inLane);
    return inLane(expr);
  }

  each<T>(make: (index: number) => T): T[] {
    return Array.from({ length: this.count }, (_, index) => make(index));
  }

  /** How much an int32 grows from each lane to the next, if that is constant. */
  strideOf(expr: Expr): number | undefined {
    if (expr.type !== "i32") {
      return undefined;
    }
    const [term, ...others] = linearOf(expr).terms.filter(({ atom }) => this.varies(atom));
    if (!term) {
      return 0;
    }
    const isCounter = term.atom.kind === "var" && term.atom.variable === this.counter;
    return isCounter && others.length === 0 ? term.coefficient : undefined;
  }

  /** Whether the lanes address consecutive elements. */
  isDense(indices: readonly Expr[]): boolean {
    const last = indices.at(-1);
    return (
      last !== undefined && this.strideOf(last) === 1 && !indices.slice(0, -1).some(this.varies)
    );
  }

  readonly widen = memoize<Expr>((expr, recur) => {
    if (!this.varies(expr)) {
      return vector([expr], this.count);
    }
    const stride = this.strideOf(expr);
    if (stride !== undefined) {
      const steps = vector(this.each((index) => int(index * stride)));
      return inheritOrigin(add(vector([this.inLane(expr, 0)], this.count), steps), expr);
    }
    if (expr.kind === "var") {
      return ref(this.#held.get(expr.variable) ?? expr.variable);
    }
    if (expr.kind === "load") {
      return inheritOrigin(this.#widenLoad(expr), expr);
    }
    if (expr.kind === "select" && !this.varies(expr.condition)) {
      return inheritOrigin(select(expr.condition, recur(expr.ifTrue), recur(expr.ifFalse)), expr);
    }
    return mapOperands(expr, recur);
  });

  #widenLoad(expr: Load): Expr {
    if (this.isDense(expr.indices)) {
      return load(
        expr.buffer,
        expr.indices.map((index) => this.inLane(index, 0)),
        this.count,
      );
    }
    const scalar = withLabel(expr, undefined);
    return vector(this.each((index) => this.inLane(scalar, index)));
  }
}
