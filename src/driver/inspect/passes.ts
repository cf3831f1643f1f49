// The program before and after each pass of lowering, as text.

import { emitProgram } from "../../emit/program-text.ts";
import { listingText } from "../../ir/listing.ts";
import { type ChangedLines, countChangedLines } from "../changed-lines.ts";
import type { Subject } from "./subject.ts";

export interface PassStep extends ChangedLines {
  readonly name: string;
  readonly why: string;
  readonly before: string;
  readonly after: string;
}

export function passes({ rebuilt }: Subject): PassStep[] {
  const { pipeline, lowered } = rebuilt;
  let after = listingText(emitProgram({ pipeline, body: [] }));
  return lowered.snapshots.map(({ name, why, program }) => {
    const before = after;
    after = listingText(emitProgram(program));
    return { name, why, before, after, ...countChangedLines(before, after) };
  });
}
