// Where each stage of a hybrid pipeline is cut, for the sizes and the ratio that were validated.

import { evaluate } from "../../validate/javascript/evaluate.ts";
import { bindProblem } from "../../validate/problem/problem.ts";
import { withSettings } from "../../validate/runner/settings.ts";
import type { Subject } from "./subject.ts";

export interface CutRows {
  readonly stage: string;
  readonly axis: string;
  readonly gpuRows: number;
  readonly cpuRows: number;
}

export function cuts({ rebuilt: { module }, problem }: Subject): CutRows[] {
  const bindings = withSettings(bindProblem(module, problem), module);
  return (module.choices.cuts ?? []).map((cut) => {
    const rows = Math.max(Number(evaluate(cut.rows, bindings)), 0);
    const gpuRows = Number(evaluate(cut.gpuRows, bindings));
    return { stage: cut.stage, axis: cut.axis, gpuRows, cpuRows: rows - gpuRows };
  });
}
