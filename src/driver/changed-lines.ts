// How much one text differs from another.

import { diffArrays } from "diff";

export interface ChangedLines {
  readonly added: number;
  readonly removed: number;
}

/** Finding more changes than this takes long, and the text may as well count as rewritten. */
const MAX_CHANGES = 1500;

export function countChangedLines(before: string, after: string): ChangedLines {
  const [old, fresh] = [before.split("\n"), after.split("\n")];
  const kept = (diffArrays(old, fresh, { maxEditLength: MAX_CHANGES }) ?? [])
    .filter(({ added, removed }) => !added && !removed)
    .reduce((total, { count }) => total + count, 0);
  return { added: fresh.length - kept, removed: old.length - kept };
}
