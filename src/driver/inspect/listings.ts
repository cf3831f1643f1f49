// The generated code of a workspace that is not the one in the panes.

import { explore } from "../explore.ts";
import type { Generated } from "../report.ts";
import type { Subject } from "./subject.ts";

export function listings({ workspace, frontend }: Subject): Generated | undefined {
  return explore(workspace, frontend, () => undefined).generated;
}
