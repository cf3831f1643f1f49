// The zip behind the page's Download button.

import type { Frontend } from "../frontend/frontend.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import { ArgumentError } from "./arguments.ts";
import { makeProject, zipProject } from "./project.ts";
import { rebuild } from "./rebuild.ts";
import type { Workspace } from "./workspace.ts";

export interface Download {
  readonly file?: { readonly name: string; readonly zip: Uint8Array<ArrayBuffer> };
  /** Why there is no zip, or what the zip lacks. */
  readonly message?: string;
}

export function prepareDownload(workspace: Workspace, frontend: Frontend): Download {
  try {
    const rebuilt = rebuild(workspace, frontend);
    const { project, warning } = makeProject({ ...rebuilt, kernels: workspace.kernels });
    const name = `${rebuilt.module.name.replace(/[^\p{L}\p{N}_-]/gu, "_")}.zip`;
    return { file: { name, zip: zipProject(project) }, message: warning?.message };
  } catch (error) {
    if (error instanceof DiagnosticError || error instanceof ArgumentError) {
      return { message: `There is nothing to download. ${error.message}` };
    }
    throw error;
  }
}
