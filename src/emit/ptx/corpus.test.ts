// The corpus as PTX: each case goes through ptxas where that is installed, and those with the most
// varied use of memory run on the interpreter, against Halide's results.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeNpy } from "../../driver/data/npy.ts";
import { VALUE_CASES } from "../../driver/testing/cases.ts";
import { wrap } from "../../ir/arithmetic.ts";
import { scalarInputs } from "../../validate/problem/problem.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { PtxInterpreter } from "./testing/interpreter.ts";
import { assemble, HAS_PTXAS } from "./testing/ptxas.ts";
import { compilePtx } from "./testing/run.ts";

const INTERPRETED = [
  "atomic_kinds",
  "atomic_tuple_and_vector",
  "barriers_in_loops",
  "dynamic_per_thread",
  "dynamic_shared",
  "embedded_views",
  "interleaved_layout",
  "mixed_shared_types",
  "register_shuffles",
  "scalar_arguments",
  "sliding_in_thread",
  "vectorized_shared",
].map((name) => `idioms/${name}`);

function compile({ folder, source, language, func, generator_params: generatorParams = {} }) {
  return compilePtx(readFileSync(join(folder, source), "utf8"), {
    language,
    func,
    generatorParams,
  });
}

async function expectResultsOfHalide(spec, { pipeline, module, text }) {
  const load = (file) => decodeNpy(file, readFileSync(join(spec.folder, file)));
  const expected = Object.entries(spec.outputs).map(([key, { file }]) => [key, load(file)]);
  const params = scalarInputs(pipeline).map(({ variable, value }) => [
    variable.name,
    wrap(variable.type, Number(spec.params?.[variable.name] ?? value)),
  ]);
  const problem = {
    params: new Map(params),
    inputs: new Map(Object.entries(spec.inputs ?? {}).map(([key, file]) => [key, load(file)])),
    outputs: new Map(expected.map(([key, { dims }]) => [key, dims])),
  };
  const { outputs } = await runOnDevice(module, problem, new PtxInterpreter(text));
  const { abs, rel } = spec.tolerance;
  for (const [key, { elements }] of expected) {
    const actual = outputs.get(key).elements;
    const isClose = (value, index) =>
      value === actual[index] ||
      Math.abs(Number(value - actual[index])) <= abs + rel * Math.abs(Number(value));
    expect(elements.every(isClose), key).toBe(true);
  }
}

const CASES = VALUE_CASES.filter(({ name }) => !name.startsWith("large/"));

const outcome = HAS_PTXAS
  ? "ptxas assembles it"
  : "it is NOT assembled, since ptxas is not installed";

if (!HAS_PTXAS) {
  console.warn("ptxas is not installed, so no PTX is assembled.");
}

test("the cases to interpret are in the corpus", () => {
  expect(CASES.map(({ name }) => name)).toEqual(expect.arrayContaining(INTERPRETED));
});

test.each(CASES)(`$name compiles to PTX, and ${outcome}`, async (spec) => {
  const compiled = await compile(spec);
  const { module, text } = compiled;
  expect(text.match(/^\.visible \.entry/gm) ?? []).toHaveLength(module.kernels.length);
  if (HAS_PTXAS) {
    expect(assemble(text, "-O0")).toBe("");
  }
  if (INTERPRETED.includes(spec.name)) {
    await expectResultsOfHalide(spec, compiled);
  }
});
