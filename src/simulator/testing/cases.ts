// The conformance cases that have kernels, lowered, each with the problem that the page would choose.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../../driver/testing/commands.ts";
import { emitKernels } from "../../emit/kernels.ts";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { listingText } from "../../ir/listing.ts";
import { lower } from "../../lower/lower.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";

const CORPUS = join(ROOT, "src/driver/testing/corpus");

export const GPU_CASES = readdirSync(CORPUS, { recursive: true })
  .filter((path) => basename(path) === "case.json")
  .sort()
  .map((path) => ({ name: dirname(path), ...JSON.parse(readFileSync(join(CORPUS, path), "utf8")) }))
  .filter((spec) => spec.tolerance && spec.min_kernels > 0);

export async function prepareCase({ name, source, func, generator_params: generatorParams = {} }) {
  const language = source.endsWith(".py") ? "python" : "cpp";
  const text = readFileSync(join(CORPUS, name, source), "utf8");
  const pipeline = await capturePipeline(text, { language, func, generatorParams });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const problem = chooseProblem(pipeline, module);
  return { pipeline, module, problem, kernels: listingText(emitKernels(module)) };
}
