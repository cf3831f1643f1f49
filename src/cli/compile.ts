// `offload compile`: from a source to a C project.

import { setFlagsFromString } from "node:v8";
import { strToU8 } from "fflate";
import { makeProject } from "../driver/project.ts";
import type { Target } from "../ir/module.ts";
import { type ChoiceOptions, lower } from "../lower/lower.ts";
import { type SourceOptions, withPipeline } from "./source.ts";
import { writeProject } from "./write-project.ts";

export interface CompileOptions extends Required<Pick<SourceOptions, "offload">>, ChoiceOptions {
  readonly output: string;
  readonly target: Target;
  readonly sample: boolean;
  readonly force?: boolean;
}

const DIFF_FILE = "schedule.diff";

export function compile(path: string, options: SourceOptions & CompileOptions): Promise<number> {
  const { output, target, offload, sample, force = false } = options;
  // In a run this short, deep inlining costs the optimiser's threads more than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
  return withPipeline(path, options, (pipeline, reporter) => {
    const { module, diagnostics, offersParallelOffload } = lower(pipeline, options);
    reporter.print(diagnostics);
    const { project, warning } = makeProject({ pipeline, module, omitsSample: !sample });
    reporter.print(warning ? [warning] : []);
    const diff = reporter.scheduleDiff();
    writeProject(output, diff ? new Map(project).set(DIFF_FILE, strToU8(diff)) : project, force);

    const count = module.kernels.length;
    console.log(`Wrote ${output}: ${module.name}, with ${count} kernel${count === 1 ? "" : "s"}.`);
    if (diff) {
      console.log(
        `Its ${DIFF_FILE} has the automatic schedule. Apply it with patch -p0, beside ${path}.`,
      );
    }
    if (offersParallelOffload && offload === "none" && target !== "cpu") {
      console.log("With --offload parallel, its parallel loops would become kernels.");
    }
  });
}
