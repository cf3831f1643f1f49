// Random pipelines with random schedules, against the reference. PROGRAMS=2000 makes a long run.

import { expect, test } from "vitest";
import { faultsOf, randomCase } from "./testing/random/run.ts";

const seeds = Array.from({ length: Number(process.env.PROGRAMS ?? 40) }, (_, index) => 200 + index);

const OPTIONS = [
  { target: "opencl", offload: "none" },
  { target: "opencl", offload: "none" },
  { target: "opencl", offload: "parallel" },
  { target: "cpu", offload: "none" },
];

test.each(seeds)("random program %i gives the reference's result", async (seed) => {
  const { source, pipeline, problem } = await randomCase(seed);
  expect(await faultsOf(pipeline, problem, OPTIONS[seed % OPTIONS.length]), source).toEqual([]);
});

/** Asks for a texture wherever the schedule says nothing of memory. */
function textured(pipeline) {
  const { span } = pipeline;
  const funcs = [...pipeline.funcs].map(([id, func]) => {
    const { memory = { type: "GPUTexture", span } } = func.schedule;
    return [id, { ...func, schedule: { ...func.schedule, memory } }];
  });
  const inputs = pipeline.inputs.map((input) => ({ ...input, texture: span }));
  return { ...pipeline, inputs, funcs: new Map(funcs) };
}

test.each(seeds.filter((seed) => seed % 16 === 0))(
  "random program %i gives it with images too",
  async (seed) => {
    const { source, pipeline, problem } = await randomCase(seed);
    expect(await faultsOf(textured(pipeline), problem, OPTIONS[0]), source).toEqual([]);
  },
);
