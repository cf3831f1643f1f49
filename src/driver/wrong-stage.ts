// Explains a wrong result on the simulator: the first stage that differs, and who wrote it.

import { nth } from "../ir/assert.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Func, Pipeline } from "../ir/pipeline.ts";
import { withRedirections } from "../lower/algorithm/redirect.ts";
import { type Access, describeWorkItem } from "../simulator/findings.ts";
import { offsetOf } from "../validate/arrays.ts";
import { BudgetExceeded } from "../validate/refusal.ts";
import type { ValidationRequest } from "../validate/validate.ts";
import { firstWrongStage, type StageDifference } from "../validate/verdict/stages.ts";
import { describeDifference } from "../validate/verdict/summary.ts";
import type { Simulation } from "./simulation.ts";

export interface WrongStage extends StageDifference {
  /** Undefined if the host wrote the stage last, or if no work-item wrote the element. */
  readonly writerAt: (coordinates: readonly number[]) => Access | undefined;
}

function withFactoredStages(func: Func): Func {
  const stages = func.stages.map(({ definition, schedule }) => ({
    definition: schedule.factored ?? definition,
    schedule,
  }));
  return { ...func, stages };
}

/**
 * Wrappers, clones and rfactor's Funcs have kernels of their own, so they need a reference too. The
 * verdict never uses this one.
 */
export function withScheduledFuncs(pipeline: Pipeline): Pipeline {
  const funcs = [...withRedirections(pipeline).funcs.values()].map(withFactoredStages);
  return { ...pipeline, funcs: new Map(funcs.map((func) => [func.id, func])) };
}

/** Undefined if the outputs are not wrong, or if the search would pass the budget. */
export function findWrongStage(
  { pipeline, problem, budget }: Pick<ValidationRequest, "pipeline" | "problem" | "budget">,
  { validation, simulator }: Simulation,
): WrongStage | undefined {
  if (validation?.verdict !== "wrong") {
    return undefined;
  }
  let stage: StageDifference | undefined;
  try {
    stage = firstWrongStage({
      pipeline: withScheduledFuncs(pipeline),
      problem,
      budget,
      stages: validation.stages,
      contentsOf: (buffer) => simulator.contentsOf(buffer),
    });
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) {
      throw error;
    }
  }
  if (stage === undefined) {
    return undefined;
  }
  const { name, actual, writtenOn } = stage;
  const writerAt = (coordinates: readonly number[]): Access | undefined => {
    const offset = writtenOn === "host" ? undefined : offsetOf(actual.dims, coordinates);
    return offset === undefined ? undefined : simulator.writerOf(name, offset);
  };
  return { ...stage, writerAt };
}

/** An error at the stage's definition, and a note at the line that wrote its first wrong element. */
export function explainWrongStage(stage: WrongStage): Diagnostic[] {
  const { name, func, actual, first, wrongCount, usedCount } = stage;
  const code = "wrong-stage";
  const message =
    `${name} is the first stage that differs, in ${wrongCount} of ${usedCount} values. ` +
    describeDifference(name, actual.type, first);
  const { span } = nth(func.stages, 0).definition;
  const error: Diagnostic = { severity: "error", code, message, span };
  const writer = stage.writerAt(first.coordinates);
  if (writer === undefined) {
    return [error];
  }
  const note = `That element is written here, by ${describeWorkItem(writer.workItem)}.`;
  return [error, { severity: "note", code, message: note, span: writer.span }];
}
