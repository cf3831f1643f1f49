// Lowers a workspace's pipeline afresh, as validation and the download do in workers of their own.

import type { Frontend } from "../frontend/frontend.ts";
import { defined } from "../ir/assert.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { type Lowered, lower } from "../lower/lower.ts";
import type { Given } from "../validate/problem/choose.ts";
import { isError, selectPipeline } from "./evaluate.ts";
import { givenBy } from "./given.ts";
import type { Workspace } from "./workspace.ts";
import { programOf } from "./workspace-program.ts";

export interface Rebuilt {
  readonly pipeline: Pipeline;
  readonly module: Module;
  readonly lowered: Lowered;
  readonly given: Given;
}

/** Throws a DiagnosticError or an ArgumentError. */
export function rebuild(workspace: Workspace, frontend: Frontend): Rebuilt {
  const program = programOf(workspace, frontend, () => undefined);
  const { pipeline, diagnostics } = selectPipeline(program);
  if (!pipeline) {
    throw new DiagnosticError(defined(diagnostics.find(isError)));
  }
  const { hybrid, localVariants, gpuRatio, variant } = workspace;
  const lowered = lower(pipeline, {
    target: "opencl",
    offload: program.offload,
    hybrid,
    localVariants,
  });
  const module = { ...lowered.module, settings: { gpuRatio, variant } };
  return { pipeline, module, lowered, given: givenBy(workspace, pipeline, module) };
}
