// Respells sums such as `start + extent - 1`, where `extent` is `end - start`, so that interval
// arithmetic sees the end itself and not two parts that vary together.

import { exprOf, type Linear, linearOf, replaceTerm } from "../../ir/algebra/linear.ts";
import { openChoice } from "../../ir/algebra/respell.ts";
import { binary } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";

/** Undefined if no let's value cancels another term. */
function cancelInForm(form: Linear, values: ReadonlyMap<Variable, Expr>): Expr | undefined {
  for (const term of form.terms) {
    const value = term.atom.kind === "var" ? values.get(term.atom.variable) : undefined;
    const expanded = value && replaceTerm(form, term, linearOf(value));
    const isGone = (atom: Expr): boolean => !expanded?.terms.some((kept) => equal(kept.atom, atom));
    if (expanded && form.terms.some((other) => other !== term && isGone(other.atom))) {
      return cancelInForm(expanded, values) ?? exprOf(expanded);
    }
  }
  return undefined;
}

/** `values` holds the lets that may be opened. The result always equals the expression. */
export function cancelStarts(expr: Expr, values: ReadonlyMap<Variable, Expr>): Expr {
  const form = linearOf(expr);
  if (form.terms.length < 2) {
    return expr;
  }
  // A tile that shifts inwards starts at `start + min(index * size, extent - size)`.
  for (const term of form.terms) {
    const choice = term.coefficient === 1 ? openChoice(form, term) : undefined;
    const last = choice?.op === "min" ? cancelInForm(choice.b, values) : undefined;
    if (choice && last) {
      return binary("min", exprOf(choice.a), last);
    }
  }
  return cancelInForm(form, values) ?? expr;
}
