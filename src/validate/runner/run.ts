// Runs a Module's host program on a problem, with outputs that start as poison.

import type { ArrayDim, Elements, NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Budget } from "../../ir/budget.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Allocate, Holding } from "../../ir/stmt.ts";
import type { Device } from "../../opencl/device.ts";
import { poisonedArray } from "../arrays.ts";
import { type Bindings, compileExpressions } from "../javascript/evaluate.ts";
import {
  type Arrays,
  bindProblem,
  bufferInputs,
  outputShape,
  type Problem,
} from "../problem/problem.ts";
import { DeviceSession, type TraceEvent, type Watcher, type Writer } from "./device-session.ts";
import { compileHost, type HostContext } from "./host-writer.ts";
import { withSettings } from "./settings.ts";

export type Print = (text: string) => void;

export interface Run {
  readonly outputs: Arrays;
  readonly trace: readonly TraceEvent[];
  /** The outputs, and the Funcs that were stored whole. Empty if there was no device. */
  readonly stages: readonly StageMemory[];
}

/** Where a run left one element of a Func's Tuple. */
export interface StageMemory {
  readonly buffer: Buffer;
  /** The host's side, which lacks a kernel's values unless they were copied. */
  readonly array: NdArray;
  readonly writtenOn: Writer;
  /** Undefined for an output. */
  readonly holds?: Holding;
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
  const bindings = withSettings(bindProblem(module, problem), module);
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
  budget?: Budget,
): Arrays {
  compileHost(module.host, { ...contextOf(module, problem, outputs, print), budget })();
  return outputs;
}

function shapeOf({ dims }: Holding, bindings: Bindings): ArrayDim[] {
  const exprs = dims.flatMap(({ min, extent, stride }) => [min, extent, stride]);
  const values = compileExpressions(exprs)(bindings).map(Number);
  return dims.map((_, index) => ({
    min: nth(values, 3 * index),
    extent: nth(values, 3 * index + 1),
    stride: nth(values, 3 * index + 2),
  }));
}

/** Ends with the outputs on the host, and with nothing left allocated on the device. */
export async function runOnDevice(
  module: Module,
  problem: Problem,
  device: Device,
  print: Print = ignore,
  watch?: Watcher,
): Promise<Run> {
  const outputs = poisonedOutputs(module, problem);
  const context = contextOf(module, problem, outputs, print);
  const session = new DeviceSession(device, watch);
  for (const [buffer, elements] of context.memory) {
    const { dims } = defined(problem.inputs.get(buffer.name) ?? outputs.get(buffer.name));
    session.track(buffer, elements, outputs.has(buffer.name) ? "output" : "input", dims);
  }
  const held = new Map<Allocate, Elements>();
  try {
    await compileHost(module.host, { ...context, session, held })();
    for (const { buffer } of module.outputs) {
      const why = `${buffer.name} is an output, and the caller wants it on the host.`;
      await session.transfer({ action: "copy", buffer, side: "host", why, origin: module.origin });
    }
  } finally {
    session.freeAll();
  }
  const writerOf = (buffer: Buffer): Writer => session.writtenOn.get(buffer) ?? "host";
  const stages = [
    ...[...held].map(([{ buffer, memory, holds }, elements]): StageMemory => {
      const array = {
        type: buffer.type,
        dims: shapeOf(defined(holds), context.bindings),
        elements,
      };
      return { buffer, holds, array, writtenOn: memory === "device" ? memory : writerOf(buffer) };
    }),
    ...module.outputs.map(({ buffer }): StageMemory => {
      return { buffer, array: defined(outputs.get(buffer.name)), writtenOn: writerOf(buffer) };
    }),
  ];
  return { outputs, trace: session.trace, stages };
}
