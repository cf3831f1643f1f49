// A workspace as a program. Its world is its own tabs and its own memory: a link reaches no file.

import type { Frontend } from "../frontend/frontend.ts";
import { LIMITS } from "../ir/limits.ts";
import type { Program, World } from "./evaluate.ts";
import { MAIN_FILE_NAMES, type Workspace } from "./workspace.ts";

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function programOf(
  workspace: Workspace,
  frontend: Frontend,
  write: World["write"],
): Program {
  const { language, source, headers = [], func, pipeline, offload = "none" } = workspace;
  const settings = Object.entries(workspace.generatorParams ?? {});
  const writtenFiles = new Map<string, Uint8Array>();
  return {
    frontend,
    main: { name: MAIN_FILE_NAMES[language], text: source },
    world: {
      write,
      readHeader: (name) =>
        headers.find((header) => header.name === name) ??
        headers.find((header) => header.name === baseName(name)),
      readFile: (path) => writtenFiles.get(path),
      writeFile: (path, bytes) => writtenFiles.set(path, bytes),
      offersSamplePicture: true,
    },
    offload,
    gpu: workspace.target,
    generatorParams: Object.fromEntries(settings.map(([name, value]) => [name, String(value)])),
    choice: { func, pipeline },
    stepLimit: LIMITS.steps.most,
  };
}
