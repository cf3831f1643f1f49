// Links for the texts that come from the generated kernels: the user's edit, and the WGSL.

import { diffArrays } from "diff";
import type { LineLinks } from "../../driver/links.ts";
import type { Listing } from "../../ir/listing.ts";

/** Past this many changed lines an edit counts as another text, so that typing stays quick. */
const MAX_CHANGED_LINES = 400;

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

/** A line that was kept has its old link, and a rewritten one has that of the line it replaces. */
export function linksOfEdit(links: LineLinks, generated: string, edited: string): LineLinks {
  const options = { maxEditLength: MAX_CHANGED_LINES };
  const carried: LineLinks[] = [];
  let replaced: LineLinks = [];
  let next = 0;
  for (const change of diffArrays(linesOf(generated), linesOf(edited), options) ?? []) {
    const source = change.added ? replaced : links.slice(next, next + change.count);
    next += change.added ? 0 : change.count;
    replaced = change.removed ? source : [];
    if (!change.removed) {
      carried.push(change.value.map((_, index) => source[index]));
    }
  }
  return carried.flat();
}

/** The origins of WGSL's lines are offsets in the text of the kernels. */
export function linksOfTranslation(links: LineLinks, kernels: string, wgsl: Listing): LineLinks {
  const lineEnds = [...kernels.matchAll(/\n|$/g)].map(({ index }) => index);
  return wgsl.map(
    ({ origin }) => origin && links[lineEnds.findIndex((end) => origin.span.start <= end)],
  );
}
