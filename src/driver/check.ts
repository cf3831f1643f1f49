// The page's verdict: runs the text of the kernels on the simulator and on WebGPU, under the host
// program's plan, and compares the result with the reference.

import { emitKernels } from "../emit/kernels.ts";
import type { Frontend } from "../frontend/frontend.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import { type Listing, listingText } from "../ir/listing.ts";
import { compileKernels } from "../opencl/compile.ts";
import { DeviceError } from "../opencl/device.ts";
import { diagnosticsOf, withTitle } from "../simulator/findings.ts";
import type { Problem } from "../validate/problem/problem.ts";
import { INTERACTIVE_BUDGET } from "../validate/reference/budget.ts";
import { BudgetExceeded } from "../validate/refusal.ts";
import { translateForDisplay } from "../wgsl/translate.ts";
import { arbitrate, type OpenDevice, type Ruling } from "./arbitrate.ts";
import { ArgumentError } from "./arguments.ts";
import type { Mismatch } from "./mismatch.ts";
import { packMismatch } from "./pack-mismatch.ts";
import { type Rebuilt, rebuild } from "./rebuild.ts";
import { KERNELS_FILE, type Located, locate } from "./report.ts";
import type { Workspace } from "./workspace.ts";
import { findWrongStage } from "./wrong-stage.ts";

/** Spans in the kernels' text have this file number, which no source file can have. */
const KERNELS_FILE_ID = -1;

const LAUNCH_MISFITS = ["missing-kernel", "signature-mismatch", "group-size-mismatch"];

export interface Outcome {
  readonly verdict: Ruling["verdict"] | "error";
  readonly summary: string;
  /** What gave the verdict, if any kernel ran. */
  readonly device?: Ruling["device"];
  readonly suspect?: Ruling["suspect"];
  /** The buffers' sizes and the parameters' values, such as `input 67×45`. */
  readonly problem?: readonly string[];
  /** Those in the kernels' text. A finding is an error, then perhaps a note. */
  readonly diagnostics: readonly Located[];
  /** Set if the simulator ran to the end, and its values are wrong. */
  readonly mismatch?: Mismatch;
}

export function describeProblem({ inputs, outputs, params }: Problem): string[] {
  const shapes = [...[...inputs].map(([name, { dims }]) => [name, dims] as const), ...outputs];
  return [
    ...shapes.map(([name, dims]) => `${name} ${dims.map((dim) => dim.extent).join("×")}`.trim()),
    ...[...params].map(([name, value]) => `${name} = ${shortNumber(value)}`),
  ];
}

function shortNumber(value: number | bigint): string {
  return String(
    typeof value === "bigint" || Number.isInteger(value) ? value : +value.toPrecision(6),
  );
}

function locateInKernels(diagnostics: readonly Diagnostic[], text: string): Located[] {
  const own = diagnostics
    .filter(({ span }) => span.file === KERNELS_FILE_ID)
    .map(({ fix: _, span, ...rest }) => ({ ...rest, span: { ...span, file: 0 } }));
  return locate(own, [{ name: KERNELS_FILE, text }]);
}

/** Rethrows what is our bug. */
function failure(error: unknown, kernels: string): Outcome {
  if (error instanceof BudgetExceeded) {
    return { verdict: "inconclusive", summary: error.message, diagnostics: [] };
  }
  if (error instanceof DeviceError) {
    const reason = error.message.replace(/\.$/, "");
    const summary = `${reason}. Nothing was checked here; \`make check\` in the zip does it on OpenCL.`;
    return { verdict: "inconclusive", summary, diagnostics: [] };
  }
  if (error instanceof DiagnosticError) {
    const diagnostics = locateInKernels([error.diagnostic], kernels);
    const summary = LAUNCH_MISFITS.includes(error.diagnostic.code)
      ? `${KERNELS_FILE} no longer fits the host's launch. ${error.message}`
      : error.message;
    return { verdict: "error", summary, diagnostics };
  }
  if (error instanceof ArgumentError) {
    return { verdict: "error", summary: error.message, diagnostics: [] };
  }
  throw error;
}

async function run(
  rebuilt: Rebuilt,
  kernels: string,
  isEdited: boolean,
  open: OpenDevice,
): Promise<Outcome> {
  const { program, diagnostics } = compileKernels(kernels, KERNELS_FILE_ID);
  if (!program) {
    const summary = `${KERNELS_FILE} does not compile.`;
    return { verdict: "error", summary, diagnostics: locateInKernels(diagnostics, kernels) };
  }
  const ruling = await arbitrate({ ...rebuilt, program, isEdited }, open);
  const { verdict, summary, device, suspect, problem, simulation } = ruling;
  const found = simulation.findings.map(withTitle).flatMap(diagnosticsOf);
  const stage = findWrongStage({ ...rebuilt, problem, budget: INTERACTIVE_BUDGET }, simulation);
  return {
    verdict,
    summary,
    device,
    suspect,
    problem: describeProblem(problem),
    diagnostics: locateInKernels([...diagnostics, ...found], kernels),
    mismatch: stage && packMismatch(stage, kernels),
  };
}

export async function check(
  workspace: Workspace,
  frontend: Frontend,
  open: OpenDevice,
): Promise<Outcome> {
  let kernels = "";
  try {
    const rebuilt = rebuild(workspace, frontend);
    kernels = workspace.kernels ?? listingText(emitKernels(rebuilt.module));
    return await run(rebuilt, kernels, workspace.kernels !== undefined, open);
  } catch (error) {
    return failure(error, kernels);
  }
}

/** The WGSL that stands for the kernels on WebGPU, unless they do not compile. */
export function translateKernels(kernels: string): Listing | undefined {
  const { program } = compileKernels(kernels);
  return program && translateForDisplay(program);
}
