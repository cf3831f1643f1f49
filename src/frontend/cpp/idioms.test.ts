// Programs written as Halide's own applications and tests are.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluateSource, type TestOptions } from "../testing/capture.ts";

async function run(name: string, options?: TestOptions) {
  const source = readFileSync(new URL(`testing/idioms/${name}.cpp`, import.meta.url), "utf8");
  const outcome = await evaluateSource(source, options);
  expect(outcome.errors).toBe("");
  const [pipeline] = outcome.pipelines;
  return {
    ...outcome,
    funcs: [...pipeline.funcs.keys()].map(({ name }) => name),
    inputs: pipeline.inputs.map(
      (input) => (input.kind === "scalar" ? input.variable : input.buffer).name,
    ),
    outputs: pipeline.outputs.flatMap(({ buffers }) => buffers.map(({ buffer }) => buffer.name)),
  };
}

test("a pyramid has as many levels as its GeneratorParam says, named after their array", async () => {
  const levels = async (options?: TestOptions) =>
    (await run("pyramid", options)).funcs.filter((name) => name.startsWith("up_")).toSorted();
  expect(await levels()).toEqual(["up_0", "up_1", "up_2", "up_3"]);
  expect(await levels({ generatorParams: { depth: "2", sharp: "true" }, gpu: undefined })).toEqual([
    "up_0",
    "up_1",
  ]);
});

test("a Generator made inside another is part of its pipeline", async () => {
  const { pipelines, funcs, inputs, outputs } = await run("nested_generator");
  expect(pipelines).toHaveLength(1);
  expect(funcs).toEqual(expect.arrayContaining(["even", "odd", "woven", "curve"]));
  expect([inputs, outputs]).toEqual([["raw", "gamma"], ["picture"]]);
});

test("an enum parameter picks a function from a table", async () => {
  expect((await run("kernel_table")).funcs).toContain("tent_x");
  const generatorParams = { filter: "sinc", suffix: "y", enlarge: "true" };
  expect((await run("kernel_table", { generatorParams })).funcs).toContain("sinc_y");
});

test("a Generator may be a template", async () => {
  const { funcs } = await run("stage_vectors", { generatorParams: { length: "30" } });
  expect(funcs.filter((name) => name.startsWith("stage_"))).toHaveLength(30);
});

test("configure adds inputs and outputs", async () => {
  const { inputs, outputs } = await run("configured", {
    generatorParams: { blend: "multiply", extras: "1" },
  });
  expect(inputs).toEqual(["layers_0", "layers_1", "offset_0"]);
  expect(outputs).toEqual(["square.0", "square.1", "size"]);
});

test("a correctness test passes its own checks", async () => {
  const { stdout, exitStatus, pipelines } = await run("gpu_test");
  expect(stdout).toBe(`${"int8 2\nfloat32 2\n".repeat(2)}Success!\n`);
  expect(exitStatus).toBe(0);
  expect(pipelines).toHaveLength(6);
});

test("a class may derive from Func, and an added input is a pointer", async () => {
  const { funcs, inputs } = await run("typed_funcs");
  expect([funcs.toSorted(), inputs]).toEqual([["output", "pairs"], ["bias"]]);
  expect((await run("typed_funcs", { generatorParams: { biased: "false" } })).inputs).toEqual([]);
});

test.each([
  ["Func", "brighter"],
  ["Pipeline", "Pipeline(brighter)"],
])("an older Generator's build() may return a %s", async (type, result) => {
  const { errors, pipelines } = await evaluateSource(`
    class Brighten : public Halide::Generator<Brighten> {
    public:
      ImageParam input{UInt(8), 2, "input"};
      Param<uint8_t> offset{"offset"};
      ${type} build() {
        Var x, y;
        Func brighter("brighter");
        brighter(x, y) = input(x, y) + offset;
        return ${result};
      }
    };
    Halide::RegisterGenerator<Brighten> register_me{"brighten"};`);
  expect(errors).toBe("");
  expect(pipelines).toMatchObject([
    {
      name: "brighten",
      inputs: [{ buffer: { name: "input" } }, { variable: { name: "offset" } }],
      outputs: [{ func: { name: "brighter" } }],
    },
  ]);
});
