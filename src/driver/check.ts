// The page's verdict: runs the text of the kernels on a device, under the host program's plan, and
// compares the result with the reference.

import { emitKernels } from "../emit/kernels.ts";
import type { Frontend } from "../frontend/frontend.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import { type Listing, listingText } from "../ir/listing.ts";
import { compileKernels } from "../opencl/compile.ts";
import { type Device, DeviceError } from "../opencl/device.ts";
import type { Program } from "../opencl/tree.ts";
import { chooseProblem } from "../validate/problem/choose.ts";
import type { Problem } from "../validate/problem/problem.ts";
import { INTERACTIVE_BUDGET } from "../validate/reference/budget.ts";
import { BudgetExceeded } from "../validate/refusal.ts";
import { type Validation, validate } from "../validate/validate.ts";
import { translateForDisplay } from "../wgsl/translate.ts";
import { ArgumentError } from "./arguments.ts";
import { type Rebuilt, rebuild } from "./rebuild.ts";
import { KERNELS_FILE, type Located, locate } from "./report.ts";
import type { Workspace } from "./workspace.ts";

/** Spans in the kernels' text have this file number, which no source file can have. */
const KERNELS_FILE_ID = -1;

export interface Outcome {
  readonly verdict: Validation["verdict"] | "error";
  readonly summary: string;
  /** What ran the kernels, if anything did. */
  readonly device?: Pick<Device, "kind" | "name">;
  /** The buffers' sizes and the parameters' values, such as `input 67×45`. */
  readonly problem?: readonly string[];
  /** Those in the kernels' text. */
  readonly diagnostics: readonly Located[];
}

export type OpenDevice = (program: Program) => Promise<Device>;

function describeProblem({ inputs, outputs, params }: Problem): string[] {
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
    return { verdict: "error", summary: error.message, diagnostics };
  }
  if (error instanceof ArgumentError) {
    return { verdict: "error", summary: error.message, diagnostics: [] };
  }
  throw error;
}

async function run(rebuilt: Rebuilt, kernels: string, open: OpenDevice): Promise<Outcome> {
  const { pipeline, module, given } = rebuilt;
  const compiled = compileKernels(kernels, KERNELS_FILE_ID);
  const diagnostics = locateInKernels(compiled.diagnostics, kernels);
  if (!compiled.program) {
    return { verdict: "error", summary: `${KERNELS_FILE} does not compile.`, diagnostics };
  }
  const problem = chooseProblem(pipeline, module, given);
  const device = module.kernels.length > 0 ? await open(compiled.program) : undefined;
  try {
    const budget = INTERACTIVE_BUDGET;
    const { verdict, summary } = await validate({ pipeline, module, problem, device, budget });
    return {
      verdict,
      summary,
      device: device && { kind: device.kind, name: device.name },
      problem: describeProblem(problem),
      diagnostics,
    };
  } finally {
    device?.dispose();
  }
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
    return await run(rebuilt, kernels, open);
  } catch (error) {
    return failure(error, kernels);
  }
}

/** The WGSL that stands for the kernels on WebGPU, unless they do not compile. */
export function translateKernels(kernels: string): Listing | undefined {
  const { program } = compileKernels(kernels);
  return program && translateForDisplay(program);
}
