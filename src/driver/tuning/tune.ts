// The search for a fast schedule, on whatever can time one. A candidate's time counts only once it
// has agreed with the reference on that same device.

import { type Diagnostic, DiagnosticError } from "../../ir/diagnostic.ts";
import type { DeviceTarget, Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { SourceFile } from "../../ir/source.ts";
import { lower } from "../../lower/lower.ts";
import type { Plan } from "../../tune/plan/plan.ts";
import { Scheduler } from "../../tune/scheduler.ts";
import { Search } from "../../tune/search.ts";
import type { Source } from "../../tune/source/template.ts";
import { describePlan, reachOf } from "../../tune/summary.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { BudgetExceeded } from "../../validate/refusal.ts";
import { usesGpu } from "../captures.ts";
import { type Checkable, Samples } from "./samples.ts";

/** Says why a candidate has no time. */
export class Rejection extends Error {}

/** Times a candidate that is ready, while nothing else runs. */
export type Stopwatch = () => Promise<number>;

export interface Bench {
  readonly target: DeviceTarget;
  /** How many candidates may be made ready at once. */
  readonly batchSize: number;
  /** Builds and checks. It and its result reject with a Rejection, and soon after an abort. */
  prepare(module: Module, sample: Checkable, signal: AbortSignal): Promise<Stopwatch>;
  /** Lets other work go on, between two spells of computing. */
  pause(): Promise<void>;
  /** Whether a candidate that is begun now could still be timed. */
  hasTimeForMore(): boolean;
}

export interface Trial {
  readonly description: string;
  /** Whether it is the source's own schedule. */
  readonly isWritten: boolean;
  readonly files: readonly SourceFile[];
  readonly notes: readonly Diagnostic[];
  /** Exactly one of these is set. */
  readonly seconds?: number;
  readonly rejection?: string;
}

export interface TuningRequest {
  readonly source: Source;
  /** With its schedule as written. */
  readonly pipeline: Pipeline;
  /** What is timed. Its inputs matter here only for their shapes. */
  readonly problem: Problem;
  readonly bench: Bench;
  /** Ends the search, but not before the written and the automatic schedule have been tried. */
  readonly signal: AbortSignal;
  /** Whether the written schedule competes, if it has any parallel loop. */
  readonly triesWritten: boolean;
  report(trial: Trial, best: Trial | undefined): Promise<void> | void;
}

interface Entrant extends Omit<Trial, "seconds" | "rejection"> {
  readonly plan: Plan | undefined;
  /** The stopwatch, or else the reason why there is none. */
  readonly ready: Promise<Stopwatch | string>;
}

/** A smaller gain is within the noise of timing, so the earlier schedule keeps its place. */
const REAL_GAIN = 0.995;
const NO_REACH = { ofOutputs: [], ofInputs: undefined };

/** Rethrows what is our bug. */
function reasonFor(error: unknown): string {
  if (
    error instanceof Rejection ||
    error instanceof DiagnosticError ||
    error instanceof BudgetExceeded
  ) {
    return error.message;
  }
  throw error;
}

function hasParallelLoops({ funcs }: Pipeline): boolean {
  const stages = [...funcs.values()].flatMap((func) => func.stages);
  return stages.some(({ schedule }) => schedule.loops.some(({ mode }) => mode === "parallel"));
}

function extentsOf({ inputs, outputs }: Problem): Map<string, number[]> {
  const shapes = [...[...inputs].map(([name, { dims }]) => [name, dims] as const), ...outputs];
  return new Map(shapes.map(([name, dims]) => [name, dims.map(({ extent }) => extent)]));
}

class Tuning {
  best: Trial | undefined;
  readonly #request: TuningRequest;
  readonly #scheduler: Scheduler;
  readonly #search: Search;
  readonly #samples: Samples;
  /** The times that the search has yet to hear of. */
  readonly #measured: { plan: Plan; seconds: number }[] = [];
  readonly #triesWritten: boolean;
  #count = 0;

  constructor(request: TuningRequest) {
    const { source, pipeline, problem } = request;
    this.#request = request;
    this.#scheduler = new Scheduler(source, {
      params: problem.params,
      extents: extentsOf(problem),
    });
    this.#search = new Search(this.#scheduler.graph);
    this.#samples = new Samples(pipeline, problem);
    this.#triesWritten = request.triesWritten && (usesGpu(pipeline) || hasParallelLoops(pipeline));
  }

  /** Whether the next candidate is the written or the automatic schedule, which nothing stops. */
  get #isOwed(): boolean {
    return this.#count < (this.#triesWritten ? 2 : 1);
  }

  async #prepare(plan: Plan | undefined): Promise<Stopwatch> {
    const { bench, signal } = this.#request;
    const pipeline = plan ? this.#scheduler.schedule(plan).pipeline : this.#request.pipeline;
    const { module } = lower(pipeline, { target: bench.target, offload: "none" });
    const sample = this.#samples.sampleFor(pipeline, module, plan ? reachOf(plan) : NO_REACH);
    return await bench.prepare(
      module,
      sample,
      this.#isOwed ? new AbortController().signal : signal,
    );
  }

  /** The written schedule is first, so that only a faster one takes its place. */
  #enter(): Entrant | undefined {
    const { source } = this.#request;
    const isWritten = this.#count === 0 && this.#triesWritten;
    const plan = isWritten ? undefined : this.#search.next();
    if (!plan && !isWritten) {
      return undefined;
    }
    const ready = this.#prepare(plan).catch(reasonFor);
    // A bug surfaces when the batch is awaited, and must not count as unhandled before that.
    ready.catch(() => undefined);
    this.#count++;
    return {
      plan,
      isWritten,
      ready,
      description: plan ? describePlan(this.#scheduler.graph, plan) : "as written",
      files: plan ? this.#scheduler.rewrite(plan).files : source.files,
      notes: plan ? this.#scheduler.notesOn(plan) : [],
    };
  }

  async #time({ ready, plan, ...entrant }: Entrant): Promise<void> {
    const stopwatch = await ready;
    const result = typeof stopwatch === "string" ? stopwatch : await stopwatch().catch(reasonFor);
    if (typeof result === "string") {
      if (!this.#request.signal.aborted || !this.best) {
        await this.#request.report({ ...entrant, rejection: result }, this.best);
      }
      return;
    }
    const trial = { ...entrant, seconds: result };
    this.best = result < (this.best?.seconds ?? Infinity) * REAL_GAIN ? trial : this.best;
    await this.#request.report(trial, this.best);
    if (plan) {
      this.#measured.push({ plan, seconds: result });
    }
  }

  /** False when the search is over. */
  async round(): Promise<boolean> {
    const { bench, signal } = this.#request;
    const fastestFirst = this.#measured.splice(0).sort((a, b) => a.seconds - b.seconds);
    for (const { plan, seconds } of fastestFirst) {
      this.#search.report(plan, seconds);
    }
    const batch: Entrant[] = [];
    while (
      batch.length < bench.batchSize &&
      (this.#isOwed || (!signal.aborted && bench.hasTimeForMore()))
    ) {
      const entrant = this.#enter();
      if (!entrant) {
        break;
      }
      batch.push(entrant);
      await bench.pause();
    }
    await Promise.all(batch.map(({ ready }) => ready));
    for (const entrant of batch) {
      await this.#time(entrant);
    }
    return batch.length > 0 && (this.#isOwed || !signal.aborted);
  }
}

/** Gives the fastest candidate, if any was right. Throws if the schedule cannot be replaced. */
export async function tune(request: TuningRequest): Promise<Trial | undefined> {
  const tuning = new Tuning(request);
  for (let goesOn = true; goesOn; ) {
    goesOn = await tuning.round();
  }
  return tuning.best;
}
