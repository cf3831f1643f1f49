// Validates kernels on the simulator. A finding makes the verdict `wrong`, whatever the outputs are.

import { emitKernels } from "../emit/kernels.ts";
import { defined } from "../ir/assert.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import { listingText } from "../ir/listing.ts";
import { compileKernels } from "../opencl/compile.ts";
import type { Program } from "../opencl/tree.ts";
import { type Finding, withTitle } from "../simulator/findings.ts";
import { Simulator, type SimulatorOptions } from "../simulator/simulator.ts";
import { BudgetExceeded } from "../validate/refusal.ts";
import { type Validation, type ValidationRequest, validate } from "../validate/validate.ts";
import type { Verdict } from "../validate/verdict/verdict.ts";

export interface Simulation {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly findings: readonly Finding[];
  /** Undefined only if there is a finding, and the run or its comparison did not end. */
  readonly validation: Validation | undefined;
  /** It can still tell what each buffer held, and who wrote it. */
  readonly simulator: Simulator;
}

/** How many times the iterations of the generated kernels an edit may always take. */
const EDIT_SLACK = 16;

function summarizeFindings([first, ...others]: readonly Finding[]): string {
  const count = others.length;
  const more = count === 1 ? "There is 1 more finding." : `There are ${count} more findings.`;
  return count === 0 ? `${first?.message}` : `${first?.message} ${more}`;
}

/** Rejects as `validate` does, unless there is a finding, which is then the likelier cause. */
export async function simulate(
  request: Omit<ValidationRequest, "device">,
  program: Program,
  options?: SimulatorOptions,
): Promise<Simulation> {
  const simulator = new Simulator(program, options);
  const { findings } = simulator;
  let validation: Validation | undefined;
  try {
    validation = await validate({ ...request, device: simulator });
  } catch (error) {
    const isExpected = error instanceof DiagnosticError || error instanceof BudgetExceeded;
    if (findings.length === 0 || !isExpected) {
      throw error;
    }
  } finally {
    simulator.dispose();
  }
  const { verdict, summary } =
    findings.length === 0 && validation !== undefined
      ? validation
      : ({ verdict: "wrong", summary: summarizeFindings(findings.map(withTitle)) } as const);
  return { verdict, summary, findings, validation, simulator };
}

function ranAway({ findings }: Simulation): boolean {
  return findings.some(({ code }) => code === "runaway-loop");
}

/**
 * Gives up early on an endless loop. If the generated kernels too come near `loopLimit` on this
 * problem, the edit runs again under the simulator's own limit, and prints again.
 */
export async function simulateEdited(
  request: Omit<ValidationRequest, "device">,
  program: Program,
  options: SimulatorOptions & { readonly loopLimit: number },
): Promise<Simulation> {
  const first = await simulate(request, program, options);
  if (!ranAway(first)) {
    return first;
  }
  const generated = defined(compileKernels(listingText(emitKernels(request.module))).program);
  const loopLimit = options.loopLimit / EDIT_SLACK;
  const usual = await simulate({ ...request, print: undefined }, generated, { loopLimit });
  return ranAway(usual) ? simulate(request, program, { ...options, loopLimit: undefined }) : first;
}
