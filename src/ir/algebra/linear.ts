// Scalar int32 expressions as sums of multiples of atoms. An atom is anything that is not itself a
// sum or a constant multiple. The form is exact modulo 2^32.

import { add, int, mul, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Expr } from "../expr.ts";
import { type Linear, notesOf, type Term } from "../notes.ts";

export type { Linear, Term };

/** The prover works with fractions, whose rounding errors must still cancel. */
export const EPSILON = 1e-9;

const NO_TERMS: readonly Term[] = [];

export function isIndex(expr: Expr): boolean {
  return expr.type === "i32" && expr.lanes === 1;
}

/** The value of a constant, or undefined for anything else. */
export function constantOf(expr: Expr): number | undefined {
  return expr.kind === "const" ? Number(expr.value) : undefined;
}

export function constantForm(constant: number): Linear {
  return { terms: NO_TERMS, constant };
}

/** `base + factor * other`. */
export function addScaled(base: Linear, other: Linear, factor: number): Linear {
  if (other.terms.length === 0) {
    return { terms: base.terms, constant: base.constant + factor * other.constant };
  }
  const terms = base.terms.slice();
  for (const term of other.terms) {
    accumulate(terms, term, factor);
  }
  return { terms: withoutZeros(terms), constant: base.constant + factor * other.constant };
}

function accumulate(terms: Term[], term: Term, factor: number): void {
  const { atom } = term;
  const coefficient = factor * term.coefficient;
  for (let index = 0; index < terms.length; index++) {
    const existing = terms[index];
    if (existing && equal(existing.atom, atom)) {
      terms[index] = { atom: existing.atom, coefficient: existing.coefficient + coefficient };
      return;
    }
  }
  terms.push(factor === 1 ? term : { atom, coefficient });
}

function isNonzero({ coefficient }: Term): boolean {
  return Math.abs(coefficient) > EPSILON;
}

function withoutZeros(terms: Term[]): Term[] {
  for (const term of terms) {
    if (!isNonzero(term)) {
      return terms.filter(isNonzero);
    }
  }
  return terms;
}

export function scaled(form: Linear, factor: number): Linear {
  return addScaled(constantForm(0), form, factor);
}

/** The form with another standing in for one of its atoms. */
export function replaceTerm(form: Linear, term: Term, replacement: Linear): Linear {
  const terms: Term[] = [];
  let isPast = false;
  for (const own of form.terms) {
    if (own === term) {
      isPast = true;
      for (const part of replacement.terms) {
        accumulate(terms, part, term.coefficient);
      }
    } else if (isPast) {
      accumulate(terms, own, 1);
    } else {
      terms.push(own);
    }
  }
  const constant = form.constant + term.coefficient * replacement.constant;
  return { terms: withoutZeros(terms), constant };
}

export function fitsInt32({ terms, constant }: Linear): boolean {
  let largest = Math.abs(constant);
  for (const { coefficient } of terms) {
    largest = Math.max(largest, Math.abs(coefficient));
  }
  return largest < 2 ** 31;
}

function atomForm(atom: Expr): Linear {
  return { terms: [{ atom, coefficient: 1 }], constant: 0 };
}

function isLinearOperation(expr: Expr): expr is Binary {
  if (expr.kind !== "binary") {
    return false;
  }
  const { op, a, b } = expr;
  return op === "mul" ? a.kind === "const" || b.kind === "const" : op === "add" || op === "sub";
}

function decompose({ op, a, b }: Binary): Linear {
  if (op !== "mul") {
    return addScaled(linearOf(a), linearOf(b), op === "add" ? 1 : -1);
  }
  return b.kind === "const"
    ? scaled(linearOf(a), Number(b.value))
    : scaled(linearOf(b), linearOf(a).constant);
}

export function linearOf(expr: Expr): Linear {
  if (expr.kind === "const") {
    return constantForm(Number(expr.value));
  }
  const notes = notesOf(expr);
  if (!notes.linear) {
    const sum = isLinearOperation(expr) ? decompose(expr) : undefined;
    notes.linear = sum && fitsInt32(sum) ? sum : atomForm(expr);
  }
  return notes.linear;
}

export function isPositive({ coefficient }: Term): boolean {
  return coefficient > 0;
}

function magnitude({ atom, coefficient }: Term): Expr {
  return Math.abs(coefficient) === 1 ? atom : mul(atom, Math.abs(coefficient));
}

/** Spells a form as one would by hand: something positive first, and the constant last. */
export function exprOf(form: Linear): Expr {
  const lead = form.terms.find(isPositive);
  let sum = lead ? magnitude(lead) : int(form.constant);
  for (const term of form.terms) {
    if (term !== lead) {
      sum = term.coefficient > 0 ? add(sum, magnitude(term)) : sub(sum, magnitude(term));
    }
  }
  if (!lead || form.constant === 0) {
    return sum;
  }
  return form.constant > 0 ? add(sum, form.constant) : sub(sum, -form.constant);
}

function isSumWith(expr: Expr, sign: number): expr is Binary {
  return expr.kind === "binary" && expr.op === (sign > 0 ? "add" : "sub");
}

function isMagnitude(expr: Expr, { atom, coefficient }: Term): boolean {
  const factor = Math.abs(coefficient);
  const isProduct = expr.kind === "binary" && expr.op === "mul" && constantOf(expr.b) === factor;
  return factor === 1 ? expr === atom : isProduct && expr.a === atom;
}

/** Whether the expression is what `exprOf` would make of the form. Most sums already are. */
export function isSpelled(expr: Expr, { terms, constant }: Linear): boolean {
  let rest = expr;
  if (constant !== 0) {
    if (!isSumWith(rest, constant) || constantOf(rest.b) !== Math.abs(constant)) {
      return false;
    }
    rest = rest.a;
  }
  const lead = terms.find(isPositive);
  for (let index = terms.length - 1; index >= 0; index--) {
    const term = terms[index];
    if (term && term !== lead) {
      if (!isSumWith(rest, term.coefficient) || !isMagnitude(rest.b, term)) {
        return false;
      }
      rest = rest.a;
    }
  }
  return lead !== undefined && isMagnitude(rest, lead);
}
