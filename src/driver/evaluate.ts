// Evaluates a source: whole, or only as far as the pipeline that the user means.

import { describeLoops } from "../emit/loop-nest.ts";
import type { Environment, Evaluation, Frontend } from "../frontend/frontend.ts";
import type { StepLimits } from "../ir/budget.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { DeviceTarget } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { SourceFile } from "../ir/source.ts";
import { lower } from "../lower/lower.ts";
import { inferInputs } from "../validate/runner/infer-inputs.ts";
import { Captures, type Choice, usesGpu } from "./captures.ts";
import { Realizer } from "./realizer.ts";

export type Offload = "none" | "parallel";

/** What lies outside a program: a terminal and a disk, or a page's console and file tabs. */
export type World = Pick<
  Environment,
  "write" | "readHeader" | "readFile" | "writeFile" | "offersSamplePicture" | "isAutoscheduled"
>;

export interface Program extends StepLimits {
  readonly frontend: Frontend;
  readonly main: SourceFile;
  readonly world: World;
  readonly offload: Offload;
  /** The GPU feature of the target that the source sees. The default is OpenCL. */
  readonly gpu?: DeviceTarget;
  readonly generatorParams: Readonly<Record<string, string>>;
  readonly choice: Choice;
}

/** How a run treats the pipelines that the program marks. */
export type Handlers = Pick<Environment, "capture" | "realize" | "notice" | "observer">;

export interface Selection {
  readonly files: readonly SourceFile[];
  readonly diagnostics: readonly Diagnostic[];
  /** Undefined exactly when one of the diagnostics is an error. */
  readonly pipeline: Pipeline | undefined;
  /** How many calls had marked a pipeline before the one that marked this. */
  readonly turn: number;
  /** The GPU feature under which the source gave it. */
  readonly gpu: DeviceTarget | undefined;
}

export function isError(diagnostic: Pick<Diagnostic, "severity">): boolean {
  return diagnostic.severity === "error";
}

export function evaluate(program: Program, handlers: Handlers): Evaluation {
  const { frontend, main, world, offload, generatorParams, choice } = program;
  const { stepLimit, loopStepLimit, checkMemory } = program;
  // Only a source that sees no GPU gives the CPU schedule, whose parallel loops are to be offloaded.
  const gpu = offload === "parallel" ? undefined : (program.gpu ?? "opencl");
  return frontend.evaluate(
    main,
    { gpu, func: choice.func, generatorParams, stepLimit, loopStepLimit, checkMemory },
    {
      ...world,
      ...handlers,
      inferInputs: (pipeline, outputs) =>
        inferInputs(lower(pipeline, { target: "cpu", offload: "none" }).module, outputs),
      describeLoops: (pipeline) =>
        describeLoops(lower(pipeline, { target: "opencl", offload: "none" })),
    },
  );
}

export function realizerFor({ world }: Program): Realizer {
  return new Realizer((text) => world.write("stdout", text));
}

/** Runs a program to its end, for its own output and exit status. */
export function runProgram(program: Program): Evaluation {
  const realizer = realizerFor(program);
  return evaluate(program, {
    capture: () => "continue",
    realize: (...call) => realizer.realize(...call),
  });
}

function objection({ exitStatus }: Evaluation, captures: Captures): Diagnostic | undefined {
  const span = { file: 0, start: 0, end: 0 };
  const { all, unmet } = captures;
  if (all.length === 0) {
    const message =
      exitStatus === 0
        ? "There is no pipeline here. Define a Func and call realize or compile_jit on it, or " +
          "register a Generator."
        : `The program ended with status ${exitStatus} before it marked a pipeline.`;
    return { severity: "error", code: "no-pipeline", message, span };
  }
  if (unmet === undefined) {
    return undefined;
  }
  // A front end knows names that a pipeline does not keep, such as that of a Generator's class.
  const names = all.map(({ name }) => name).join(", ");
  const [severity, message] =
    all.length === 1
      ? (["note", `Asked for the pipeline ${unmet}, and took the only one: ${names}.`] as const)
      : (["error", `The program marks no pipeline ${unmet}. It marks: ${names}.`] as const);
  return { severity, code: "no-such-pipeline", message, span };
}

/** A program that is only too long to finish has still marked its pipelines. */
function excused(diagnostic: Diagnostic, { all, unmet }: Captures): Diagnostic {
  if (diagnostic.code !== "running-limit" || all.length === 0 || unmet !== undefined) {
    return diagnostic;
  }
  const message = `${diagnostic.message} Only the pipelines marked before this are used.`;
  return { ...diagnostic, severity: "warning", message };
}

/** The evaluation's diagnostics, with one more if it ended well but gave not what was asked for. */
export function diagnosticsOf(evaluation: Evaluation, captures: Captures): readonly Diagnostic[] {
  const diagnostics = evaluation.diagnostics.map((diagnostic) => excused(diagnostic, captures));
  const last = diagnostics.some(isError) ? undefined : objection(evaluation, captures);
  return last ? [...diagnostics, last] : diagnostics;
}

function selectOnce(program: Program): Selection {
  const captures = new Captures(program.choice);
  const realizer = realizerFor(program);
  const turns = new WeakMap<Pipeline, number>();
  let count = 0;
  const evaluation = evaluate(program, {
    capture(pipeline) {
      turns.set(pipeline, count++);
      captures.add(pipeline);
      return captures.isSettled ? "stop" : "continue";
    },
    realize: (...call) => realizer.realizeOrRecall(...call),
  });
  const diagnostics = diagnosticsOf(evaluation, captures);
  const pipeline = diagnostics.some(isError) ? undefined : captures.chosen;
  return {
    files: evaluation.files,
    diagnostics,
    pipeline,
    turn: (pipeline && turns.get(pipeline)) ?? 0,
    gpu: program.gpu,
  };
}

/**
 * Runs a program until it is certain which pipeline is meant. Many sources put their GPU schedule
 * under a test for OpenCL alone: if CUDA gets none, it takes that one.
 */
export function selectPipeline(program: Program): Selection {
  const selection = selectOnce(program);
  const lacksGpuLoops = selection.pipeline
    ? !usesGpu(selection.pipeline)
    : selection.diagnostics.some(({ code }) => code === "no-pipeline");
  if (program.gpu !== "cuda" || program.offload === "parallel" || !lacksGpuLoops) {
    return selection;
  }
  const other = selectOnce({ ...program, gpu: "opencl" });
  if (!other.pipeline || !usesGpu(other.pipeline)) {
    return selection;
  }
  return { ...other, diagnostics: [...other.diagnostics, borrowedScheduleNote(other.pipeline)] };
}

export function borrowedScheduleNote({ span }: Pipeline): Diagnostic {
  const message =
    "The source has GPU loops only for a target with OpenCL, so CUDA uses that schedule.";
  return { severity: "note", code: "opencl-schedule", message, span };
}
