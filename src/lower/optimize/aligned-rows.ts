// Decides whether an index is a multiple of a vector's length in an ordinary call, and gathers the
// tests that make sure of it.

import { exprOf, linearOf, type Term } from "../../ir/algebra/linear.ts";
import { remainderOf } from "../../ir/algebra/residue.ts";
import { and, eq, or } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Expr } from "../../ir/expr.ts";
import type { ItemView } from "./item-view.ts";
import type { TypicalCall } from "./typical.ts";

export class AlignedRows {
  readonly #view: ItemView;
  readonly #typical: TypicalCall;
  /** What must be a multiple of each length of vector. */
  readonly #multiples = new Map<number, Expr[]>();

  constructor(view: ItemView, typical: TypicalCall) {
    this.#view = view;
    this.#typical = typical;
  }

  /** Each is the same for a whole work-group. */
  get tests(): Expr[] {
    return [...this.#multiples].map(([lanes, values]) => {
      const merged = values.reduce((a, b) => or(a, b));
      return eq(and(merged, lanes - 1), 0);
    });
  }

  /** Whether the index can be a multiple of `lanes`. If so, the tests now require that it is. */
  claim(index: Expr, lanes: number): boolean {
    const needed = this.#neededMultiples(index, lanes);
    const known = this.#multiples.get(lanes) ?? [];
    const added = needed?.filter((value) => !known.some((other) => equal(other, value))) ?? [];
    if (added.length > 0) {
      this.#multiples.set(lanes, [...known, ...added]);
    }
    return needed !== undefined;
  }

  /** An index is a start that the work-group shares, whole rows, and each work-item's own part. */
  #neededMultiples(index: Expr, lanes: number): Expr[] | undefined {
    const { expand, varies, simplifier } = this.#view;
    const { terms, constant } = linearOf(expand(index));
    const loose = terms.filter(({ coefficient }) => coefficient % lanes !== 0);
    const strides = loose.flatMap((term) => this.#strideIn(term) ?? []);
    const others = loose.filter((term) => !this.#strideIn(term));
    const own = exprOf({ terms: others.filter(({ atom }) => varies(atom)), constant });
    const start = { terms: others.filter(({ atom }) => !varies(atom)), constant: 0 };
    const ownSkew = remainderOf(simplifier.facts.residueOf(own), lanes);
    const startSkew = this.#typical.remainderOf(exprOf(start), lanes);
    if (ownSkew === undefined || startSkew === undefined || (ownSkew + startSkew) % lanes !== 0) {
      return undefined;
    }
    if (strides.some((stride) => this.#typical.remainderOf(stride, lanes) !== 0)) {
      return undefined;
    }
    const starts = start.terms.length > 0 ? [exprOf({ ...start, constant: -startSkew })] : [];
    return [...starts, ...strides];
  }

  #strideIn({ atom }: Term): Expr | undefined {
    const isProduct = atom.kind === "binary" && atom.op === "mul";
    return isProduct && !this.#view.varies(atom.b) ? atom.b : undefined;
  }
}
