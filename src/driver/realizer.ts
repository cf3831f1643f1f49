// A program's `realize` calls: each runs the schedule, lowered for the host. A pipeline that comes
// again unchanged is not lowered again.

import type { NdArray } from "../ir/array.ts";
import { nth } from "../ir/assert.ts";
import type { Budget } from "../ir/budget.ts";
import type { Module } from "../ir/module.ts";
import type { Input, Pipeline } from "../ir/pipeline.ts";
import { lower } from "../lower/lower.ts";
import { bytesIn } from "../validate/arrays.ts";
import { realize } from "../validate/runner/realize.ts";
import type { Print } from "../validate/runner/run.ts";
import { isSameData, isSamePipeline } from "./unchanged.ts";

const REMEMBERED_PIPELINES = 8;
const RUN_STEPS = 40_000;
/** A recalled run compares its arguments and copies its results. */
const OPERATIONS_PER_BYTE = 3;

type Request = [outputs: readonly NdArray[], canGrow: boolean, budget: Budget, print?: Print];

interface Compiled {
  readonly pipeline: Pipeline;
  readonly module: Module;
  lastRun?: Recording;
}

/** Copies of all that a run could read, and of what it wrote and printed. */
interface Recording {
  readonly given: unknown;
  readonly results: readonly NdArray[];
  readonly printed: string;
}

function lowerForHost(pipeline: Pipeline, budget: Budget): Module {
  budget.lower(pipeline);
  return lower(pipeline, { target: "cpu", offload: "none" }).module;
}

function bytesOfArguments({ inputs }: Pipeline, outputs: readonly NdArray[]): number {
  const arrays = inputs.flatMap((input) => (input.kind === "buffer" && input.value) || []);
  return [...arrays, ...outputs].reduce((sum, { elements }) => sum + elements.byteLength, 0);
}

function run(
  module: Module,
  pipeline: Pipeline,
  [outputs, canGrow, budget]: Request,
  print: Print,
): void {
  const inputs = module.inputs.map(
    (input, index) => ({ ...input, value: nth(pipeline.inputs, index).value }) as Input,
  );
  realize({ ...module, inputs }, outputs, canGrow, print, budget);
}

export class Realizer {
  readonly #print: Print;
  #recent: readonly Compiled[] = [];

  constructor(print: Print) {
    this.#print = print;
  }

  realize(pipeline: Pipeline, ...request: Request): void {
    const [, , budget, print = this.#print] = request;
    run(this.#compile(pipeline, budget).module, pipeline, request, print);
  }

  /**
   * For when it does not matter how long a run takes: one that repeats the one before it, as in a
   * timing loop, is answered from a copy.
   */
  realizeOrRecall(pipeline: Pipeline, ...request: Request): void {
    const [outputs, canGrow, budget, print = this.#print] = request;
    const compiled = this.#compile(pipeline, budget);
    const given = { values: pipeline.inputs.map((input) => input.value), outputs, canGrow };
    budget.work(pipeline.span, OPERATIONS_PER_BYTE * bytesOfArguments(pipeline, outputs));
    const { lastRun } = compiled;
    if (lastRun && isSameData(lastRun.given, given)) {
      for (const [index, result] of lastRun.results.entries()) {
        bytesIn(nth(outputs, index).elements).set(bytesIn(result.elements));
      }
      budget.step(pipeline.span, lastRun.printed.length);
      print(lastRun.printed);
      return;
    }
    const before = structuredClone(given);
    let printed = "";
    run(compiled.module, pipeline, request, (text) => {
      printed += text;
      print(text);
    });
    compiled.lastRun = { given: before, results: structuredClone(outputs), printed };
  }

  #compile(pipeline: Pipeline, budget: Budget): Compiled {
    budget.step(pipeline.span, RUN_STEPS);
    const known = this.#recent.find((recent) => isSamePipeline(recent.pipeline, pipeline));
    const compiled = known ?? { pipeline, module: lowerForHost(pipeline, budget) };
    const others = this.#recent.filter((recent) => recent !== compiled);
    this.#recent = [compiled, ...others].slice(0, REMEMBERED_PIPELINES);
    return compiled;
  }
}
