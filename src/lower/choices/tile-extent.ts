// Bounds the extent of a tile whose two ends are both clamped and guarded. The prover opens one min
// or max at a time and never goes back, which loses there; this tries every order, within a budget.

import type { Facts } from "../../ir/algebra/facts.ts";
import { exprOf, type Linear, replaceTerm, type Term } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import type { Interval } from "../../ir/stmt.ts";
import { extentOf } from "../statements.ts";

const MAX_STEPS = 400;

interface Opening {
  /** Whether the bound must hold for both forms, or follows from either. */
  readonly needsBoth: boolean;
  readonly forms: readonly Linear[];
}

function open(form: Linear, term: Term, facts: Facts): Opening[] {
  const { atom, coefficient } = term;
  if (atom.kind !== "binary" || (atom.op !== "min" && atom.op !== "max")) {
    return [];
  }
  const forms = [atom.a, atom.b].map((side) => replaceTerm(form, term, facts.linearOf(side)));
  return [{ needsBoth: (atom.op === "max") === coefficient > 0, forms }];
}

/** At least 1, and Infinity if no constant bound is found. */
export function largestExtent(interval: Interval, facts: Facts): number {
  let stepsLeft = MAX_STEPS;
  const bound = (form: Linear): number => {
    const direct = upperBound(exprOf(form), facts);
    if (Number.isFinite(direct) || stepsLeft-- <= 0) {
      return direct;
    }
    const openings = form.terms.flatMap((term) => open(form, term, facts));
    const lossless = openings.find(({ needsBoth }) => needsBoth);
    return lossless
      ? Math.max(...lossless.forms.map(bound))
      : Math.min(...openings.flatMap(({ forms }) => forms).map(bound));
  };
  return Math.max(1, bound(facts.linearOf(extentOf(interval))));
}
