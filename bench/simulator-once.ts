// Simulates one benchmark once, in a fresh process, and prints the seconds that it took, from the
// kernels' text to the outputs. Its arguments are a source file, then those of `offload run`.

import { readFileSync } from "node:fs";
import { readRunArguments } from "../src/cli/run-arguments.ts";
import { emitKernels } from "../src/emit/kernels.ts";
import { capturePipeline } from "../src/frontend/testing/capture.ts";
import { assert } from "../src/ir/assert.ts";
import { listingText } from "../src/ir/listing.ts";
import { lower } from "../src/lower/lower.ts";
import { compileOrThrow } from "../src/opencl/testing/run.ts";
import { Simulator } from "../src/simulator/simulator.ts";
import { runOnDevice } from "../src/validate/runner/run.ts";

const EXTENTS_FLAG = "--output_extents=";

const [source = "", ...args] = process.argv.slice(2);
const pipeline = await capturePipeline(readFileSync(source, "utf8"));
const { module } = lower(pipeline, { target: "opencl", offload: "none" });
const text = listingText(emitKernels(module));
const { problem } = readRunArguments(
  pipeline,
  args.filter((arg) => !arg.startsWith(EXTENTS_FLAG)),
  args.filter((arg) => arg.startsWith(EXTENTS_FLAG)).map((arg) => arg.slice(EXTENTS_FLAG.length)),
);

const [startTime, startUsage] = [performance.now(), process.cpuUsage()];
const simulator = new Simulator(compileOrThrow(text));
await runOnDevice(module, problem, simulator);
const { user, system } = process.cpuUsage(startUsage);
const wall = (performance.now() - startTime) / 1000;
assert(simulator.findings.length === 0, simulator.findings[0]?.message ?? "");
console.log(wall, (user + system) / 1e6);
