// Times candidates through their generated projects. Several are built, checked and loaded with
// their inputs at once. Each then waits for its cue, so that they are timed one at a time.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Checkable } from "../driver/tuning/samples.ts";
import { type Bench, Rejection, type Stopwatch } from "../driver/tuning/tune.ts";
import { interfaceOf } from "../emit/host/interface.ts";
import { buildProject } from "../emit/project.ts";
import { sampleFiles } from "../emit/sample.ts";
import type { DeviceTarget, Module } from "../ir/module.ts";

const RUNTIME = "runtime";
const TIMING_FLAGS = ["--benchmarks=all", "--benchmark_min_time=0.08", "--benchmark_on_cue"];

export interface BenchOptions {
  readonly target: DeviceTarget;
  readonly batchSize: number;
  /** An empty folder to work in. */
  readonly folder: string;
  /** For ./pipeline, with paths from the working directory. */
  readonly args: readonly string[];
  /** When to build no more, on the clock of `performance.now`. */
  readonly deadline: number;
}

class Run {
  readonly process: ChildProcessWithoutNullStreams;
  /** Rejects unless the program succeeds. */
  readonly ended: Promise<void>;
  output = "";

  constructor(command: string, args: readonly string[], signal: AbortSignal, cwd?: string) {
    this.process = spawn(command, args, { cwd, signal, killSignal: "SIGKILL" });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream.on("data", (text) => {
        this.output += text;
      });
    }
    // A program that has ended says why by its status, and not by its closed input.
    this.process.stdin.on("error", () => undefined);
    this.ended = this.#end(command);
  }

  async #end(command: string): Promise<void> {
    const [status] = await once(this.process, "close").catch((error: Error) => {
      throw new Rejection(`${command}: ${error.message}`);
    });
    if (status !== 0) {
      const lines = this.output.split("\n").filter((line) => line && !line.startsWith("Device: "));
      throw new Rejection(lines.join("\n") || `${command} was ended by a signal`);
    }
  }

  async printed(pattern: RegExp): Promise<RegExpExecArray> {
    const hasEnded = this.ended.then(() => true);
    for (let isOver = false; ; ) {
      const match = pattern.exec(this.output);
      if (match) {
        return match;
      }
      if (isOver) {
        throw new Rejection(`it ended early: ${this.output}`);
      }
      isOver = await Promise.race([hasEnded, once(this.process.stdout, "data").then(() => false)]);
    }
  }
}

function writeFiles(folder: string, files: Iterable<readonly [string, string | Uint8Array]>): void {
  for (const [path, contents] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

export class ProjectBench implements Bench {
  readonly target: DeviceTarget;
  readonly batchSize: number;
  /** The name of the device, once a candidate has run. */
  device: string | undefined;
  readonly #options: BenchOptions;
  #count = 0;
  /** Ends when the first project is built, whose runtime all others link to. */
  #firstBuild: Promise<unknown> | undefined;
  /** How long the last candidate took from its files to its cue. */
  #delay = 0;

  constructor(options: BenchOptions) {
    this.target = options.target;
    this.batchSize = options.batchSize;
    this.#options = options;
  }

  pause(): Promise<void> {
    return setImmediate();
  }

  hasTimeForMore(): boolean {
    return performance.now() + this.#delay < this.#options.deadline;
  }

  async #build(module: Module, folder: string, signal: AbortSignal): Promise<void> {
    const runtime = join(this.#options.folder, RUNTIME);
    const files = [...buildProject({ module })];
    const isShared = ([path]: readonly [string, unknown]): boolean =>
      path.startsWith(`${RUNTIME}/`);
    writeFiles(
      folder,
      files.filter((file) => !isShared(file)),
    );
    if (this.#firstBuild) {
      await this.#firstBuild;
    } else {
      writeFiles(this.#options.folder, files.filter(isShared));
    }
    symlinkSync(runtime, join(folder, RUNTIME), "junction");
    // The stamp of a new folder would make the shared objects look stale.
    const flags = this.#firstBuild ? ["STAMP="] : [`--jobs=${this.batchSize}`];
    await new Run("make", ["--silent", ...flags], signal, folder).ended;
  }

  async prepare(
    module: Module,
    { problem, outputs }: Checkable,
    signal: AbortSignal,
  ): Promise<Stopwatch> {
    const start = performance.now();
    const folder = join(this.#options.folder, String(this.#count++));
    const sample = sampleFiles(interfaceOf(module), { ...problem, outputs });
    writeFiles(folder, sample.files);
    const build = this.#build(module, folder, signal);
    this.#firstBuild ??= build;
    await build;

    const program = join(folder, "pipeline");
    const words = [...sample.inputs, ...sample.expectations].map((word) =>
      word.replaceAll("'", ""),
    );
    await new Run(program, words, signal, folder).ended;
    const run = new Run(program, [...this.#options.args, ...TIMING_FLAGS], signal);
    await run.printed(/^Ready/m);
    this.#delay = performance.now() - start;
    return async () => {
      run.process.stdin.end("\n");
      const [, seconds] = await run.printed(/best case of (\S+) sec/);
      this.device ??= /^Device: (.*)/m.exec(run.output)?.[1];
      await run.ended;
      rmSync(folder, { recursive: true });
      return Number(seconds);
    };
  }
}
