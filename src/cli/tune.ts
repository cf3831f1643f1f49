// `offload tune`: searches for a fast schedule on the real device, and writes it as source.

import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, freemem, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { type Trial, tune } from "../driver/tuning/tune.ts";
import { denseArray } from "../ir/array.ts";
import { nth } from "../ir/assert.ts";
import type { DeviceTarget } from "../ir/module.ts";
import type { SourceFile } from "../ir/source.ts";
import { countElements } from "../validate/arrays.ts";
import type { Problem } from "../validate/problem/problem.ts";
import { attempt, refusal } from "./failure.ts";
import { ProjectBench } from "./project-bench.ts";
import { readRunArguments } from "./run-arguments.ts";
import { type SourceOptions, withPipeline } from "./source.ts";

export interface TuneOptions extends SourceOptions {
  readonly output: string;
  readonly target: DeviceTarget;
  /** In seconds. */
  readonly budget: number;
  readonly output_extents?: readonly string[];
}

export const USUAL_BUDGET = 60;
export const LONGEST_BUDGET = 86_400;

const LARGEST_BATCH = 8;
/** The candidates that wait for their turn hold their buffers, on the host and on the device. */
const WAITING_BYTES = 2 ** 32;
const BYTES_PER_ELEMENT = 4;
/** Ending the programs and writing the result must fit in the budget too. */
const RESERVE_MILLISECONDS = 700;

function batchSizeFor({ inputs, outputs }: Problem): number {
  const shapes = [...[...inputs.values()].map(({ dims }) => dims), ...outputs.values()];
  const bytes = BYTES_PER_ELEMENT * shapes.reduce((sum, dims) => sum + countElements(dims), 0);
  const room = Math.floor(Math.min(WAITING_BYTES, freemem() / 4) / bytes);
  return Math.max(1, Math.min(availableParallelism(), LARGEST_BATCH, room));
}

function milliseconds(seconds = 0): string {
  return `${(seconds * 1000).toPrecision(4)} ms`;
}

function printProgress(trial: Trial, best: Trial | undefined): void {
  const elapsed = `${(performance.now() / 1000).toFixed(1)} s`.padStart(7);
  const result = (trial.rejection ? "rejected" : milliseconds(trial.seconds)).padStart(11);
  console.log("%s", `${elapsed} ${result} ${trial === best ? "*" : " "} ${trial.description}`);
  if (trial.rejection) {
    console.log("%s", trial.rejection.replace(/^/gm, " ".repeat(22)));
  }
}

/** The result is one file, so a header that has changed is written out where it was included. */
function asOneFile(tuned: readonly SourceFile[], original: readonly SourceFile[]): string {
  const changed = tuned.filter(
    ({ text }, index) => index > 0 && text !== nth(original, index).text,
  );
  return changed.reduce((main, { name, text }) => {
    const includes = main.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<](.*)[">].*/gm);
    const line = [...includes].find(([, path = ""]) => basename(path) === basename(name));
    if (!line) {
      throw refusal(
        `the schedule lies in ${name}, which only another header includes; include it directly`,
      );
    }
    return main.replace(line[0], () => text.replace(/^[ \t]*#[ \t]*pragma once.*/m, ""));
  }, nth(tuned, 0).text);
}

function conclusion(trials: readonly Trial[], best: Trial, device: string | undefined): string {
  const written = trials.find(({ isWritten }) => isWritten)?.seconds;
  const gain = written
    ? `, ${(written / (best.seconds ?? written)).toFixed(2)}x as fast as written`
    : "";
  const count = trials.filter(({ seconds }) => seconds !== undefined).length;
  const result = best.isWritten ? ", with the schedule as written" : gain;
  return `${milliseconds(best.seconds)} on ${device}${result}. Schedules timed: ${count}.`;
}

export function tuneCommand(
  path: string,
  args: readonly string[],
  options: TuneOptions,
): Promise<number> {
  const { output, target, budget, output_extents: extents = [] } = options;
  return withPipeline(path, options, async (pipeline, reporter, source) => {
    // Only the shapes matter here, since each candidate makes its own random inputs.
    const { problem, destinations } = readRunArguments(pipeline, args, extents, (type, sizes) =>
      denseArray(type, sizes),
    );
    attempt(`write ${output}`, () => accessSync(dirname(output), constants.W_OK));
    const unsaved = args.filter((word) => !destinations.has(word.slice(0, word.indexOf("="))));
    // The clock starts with the process.
    const deadline = budget * 1000 - RESERVE_MILLISECONDS;
    const folder = mkdtempSync(join(tmpdir(), "offload-tune-"));
    const bench = new ProjectBench({
      target,
      folder,
      deadline,
      batchSize: batchSizeFor(problem),
      args: [...unsaved, ...extents.map((flag) => `--output_extents=${flag}`)],
    });
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), deadline - performance.now());
    process.once("SIGINT", () => stop.abort());
    const trials: Trial[] = [];
    const report = (trial: Trial, best: Trial | undefined): void => {
      trials.push(trial);
      printProgress(trial, best);
    };
    try {
      const best = await tune({
        source,
        pipeline,
        problem,
        bench,
        signal: stop.signal,
        triesWritten: true,
        report,
      });
      if (!best) {
        throw refusal(`no schedule of ${pipeline.name} could be timed`);
      }
      const text = asOneFile(best.files, source.files);
      attempt(`write ${output}`, () => writeFileSync(output, text));
      reporter.print(best.notes);
      console.log("%s", `Wrote ${output}: ${conclusion(trials, best, bench.device)}`);
    } finally {
      clearTimeout(timer);
      stop.abort();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  });
}
