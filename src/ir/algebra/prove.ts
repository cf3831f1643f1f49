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
  linearOf,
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

function canCancel(term: Term, { terms }: Linear, facts: Facts): boolean {
  for (const other of terms) {
    if (other !== term && (facts.supportOf(other.atom) & facts.supportOf(term.atom)) !== 0) {
      return true;
    }
  }
  return false;
}

/** Whether some term is unbounded, and shares no variable with any that could cancel it. */
function isHopeless(form: Linear, facts: Facts): boolean {
  for (const term of form.terms) {
    const isFree = term.atom.kind === "var" && facts.rankOf(term.atom) === 0;
    if (isFree && termBound(term, facts) === Infinity && !canCancel(term, form, facts)) {
      return true;
    }
  }
  return false;
}

function nextElimination(form: Linear, facts: Facts): Term | undefined {
  let best: Term | undefined;
  let bestUrgency = -1;
  for (const term of form.terms) {
    const need = needOf(term, facts);
    const urgency = need ? urgencyOf(term, need, facts) : -1;
    if (urgency > bestUrgency) {
      best = term;
      bestUrgency = urgency;
    }
  }
  return best;
}

interface Search {
  readonly facts: Facts;
  /** With a goal, the search ends as soon as it is met or missed. */
  readonly goal: number | undefined;
  stepsLeft: number;
}

function meetsGoal(value: number, { goal }: Search): boolean {
  return goal !== undefined && value <= goal;
}

/** An upper bound on a form. */
function bound(form: Linear, search: Search): number {
  const { facts, goal } = search;
  let sum = form.constant;
  for (const term of form.terms) {
    sum += termBound(term, facts);
  }
  // Every form bounds the same integer, so a fraction can be dropped.
  let best = Math.floor(sum + EPSILON);
  if (meetsGoal(best, search) || search.stepsLeft-- <= 0) {
    return best;
  }
  const term = nextElimination(form, facts);
  if (!term || (sum === Infinity && isHopeless(form, facts))) {
    return best;
  }
  const need = needOf(term, facts);
  let worst = -Infinity;
  for (const replacement of replacementsOf(term, facts)) {
    const result = bound(replaceTerm(form, term, replacement), search);
    if (need === "any") {
      best = Math.min(best, result);
      if (meetsGoal(best, search)) {
        break;
      }
    } else if (result >= best || (goal !== undefined && result > goal)) {
      return best;
    }
    worst = Math.max(worst, result);
  }
  return need === "all" ? worst : best;
}

/** Infinity if no constant bound is found. */
export function upperBound(expr: Expr, facts: Facts): number {
  return bound(linearOf(expr), { facts, goal: undefined, stepsLeft: EXTENT_STEPS });
}

export function lowerBound(expr: Expr, facts: Facts): number {
  return 0 - bound(scaled(linearOf(expr), -1), { facts, goal: undefined, stepsLeft: EXTENT_STEPS });
}

/** Whether `a - b <= slack` always holds. False means only that no proof was found. */
export function provesAtMost(a: Expr, b: Expr, facts: Facts, slack = 0): boolean {
  const difference = addScaled(linearOf(a), linearOf(b), -1);
  return bound(difference, { facts, goal: slack, stepsLeft: COMPARISON_STEPS }) <= slack;
}
