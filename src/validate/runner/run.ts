// Runs a Module's host program on a problem, with outputs that start as poison.

import type { Elements, NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Device } from "../../opencl/device.ts";
import { poisonedArray } from "../arrays.ts";
import {
  type Arrays,
  bindProblem,
  bufferInputs,
  outputShape,
  type Problem,
} from "../problem/problem.ts";
import { DeviceSession, type TraceEvent } from "./device-session.ts";
import { compileHost, type HostContext } from "./host-writer.ts";

export type Print = (text: string) => void;

export interface Run {
  readonly outputs: Arrays;
  readonly trace: readonly TraceEvent[];
}

function ignore(): void {}

function poisonedOutputs(module: Module, problem: Problem): Arrays {
  return new Map(
    module.outputs.map(({ buffer }): [string, NdArray] => [
      buffer.name,
      poisonedArray(buffer.type, outputShape(problem, buffer)),
    ]),
  );
}

function contextOf(module: Module, problem: Problem, outputs: Arrays, print: Print): HostContext {
  const bindings = bindProblem(module, problem);
  const memory = new Map<Buffer, Elements>();
  for (const { buffer } of [...bufferInputs(module), ...module.outputs]) {
    const array = problem.inputs.get(buffer.name) ?? outputs.get(buffer.name);
    memory.set(buffer, defined(array).elements);
  }
  return { bindings, memory, print };
}

/** Runs a Module that has no kernels. `outputs` are the caller's own arrays, if it has them. */
export function runOnHost(
  module: Module,
  problem: Problem,
  print: Print = ignore,
  outputs: Arrays = poisonedOutputs(module, problem),
): Arrays {
  compileHost(module.host, contextOf(module, problem, outputs, print))();
  return outputs;
}

/** Ends with the outputs on the host, and with nothing left allocated on the device. */
export async function runOnDevice(
  module: Module,
  problem: Problem,
  device: Device,
  print: Print = ignore,
): Promise<Run> {
  const outputs = poisonedOutputs(module, problem);
  const context = contextOf(module, problem, outputs, print);
  const session = new DeviceSession(device);
  for (const [buffer, elements] of context.memory) {
    session.track(buffer, elements, outputs.has(buffer.name) ? "output" : "input");
  }
  try {
    await compileHost(module.host, { ...context, session })();
    for (const { buffer } of module.outputs) {
      await session.transfer({ action: "copy", buffer, side: "host", origin: module.origin });
    }
  } finally {
    session.freeAll();
  }
  return { outputs, trace: session.trace };
}
