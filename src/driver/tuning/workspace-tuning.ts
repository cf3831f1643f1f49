// The page's two requests: the automatic schedule of a workspace, and a search on WebGPU. Neither
// needs the written schedule to be one that can be lowered.

import type { Frontend } from "../../frontend/frontend.ts";
import { defined } from "../../ir/assert.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import type { Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { SourceFile } from "../../ir/source.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import { lower } from "../../lower/lower.ts";
import { compileKernels } from "../../opencl/compile.ts";
import { scheduleAutomatically } from "../../tune/scheduler.ts";
import type { Source } from "../../tune/source/template.ts";
import { chooseProblem, type Given } from "../../validate/problem/choose.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { randomArray } from "../../validate/problem/random.ts";
import type { OpenDevice } from "../arbitrate.ts";
import { resolveGiven } from "../arguments.ts";
import { describeProblem } from "../check.ts";
import { isError, selectPipeline } from "../evaluate.ts";
import { sourceOf } from "../reschedule.ts";
import type { Workspace } from "../workspace.ts";
import { programOf } from "../workspace-program.ts";
import { DeviceBench } from "./device-bench.ts";
import { type Trial, tune } from "./tune.ts";

export interface Proposal {
  readonly files: readonly SourceFile[];
  /** Why stages stay on the host. */
  readonly notes: readonly string[];
}

export interface Progress {
  readonly trial: Trial;
  readonly isBest: boolean;
  readonly device: string | undefined;
  /** The sizes that are timed. */
  readonly problem: readonly string[];
}

export interface SearchRequest {
  readonly workspace: Workspace;
  /** Of the images that are timed. */
  readonly side: number;
  readonly budgetMs: number;
}

function select(workspace: Workspace, frontend: Frontend): { pipeline: Pipeline; source: Source } {
  const program = programOf({ ...workspace, offload: "none" }, frontend, () => undefined);
  const selection = selectPipeline(program);
  if (!selection.pipeline) {
    throw new DiagnosticError(defined(selection.diagnostics.find(isError)));
  }
  return { pipeline: selection.pipeline, source: sourceOf(program, workspace.language, selection) };
}

export function propose(workspace: Workspace, frontend: Frontend): Proposal {
  const { files, notes } = scheduleAutomatically(select(workspace, frontend).source);
  return { files, notes: notes.map(({ message }) => message) };
}

function moduleOf(pipeline: Pipeline): Module {
  return lower(pipeline, { target: "opencl", offload: "none" }).module;
}

/** Undefined if it is refused. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return undefined;
    }
    throw error;
  }
}

/** The outputs grow, or the inputs if they are reduced to something small. */
function enlarged(pipeline: Pipeline, { inputs, outputs }: Problem, side: number): Given {
  const grown = (dims: readonly { extent: number }[]): number[] =>
    dims.map(({ extent }, dimension) =>
      dims.length === 1 ? side * side : dimension < 2 ? side : extent,
    );
  const hasImage = [...outputs.values()].some(({ length }) => length >= 2);
  const reduces = [...pipeline.funcs.values()].some(({ stages }) => stages.length > 1);
  if (hasImage || !reduces) {
    const growing = [...outputs].filter(([, dims]) => dims.length >= 2 || !hasImage);
    return { extents: new Map(growing.map(([name, dims]) => [name, grown(dims)])) };
  }
  return {
    inputs: new Map(
      [...inputs].map(([name, { type, dims }]) => [name, randomArray(type, grown(dims), 1)]),
    ),
  };
}

function problemToTime(pipeline: Pipeline, { workspace, side }: SearchRequest): Problem {
  const module = moduleOf(pipeline);
  const { params } = resolveGiven(pipeline, Object.entries(workspace.params ?? {}), []);
  const small = chooseProblem(pipeline, module, { params });
  const given = { params: small.params, isAligned: true, ...enlarged(pipeline, small, side) };
  return attempt(() => chooseProblem(pipeline, module, given)) ?? small;
}

/** Only kernels are timed, so a schedule that works on the host would seem faster than it is. */
function isAllOnDevice(pipeline: Pipeline): boolean {
  const module = attempt(() => moduleOf(pipeline));
  return module !== undefined && !someStmt(module.host, ({ kind }) => kind === "store");
}

export async function search(
  request: SearchRequest,
  frontend: Frontend,
  open: OpenDevice,
  report: (progress: Progress) => Promise<void> | void,
): Promise<void> {
  // An empty program shows whether there is a device at all.
  (await open(defined(compileKernels("").program))).dispose();
  const { pipeline, source } = select(request.workspace, frontend);
  const problem = problemToTime(scheduleAutomatically(source).pipeline, request);
  const bench = new DeviceBench(open, problem, () => performance.now(), request.budgetMs);
  await tune({
    source,
    pipeline,
    problem,
    bench,
    signal: new AbortController().signal,
    triesWritten: isAllOnDevice(pipeline),
    report: (trial, best) =>
      report({
        trial,
        isBest: trial === best,
        device: bench.device,
        problem: describeProblem(problem),
      }),
  });
}
