// The measurements of compile.js that run inside the compiler. Each job gets a fresh process, and
// prints its result as JSON. Usage: node compile-jobs.js warm FILE... | stages COUNT | pixels COUNT

import { readFileSync } from "node:fs";
import { emitHost } from "../src/emit/host.ts";
import { emitKernels } from "../src/emit/kernels.ts";
import { emitLoopNest } from "../src/emit/loop-nest.ts";
import { capturePipeline } from "../src/frontend/testing/capture.ts";
import { assert, defined, nth } from "../src/ir/assert.ts";
import { listingText } from "../src/ir/listing.ts";
import { lower } from "../src/lower/lower.ts";
import { compileOrThrow } from "../src/opencl/testing/run.ts";
import { Simulator } from "../src/simulator/simulator.ts";
import { chooseProblem } from "../src/validate/problem/choose.ts";
import { validate } from "../src/validate/validate.ts";

/** The engine is still optimising after 30 rounds, and has settled by 60. */
const WARM_UP_ROUNDS = 60;
const TIMED_ROUNDS = 25;
const SCALING_ROUNDS = 3;
const IMAGE_WIDTH = 1000;

type Job = () => Promise<unknown>;

/** A chain of 3x3 blurs, each in its own kernel, with its first pass in local memory. */
function chainOf(stages: number): string {
  return `ImageParam input(Float(32), 2, "input");
    Var x("x"), y("y"), xi("xi"), yi("yi");
    Func last = BoundaryConditions::repeat_edge(input);
    for (int stage = 0; stage < ${stages}; stage += 2) {
      Func rows("rows"), blur("blur");
      rows(x, y) = last(x - 1, y) + last(x, y) + last(x + 1, y);
      blur(x, y) = (rows(x, y - 1) + rows(x, y) + rows(x, y + 1)) / 9;
      blur.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
      rows.compute_at(blur, x).gpu_threads(x, y);
      last = blur;
    }
    last.compile_jit();`;
}

async function compile(source: string): Promise<string[]> {
  const lowered = lower(await capturePipeline(source), { target: "opencl", offload: "none" });
  const { module } = lowered;
  return [emitLoopNest(lowered), emitHost(module), emitKernels(module)].map(listingText);
}

/** Runs a blur on the simulator, and judges it against the reference. */
async function validateBlur(pixels: number): Promise<void> {
  const pipeline = await capturePipeline(chainOf(2));
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const { name } = nth(module.outputs, 0).buffer;
  const extents = new Map([[name, [IMAGE_WIDTH, pixels / IMAGE_WIDTH]]]);
  const problem = chooseProblem(pipeline, module, { extents });
  const device = new Simulator(compileOrThrow(listingText(emitKernels(module))));
  const { verdict } = await validate({ pipeline, module, problem, device });
  assert(verdict === "exact", `the verdict is ${verdict}`);
}

/** Each job's median milliseconds. They take turns, so that no job meets only its own code warm. */
async function medians(jobs: readonly Job[], rounds: number): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      nth(times, index).push(performance.now() - start);
    }
  }
  return times.map((all) =>
    nth(
      all.toSorted((a, b) => a - b),
      rounds >> 1,
    ),
  );
}

async function timeWarm(paths: readonly string[]): Promise<number[]> {
  const sources = paths.map((path) => readFileSync(path, "utf8"));
  const jobs = sources.map((source) => () => compile(source));
  await medians(jobs, WARM_UP_ROUNDS);
  return medians(jobs, TIMED_ROUNDS);
}

/** The memory is how far the process's peak rises above that of the warm-up. */
async function scale(warmUp: Job, job: Job): Promise<{ milliseconds: number; megabytes: number }> {
  await medians([warmUp], WARM_UP_ROUNDS);
  const before = process.resourceUsage().maxRSS;
  const milliseconds = nth(await medians([job], SCALING_ROUNDS), 0);
  return { milliseconds, megabytes: (process.resourceUsage().maxRSS - before) / 1024 };
}

const [name = "", ...args] = process.argv.slice(2);
const count = Number(args[0]);
const JOBS = new Map<string, Job>([
  ["warm", () => timeWarm(args)],
  [
    "stages",
    () =>
      scale(
        () => compile(chainOf(2)),
        () => compile(chainOf(count)),
      ),
  ],
  [
    "pixels",
    () =>
      scale(
        () => validateBlur(10 * IMAGE_WIDTH),
        () => validateBlur(count),
      ),
  ],
]);
console.log(JSON.stringify(await defined(JOBS.get(name), `the job ${name}`)()));
