// From C++ source to what buildProject takes.

import { readFileSync } from "node:fs";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import type { Target } from "../../ir/module.ts";
import { lower } from "../../lower/lower.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { expectationsOf } from "../../validate/verdict/expectation.ts";
import type { ProjectOptions } from "../project.ts";

export function benchmarkSource(name: string) {
  return readFileSync(new URL(`../../../bench/pipelines/${name}.cpp`, import.meta.url), "utf8");
}

export async function compiled(
  source: string,
  target: Target = "opencl",
  choices = {},
): Promise<ProjectOptions> {
  const pipeline = await capturePipeline(source);
  const { module } = lower(pipeline, { target, offload: "none", ...choices });
  const problem = chooseProblem(pipeline, module);
  const { inputs, params } = problem;
  return { module, sample: { inputs, params, outputs: expectationsOf(pipeline, problem) } };
}
