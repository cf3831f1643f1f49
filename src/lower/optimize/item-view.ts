// Tells apart, inside a kernel, what a whole work-group agrees on from what varies between its
// work-items, or between the iterations of their own loops. On the host, only the loops vary.

import { type Bounds, boundsAnalysis } from "../../ir/algebra/bounds.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { add, int, sub } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { For, Let } from "../../ir/stmt.ts";
import { finder, substituter } from "../../ir/traverse.ts";
import type { Grid } from "../gpu/grid.ts";

export class ItemView {
  readonly #scope = new Map<Variable, Bounds>();
  readonly #values = new Map<Variable, Expr>();
  /** It knows no let, so that results keep to the variables that the kernel has at hand. */
  readonly simplifier = new Simplifier();

  constructor(items: Grid["items"]) {
    for (const { id, count } of items) {
      this.#scope.set(id, { min: int(0), max: int(count - 1) });
    }
  }

  /** Replaces the lets that were opened by their values. */
  readonly expand = substituter(this.#values);

  /** For an expanded expression, as are the two below. */
  readonly varies = finder(
    (expr) => expr.readsMemory || (expr.kind === "var" && this.#scope.has(expr.variable)),
  );

  readonly boundsOf = boundsAnalysis({ simplifier: this.simplifier, scope: this.#scope });

  isUniform(expr: Expr): boolean {
    return !this.varies(this.expand(expr));
  }

  /** From now on, the let's value stands in for its variable. */
  open({ variable, value }: Let): void {
    this.#values.set(variable, this.expand(value));
  }

  /** From now on, the loop's variable varies. */
  enter({ variable, min, extent }: For): void {
    const first = this.expand(min);
    const last = this.simplifier.simplify(sub(add(first, this.expand(extent)), 1));
    this.#scope.set(variable, { min: this.boundsOf(first).min, max: this.boundsOf(last).max });
  }
}
