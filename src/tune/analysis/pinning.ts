// Finds the Funcs that must stay inlined, because storing them over a whole box would change what
// they print or check, or would ask more of an input than the source did.

import { nth } from "../../ir/assert.ts";
import { allEqual } from "../../ir/equal.ts";
import type { Expr, FuncId, Source } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import { finder } from "../../ir/traverse.ts";
import { expressionsOf } from "../../validate/reference/layers.ts";
import type { Node } from "./graph.ts";
import { lengthOf, type Regions } from "./regions.ts";
import type { Access } from "./stage.ts";

/** The one place that a Func must have, if there is one. */
export type Freedom = "inline" | "root" | "free";

export function expressionsIn({ stages }: Func): Expr[] {
  return stages.flatMap(({ definition }) => expressionsOf(definition));
}

/** Whether its readers need every element of some box. */
function isReadAsBox({ func, readers }: Node): boolean {
  const reads = readers.flatMap(({ accesses }) =>
    accesses.filter(({ source }) => source === func.id),
  );
  const isBox = ({ indices }: Access): boolean => {
    const loops = indices.flatMap(({ steps }) => [...steps.keys()]);
    return new Set(loops).size === loops.length;
  };
  return (
    readers.length === 1 &&
    reads.every((one) => isBox(one) && allEqual(one.args, nth(reads, 0).args))
  );
}

export class Pinning {
  readonly #regions: Regions;
  readonly #storedAsWritten: ReadonlySet<FuncId>;
  /** Those of which a larger region needs a larger region of some input. */
  readonly #leaking = new Set<Source>();
  /** Those whose box needs parts of an input that its points need not, as `in(x + y)` does. */
  readonly #skewed = new Set<Source>();
  /** Those that print or check wherever they are read. */
  readonly #effectful = new Set<Source>();
  /** Those that leave out some values, and so make their readers do the same. */
  readonly #partial = new Set<Source>();
  readonly #hasUndef = finder(({ kind }) => kind === "undef");

  constructor(regions: Regions, storedAsWritten: ReadonlySet<FuncId>) {
    this.#regions = regions;
    this.#storedAsWritten = storedAsWritten;
  }

  #isBounded(index: Expr): boolean {
    return Number.isFinite(lengthOf(this.#regions.anywhere(index)));
  }

  #learn({ func, stages, hasEffects }: Node): void {
    const mark = (set: Set<Source>, holds: boolean): unknown => holds && set.add(func.id);
    for (const { source, args, indices } of stages.flatMap(({ accesses }) => accesses)) {
      const leaks = source.kind === "buffer" || this.#leaking.has(source);
      const open = indices.filter(
        (_, dimension) => leaks && !this.#isBounded(nth(args, dimension)),
      );
      const isSkewed = open.some(
        ({ steps, isAffine }) =>
          func.variables.filter((own) => steps.has(own)).length > (isAffine ? 1 : 0),
      );
      mark(this.#leaking, open.length > 0);
      mark(this.#skewed, isSkewed || (open.length > 0 && this.#skewed.has(source)));
      mark(this.#effectful, this.#effectful.has(source));
      mark(this.#partial, this.#partial.has(source));
    }
    mark(this.#effectful, hasEffects);
    mark(this.#partial, stages.length === 1 && expressionsIn(func).some(this.#hasUndef));
  }

  /** Producers must be asked about first. */
  freedomOf(node: Node, hasName: boolean): Freedom {
    const { id } = node.func;
    this.#learn(node);
    const isHarmless = this.#storedAsWritten.has(id) || id.dimensions === 0;
    const couldHarm = this.#effectful.has(id) || (this.#skewed.has(id) && !isReadAsBox(node));
    // A Func with updates is stored in any case, and lowering's bounds are finer than these.
    const isUnbounded =
      node.stages.length === 1 &&
      this.#regions.boxOf(id).some((range) => lengthOf(range) === Infinity);
    const isPinned = !hasName || isUnbounded || this.#partial.has(id) || (couldHarm && !isHarmless);
    if (isPinned && !node.isOutput) {
      return "inline";
    }
    // At the root, it keeps its effects to itself.
    const hadEffects = this.#effectful.delete(id);
    return node.isOutput || hadEffects ? "root" : "free";
  }
}
