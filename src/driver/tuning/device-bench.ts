// Times candidates on a Device, for the page. A run's launches are recorded and then repeated, with
// the data left in place, so a time is that of the kernels alone.

import { emitKernels } from "../../emit/kernels.ts";
import type { Elements } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import { listingText } from "../../ir/listing.ts";
import type { Module } from "../../ir/module.ts";
import type { ScalarType } from "../../ir/type.ts";
import { compileKernels } from "../../opencl/compile.ts";
import {
  type Device,
  DeviceError,
  type DeviceMemory,
  type KernelLaunch,
} from "../../opencl/device.ts";
import { offsetOf } from "../../validate/arrays.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { summarize } from "../../validate/verdict/summary.ts";
import { compareArrays, worstOf } from "../../validate/verdict/verdict.ts";
import type { OpenDevice } from "../arbitrate.ts";
import type { Checkable } from "./samples.ts";
import { type Bench, Rejection, type Stopwatch } from "./tune.ts";

/** A browser's clock is coarse, and one wait for the device takes milliseconds. */
const LEAST_MILLISECONDS = 60;

/** Keeps the launches, and the memory that they use. */
class Recorder implements Device {
  readonly kind: Device["kind"];
  readonly name: string;
  readonly launches: KernelLaunch[] = [];
  readonly #device: Device;

  constructor(device: Device) {
    this.kind = device.kind;
    this.name = device.name;
    this.#device = device;
  }

  allocate(type: ScalarType, length: number): DeviceMemory {
    return this.#device.allocate(type, length);
  }

  write(memory: DeviceMemory, elements: Elements): void {
    this.#device.write(memory, elements);
  }

  read(memory: DeviceMemory): Promise<Elements> {
    return this.#device.read(memory);
  }

  /** The memory lasts until `dispose`. */
  free(): void {}

  launch(launch: KernelLaunch): Promise<void> {
    this.launches.push(launch);
    return this.#device.launch(launch);
  }

  dispose(): void {
    this.#device.dispose();
  }
}

async function check(
  module: Module,
  { problem, outputs }: Checkable,
  device: Device,
): Promise<void> {
  const run = await runOnDevice(module, problem, device);
  const comparisons = [...outputs].map(([name, { expected, low, high }]) =>
    compareArrays(name, defined(run.outputs.get(name)), expected, (coordinates) => {
      const offset = defined(offsetOf(expected.dims, coordinates));
      return { low: defined(low.elements[offset]), high: defined(high.elements[offset]) };
    }),
  );
  if (worstOf(comparisons.map(({ verdict }) => verdict)) === "wrong") {
    throw new Rejection(`Wrong. ${summarize("wrong", comparisons, run.outputs)}`);
  }
}

export class DeviceBench implements Bench {
  readonly target = "opencl";
  readonly batchSize = 1;
  /** The name of the device, once a candidate has run. */
  device: string | undefined;
  readonly #open: OpenDevice;
  readonly #timed: Problem;
  readonly #clock: () => number;
  readonly #deadline: number;

  /** The clock and the budget are in milliseconds. */
  constructor(open: OpenDevice, timed: Problem, clock: () => number, budget: number) {
    this.#open = open;
    this.#timed = timed;
    this.#clock = clock;
    this.#deadline = clock() + budget;
  }

  async pause(): Promise<void> {}

  hasTimeForMore(): boolean {
    return this.#clock() < this.#deadline;
  }

  async #time(module: Module, device: Device): Promise<number> {
    const recorder = new Recorder(device);
    await runOnDevice(module, this.#timed, recorder);
    // A read waits for all that was queued before it.
    const marker = device.allocate("u32", 1);
    const repeat = async (count: number): Promise<number> => {
      const start = this.#clock();
      for (const launch of Array.from({ length: count }, () => recorder.launches).flat()) {
        await device.launch(launch);
      }
      await device.read(marker);
      return this.#clock() - start;
    };
    let count = 1;
    let milliseconds = await repeat(count);
    while (milliseconds < LEAST_MILLISECONDS && recorder.launches.length > 0) {
      count *= milliseconds < LEAST_MILLISECONDS / 4 ? 4 : 2;
      milliseconds = await repeat(count);
    }
    return Math.min(milliseconds, await repeat(count)) / count / 1000;
  }

  async prepare(module: Module, sample: Checkable): Promise<Stopwatch> {
    const { program } = compileKernels(listingText(emitKernels(module)));
    const using = async <Result>(use: (device: Device) => Promise<Result>): Promise<Result> => {
      let device: Device | undefined;
      try {
        device = await this.#open(defined(program, "kernels that compile"));
        this.device = device.name;
        return await use(device);
      } catch (error) {
        throw error instanceof DeviceError ? new Rejection(error.message) : error;
      } finally {
        device?.dispose();
      }
    };
    await using((device) => check(module, sample, device));
    return () => using((device) => this.#time(module, device));
  }
}
