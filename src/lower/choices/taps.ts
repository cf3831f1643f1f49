// Sees through boundary conditions. `input(clamp(x - 1))` and `input(clamp(x + 1))` are one pattern,
// `input(clamp(p))`, at the positions `x - 1` and `x + 1`, so a tile can hold it by position.

import {
  addScaled,
  constantOf,
  exprOf,
  isIndex,
  type Linear,
  linearOf,
} from "../../ir/algebra/linear.ts";
import { add, int, newVariable, read, ref } from "../../ir/build.ts";
import type { Expr, Read, Variable } from "../../ir/expr.ts";
import { finder, mapOperands, memoize } from "../../ir/traverse.ts";
import { axisName } from "../statements.ts";

export interface Tap {
  /** A read that holds, of all that varies in the kernel, only the holes. */
  readonly pattern: Expr;
  /** What stands in each hole, by dimension. */
  readonly position: readonly Expr[];
}

export class TapFinder {
  readonly #holes: Variable[] = [];
  readonly #varies: (expr: Expr) => boolean;
  readonly #readsData = finder(({ kind }) => kind === "read");

  /** `inner` holds the variables that the kernel binds. */
  constructor(inner: ReadonlySet<Variable>) {
    this.#varies = finder(
      (expr) => expr.kind === "read" || (expr.kind === "var" && inner.has(expr.variable)),
    );
  }

  holeFor(dimension: number): Variable {
    this.#holes[dimension] ??= newVariable(axisName(dimension));
    return this.#holes[dimension];
  }

  tapOf({ source, args, element }: Read): Tap {
    const parts = args.map((arg, dimension) => this.#split(arg, ref(this.holeFor(dimension))));
    const shapes = parts.map(({ shape }) => shape);
    return { pattern: read(source, shapes, element), position: parts.map(({ core }) => core) };
  }

  /** Whether an atom moves by small steps from one work-item to the next, or is data. */
  #isSteady(atom: Expr): boolean {
    if (atom.kind === "binary" && atom.op === "div" && constantOf(atom.b) !== undefined) {
      return this.#positionIn(atom.a) !== undefined;
    }
    return atom.kind === "var" || this.#readsData(atom);
  }

  /** The varying terms and the constant of a sum, if all those terms are steady. */
  #positionIn(expr: Expr): Linear | undefined {
    const form = isIndex(expr) ? linearOf(expr) : undefined;
    const terms = form?.terms.filter(({ atom }) => this.#varies(atom));
    return form && terms?.every(({ atom }) => this.#isSteady(atom))
      ? { ...form, terms }
      : undefined;
  }

  /** A coordinate that follows more than one position is its own position. */
  #split(coordinate: Expr, hole: Expr): { shape: Expr; core: Expr } {
    let core: Linear | undefined;
    let isMixed = false;
    const shape = memoize<Expr>((expr, recur) => {
      if (!this.#varies(expr)) {
        return expr;
      }
      const position = this.#positionIn(expr);
      if (!position) {
        isMixed ||= expr.kind === "var" || expr.kind === "read";
        return mapOperands(expr, recur);
      }
      core ??= position;
      isMixed ||= addScaled(position, core, -1).terms.length > 0;
      const rest = exprOf(addScaled(linearOf(expr), core, -1));
      return constantOf(rest) === 0 ? hole : add(hole, rest);
    })(coordinate);
    return isMixed
      ? { shape: hole, core: coordinate }
      : { shape, core: core ? exprOf(core) : int(0) };
  }
}
