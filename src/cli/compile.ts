// `offload compile`: from a source to a C project.

import { setFlagsFromString } from "node:v8";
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

export function compile(path: string, options: SourceOptions & CompileOptions): Promise<number> {
  const { output, target, offload, sample, force = false } = options;
  // In a run this short, deep inlining costs the optimiser's threads more than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
  return withPipeline(path, options, (pipeline, reporter) => {
    const { module, diagnostics, offersParallelOffload } = lower(pipeline, options);
    reporter.print(diagnostics);
    const { project, warning } = makeProject({ pipeline, module, omitsSample: !sample });
    reporter.print(warning ? [warning] : []);
    writeProject(output, project, force);

    const count = module.kernels.length;
    console.log(`Wrote ${output}: ${module.name}, with ${count} kernel${count === 1 ? "" : "s"}.`);
    if (offersParallelOffload && offload === "none" && target !== "cpu") {
      console.log("With --offload parallel, its parallel loops would become kernels.");
    }
  });
}
