// Says why a kernel is left without a choice. The note stands at the stage's definition, which is in
// the user's own text even under an automatic schedule.

import { defined, nth } from "../../ir/assert.ts";
import type { Diagnostic } from "../../ir/diagnostic.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { For } from "../../ir/stmt.ts";
import { funcOf, stageName } from "../algorithm/graph.ts";

export function noteOn(
  { origin }: For,
  pipeline: Pipeline,
  code: Diagnostic["code"],
  predicate: string,
): Diagnostic {
  const { id, stages } = funcOf(pipeline, defined(origin.func));
  const { span } = nth(stages, origin.stage ?? 0).definition;
  return { severity: "note", code, span, message: `${stageName(id, origin.stage)} ${predicate}.` };
}
