// The valid texts that the fuzzer starts from.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLES } from "../../../app/examples/examples.ts";
import { COURSE, workspaceOf } from "../../lessons/course.ts";
import type { Workspace } from "../../workspace.ts";
import { ROOT } from "../commands.ts";

const FOLDERS = [
  "bench/pipelines",
  "src/driver/testing/corpus",
  "src/frontend/cpp/testing",
  "src/frontend/python/testing",
  "src/opencl/testing/kernels",
];

function filesEndingIn(extension: string): string[] {
  return FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(extension))
      .sort()
      .map((path) => readFileSync(join(ROOT, folder, path), "utf8")),
  );
}

export const WORKSPACES: readonly Workspace[] = [
  ...EXAMPLES.map(({ workspace }) => workspace),
  ...[...COURSE.keys()].map((name) => workspaceOf({ name }, "solution")),
];

function sourcesIn(language: Workspace["language"]): string[] {
  return WORKSPACES.filter((one) => one.language === language).map(({ source }) => source);
}

export const SOURCES = {
  cpp: [...sourcesIn("cpp"), ...filesEndingIn(".cpp")],
  python: [...sourcesIn("python"), ...filesEndingIn(".py")],
};

export const WRITTEN_KERNELS = [
  ...WORKSPACES.flatMap(({ kernels }) => kernels ?? []),
  ...filesEndingIn(".cl"),
];
