// The download: the generated project, with the sample data that `make check` runs on.

import { strToU8, zipSync } from "fflate";
import { buildProject } from "../emit/project.ts";
import type { Sample } from "../emit/sample.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { cleanSource } from "../preprocessor/clean.ts";
import { chooseProblem, type Given } from "../validate/problem/choose.ts";
import { INTERACTIVE_BUDGET } from "../validate/reference/budget.ts";
import { BudgetExceeded } from "../validate/refusal.ts";
import { expectationsOf } from "../validate/verdict/expectation.ts";
import { tuningShapes } from "./tuning-shapes.ts";

/** Contents by relative path. */
export type Project = ReadonlyMap<string, Uint8Array>;

export interface ProjectRequest {
  readonly pipeline: Pipeline;
  readonly module: Module;
  /** Edited text, to ship in place of the generated kernels. */
  readonly kernels?: string;
  readonly given?: Given;
  readonly omitsSample?: boolean;
}

/** Less than a validation takes on, since a sample needs the interval of every element. */
const SAMPLE_WORK = 4e6;

function sampleFor({ pipeline, module, given }: ProjectRequest): Sample {
  const wishes = { work: SAMPLE_WORK, isAligned: true, mayShortenLoops: true };
  const problem = chooseProblem(pipeline, module, { ...wishes, ...given });
  const outputs = expectationsOf(pipeline, problem, INTERACTIVE_BUDGET);
  return { ...problem, outputs, tuningShapes: tuningShapes(pipeline, module, problem) };
}

/** A pipeline for which no sample can be found still gets its project, with a warning. */
export function makeProject(request: ProjectRequest): { project: Project; warning?: Diagnostic } {
  let sample: Sample | undefined;
  let warning: Diagnostic | undefined;
  try {
    sample = request.omitsSample ? undefined : sampleFor(request);
  } catch (error) {
    if (!(error instanceof DiagnosticError || error instanceof BudgetExceeded)) {
      throw error;
    }
    const message = `The project has no sample data for \`make check\`. ${error.message}`;
    warning = { severity: "warning", code: "no-sample", message, span: request.pipeline.span };
  }
  const kernels = request.kernels && cleanSource(request.kernels, 0);
  const files = buildProject({ module: request.module, kernels, sample });
  const project = new Map<string, Uint8Array>();
  for (const [path, contents] of files) {
    project.set(path, typeof contents === "string" ? strToU8(contents) : contents);
  }
  return { project, warning };
}

export function zipProject(project: Project): Uint8Array<ArrayBuffer> {
  // A zip holds local times. One from the past cannot lie in the future for `make`, anywhere.
  return zipSync(Object.fromEntries(project), { mtime: new Date(2020, 0, 1) });
}
