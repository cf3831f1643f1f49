import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CASES } from "../../driver/testing/cases.ts";
import { capturePipeline } from "../testing/capture.ts";

const BENCHMARKS = "bench/pipelines";

const cases = CASES.filter(({ language, error }) => language === "cpp" && error === undefined);

test.each(cases)("$name has its case's outputs", async (entry) => {
  const { folder, source, func, outputs, generator_params: generatorParams = {} } = entry;
  const pipeline = await capturePipeline(readFileSync(join(folder, source), "utf8"), {
    func,
    generatorParams,
  });
  const names = pipeline.outputs.flatMap(({ buffers }) => buffers.map(({ buffer }) => buffer.name));
  expect(names.toSorted()).toEqual(Object.keys(outputs).toSorted());
});

test.each(readdirSync(BENCHMARKS))("%s is named as it is registered", async (file) => {
  const pipeline = await capturePipeline(readFileSync(join(BENCHMARKS, file), "utf8"));
  expect(`${pipeline.name}.cpp`).toBe(file);
});
