// What a workspace fixes of the problem: its Params, and the sizes of its inputs and outputs.

import type { Module } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { chooseProblem, type Given } from "../validate/problem/choose.ts";
import { fitOutputs } from "../validate/problem/fit.ts";
import { bufferInputs, checkRank } from "../validate/problem/problem.ts";
import { resolveGiven } from "./arguments.ts";
import type { Workspace } from "./workspace.ts";

/** An output with no size of its own suits the inputs'. Throws an ArgumentError or a Refusal. */
export function givenBy(workspace: Workspace, pipeline: Pipeline, module: Module): Given {
  const extents = new Map(Object.entries(workspace.extents ?? {}));
  const inputExtents = new Map<string, readonly number[]>();
  for (const input of bufferInputs(pipeline)) {
    const { name } = input.buffer;
    const sizes = extents.get(name);
    if (sizes) {
      checkRank(input, sizes.length);
      inputExtents.set(name, sizes);
      extents.delete(name);
    }
  }
  const given = resolveGiven(pipeline, Object.entries(workspace.params ?? {}), extents);
  if (inputExtents.size === 0) {
    return given;
  }
  const { params } = chooseProblem(pipeline, module, { params: given.params });
  return fitOutputs(pipeline, module, { ...given, params, inputExtents });
}
