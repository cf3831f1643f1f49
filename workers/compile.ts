// The compile worker: from source to loop nest, host code and kernels.

import { expose } from "comlink";
import { explore } from "../src/driver/explore.ts";
import type { Report } from "../src/driver/report.ts";
import type { Workspace } from "../src/driver/workspace.ts";
import { frontendFor } from "./frontends.ts";

const api = {
  async load(language: Workspace["language"]): Promise<void> {
    await frontendFor(language);
  },

  async compile(workspace: Workspace, preview: (report: Report) => void): Promise<Report> {
    return explore(workspace, await frontendFor(workspace.language), preview);
  },
};

export type CompileApi = typeof api;

expose(api);
