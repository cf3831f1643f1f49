import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { capturePipeline } from "../testing/capture.ts";

function sourcesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".cpp")).map((name) => join(folder, name));
}

const cases = sourcesIn("src/driver/testing/corpus")
  .map((path) => ({ path, ...JSON.parse(readFileSync(join(dirname(path), "case.json"), "utf8")) }))
  .filter(({ error }) => error === undefined);

test.each(cases)("$path has its case's outputs", async (entry) => {
  const { path, func, outputs, generator_params: generatorParams = {} } = entry;
  const pipeline = await capturePipeline(readFileSync(path, "utf8"), { func, generatorParams });
  const names = pipeline.outputs.flatMap(({ buffers }) => buffers.map(({ buffer }) => buffer.name));
  expect(names.toSorted()).toEqual(Object.keys(outputs).toSorted());
});

test.each(sourcesIn("bench/pipelines"))("%s is named as it is registered", async (path) => {
  const pipeline = await capturePipeline(readFileSync(path, "utf8"));
  expect(path).toBe(join("bench/pipelines", `${pipeline.name}.cpp`));
});
