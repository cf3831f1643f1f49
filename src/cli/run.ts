// `offload run`: runs a pipeline in this process, on arguments in the style of Halide's RunGen.

import { writeFileSync } from "node:fs";
import { encodeNpy } from "../emit/npy.ts";
import { defined } from "../ir/assert.ts";
import { runReference } from "../validate/reference/reference.ts";
import { attempt } from "./failure.ts";
import { readRunArguments } from "./run-arguments.ts";
import { type SourceOptions, withPipeline } from "./source.ts";

export interface RunOptions extends SourceOptions {
  readonly output_extents?: readonly string[];
}

export function run(path: string, args: readonly string[], options: RunOptions): Promise<number> {
  return withPipeline(path, options, (pipeline) => {
    const { problem, destinations } = readRunArguments(
      pipeline,
      args,
      options.output_extents ?? [],
    );
    const outputs = runReference(pipeline, problem);
    for (const [name, file] of destinations) {
      const bytes = encodeNpy(defined(outputs.get(name)));
      attempt(`write ${file}`, () => writeFileSync(file, bytes));
    }
    console.log(`Ran ${pipeline.name} on the reference.`);
  });
}
