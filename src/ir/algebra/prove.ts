// Constant bounds on int32 expressions whose parts are correlated, such as the extent
// `min(x + 31, last) - x + 1`. Atoms are eliminated from the linear form one at a time, latest
// variable first, so that what two ends have in common cancels before it is bounded.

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

/** An atom's replacements. The bound must hold for `all` of them, or follows from `any` one. */
interface Cases {
  readonly need: "all" | "any";
  readonly forms: readonly Linear[];
}

function casesOf({ atom, coefficient }: Term, facts: Facts): Cases | undefined {
  const isRising = coefficient > 0;
  const of = (need: Cases["need"], ...exprs: Expr[]): Cases => ({
    need,
    forms: exprs.map(facts.linearOf),
  });
  if (atom.kind === "var") {
    const interval = facts.intervalOf(atom.variable);
    const replacement = facts.valueOf(atom.variable) ?? (isRising ? interval?.max : interval?.min);
    return replacement && of("any", replacement);
  }
  if (atom.kind === "select") {
    return of("all", atom.ifTrue, atom.ifFalse);
  }
  if (atom.kind !== "binary") {
    return undefined;
  }
  if (atom.op === "min" || atom.op === "max") {
    return of((atom.op === "max") === isRising ? "all" : "any", atom.a, atom.b);
  }
  const divisor = constantOf(atom.b) ?? 0;
  if (atom.op === "div" && divisor > 0) {
    const remainder = remainderOf(facts.residueOf(atom.a), divisor) ?? (isRising ? 0 : divisor - 1);
    const roundedAway = constantForm(-remainder / divisor);
    return { need: "any", forms: [addScaled(roundedAway, facts.linearOf(atom.a), 1 / divisor)] };
  }
  if (atom.op === "mod" && isRising && facts.rangeOf(atom.b).low > 0) {
    return { need: "any", forms: [addScaled(constantForm(-1), facts.linearOf(atom.b), 1)] };
  }
  return undefined;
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
function urgencyOf(term: Term, cases: Cases, facts: Facts): number {
  const kind = cases.need === "all" ? 7 : nestingOf(term.atom);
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

function nextElimination(form: Linear, facts: Facts): { term: Term; cases: Cases } | undefined {
  let best: { term: Term; cases: Cases; urgency: number } | undefined;
  for (const term of form.terms) {
    const cases = casesOf(term, facts);
    const urgency = cases ? urgencyOf(term, cases, facts) : -1;
    if (cases && urgency > (best?.urgency ?? -1)) {
      best = { term, cases, urgency };
    }
  }
  return best;
}

/** An upper bound on a form. With a goal, the search ends as soon as it is met or missed. */
function search(start: Linear, facts: Facts, goal: number | undefined, steps: number): number {
  let stepsLeft = steps;
  const meetsGoal = (value: number): boolean => goal !== undefined && value <= goal;
  const bound = (form: Linear): number => {
    const sum = form.terms.reduce((total, term) => total + termBound(term, facts), form.constant);
    // Every form bounds the same integer, so a fraction can be dropped.
    let best = Math.floor(sum + EPSILON);
    if (meetsGoal(best) || stepsLeft-- <= 0 || isHopeless(form, facts)) {
      return best;
    }
    const next = nextElimination(form, facts);
    if (!next) {
      return best;
    }
    let worst = -Infinity;
    for (const replacement of next.cases.forms) {
      const result = bound(replaceTerm(form, next.term, replacement));
      if (next.cases.need === "any") {
        best = Math.min(best, result);
        if (meetsGoal(best)) {
          break;
        }
      } else if (result >= best || (goal !== undefined && result > goal)) {
        return best;
      }
      worst = Math.max(worst, result);
    }
    return next.cases.need === "all" ? worst : best;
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
