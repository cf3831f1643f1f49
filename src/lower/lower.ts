// Lowers a Pipeline to a Module. What the schedule does not allow is thrown as a DiagnosticError.

import { withinStack } from "../ir/depth.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Block } from "../ir/stmt.ts";
import { someStmt, statementsOf } from "../ir/traverse-stmt.ts";
import { GENERATING, SCHEDULING } from "./passes.ts";
import type { ChoiceOptions, LowerOptions, Pass, PassContext, Program } from "./program.ts";
import { hasGpuLoop } from "./statements.ts";

export type { ChoiceOptions, LowerOptions };

export interface Snapshot {
  readonly name: string;
  readonly why: string;
  readonly program: Program;
}

export interface Lowered {
  readonly module: Module;
  /** The scheduled loops, with Funcs still realized, produced and provided. */
  readonly nest: Block;
  /** Warnings and notes. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether there are parallel loops and no GPU loop. */
  readonly offersParallelOffload: boolean;
  /** The program after each pass. */
  readonly snapshots: readonly Snapshot[];
}

function toModule(
  { pipeline, body, footprints, choices }: Program,
  { target }: LowerOptions,
): Module {
  return {
    name: pipeline.name,
    target,
    inputs: pipeline.inputs,
    outputs: pipeline.outputs.flatMap((output) => output.buffers),
    host: body,
    kernels: statementsOf(body).flatMap((stmt) => (stmt.kind === "launch" ? [stmt.kernel] : [])),
    footprints,
    choices,
    strictFloat: pipeline.strictFloat,
    origin: { span: pipeline.span },
  };
}

function runPasses(pipeline: Pipeline, options: LowerOptions): Lowered {
  // Specializations and unrolling meet one directive many times.
  const diagnostics = new Map<string, Diagnostic>();
  const context: PassContext = {
    options,
    report: (diagnostic) => diagnostics.set(diagnostic.message, diagnostic),
  };
  const snapshots: Snapshot[] = [];
  const apply = (before: Program, { name, why, run }: Pass): Program => {
    const program = run(before, context);
    snapshots.push({ name, why, program });
    return program;
  };
  const start: Program = {
    pipeline,
    body: [],
    tileChecks: [],
    footprints: new Map(),
    tiles: new Map(),
    layoutVariables: new Map(),
    images: new Map(),
    bandings: new Map(),
    choices: {},
  };
  const scheduled = SCHEDULING.reduce(apply, start);
  const finished = GENERATING.reduce(apply, scheduled);
  const nest = scheduled.body;
  return {
    module: toModule(finished, options),
    nest,
    diagnostics: [...diagnostics.values()],
    offersParallelOffload:
      !hasGpuLoop(nest) &&
      someStmt(nest, (stmt) => stmt.kind === "for" && stmt.mode === "parallel"),
    snapshots,
  };
}

export function lower(pipeline: Pipeline, options: LowerOptions): Lowered {
  return withinStack(pipeline.span, () => runPasses(pipeline, options));
}
