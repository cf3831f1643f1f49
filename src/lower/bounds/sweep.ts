// The intervals that variables sweep, and the boxes that accesses cover meanwhile.

import {
  type Bounds,
  boundsAnalysis,
  intersection,
  simplifyBounds,
  union,
} from "../../ir/algebra/bounds.ts";
import { addScaled, exprOf, isIndex, linearOf, scaled } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { add, sub } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { Span } from "../../ir/source.ts";
import type { Box } from "../../ir/stmt.ts";
import { cancelStarts } from "./correlation.ts";

export interface Footprint {
  readonly dims: readonly Bounds[];
  /** An access that it covers: one that is unbounded, if there is any. */
  readonly span: Span;
}

export type Footprints = Map<Source, Footprint>;

function isBounded({ dims }: Footprint): boolean {
  return dims.every((bounds) => bounds.min && bounds.max);
}

export function boxOf(source: Source, { dims, span }: Footprint): Box {
  return dims.map(({ min, max }, dimension) => {
    if (!min || !max) {
      const message = `${source.name} is accessed at coordinates that could be anywhere in dimension ${dimension}, so its size cannot be inferred. Wrap the coordinate in clamp(value, low, high).`;
      refuse("unbounded-access", span, message);
    }
    return { min, max };
  });
}

export function widen(
  footprints: Footprints,
  source: Source,
  more: Footprint,
  simplifier: Simplifier,
): void {
  const old = footprints.get(source);
  if (!old) {
    footprints.set(source, more);
    return;
  }
  const dims = old.dims.map((bounds, dimension) => {
    const other = nth(more.dims, dimension);
    return other === bounds ? bounds : simplifyBounds(union(bounds, other), simplifier);
  });
  const keepsSpan = isBounded(more) || !isBounded(old);
  footprints.set(source, { dims, span: keepsSpan ? old.span : more.span });
}

export class Sweep {
  readonly #simplifier: Simplifier;
  readonly #scope: Map<Variable, Bounds>;
  readonly #values: Map<Variable, Expr>;
  /** For each dimension of a footprint that was recorded here, the coordinates that it covers. */
  readonly #covered = new Map<Footprint, readonly ExprMap<true>[]>();
  readonly boundsOf: (expr: Expr) => Bounds;

  constructor(
    simplifier: Simplifier,
    scope: Iterable<[Variable, Bounds]> = [],
    values = new Map<Variable, Expr>(),
  ) {
    this.#values = values;
    this.#simplifier = simplifier;
    this.#scope = new Map(scope);
    this.boundsOf = boundsAnalysis({ simplifier, scope: this.#scope });
  }

  addLet(variable: Variable, value: Expr): void {
    this.#scope.set(variable, this.#tightBounds(value));
    this.#values.set(variable, value);
  }

  addLoop(variable: Variable, min: Expr, extent: Expr): void {
    const last = this.#simplifier.simplify(sub(add(min, extent), 1));
    const bounds = { min: this.boundsOf(min).min, max: this.#tightBounds(last).max };
    this.#scope.set(variable, simplifyBounds(bounds, this.#simplifier));
  }

  /** The part of the sweep in which a condition can hold. */
  where(condition: Expr): Sweep {
    if (condition.kind === "binary" && condition.op === "and") {
      return this.where(condition.a).where(condition.b);
    }
    if (condition.kind !== "compare" || !isIndex(condition.a) || condition.op === "ne") {
      return this;
    }
    const { op, a, b } = condition;
    const [small, large] = op === "gt" || op === "ge" ? [b, a] : [a, b];
    // The condition says that this is at most 0.
    const excess = addScaled(
      linearOf(small),
      linearOf(op === "lt" || op === "gt" ? sub(large, 1) : large),
      -1,
    );
    const narrowed = new Map(this.#scope);
    for (const term of excess.terms) {
      const variable = term.atom.kind === "var" ? term.atom.variable : undefined;
      const before = variable && this.#scope.get(variable);
      if (!variable || !before || Math.abs(term.coefficient) !== 1) {
        continue;
      }
      const rest = { ...excess, terms: excess.terms.filter((other) => other !== term) };
      const limit = this.#tightBounds(exprOf(scaled(rest, -term.coefficient)));
      const oneSided = term.coefficient > 0 ? { max: limit.max } : { min: limit.min };
      const after = intersection(before, op === "eq" ? limit : oneSided);
      narrowed.set(variable, simplifyBounds(after, this.#simplifier));
    }
    return new Sweep(this.#simplifier, narrowed, this.#values);
  }

  /** Intervals alone would pair a tile's last start with its longest extent. */
  #tightBounds(expr: Expr): Bounds {
    return this.boundsOf(isIndex(expr) ? cancelStarts(expr, this.#values) : expr);
  }

  /** A stencil repeats each coordinate many times, and only the first can widen a footprint. */
  record(footprints: Footprints, source: Source, args: readonly Expr[], span: Span): void {
    const old = footprints.get(source);
    const covered = (old && this.#covered.get(old)) ?? args.map(() => new ExprMap<true>());
    const dims = args.map((arg, dimension) => {
      const coordinates = nth(covered, dimension);
      if (old && coordinates.get(arg)) {
        return nth(old.dims, dimension);
      }
      coordinates.set(arg, true);
      return this.boundsOf(arg);
    });
    widen(footprints, source, { dims, span }, this.#simplifier);
    this.#covered.set(defined(footprints.get(source)), covered);
  }
}
