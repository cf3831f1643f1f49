// The automatic schedule as a patch to the user's files.

import { dirname, relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { type Program, selectPipeline } from "../driver/evaluate.ts";
import { sourceOf } from "../driver/reschedule.ts";
import { nth } from "../ir/assert.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import type { SourceFile } from "../ir/source.ts";
import { estimatesOf } from "../tune/analysis/sizes.ts";
import { type Scheduled, scheduleAutomatically } from "../tune/scheduler.ts";
import type { Source } from "../tune/source/template.ts";

const ASKS_FOR_AUTOSCHEDULER = /\b(?:using_autoscheduler|(?:get_)?auto_schedule)\b/;

/** Its paths start from the main file's folder. */
function diffOf(before: readonly SourceFile[], after: readonly SourceFile[]): string {
  const folder = dirname(nth(before, 0).name);
  const patches = before.map(({ name, text }, index) => {
    const [path, changed] = [relative(folder, name), nth(after, index).text];
    const options = { headerOptions: FILE_HEADERS_ONLY, context: 3 };
    return changed === text
      ? ""
      : createTwoFilesPatch(path, path, text, changed, undefined, undefined, options);
  });
  return patches.join("");
}

/**
 * A patched source is compiled with no autoscheduler, so the patch must replace the schedule that
 * runs then. Undefined if that one cannot be replaced.
 */
export function scheduleDiff(
  program: Program,
  { files, language }: Source,
  scheduled: Scheduled,
): string | undefined {
  if (!files.some(({ text }) => ASKS_FOR_AUTOSCHEDULER.test(text))) {
    return diffOf(files, scheduled.files);
  }
  const plain = { ...program, world: { ...program.world, isAutoscheduled: false } };
  const selection = selectPipeline(plain);
  try {
    const source = selection.pipeline && sourceOf(plain, language, selection);
    const expected = estimatesOf(scheduled.pipeline);
    return source && diffOf(source.files, scheduleAutomatically(source, expected).files);
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return undefined;
    }
    throw error;
  }
}
