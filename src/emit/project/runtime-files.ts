// The C files of src/runtime that a project for each target gets, by their paths in the project.

import type { Target } from "../../ir/module.ts";

const SOURCES = import.meta.glob<string>(["../../runtime/*.[ch]", "../../runtime/tools/*.[ch]"], {
  query: "?raw",
  import: "default",
  eager: true,
});

/** A file whose name holds the mark belongs to that target alone. */
const MARKS: Readonly<Record<Target, string>> = {
  opencl: "opencl",
  cuda: "cuda",
  cpu: "no_device",
};

/** Serves any device, and so not the CPU alone. */
const PROGRAMS = "core_programs";

export function runtimeFiles(target: Target): Map<string, string> {
  const foreign = Object.values(MARKS).filter((mark) => mark !== MARKS[target]);
  if (target === "cpu") {
    foreign.push(PROGRAMS);
  }
  return new Map(
    Object.entries(SOURCES)
      .map(([path, text]) => [path.slice("../../".length), text] as const)
      .filter(([path]) => !foreign.some((mark) => path.includes(mark))),
  );
}
