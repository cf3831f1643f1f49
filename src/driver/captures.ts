// The distinct pipelines that a program marks, and which of them the user means.

import type { Pipeline } from "../ir/pipeline.ts";
import type { StageSchedule } from "../ir/schedule.ts";
import { isSamePipeline } from "./unchanged.ts";

/** Past this many, a new pipeline takes the last one's place. */
export const MAX_CAPTURES = 200;

/** Without either, the first pipeline with GPU loops is meant, or else the last. */
export interface Choice {
  /** The name of a pipeline or of an output. */
  readonly func?: string;
  /** Counts from 0. */
  readonly pipeline?: number;
}

function hasGpuLoops({ loops, specializations }: StageSchedule): boolean {
  return (
    loops.some((loop) => loop.mode.startsWith("gpu")) ||
    specializations.some(({ schedule }) => hasGpuLoops(schedule))
  );
}

export function usesGpu(pipeline: Pipeline): boolean {
  return [...pipeline.funcs.values()].some(({ stages }) =>
    stages.some(({ schedule }) => hasGpuLoops(schedule)),
  );
}

function isCalled(pipeline: Pipeline, name: string): boolean {
  return pipeline.name === name || pipeline.outputs.some(({ func }) => func.name === name);
}

export class Captures {
  readonly #choice: Choice;
  readonly #pipelines: Pipeline[] = [];

  constructor(choice: Choice) {
    this.#choice = choice;
  }

  get all(): readonly Pipeline[] {
    return this.#pipelines;
  }

  add(pipeline: Pipeline): void {
    if (!this.#pipelines.findLast((known) => isSamePipeline(known, pipeline))) {
      this.#pipelines[Math.min(this.#pipelines.length, MAX_CAPTURES - 1)] = pipeline;
    }
  }

  /** The pipeline that is meant, if the program were to end now. */
  get chosen(): Pipeline | undefined {
    const named = this.#named();
    const candidates = named.length > 0 ? named : this.#pipelines;
    return this.#numbered() ?? candidates.find(usesGpu) ?? candidates.at(-1);
  }

  /** Whether nothing that the program marks later could change the choice. */
  get isSettled(): boolean {
    return this.#choice.pipeline === undefined
      ? this.#named().some(usesGpu)
      : this.#numbered() !== undefined;
  }

  /** What the user asked for, if the program has marked no such pipeline. */
  get unmet(): string | undefined {
    const { func, pipeline } = this.#choice;
    if (pipeline !== undefined) {
      return this.#numbered() ? undefined : `number ${pipeline + 1}`;
    }
    return func === undefined || this.#named().length > 0 ? undefined : `named ${func}`;
  }

  #numbered(): Pipeline | undefined {
    return this.#pipelines[this.#choice.pipeline ?? -1];
  }

  #named(): readonly Pipeline[] {
    const { func } = this.#choice;
    return this.#pipelines.filter((pipeline) => func === undefined || isCalled(pipeline, func));
  }
}
