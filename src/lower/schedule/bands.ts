// Which loop walks a pure dimension from end to end, and how many of its iterations some rows take.
// An iteration computes all of its own band of rows, though a tail may make it touch others too.

import { add, div, mul, sub } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Split } from "../../ir/schedule.ts";

/** A split gathers so many iterations into one, and a fuse spreads each over so many. */
type Scale = { readonly gathers: Expr } | { readonly spreads: Expr };

export interface Banding {
  readonly dimension: number;
  /** The rows that the stage must compute. */
  readonly min: Expr;
  readonly extent: Expr;
  readonly scales: readonly Scale[];
}

/** Hands a banding on to the variable that a directive puts outermost. */
export function inheritBanding(
  bandings: Map<Variable, Banding>,
  split: Split,
  extentOf: (variable: Variable) => Expr,
): void {
  const hand = (from: Variable, to: Variable, ...scales: Scale[]): void => {
    const banding = bandings.get(from);
    if (banding) {
      bandings.set(to, { ...banding, scales: [...banding.scales, ...scales] });
    }
  };
  if (split.kind === "split") {
    hand(split.old, split.outer, { gathers: extentOf(split.inner) });
  } else if (split.kind === "fuse") {
    hand(split.outer, split.fused, { spreads: extentOf(split.inner) });
  } else {
    hand(split.old, split.renamed);
  }
}

function scaled({ scales }: Banding, rows: Expr, divide: (a: Expr, b: Expr) => Expr): Expr {
  return scales.reduce(
    (count, scale) =>
      "gathers" in scale ? divide(count, scale.gathers) : mul(count, scale.spreads),
    rows,
  );
}

/** How many iterations, from the first, it takes to compute the first rows. */
export function iterationsFor(banding: Banding, rows: Expr): Expr {
  return scaled(banding, rows, (count, factor) => div(sub(add(count, factor), 1), factor));
}

/** How many iterations, from the first, are needed by none of the later rows. */
export function iterationsWithin(banding: Banding, rows: Expr): Expr {
  return scaled(banding, rows, div);
}
