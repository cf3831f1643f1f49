// Finds the name that a misspelt one was probably meant to be.

import { distance } from "fastest-levenshtein";

/** Swapping two letters counts as one mistake. */
function mistakesBetween(a: string, b: string): number {
  const edits = distance(a, b);
  const letters = (word: string): string => [...word].sort().join("");
  return edits === 2 && letters(a) === letters(b) ? 1 : edits;
}

export function suggest(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.floor(name.length / 3) + 1;
  for (const candidate of candidates) {
    const candidateDistance = mistakesBetween(name.toLowerCase(), candidate.toLowerCase());
    if (candidate !== name && candidateDistance < bestDistance) {
      best = candidate;
      bestDistance = candidateDistance;
    }
  }
  return best;
}
