// `offload run`: runs a pipeline in this process, on arguments in the style of Halide's RunGen.

import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import { EDITED_LOOP_LIMIT } from "../driver/arbitrate.ts";
import type { Offload } from "../driver/evaluate.ts";
import { formatKernelPrint } from "../driver/kernel-printf.ts";
import { KERNELS_FILE } from "../driver/report.ts";
import { type Simulation, simulate, simulateEdited } from "../driver/simulation.ts";
import { explainWrongStage, findWrongStage } from "../driver/wrong-stage.ts";
import { emitKernels } from "../emit/kernels.ts";
import { encodeNpy } from "../emit/npy.ts";
import { defined } from "../ir/assert.ts";
import type { Variant } from "../ir/choices.ts";
import { listingText } from "../ir/listing.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { type ChoiceOptions, lower } from "../lower/lower.ts";
import { compileKernels } from "../opencl/compile.ts";
import { diagnosticsOf } from "../simulator/findings.ts";
import type { SimulatorOptions } from "../simulator/simulator.ts";
import type { Arrays } from "../validate/problem/problem.ts";
import { runReference } from "../validate/reference/reference.ts";
import { attempt, misuse, refusal } from "./failure.ts";
import { type RunArguments, readRunArguments } from "./run-arguments.ts";
import { type Reporter, readSource, type SourceOptions, withPipeline } from "./source.ts";

export interface RunOptions extends SourceOptions, ChoiceOptions {
  readonly offload: Offload;
  readonly on: "simulator" | "reference";
  /** The path of edited kernels. */
  readonly kernels?: string;
  readonly gpu_ratio?: number;
  readonly variant?: Variant;
  readonly output_extents?: readonly string[];
}

function checkDestinations(destinations: RunArguments["destinations"]): void {
  for (const [name, file] of destinations) {
    if (!["", ".npy"].includes(extname(file).toLowerCase())) {
      throw misuse(`${name} cannot be saved as ${file}, since run writes only .npy files`);
    }
  }
}

function save(outputs: Arrays, destinations: RunArguments["destinations"]): void {
  for (const [name, file] of destinations) {
    const bytes = encodeNpy(defined(outputs.get(name)));
    attempt(`write ${file}`, () => writeFileSync(file, bytes));
  }
}

function print(text: string): void {
  process.stdout.write(text);
}

function conclude(name: string, { verdict, summary, findings }: Simulation): void {
  if (findings.length > 0) {
    const faults = findings.length === 1 ? "1 fault" : `${findings.length} faults`;
    throw refusal(`the simulator found ${faults} in the kernels of ${name}`);
  }
  if (verdict === "wrong") {
    throw refusal(`${name} is wrong on the simulator. ${summary}`);
  }
  console.log(`Ran ${name} on the simulator: ${verdict}. ${summary}`);
}

/** Wrong outputs are saved too, so that one can look at them. */
async function runOnSimulator(
  pipeline: Pipeline,
  { problem, destinations }: RunArguments,
  options: RunOptions,
  reporter: Reporter,
): Promise<void> {
  const { kernels, gpu_ratio: gpuRatio, variant } = options;
  const { module: general, diagnostics: warnings } = lower(pipeline, {
    ...options,
    target: "opencl",
  });
  const module = { ...general, settings: { gpuRatio, variant } };
  const file =
    kernels === undefined
      ? { name: KERNELS_FILE, text: listingText(emitKernels(module)) }
      : readSource(kernels);
  const { program, diagnostics } = compileKernels(file.text, reporter.addFile(file));
  reporter.print([...warnings, ...diagnostics]);
  if (program === undefined) {
    throw refusal(`${file.name} does not compile`);
  }
  if (kernels !== undefined && module.kernels.length === 0) {
    throw refusal(`${pipeline.name} launches no kernel, so nothing in ${kernels} would run`);
  }
  const request = { pipeline, module, problem, print };
  const printing: SimulatorOptions = {
    print: (format, args) => print(formatKernelPrint(format, args)),
  };
  const simulation = await (kernels === undefined
    ? simulate(request, program, printing)
    : simulateEdited(request, program, { ...printing, loopLimit: EDITED_LOOP_LIMIT }));
  reporter.print(simulation.findings.flatMap(diagnosticsOf));
  const stage = findWrongStage({ pipeline, problem }, simulation);
  reporter.print(stage ? explainWrongStage(stage) : []);
  if (simulation.validation !== undefined) {
    save(simulation.validation.outputs, destinations);
  }
  conclude(pipeline.name, simulation);
}

export function run(path: string, args: readonly string[], options: RunOptions): Promise<number> {
  if (options.on === "reference" && options.kernels !== undefined) {
    throw misuse("the reference runs no kernels; leave out --kernels or --on reference");
  }
  return withPipeline(path, options, async (pipeline, reporter) => {
    const given = readRunArguments(pipeline, args, options.output_extents ?? []);
    checkDestinations(given.destinations);
    if (options.on === "simulator") {
      await runOnSimulator(pipeline, given, options, reporter);
    } else {
      save(runReference(pipeline, given.problem), given.destinations);
      console.log(`Ran ${pipeline.name} on the reference.`);
    }
  });
}
