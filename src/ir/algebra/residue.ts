// What is known of an int32's remainders: that a tile starts at an even coordinate, say.

import type { Expr } from "../expr.ts";
import type { Linear } from "./linear.ts";

/** The value is `remainder` plus some multiple of `modulus`. A modulus of 1 says nothing. */
export interface Residue {
  readonly modulus: number;
  readonly remainder: number;
}

export const ANY_RESIDUE: Residue = { modulus: 1, remainder: 0 };

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}

function either(a: Residue, b: Residue): Residue {
  const modulus = [a.modulus, b.modulus, a.remainder - b.remainder].reduce(greatestCommonDivisor);
  return { modulus, remainder: a.remainder };
}

export function formResidue(
  { terms, constant }: Linear,
  residueOf: (atom: Expr) => Residue,
): Residue {
  let modulus = 0;
  let remainder = constant;
  for (const { atom, coefficient } of terms) {
    const residue = residueOf(atom);
    modulus = greatestCommonDivisor(modulus, coefficient * residue.modulus);
    remainder += coefficient * residue.remainder;
  }
  return Math.max(modulus, Math.abs(remainder)) < 2 ** 31 ? { modulus, remainder } : ANY_RESIDUE;
}

/** For an atom that is not a variable. */
export function atomResidue(atom: Expr, residueOf: (expr: Expr) => Residue): Residue {
  if (atom.kind === "select") {
    return either(residueOf(atom.ifTrue), residueOf(atom.ifFalse));
  }
  const isChoice = atom.kind === "binary" && (atom.op === "min" || atom.op === "max");
  return isChoice ? either(residueOf(atom.a), residueOf(atom.b)) : ANY_RESIDUE;
}

/** The value modulo a positive divisor, if the residue decides it. */
export function remainderOf({ modulus, remainder }: Residue, divisor: number): number | undefined {
  return modulus % divisor === 0 ? ((remainder % divisor) + divisor) % divisor : undefined;
}
