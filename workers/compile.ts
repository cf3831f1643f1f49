// The compile worker: from source to loop nest, host code and kernels.

import { explore } from "../src/driver/explore.ts";
import type { Report } from "../src/driver/report.ts";
import type { Workspace } from "../src/driver/workspace.ts";
import { commonApi } from "./common.ts";
import { frontendFor } from "./frontends.ts";

export const api = {
  ...commonApi,

  async compile(workspace: Workspace, preview: (report: Report) => void): Promise<Report> {
    return explore(workspace, await frontendFor(workspace.language), preview);
  },

  /** Compiles for no other reason than to have the engine optimise the compiler. */
  async rehearse(workspace: Workspace): Promise<void> {
    await api.compile(workspace, () => undefined);
  },
};

export type CompileApi = typeof api;
