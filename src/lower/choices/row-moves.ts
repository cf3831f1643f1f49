// The copies that one half of a cut stage needs: of each source, only the rows that it touches.

import type { Bounds } from "../../ir/algebra/bounds.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { newVariable, ref, sub } from "../../ir/build.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Block, Interval, Move, Origin, Realize, Rows, Side } from "../../ir/stmt.ts";
import { uses } from "../../ir/traverse.ts";
import { allExprs, someStmt } from "../../ir/traverse-stmt.ts";
import { funcOf, outputOf, readsIn } from "../algorithm/graph.ts";
import { touchedBoxes } from "../bounds/touched.ts";
import { letStmt } from "../statements.ts";
import { MAX_DIMENSIONS, outsideOf } from "./divisible.ts";

function withNamedEnds(
  origin: Origin,
  { name }: Source,
  rows?: Rows,
): { lets: Block; rows?: Rows } {
  if (!rows) {
    return { lets: [] };
  }
  const [first, last] = [newVariable(`${name}_first_row`), newVariable(`${name}_last_row`)];
  return {
    lets: [letStmt(origin, first, rows.first), letStmt(origin, last, rows.last)],
    rows: { ...rows, first: ref(first), last: ref(last) },
  };
}

export class RowMoves {
  readonly #pipeline: Pipeline;
  readonly #simplifier: Simplifier;
  readonly #realizes: ReadonlyMap<Source, Realize>;

  /** `realizes` must hold those in scope whenever a method is called. */
  constructor(pipeline: Pipeline, simplifier: Simplifier, realizes: ReadonlyMap<Source, Realize>) {
    this.#pipeline = pipeline;
    this.#simplifier = simplifier;
    this.#realizes = realizes;
  }

  /** Restates coordinates as the source's memory counts them, if it keeps them in one run. */
  rowsOf(source: Source, dimension: number, { min, max }: Interval): Rows | undefined {
    if (source.kind === "buffer" ? source.dims.length > 0 : outputOf(this.#pipeline, source)) {
      return { dimension, first: min, last: max };
    }
    const realize = this.#realizes.get(source);
    if (!realize || realize.folds[dimension] || realize.box.length > MAX_DIMENSIONS) {
      return undefined;
    }
    const { storage } = funcOf(this.#pipeline, realize.func).schedule;
    const start = nth(realize.box, dimension).min;
    return {
      dimension: storage.findIndex((dim) => dim.dimension === dimension),
      first: sub(min, start),
      last: sub(max, start),
    };
  }

  /** The rows that the half touches in a dimension of the Func that it computes. */
  ownRows(half: Block, source: Source, dimension: number): Rows | undefined {
    const { dims } = defined(touchedBoxes(half, [source], this.#simplifier).get(source));
    return this.#bounded(source, dimension, nth(dims, dimension));
  }

  /** Copies of all that the half reads, `own` aside. `cut` is the variable that divides the halves. */
  inputs(origin: Origin, half: Block, side: Side, own: Source, cut: Variable): Block {
    const reads = readsIn(allExprs(half));
    const sources = outsideOf(half, new Set(reads.map(({ source }) => source)));
    // Bounds leave out what only a check reads.
    const boxes = someStmt(
      half,
      (stmt) => stmt.kind === "check" && readsIn(allExprs([stmt])).length > 0,
    )
      ? undefined
      : touchedBoxes(half, sources, this.#simplifier);
    return sources
      .filter((source) => source !== own)
      .flatMap((source) => {
        const range = this.#dividedRows(source, boxes?.get(source)?.dims ?? [], cut);
        const { lets, rows } = withNamedEnds(origin, source, range);
        const part = rows ? "only these rows" : "all";
        const why = `The ${side}'s part of ${own.name} reads ${part} of ${source.name}.`;
        const elements = reads.filter((read) => read.source === source).map((read) => read.element);
        const moves = [...new Set(elements)].map(
          (element): Move => ({
            kind: "move",
            origin,
            action: "copy",
            source,
            element,
            side,
            rows,
            why,
          }),
        );
        return [...lets, ...moves];
      });
  }

  /** Of the last dimension in which the half's bounds follow the cut. */
  #dividedRows(source: Source, dims: readonly Bounds[], cut: Variable): Rows | undefined {
    const followsCut = (end: Expr | undefined): boolean => end !== undefined && uses(end, cut);
    const dimension = dims.findLastIndex(({ min, max }) => followsCut(min) || followsCut(max));
    return dimension < 0 ? undefined : this.#bounded(source, dimension, nth(dims, dimension));
  }

  #bounded(source: Source, dimension: number, { min, max }: Bounds): Rows | undefined {
    const isKnown = min && max && readsIn([min, max]).length === 0;
    return isKnown ? this.rowsOf(source, dimension, { min, max }) : undefined;
  }
}
