// How large a value can be: a polynomial, with positive coefficients, in the absolute values of some
// atoms. Null stands for a value that is not followed, and arithmetic passes it on.

/** The coefficient of each product of atoms. A product is the sorted codes of its atoms. */
export type Magnitude = ReadonlyMap<string, number> | null;

/** Products of sums multiply their terms, and the host would have to add them all up. */
const MOST_TERMS = 32;

export function constantMagnitude(value: number): Magnitude {
  return new Map([["", Math.abs(value)]]);
}

export function atomMagnitude(code: string): Magnitude {
  return new Map([[code, 1]]);
}

function merge(a: Magnitude, b: Magnitude, combine: (x: number, y: number) => number): Magnitude {
  if (!a || !b) {
    return null;
  }
  const result = new Map(a);
  for (const [atoms, coefficient] of b) {
    result.set(atoms, combine(result.get(atoms) ?? 0, coefficient));
  }
  return result;
}

export function sum(a: Magnitude, b: Magnitude): Magnitude {
  return merge(a, b, (x, y) => x + y);
}

/** Covers each of the two that is known. */
export function larger(a: Magnitude, b: Magnitude): Magnitude {
  return a === b ? a : (merge(a, b, Math.max) ?? a ?? b);
}

export function product(a: Magnitude, b: Magnitude): Magnitude {
  if (!a || !b || a.size * b.size > MOST_TERMS) {
    return null;
  }
  const result = new Map<string, number>();
  for (const [first, x] of a) {
    for (const [second, y] of b) {
      const atoms = [...first, ...second].sort().join("");
      result.set(atoms, (result.get(atoms) ?? 0) + x * y);
    }
  }
  return result;
}
