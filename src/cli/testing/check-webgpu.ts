// Checks the WGSL path on whichever adapter Dawn finds. scripts/check-webgpu.js bundles and starts
// this. Each job has a process of its own, so a driver that crashes fails only that job.

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { VALUE_CASES } from "../../driver/testing/cases.ts";
import { command } from "../../driver/testing/commands.ts";
import { emitKernels } from "../../emit/kernels.ts";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { listingText } from "../../ir/listing.ts";
import { lower } from "../../lower/lower.ts";
import { randomExpressions } from "../../opencl/testing/random-expressions.ts";
import { compileOrThrow, firstDifferences, type Job, runJob } from "../../opencl/testing/run.ts";
import { sampleFiles } from "../../opencl/testing/samples.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { validate } from "../../validate/validate.ts";
import { nodeWebGpu } from "../../webgpu/testing/node-gpu.ts";
import { readRunArguments } from "../run-arguments.ts";
import { differencesFromHalide, runArguments } from "./conformance.ts";

/** A job that is neither left out nor has a fault has passed. */
interface Result {
  readonly faults: readonly string[];
  readonly leftOut?: string;
}

const MAX_PROCESSES = 8;
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const EXPRESSIONS_PER_SEED = 40;

const gpu = nodeWebGpu();

async function checkCase(spec): Promise<Result> {
  const { folder, source, language, func, generator_params: generatorParams = {} } = spec;
  const text = readFileSync(join(folder, source), "utf8");
  const pipeline = await capturePipeline(text, { language, func, generatorParams });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const kernels = listingText(emitKernels(module));
  if (module.kernels.length === 0 || kernels.includes("cl_khr_fp64")) {
    return { faults: [], leftOut: module.kernels.length === 0 ? "no kernel" : "doubles" };
  }
  const { values, positionals } = parseArgs({
    args: runArguments(spec, "unsaved"),
    options: { output_extents: { type: "string", multiple: true } },
    allowPositionals: true,
  });
  const { problem } = readRunArguments(pipeline, positionals, values.output_extents);
  const device = await gpu.open(compileOrThrow(kernels));
  const { verdict, summary, outputs } = await validate({ pipeline, module, problem, device });
  const differences = differencesFromHalide(spec, (name) => outputs.get(name));
  return { faults: verdict === "wrong" ? [summary, ...differences] : differences };
}

async function checkKernels(source: string, jobs: readonly Job[], describe): Promise<Result> {
  const program = compileOrThrow(source);
  const [device, simulator] = [await gpu.open(program), new Simulator(program)];
  const faults = [];
  for (const job of jobs) {
    const [ours, strict] = [await runJob(device, job), await runJob(simulator, job)];
    for (const { index, actual, expected } of firstDifferences(ours, strict)) {
      faults.push(`${describe(job, index)} gives ${actual}, not ${expected}`);
    }
  }
  return { faults };
}

function checkRandomExpressions(seed: number): Promise<Result> {
  const { source, job, statementAt } = randomExpressions(seed, EXPRESSIONS_PER_SEED);
  return checkKernels(source, [job], (_, index) => statementAt(index));
}

const JOBS = new Map<string, () => Promise<Result>>([
  ...VALUE_CASES.map((spec) => [spec.name, () => checkCase(spec)]),
  ...sampleFiles().map(({ name, source, jobs }) => [
    name,
    () => checkKernels(source, jobs, ({ kernel }, index) => `${kernel}, at element ${index},`),
  ]),
  ...SEEDS.map((seed) => [`random/${seed}`, () => checkRandomExpressions(seed)]),
]);

async function inOwnProcess(name: string): Promise<Result> {
  const { status, stdout, stderr } = await command(
    process.cwd(),
    process.execPath,
    process.argv[1],
    `--job=${name}`,
  );
  return status === 0 ? JSON.parse(stdout) : { faults: [`exit status ${status}: ${stderr}`] };
}

async function checkAll(words: readonly string[]): Promise<boolean> {
  console.log(`Adapter: ${(await gpu.open(compileOrThrow(""))).name}`);
  const waiting = [...JOBS.keys()].filter(
    (name) => words.length === 0 || words.some((word) => name.includes(word)),
  );
  const totals = { passed: 0, failed: 0, "left out": 0 };
  async function work(): Promise<void> {
    while (waiting.length > 0) {
      const name = waiting.shift();
      const { faults, leftOut } = await inOwnProcess(name);
      totals[leftOut ? "left out" : faults.length > 0 ? "failed" : "passed"]++;
      for (const line of leftOut ? [leftOut] : faults) {
        console.log(`${leftOut ? "left out" : "FAILED"} ${name}: ${line.replace(/\s+/g, " ")}`);
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MAX_PROCESSES) }, work));
  console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals["left out"]} left out`);
  return totals.failed === 0 && totals.passed > 0;
}

const { values, positionals } = parseArgs({
  options: { job: { type: "string" } },
  allowPositionals: true,
});
// Dawn keeps Node's event loop alive, so each process ends itself.
if (values.job === undefined) {
  process.exit((await checkAll(positionals)) ? 0 : 1);
}
const result = await JOBS.get(values.job)().catch((error) => ({ faults: [String(error)] }));
process.stdout.write(JSON.stringify(result), () => process.exit(0));
