// Runs a lowered pipeline, and judges its outputs against the algorithm.

import { defined } from "../ir/assert.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Device } from "../opencl/device.ts";
import type { Problem } from "./problem/problem.ts";
import type { Budget } from "./reference/budget.ts";
import { type Print, type Run, runOnDevice, runOnHost } from "./runner/run.ts";
import { compareOutputs } from "./verdict/expectation.ts";
import { summarize } from "./verdict/summary.ts";
import { type Comparison, type Verdict, worstOf } from "./verdict/verdict.ts";

export interface ValidationRequest {
  readonly pipeline: Pipeline;
  readonly module: Module;
  readonly problem: Problem;
  /** Holds the Module's kernels. It is not needed if there are none. */
  readonly device?: Device;
  readonly budget?: Budget;
  /** Takes what the host program prints. */
  readonly print?: Print;
}

export interface Validation extends Run {
  readonly verdict: Verdict;
  readonly summary: string;
  /** One for each output buffer. */
  readonly comparisons: readonly Comparison[];
}

/** Rejects with a Refusal, with BudgetExceeded, or with what the device rejects with. */
export async function validate(request: ValidationRequest): Promise<Validation> {
  const { module, problem, device, print } = request;
  const run =
    module.kernels.length === 0
      ? { outputs: runOnHost(module, problem, print), trace: [], stages: [] }
      : await runOnDevice(module, problem, defined(device, "a device"), print);
  return judgeRun(request, run);
}

export function judgeRun({ pipeline, problem, budget }: ValidationRequest, run: Run): Validation {
  const comparisons = compareOutputs(pipeline, problem, run.outputs, budget);
  const verdict = worstOf(comparisons.map((comparison) => comparison.verdict));
  return { ...run, verdict, comparisons, summary: summarize(verdict, comparisons, run.outputs) };
}
