// The `offload` command: its options, and its exit status.

import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { ArgumentError } from "../driver/arguments.ts";
import { MAX_CAPTURES } from "../driver/captures.ts";
import { FileError } from "../driver/data/npy.ts";
import { ALL_ON_GPU, DEFAULT_SETTINGS, VARIANTS } from "../ir/choices.ts";
import { DeviceError } from "../opencl/device.ts";
import { compile } from "./compile.ts";
import { exec } from "./exec.ts";
import { EXIT, Failure } from "./failure.ts";
import { run } from "./run.ts";
import { serve, USUAL_PORT } from "./serve.ts";
import { LONGEST_BUDGET, tuneCommand, USUAL_BUDGET } from "./tune.ts";

const RUN_ARGUMENTS = `
Arguments, as for Halide's RunGen and the generated ./pipeline:
  input=in.npy               an input buffer; the file's last axis is dimension 0
  input=random:SEED:[W,H]    an input buffer of random values
  sigma=1.5, flag=true       a scalar parameter
  out=out.npy, out.1=b.npy   where to save an output, or one element of a Tuple`;

function integerBetween(least: number, greatest: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > greatest) {
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${greatest}.`);
    }
    return Number(text);
  };
}

function budgetInSeconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= LONGEST_BUDGET)) {
    throw new InvalidArgumentError(`Give a number above 0, and at most ${LONGEST_BUDGET}.`);
  }
  return Number(text);
}

function collectSetting(text: string, earlier: string[][] = []): string[][] {
  const setting = /^([^=]+)=(.*)$/s.exec(text);
  if (!setting) {
    throw new InvalidArgumentError("Write it as name=value.");
  }
  return [...earlier, setting.slice(1)];
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** The first choice is the default. */
function choice(flags: string, help: string, choices: readonly string[]): Option {
  return new Option(flags, help).choices(choices).default(choices[0]);
}

function sourceCommand(parent: Command, name: string, summary: string): Command {
  return parent
    .command(name)
    .description(summary)
    .argument("<file>", "a Halide program, Generator or snippet, in C++ or Python")
    .option("--func <name>", "the output Func, or which Generator or pipeline of several")
    .option("-g, --generator-param <name=value>", "set a GeneratorParam", collectSetting)
    .option(
      "--steps <n>",
      "how many evaluation steps the program may take",
      integerBetween(1, Number.MAX_SAFE_INTEGER),
    );
}

function pipelineCommand(parent: Command, name: string, summary: string): Command {
  return sourceCommand(parent, name, summary).option(
    "--pipeline <n>",
    "the nth pipeline that the program marks (default: the first with GPU loops, else the last)",
    integerBetween(1, MAX_CAPTURES),
  );
}

/** An automatic schedule is written into the source, and then compiled as written. */
function resolveAutomatic(command: Command): void {
  if (command.getOptionValue("offload") === "auto") {
    command.setOptionValue("offload", "none").setOptionValue("isAutomatic", true);
  }
}

function loweringCommand(parent: Command, name: string, summary: string): Command {
  const help = "the schedule as written, its parallel loops as kernels, or an automatic schedule";
  return pipelineCommand(parent, name, summary)
    .addOption(choice("--offload <mode>", help, ["none", "parallel", "auto"]))
    .option("--hybrid", "cut stages between the GPU and the CPU, at a ratio chosen at run time")
    .option("--local-variants", "give stencil kernels a second version, which uses local memory")
    .hook("preAction", resolveAutomatic);
}

function commandLine(finish: (status: number) => void): Command {
  const offload = new Command("offload").description(description).version(version);
  offload.exitOverride().showHelpAfterError("Run `offload --help` for the usage.");

  offload
    .command("serve")
    .description("serve the app on 127.0.0.1 (the default command)")
    .option("--port <n>", `the port (default: ${USUAL_PORT}, if free)`, integerBetween(0, 65535))
    .action(serve);

  loweringCommand(offload, "compile", "write a pipeline's C project")
    .requiredOption("-o, --output <path>", "a folder, or NAME.zip")
    .addOption(choice("--target <target>", "where GPU loops run", ["opencl", "cuda", "cpu"]))
    .option("--no-sample", "leave out the data for `make check`, which takes time to compute")
    .option("--force", "overwrite files that you have edited")
    .action(async (file, options) => finish(await compile(file, options)));

  loweringCommand(offload, "run", "run a pipeline on your data, without a C compiler")
    .argument("[args...]", "inputs, parameters and outputs, each as name=value")
    .addOption(choice("--on <device>", "what runs the pipeline", ["simulator", "reference"]))
    .option("--kernels <file>", "edited OpenCL C, to simulate in place of the generated kernels")
    .option("--output_extents <[name:][W,H]>", "the size of all outputs, or of one", collect)
    .addOption(
      new Option(
        "--gpu_ratio <k>",
        `the eighths that the GPU takes with --hybrid (default: ${DEFAULT_SETTINGS.gpuRatio})`,
      )
        .argParser(integerBetween(0, ALL_ON_GPU))
        .implies({ hybrid: true }),
    )
    .addOption(
      new Option(
        "--variant <name>",
        `which of the --local-variants run (default: ${DEFAULT_SETTINGS.variant})`,
      )
        .choices(VARIANTS)
        .implies({ localVariants: true }),
    )
    .addHelpText("after", RUN_ARGUMENTS)
    .action(async (file, args, options) => finish(await run(file, args, options)));

  pipelineCommand(offload, "tune", "search for a fast schedule on this machine's device")
    .argument("[args...]", "inputs and parameters, each as name=value")
    .requiredOption("-o, --output <file>", "where to write the source with the fastest schedule")
    .addOption(choice("--target <target>", "what the candidates run on", ["opencl", "cuda"]))
    .option("--budget <seconds>", "how long to search", budgetInSeconds, USUAL_BUDGET)
    .option("--output_extents <[name:][W,H]>", "the size of all outputs, or of one", collect)
    .addHelpText("after", RUN_ARGUMENTS)
    .action(async (file, args, options) => finish(await tuneCommand(file, args, options)));

  sourceCommand(offload, "exec", "run a whole program, with its own output and exit status").action(
    async (file, options) => finish(await exec(file, options)),
  );
  return offload;
}

function statusOf(error: unknown): number {
  if (error instanceof CommanderError) {
    return error.exitCode === 0 ? EXIT.success : EXIT.usage;
  }
  if (error instanceof Failure || error instanceof ArgumentError) {
    console.error("offload: error: %s", error.message);
    return error instanceof Failure ? error.status : EXIT.usage;
  }
  if (error instanceof DeviceError || error instanceof FileError) {
    console.error("offload: error: %s", error.message);
    return EXIT.refusal;
  }
  console.error("offload: internal error. This is a bug in offload; please report it.\n", error);
  return EXIT.bug;
}

async function main(args: readonly string[]): Promise<void> {
  // As commander's default command, `serve` would take a misspelt command for its own argument.
  const isServe = args[0]?.startsWith("--port") ?? true;
  try {
    const offload = commandLine((status) => {
      process.exitCode = status;
    });
    await offload.parseAsync(isServe ? ["serve", ...args] : args, { from: "user" });
  } catch (error) {
    process.exitCode = statusOf(error);
  }
}

void main(process.argv.slice(2));
