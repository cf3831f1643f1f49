// Constant bounds on int32 expressions whose parts are correlated, such as the extent
// `min(x + 31, last) - x + 1`. Atoms are eliminated from the linear form one at a time, latest
// variable first, so that what two ends have in common cancels before it is bounded.

import { assert, defined } from "../assert.ts";
import type { Expr } from "../expr.ts";
import type { Facts } from "./facts.ts";
import {
  addScaled,
  constantForm,
  constantOf,
  EPSILON,
  type Linear,
  replaceTerm,
  scaled,
  type Term,
} from "./linear.ts";
import { remainderOf } from "./residue.ts";

/** Eliminations allowed for a comparison, of which there are many, and for an extent. */
const COMPARISON_STEPS = 48;
const EXTENT_STEPS = 2000;

/** The bound must hold for `all` of an atom's replacements, or follows from `any` one. */
type Need = "all" | "any";

/** Undefined if the atom has no replacements. */
function needOf({ atom, coefficient }: Term, facts: Facts): Need | undefined {
  const isRising = coefficient > 0;
  if (atom.kind === "var") {
    return facts.valueOf(atom.variable) || facts.intervalOf(atom.variable) ? "any" : undefined;
  }
  if (atom.kind !== "binary") {
    return atom.kind === "select" ? "all" : undefined;
  }
  switch (atom.op) {
    case "min":
    case "max":
      return (atom.op === "max") === isRising ? "all" : "any";
    case "div":
      return (constantOf(atom.b) ?? 0) > 0 ? "any" : undefined;
    case "mod":
      return isRising && facts.rangeOf(atom.b).low > 0 ? "any" : undefined;
    default:
      return undefined;
  }
}

/** For an atom that has some. */
function replacementsOf({ atom, coefficient }: Term, facts: Facts): Linear[] {
  const isRising = coefficient > 0;
  const { linearOf } = facts;
  if (atom.kind === "var") {
    const interval = facts.intervalOf(atom.variable);
    const replacement = facts.valueOf(atom.variable) ?? (isRising ? interval?.max : interval?.min);
    return [linearOf(defined(replacement))];
  }
  if (atom.kind === "select") {
    return [linearOf(atom.ifTrue), linearOf(atom.ifFalse)];
  }
  assert(atom.kind === "binary", "the atom has no replacements");
  if (atom.op === "div") {
    const divisor = defined(constantOf(atom.b));
    const remainder = remainderOf(facts.residueOf(atom.a), divisor) ?? (isRising ? 0 : divisor - 1);
    return [addScaled(constantForm(-remainder / divisor), linearOf(atom.a), 1 / divisor)];
  }
  return atom.op === "mod"
    ? [addScaled(constantForm(-1), linearOf(atom.b), 1)]
    : [linearOf(atom.a), linearOf(atom.b)];
}

function nestingOf(expr: Expr, limit = 4): number {
  if (limit === 0 || expr.kind !== "binary") {
    return 0;
  }
  return 1 + Math.max(nestingOf(expr.a, limit - 1), nestingOf(expr.b, limit - 1));
}

/**
 * Among atoms of one rank, those that lose nothing come first. Then the deeper ones, since they
 * may hold one that loses nothing; plain variables come last.
 */
function urgencyOf(term: Term, need: Need, facts: Facts): number {
  const kind = need === "all" ? 7 : nestingOf(term.atom);
  return facts.rankOf(term.atom) * 8 + kind;
}

function termBound({ atom, coefficient }: Term, facts: Facts): number {
  const range = facts.rangeOf(atom);
  return coefficient * (coefficient > 0 ? range.high : range.low);
}

/** Whether some term is unbounded, and shares no variable with any that could cancel it. */
function isHopeless({ terms }: Linear, facts: Facts): boolean {
  return terms.some(
    (term) =>
      termBound(term, facts) === Infinity &&
      term.atom.kind === "var" &&
      facts.rankOf(term.atom) === 0 &&
      terms.every(
        (other) =>
          other === term || (facts.supportOf(other.atom) & facts.supportOf(term.atom)) === 0,
      ),
  );
}

function nextElimination(form: Linear, facts: Facts): { term: Term; need: Need } | undefined {
  let best: { term: Term; need: Need } | undefined;
  let bestUrgency = -1;
  for (const term of form.terms) {
    const need = needOf(term, facts);
    const urgency = need ? urgencyOf(term, need, facts) : -1;
    if (need && urgency > bestUrgency) {
      best = { term, need };
      bestUrgency = urgency;
    }
  }
  return best;
}

/** An upper bound on a form. With a goal, the search ends as soon as it is met or missed. */
function search(start: Linear, facts: Facts, goal: number | undefined, steps: number): number {
  let stepsLeft = steps;
  const meetsGoal = (value: number): boolean => goal !== undefined && value <= goal;
  const bound = (form: Linear): number => {
    let sum = form.constant;
    for (const term of form.terms) {
      sum += termBound(term, facts);
    }
    // Every form bounds the same integer, so a fraction can be dropped.
    let best = Math.floor(sum + EPSILON);
    if (meetsGoal(best) || stepsLeft-- <= 0 || (sum === Infinity && isHopeless(form, facts))) {
      return best;
    }
    const next = nextElimination(form, facts);
    if (!next) {
      return best;
    }
    let worst = -Infinity;
    for (const replacement of replacementsOf(next.term, facts)) {
      const result = bound(replaceTerm(form, next.term, replacement));
      if (next.need === "any") {
        best = Math.min(best, result);
        if (meetsGoal(best)) {
          break;
        }
      } else if (result >= best || (goal !== undefined && result > goal)) {
        return best;
      }
      worst = Math.max(worst, result);
    }
    return next.need === "all" ? worst : best;
  };
  return bound(start);
}

/** Infinity if no constant bound is found. */
export function upperBound(expr: Expr, facts: Facts): number {
  return search(facts.linearOf(expr), facts, undefined, EXTENT_STEPS);
}

export function lowerBound(expr: Expr, facts: Facts): number {
  return 0 - search(scaled(facts.linearOf(expr), -1), facts, undefined, EXTENT_STEPS);
}

/** Whether `a - b <= slack` always holds. False means only that no proof was found. */
export function provesAtMost(a: Expr, b: Expr, facts: Facts, slack = 0): boolean {
  const difference = addScaled(facts.linearOf(a), facts.linearOf(b), -1);
  return search(difference, facts, slack, COMPARISON_STEPS) <= slack;
}
