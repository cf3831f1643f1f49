// Scalar int32 expressions as sums of multiples of atoms. An atom is anything that is not itself a
// sum or a constant multiple. The form is exact modulo 2^32.

import { add, int, mul, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Expr } from "../expr.ts";
import { memoize } from "../traverse.ts";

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
  const terms = [...base.terms];
  for (const { atom, coefficient } of other.terms) {
    const index = terms.findIndex((term) => equal(term.atom, atom));
    const existing = terms[index];
    if (existing) {
      terms[index] = { ...existing, coefficient: existing.coefficient + factor * coefficient };
    } else {
      terms.push({ atom, coefficient: factor * coefficient });
    }
  }
  return {
    terms: terms.filter((term) => Math.abs(term.coefficient) > EPSILON),
    constant: base.constant + factor * other.constant,
  };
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

function decompose(expr: Expr, recur: (expr: Expr) => Linear): Linear | undefined {
  if (expr.kind !== "binary") {
    return undefined;
  }
  if (expr.op === "add" || expr.op === "sub") {
    return addScaled(recur(expr.a), recur(expr.b), expr.op === "add" ? 1 : -1);
  }
  if (expr.op === "mul" && expr.b.kind === "const") {
    return scaled(recur(expr.a), Number(expr.b.value));
  }
  if (expr.op === "mul" && expr.a.kind === "const") {
    return scaled(recur(expr.b), Number(expr.a.value));
  }
  return undefined;
}

/** Makes a memoised function from expressions to their linear forms. */
export function linearizer(): (expr: Expr) => Linear {
  return memoize<Linear>((expr, recur) => {
    if (expr.kind === "const") {
      return constantForm(Number(expr.value));
    }
    const form = decompose(expr, recur);
    return form && fitsInt32(form)
      ? form
      : { terms: [{ atom: expr, coefficient: 1 }], constant: 0 };
  });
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
