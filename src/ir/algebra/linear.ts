// Scalar int32 expressions as sums of multiples of atoms. An atom is anything that is not itself a
// sum or a constant multiple. The form is exact modulo 2^32.

import { add, int, mul, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Expr } from "../expr.ts";

export interface Term {
  readonly atom: Expr;
  readonly coefficient: number;
}

export interface Linear {
  /** In order of first appearance. No atom repeats, and no coefficient is 0. */
  readonly terms: readonly Term[];
  readonly constant: number;
}

/** The prover works with fractions, whose rounding errors must still cancel. */
export const EPSILON = 1e-9;

export function isIndex(expr: Expr): boolean {
  return expr.type === "i32" && expr.lanes === 1;
}

/** The value of a constant, or undefined for anything else. */
export function constantOf(expr: Expr): number | undefined {
  return expr.kind === "const" ? Number(expr.value) : undefined;
}

export function constantForm(constant: number): Linear {
  return { terms: [], constant };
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
  return terms.every(isNonzero) ? terms : terms.filter(isNonzero);
}

export function scaled(form: Linear, factor: number): Linear {
  return addScaled(constantForm(0), form, factor);
}

/** The form with another standing in for one of its atoms. */
export function replaceTerm(form: Linear, term: Term, replacement: Linear): Linear {
  const index = form.terms.indexOf(term);
  const before = { terms: form.terms.slice(0, index), constant: form.constant };
  const after = { terms: form.terms.slice(index + 1), constant: 0 };
  return addScaled(addScaled(before, replacement, term.coefficient), after, 1);
}

export function fitsInt32(form: Linear): boolean {
  const fits = (value: number): boolean => Math.abs(value) < 2 ** 31;
  return fits(form.constant) && form.terms.every((term) => fits(term.coefficient));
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

function decompose({ op, a, b }: Binary, recur: (expr: Expr) => Linear): Linear {
  if (op !== "mul") {
    return addScaled(recur(a), recur(b), op === "add" ? 1 : -1);
  }
  return b.kind === "const"
    ? scaled(recur(a), Number(b.value))
    : scaled(recur(b), recur(a).constant);
}

/** Makes a memoised function from expressions to their linear forms. */
export function linearizer(): (expr: Expr) => Linear {
  const forms = new Map<Expr, Linear>();
  const linearOf = (expr: Expr): Linear => {
    if (expr.kind === "const") {
      return constantForm(Number(expr.value));
    }
    if (!isLinearOperation(expr)) {
      return atomForm(expr);
    }
    let form = forms.get(expr);
    if (!form) {
      const sum = decompose(expr, linearOf);
      form = fitsInt32(sum) ? sum : atomForm(expr);
      forms.set(expr, form);
    }
    return form;
  };
  return linearOf;
}

function magnitude({ atom, coefficient }: Term): Expr {
  return Math.abs(coefficient) === 1 ? atom : mul(atom, Math.abs(coefficient));
}

/** Spells a form as one would by hand: something positive first, and the constant last. */
export function exprOf(form: Linear): Expr {
  const lead = form.terms.find((term) => term.coefficient > 0);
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
