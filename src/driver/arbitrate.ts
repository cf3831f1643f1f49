// Validates kernels on both devices, and decides whose verdict counts.
//
// The simulator always runs first, so that a faulty or endless kernel never reaches the GPU. Its
// arithmetic is strict, so where the two disagree it speaks for the kernel.

import { defined, nth } from "../ir/assert.ts";
import { DEFAULT_SETTINGS, VARIANTS, type Variant } from "../ir/choices.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { type Device, DeviceError } from "../opencl/device.ts";
import type { Program } from "../opencl/tree.ts";
import { bytesIn, countElements } from "../validate/arrays.ts";
import { chooseProblem, type Given } from "../validate/problem/choose.ts";
import { vectorAlignment } from "../validate/problem/fast-paths.ts";
import type { Arrays, Problem } from "../validate/problem/problem.ts";
import { INTERACTIVE_BUDGET } from "../validate/reference/budget.ts";
import { Refusal } from "../validate/refusal.ts";
import { runOnDevice } from "../validate/runner/run.ts";
import { judgeRun, type Validation, type ValidationRequest } from "../validate/validate.ts";
import type { Verdict } from "../validate/verdict/verdict.ts";
import { type Simulation, simulate } from "./simulation.ts";

/** Rejects with a DeviceError if there is no GPU that can run the program. */
export type OpenDevice = (program: Program) => Promise<Device>;

export interface Case {
  readonly pipeline: Pipeline;
  readonly module: Module;
  readonly given: Given;
  readonly program: Program;
  readonly isEdited: boolean;
}

export interface Ruling {
  readonly verdict: Verdict;
  readonly summary: string;
  /** What gave the verdict. Undefined if there is no kernel. */
  readonly device: Pick<Device, "kind" | "name"> | undefined;
  /** Set if the devices disagree. */
  readonly suspect?: "kernel" | "device";
  /** What the verdict is about. */
  readonly problem: Problem;
  /** The simulator's run, which is of that same problem whenever the verdict is `wrong`. */
  readonly simulation: Simulation;
}

type GpuResult = Validation & { readonly device: Ruling["device"] };

/** A problem with more elements than this in one buffer is first tried at a size of our choice. */
const SMALL_BUFFER = 2 ** 18;
/** A few seconds of one work-group. Generated loops all end, so they get the simulator's default. */
export const EDITED_LOOP_LIMIT = 2 ** 24;

export function smallVersionOf(
  problem: Problem,
  { pipeline, module, given }: Pick<Case, "pipeline" | "module" | "given">,
): Problem {
  const shapes = [...problem.outputs.values(), ...[...problem.inputs.values()].map((a) => a.dims)];
  if (shapes.every((dims) => countElements(dims) <= SMALL_BUFFER)) {
    return problem;
  }
  try {
    return chooseProblem(pipeline, module, { params: given.params });
  } catch (error) {
    if (error instanceof Refusal) {
      return problem;
    }
    throw error;
  }
}

function haveSameBytes(a: Arrays, b: Arrays): boolean {
  return [...a].every(([name, { elements }]) => {
    const others = bytesIn(defined(b.get(name)).elements);
    return bytesIn(elements).every((byte, index) => byte === others[index]);
  });
}

/** Gives the reason if the GPU cannot run the kernels. `known` is a judged run of the problem. */
async function runOnGpu(
  request: ValidationRequest,
  open: () => Promise<Device>,
  known: Validation | undefined,
): Promise<GpuResult | string> {
  let device: Device | undefined;
  try {
    device = await open();
    const run = await runOnDevice(request.module, request.problem, device);
    const isKnown = known !== undefined && haveSameBytes(run.outputs, known.outputs);
    const validation = isKnown ? known : judgeRun(request, run);
    return { ...validation, device: { kind: device.kind, name: device.name } };
  } catch (error) {
    if (error instanceof DiagnosticError && error.diagnostic.code === "runaway-loop") {
      return "A loop is longer than WebGPU is allowed to run.";
    }
    if (error instanceof DeviceError) {
      return error.message.replace(/\.?$/, ".");
    }
    throw error;
  } finally {
    device?.dispose();
  }
}

function bySimulator(problem: Problem, simulation: Simulation, remark?: string): Ruling {
  const { verdict, summary, simulator } = simulation;
  const device: Ruling["device"] = { kind: simulator.kind, name: simulator.name };
  return {
    verdict,
    summary: remark ? `${summary} ${remark}` : summary,
    device,
    problem,
    simulation,
  };
}

