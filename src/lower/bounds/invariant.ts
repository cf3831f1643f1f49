// Restating an expression without the variables that are bound inside some loop.

import type { Bounds } from "../../ir/algebra/bounds.ts";
import type { Facts } from "../../ir/algebra/facts.ts";
import { exprOf, type Linear, linearOf } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import { openChoice } from "../../ir/algebra/respell.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { int, max, ref } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { mapOperands, memoize, variablesOf } from "../../ir/traverse.ts";
import { Sweep } from "./sweep.ts";

/** How many nested mins and maxes to open in search of a tight bound. */
const SEARCH_DEPTH = 6;

/** A constant bound above this is likely to be loose, as one from a Param's range is. */
const SMALL_BOUND = 256;

/** Whether the expression holds the loop's variable, or any that is bound after it. */
function isInside(expr: Expr, loop: Variable, facts: Facts): boolean {
  return facts.rankOf(expr) >= facts.rankOf(ref(loop));
}

/** Makes a function that replaces the lets inside a loop by their values. */
export function letExpander(loop: Variable, facts: Facts): (expr: Expr) => Expr {
  return memoize<Expr>((expr, recur) => {
    if (!isInside(expr, loop, facts)) {
      return expr;
    }
    const value = expr.kind === "var" ? facts.valueOf(expr.variable) : undefined;
    return value ? recur(value) : mapOperands(expr, recur);
  });
}

/** A bound in which the loop's variables cancel, as they do in the extent of a tile with a halo. */
function cancellingBound(
  form: Linear,
  loop: Variable,
  facts: Facts,
  depth: number,
): Expr | undefined {
  const inner = form.terms.filter((term) => isInside(term.atom, loop, facts));
  if (inner.length === 0) {
    return exprOf(form);
  }
  for (const term of depth > 0 ? inner : []) {
    const choice = openChoice(form, term);
    if (choice) {
      const [a, b] = [choice.a, choice.b].map((sum) =>
        cancellingBound(sum, loop, facts, depth - 1),
      );
      return choice.op === "max" ? a && b && max(a, b) : (a ?? b);
    }
  }
  return undefined;
}

function sweptBounds(expr: Expr, loop: Variable, simplifier: Simplifier): Bounds {
  const { facts } = simplifier;
  const expanded = letExpander(loop, facts)(expr);
  const inner = [...variablesOf([expanded])].filter((variable) =>
    isInside(ref(variable), loop, facts),
  );
  const scope = inner.map((variable): [Variable, Bounds] => {
    const interval = facts.intervalOf(variable);
    const min = interval && sweptBounds(interval.min, loop, simplifier).min;
    return [variable, { min, max: interval && sweptBounds(interval.max, loop, simplifier).max }];
  });
  return new Sweep(simplifier, scope).boundsOf(expanded);
}

/** An upper bound that holds in all iterations of a loop, and can be computed before it. */
export function boundOutside(expr: Expr, loop: Variable, simplifier: Simplifier): Expr | undefined {
  const { facts } = simplifier;
  const constant = upperBound(expr, facts);
  if (constant <= SMALL_BOUND) {
    return int(constant);
  }
  const form = linearOf(letExpander(loop, facts)(expr));
  const bound =
    cancellingBound(form, loop, facts, SEARCH_DEPTH) ??
    (Number.isFinite(constant) ? int(constant) : sweptBounds(expr, loop, simplifier).max);
  return bound && simplifier.simplify(bound);
}
