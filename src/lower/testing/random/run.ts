// Compiles a random program, and finds what it should give.

import { emitKernels } from "../../../emit/kernels.ts";
import { capturePipeline } from "../../../frontend/testing/capture.ts";
import { denseArray } from "../../../ir/array.ts";
import { listingText } from "../../../ir/listing.ts";
import { compileKernels } from "../../../opencl/compile.ts";
import { Simulator } from "../../../simulator/simulator.ts";
import { randomArray } from "../../../validate/problem/random.ts";
import { validate } from "../../../validate/validate.ts";
import { lower } from "../../lower.ts";
import { randomProgram } from "./program.ts";

export async function randomCase(seed: number, language: "cpp" | "python" = "cpp") {
  const { algorithm, schedule, inputExtents, outputExtents } = randomProgram(seed, language);
  const source = algorithm + schedule;
  const pipeline = await capturePipeline(source, { language, func: "out" });
  const { dims } = denseArray("u8", outputExtents);
  const problem = {
    params: new Map(),
    inputs: new Map([["input", randomArray("u8", inputExtents, seed)]]),
    outputs: new Map(pipeline.outputs[0].buffers.map(({ buffer }) => [buffer.name, dims])),
  };
  return { source, pipeline, problem };
}

/** Runs the text of the kernels on the simulator. Returns what went wrong, or nothing. */
export async function faultsOf(pipeline, problem, options): Promise<string[]> {
  const module = { ...lower(pipeline, options).module, settings: options.settings };
  const { program, diagnostics } = compileKernels(listingText(emitKernels(module)));
  if (!program) {
    return diagnostics.map(({ message }) => message);
  }
  const device = new Simulator(program);
  const { verdict, summary } = await validate({ pipeline, module, problem, device });
  return [
    ...device.findings.map(({ message }) => message),
    ...(verdict === "exact" ? [] : [summary]),
  ];
}
