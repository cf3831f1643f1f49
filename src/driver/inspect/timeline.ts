// Times each step of the host program, by waiting for the device before and after it. That keeps
// the steps apart, at the price of the overlap that a real run may have.

import { nth } from "../../ir/assert.ts";
import type { Module } from "../../ir/module.ts";
import type { Device, DeviceMemory } from "../../opencl/device.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import type { RunEvent, Watcher } from "../../validate/runner/device-session.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { smallVersionOf } from "../arbitrate.ts";
import { describeProblem } from "../check.ts";
import type { Subject } from "./subject.ts";

export interface TimedEvent {
  readonly event: RunEvent;
  /** The least of all runs. */
  readonly ms: number;
  /** How much longer the median run after the first took, which shows how far `ms` can be trusted. */
  readonly spreadMs: number;
}

export interface Timing {
  readonly events: readonly TimedEvent[];
  /** What each kernel's first launch took beyond its later ones. */
  readonly buildMs: number;
  /** The least that a wait for the device took. Each of the device's times includes one. */
  readonly waitMs: number;
  readonly runs: number;
}

export interface Timeline extends Timing {
  readonly device: Pick<Device, "kind" | "name">;
  readonly problem: readonly string[];
}

type Clock = () => number;

/** The first builds the kernels, and it takes two more to see a spread. */
const LEAST_RUNS = 3;
const MOST_RUNS = 8;
/** No further run starts later than this after the first has ended. */
const PATIENCE_MS = 1200;

class Stopwatch {
  leastWaitMs = Infinity;
  readonly #device: Device;
  readonly #probe: DeviceMemory;
  readonly #clock: Clock;

  constructor(device: Device, clock: Clock) {
    this.#device = device;
    this.#probe = device.allocate("u32", 1, { name: "", isOutput: false });
    this.#clock = clock;
  }

  /** A read waits for all that was queued before it. */
  async #wait(): Promise<void> {
    const start = this.#clock();
    await this.#device.read(this.#probe);
    this.leastWaitMs = Math.min(this.leastWaitMs, this.#clock() - start);
  }

  async time(event: RunEvent, action: () => Promise<void>): Promise<number> {
    const isOnDevice = event.kind !== "compute";
    const isRead = event.kind === "copy" && event.to === "host";
    if (isOnDevice) {
      await this.#wait();
    }
    const start = this.#clock();
    await action();
    if (isOnDevice && !isRead) {
      await this.#wait();
    }
    return this.#clock() - start;
  }
}

/** `samples` has the event's time in each run, in order. */
interface Sampled {
  readonly event: RunEvent;
  readonly samples: number[];
}

function summarize({ event, samples }: Sampled): TimedEvent {
  const ms = Math.min(...samples);
  const later = samples.slice(1).toSorted((a, b) => a - b);
  return { event, ms, spreadMs: nth(later, Math.floor(later.length / 2)) - ms };
}

function buildTime(sampled: readonly Sampled[]): number {
  const extras = new Map<string, number>();
  for (const { event, samples } of sampled) {
    if (event.kind === "launch" && !extras.has(event.kernel)) {
      extras.set(event.kernel, nth(samples, 0) - Math.min(...samples));
    }
  }
  return [...extras.values()].reduce((total, ms) => total + ms, 0);
}

export async function timeRuns(
  module: Module,
  problem: Problem,
  device: Device,
  clock: Clock,
): Promise<Timing> {
  const stopwatch = new Stopwatch(device, clock);
  const sampled: Sampled[] = [];
  let deadline = Infinity;
  let runs = 0;
  for (; runs < LEAST_RUNS || (runs < MOST_RUNS && clock() < deadline); runs++) {
    let index = 0;
    const watch: Watcher = async (event, action) => {
      sampled[index] ??= { event, samples: [] };
      nth(sampled, index++).samples.push(await stopwatch.time(event, action));
    };
    await runOnDevice(module, problem, device, undefined, watch);
    deadline = Math.min(deadline, clock() + PATIENCE_MS);
  }
  return {
    events: sampled.map(summarize),
    buildMs: buildTime(sampled),
    waitMs: stopwatch.leastWaitMs,
    runs,
  };
}

/** `kind` is the device that gave the verdict, so that a faulty kernel never reaches the GPU. */
export async function timeline(subject: Subject, kind: Device["kind"]): Promise<Timeline> {
  const { rebuilt, program } = subject;
  const isOnGpu = kind === "webgpu";
  const problem = isOnGpu ? subject.problem : smallVersionOf(subject.problem, rebuilt);
  const device = isOnGpu ? await subject.openDevice(program) : subject.newSimulator();
  try {
    return {
      ...(await timeRuns(rebuilt.module, problem, device, () => performance.now())),
      device: { kind, name: device.name },
      problem: describeProblem(problem),
    };
  } finally {
    device.dispose();
  }
}
