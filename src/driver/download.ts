// The zip behind the page's Download button.

import type { Frontend } from "../frontend/frontend.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import { lower } from "../lower/lower.ts";
import { ArgumentError } from "./arguments.ts";
import { makeProject, type ProjectRequest, zipProject } from "./project.ts";
import { type Rebuilt, rebuild } from "./rebuild.ts";
import type { Workspace } from "./workspace.ts";

export interface Download {
  readonly file?: { readonly name: string; readonly zip: Uint8Array<ArrayBuffer> };
  /** Why there is no zip, or what the zip lacks. */
  readonly message?: string;
}

/** An edit of the kernels is OpenCL C, so it has no place in a project for CUDA. */
function requestFor(workspace: Workspace, rebuilt: Rebuilt): ProjectRequest {
  const { target, kernels, offload = "none", hybrid, localVariants } = workspace;
  if (target !== "cuda") {
    return { ...rebuilt, kernels };
  }
  const { module } = lower(rebuilt.pipeline, { target, offload, hybrid, localVariants });
  return { ...rebuilt, module: { ...module, settings: rebuilt.module.settings } };
}

export function prepareDownload(workspace: Workspace, frontend: Frontend): Download {
  try {
    const rebuilt = rebuild(workspace, frontend);
    const { project, warning } = makeProject(requestFor(workspace, rebuilt));
    const name = `${rebuilt.module.name.replace(/[^\p{L}\p{N}_-]/gu, "_")}.zip`;
    return { file: { name, zip: zipProject(project) }, message: warning?.message };
  } catch (error) {
    if (error instanceof DiagnosticError || error instanceof ArgumentError) {
      return { message: `There is nothing to download. ${error.message}` };
    }
    throw error;
  }
}