function byGpu(problem: Problem, simulation: Simulation, gpu: GpuResult): Ruling {
  return { verdict: gpu.verdict, summary: gpu.summary, device: gpu.device, problem, simulation };
}

export function isPass(verdict: Verdict): boolean {
  return verdict === "exact" || verdict === "within-rounding";
}

/** Both have run the same problem. */
function weigh(problem: Problem, simulation: Simulation, gpu: GpuResult): Ruling {
  if (simulation.verdict === "wrong" && gpu.verdict !== "wrong") {
    const remark =
      "WebGPU does not show this. Suspect the kernel: it counts on what only some devices do.";
    return { ...bySimulator(problem, simulation, remark), suspect: "kernel" };
  }
  if (gpu.verdict === "wrong" && isPass(simulation.verdict)) {
    const remark = `WebGPU disagrees: ${gpu.summary} Suspect that device, or the translation to WGSL, and not the kernel.`;
    return { ...bySimulator(problem, simulation, remark), suspect: "device" };
  }
  return byGpu(problem, simulation, gpu);
}

async function rule(subject: Case, problem: Problem, open: OpenDevice): Promise<Ruling> {
  const { pipeline, module, program, isEdited } = subject;
  const request = { pipeline, module, problem, budget: INTERACTIVE_BUDGET };
  if (module.kernels.length === 0) {
    return { ...bySimulator(problem, await simulate(request, program)), device: undefined };
  }

  const small = smallVersionOf(problem, subject);
  const loopLimit = isEdited ? EDITED_LOOP_LIMIT : undefined;
  const trial = await simulate({ ...request, problem: small }, program, { loopLimit });
  if (trial.findings.length > 0 || (small !== problem && trial.verdict === "wrong")) {
    return bySimulator(small, trial);
  }

  const known = small === problem ? trial : undefined;
  const gpu = await runOnGpu(request, () => open(program), known?.validation);
  if (known === undefined && typeof gpu !== "string" && gpu.verdict !== "wrong") {
    return byGpu(problem, trial, gpu);
  }
  const simulation = known ?? (await simulate(request, program));
  if (typeof gpu === "string" || simulation.findings.length > 0) {
    return bySimulator(problem, simulation, typeof gpu === "string" ? gpu : undefined);
  }
  return weigh(problem, simulation, gpu);
}

async function ruleOnAllPaths(subject: Case, open: OpenDevice): Promise<Ruling> {
  const { pipeline, module, given } = subject;
  const ruling = await rule(subject, chooseProblem(pipeline, module, given), open);
  if (!isPass(ruling.verdict) || vectorAlignment(module) === 1) {
    return ruling;
  }
  // Rows of an awkward length never reach the lines that move aligned vectors.
  const aligned = chooseProblem(pipeline, module, { ...given, isAligned: true });
  const second = await rule(subject, aligned, open);
  return second.verdict === "wrong" ? second : ruling;
}

function withVariant(subject: Case, variant: Variant): Case {
  const { module } = subject;
  return { ...subject, module: { ...module, settings: { ...module.settings, variant } } };
}

/** The worse of the two counts, and of equals the one that the settings pick. */
async function ruleOnVariants(subject: Case, open: OpenDevice): Promise<Ruling> {
  const picked = subject.module.settings?.variant ?? DEFAULT_SETTINGS.variant;
  const rulings: Ruling[] = [];
  for (const variant of [picked, ...VARIANTS.filter((other) => other !== picked)]) {
    const ruling = await ruleOnAllPaths(withVariant(subject, variant), open);
    if (!isPass(ruling.verdict)) {
      return { ...ruling, summary: `With the ${variant} variant: ${ruling.summary}` };
    }
    rulings.push(ruling);
  }
  const worse = rulings.find(({ verdict }) => verdict !== "exact") ?? nth(rulings, 0);
  return { ...worse, summary: `${worse.summary} Both variants pass.` };
}

/** Rejects with a Refusal, with BudgetExceeded, or if a kernel's signature does not fit. */
export function arbitrate(subject: Case, open: OpenDevice): Promise<Ruling> {
  const hasVariants = subject.module.choices.usesLocal !== undefined;
  return hasVariants ? ruleOnVariants(subject, open) : ruleOnAllPaths(subject, open);
}
