// The reference, the intervals and the choice of problem, against real Halide's results.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { decodeNpy } from "../driver/data/npy.ts";
import { VALUE_CASES } from "../driver/testing/cases.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { wrap } from "../ir/arithmetic.ts";
import { isFloat } from "../ir/type.ts";
import { lower } from "../lower/lower.ts";
import { chooseProblem } from "./problem/choose.ts";
import { scalarInputs } from "./problem/problem.ts";
import { INTERACTIVE_BUDGET } from "./reference/budget.ts";
import { validate } from "./validate.ts";
import { compareOutputs, expectationsOf } from "./verdict/expectation.ts";

const BENCH = fileURLToPath(new URL("../../bench/pipelines", import.meta.url));

const CASES = VALUE_CASES.map((spec) => ({ ...spec, source: join(spec.folder, spec.source) }));

const BENCHMARKS = readdirSync(BENCH).map((name) => ({ name, source: join(BENCH, name) }));

function capture({ source, func, generator_params: generatorParams = {} }) {
  const language = source.endsWith(".py") ? "python" : "cpp";
  return capturePipeline(readFileSync(source, "utf8"), { language, func, generatorParams });
}

function mapEntries(table, change) {
  return new Map(Object.entries(table ?? {}).map(([name, value]) => [name, change(value)]));
}

/** One step off for integers, and a thousandth of the largest value for floats. */
function nudged({ type, dims, elements }) {
  const largest = elements.reduce((most, value) => Math.max(most, Math.abs(Number(value))), 0);
  const nudge = (value) =>
    isFloat(type) ? value + largest / 1000 : wrap(type, BigInt(value) + 1n);
  return { type, dims, elements: elements.map(nudge) };
}

test.each(CASES)("Halide's result for $name is accepted, and a nudged one is not", async (spec) => {
  const pipeline = await capture(spec);
  const load = (file) => decodeNpy(file, readFileSync(join(spec.folder, file)));
  const outputs = mapEntries(spec.outputs, ({ file }) => load(file));
  const problem = {
    params: new Map(
      scalarInputs(pipeline).map(({ variable: { name, type }, value }) => [
        name,
        wrap(type, Number(spec.params?.[name] ?? value)),
      ]),
    ),
    inputs: mapEntries(spec.inputs, load),
    outputs: new Map([...outputs].map(([name, { dims }]) => [name, dims])),
  };

  const inexact = spec.wide_intervals ? ["within-rounding", "inconclusive"] : ["within-rounding"];
  const accepted = spec.tolerance.abs === 0 ? ["exact"] : ["exact", ...inexact];
  for (const { verdict, first } of compareOutputs(pipeline, problem, outputs)) {
    expect(accepted, `${first?.coordinates}: ${first?.actual}`).toContain(verdict);
  }
  if (spec.wide_intervals) {
    return;
  }
  const wrong = new Map([...outputs].map(([name, array]) => [name, nudged(array)]));
  for (const { name, counts } of compareOutputs(pipeline, problem, wrong)) {
    expect(counts.wrong, name).toBeGreaterThan(0.9 * outputs.get(name).elements.length);
  }
});

test.each([...CASES.filter((spec) => !spec.only_at_extents), ...BENCHMARKS])(
  "$name validates on a problem of our choice",
  async (spec) => {
    const pipeline = await capture(spec);
    const { module } = lower(pipeline, { target: "cpu", offload: "none" });
    const problem = chooseProblem(pipeline, module);
    const { verdict, summary } = await validate({
      pipeline,
      module,
      problem,
      budget: INTERACTIVE_BUDGET,
    });
    expect(["exact", "within-rounding"], summary).toContain(verdict);

    for (const [name, { expected, low, high }] of expectationsOf(pipeline, problem)) {
      const isBounded = (value, index) =>
        low.elements[index] <= value && value <= high.elements[index];
      if (!spec.wide_intervals) {
        expect(expected.elements.every(isBounded), `${name} is conclusive`).toBe(true);
      }
      // A problem whose result is all one value would hide most faults.
      if (expected.type !== "bool" && expected.elements.length > 1) {
        expect(new Set(expected.elements).size, `${name} varies`).toBeGreaterThan(1);
      }
    }
  },
);
