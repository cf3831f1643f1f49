// Compares a run with the reference, stage by stage. A stage is an output or a Func that is stored
// whole. A Func in local or private memory, or one that is stored piecewise, counts with the stage
// that it feeds.

import { allocateElements, type Elements, type NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { FuncId } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Scalar } from "../../ir/type.ts";
import { forEachElement, offsetOf } from "../arrays.ts";
import type { Problem } from "../problem/problem.ts";
import type { Budget } from "../reference/budget.ts";
import type { Evaluator, Reader } from "../reference/evaluator.ts";
import { algorithmFuncs } from "../reference/layers.ts";
import { compileReference, mapOutputs } from "../reference/reference.ts";
import type { StageMemory } from "../runner/run.ts";
import { lazyBounds } from "./expectation.ts";
import { type Bounds, type Difference, judgeElement, STANDINGS } from "./verdict.ts";

export interface StageComparison {
  /** The buffer's. */
  readonly name: string;
  readonly func: Func;
  readonly writtenOn: StageMemory["writtenOn"];
  readonly actual: NdArray;
  /** These two are laid out as `actual` is. The standings index STANDINGS. */
  readonly expected: NdArray;
  readonly standings: Uint8Array<ArrayBuffer>;
  readonly usedCount: number;
  readonly wrongCount: number;
  /** The first wrong element. */
  readonly first?: Difference;
}

export interface StageDifference extends StageComparison {
  readonly first: Difference;
  /** The stages that were compared before it, and hold no wrong value. */
  readonly earlier: readonly string[];
}

export interface StageRequest {
  readonly pipeline: Pipeline;
  readonly problem: Problem;
  readonly budget?: Budget;
  readonly stages: readonly StageMemory[];
  /** What the device's side of a buffer held at the end. */
  readonly contentsOf: (buffer: string) => Elements | undefined;
}

interface Stage extends StageMemory {
  readonly func: FuncId;
  readonly element: number;
  readonly standings: Uint8Array<ArrayBuffer>;
}

const USED = STANDINGS.indexOf("exact");

/** Each comes after those that it reads. */
function orderStages({ pipeline, stages }: StageRequest): Stage[] {
  const outputs = mapOutputs(pipeline, (_, func, element) => ({ func, element }));
  const all = stages.map((stage): Stage => {
    const { func, element } = stage.holds ?? defined(outputs.get(stage.buffer.name));
    return { ...stage, func, element, standings: new Uint8Array(stage.array.elements.length) };
  });
  return algorithmFuncs(pipeline).flatMap(({ id }) => all.filter(({ func }) => func === id));
}

/** Evaluates the outputs, and marks each element of a stage that this reads. */
function markUsed(request: StageRequest, stages: readonly Stage[]): Evaluator<Scalar> {
  const { pipeline, problem, budget } = request;
  let isMarking = true;
  const reference = compileReference(pipeline, problem, budget, (func, element) => {
    const stage = stages.find((stage) => stage.func === func && stage.element === element);
    return (
      stage &&
      ((coordinates) => {
        const offset = isMarking ? offsetOf(stage.array.dims, coordinates) : undefined;
        if (offset !== undefined) {
          stage.standings[offset] = USED;
        }
      })
    );
  });
  for (const { func, element, array } of stages.filter(({ holds }) => holds === undefined)) {
    const read = reference(func, element);
    forEachElement(array.dims, (_, coordinates) => void read(coordinates));
  }
  isMarking = false;
  return reference;
}

function expectedOf({ array, standings }: Stage, read: Reader<Scalar>): NdArray {
  const elements = allocateElements(array.type, array.elements.length);
  forEachElement(array.dims, (offset, coordinates) => {
    if (standings[offset] === USED) {
      elements[offset] = read(coordinates);
    }
  });
  return { ...array, elements };
}

/** Refines the standing of each used element. */
function judgeStage(
  standings: Uint8Array,
  actualArray: NdArray,
  expectedArray: NdArray,
  boundsAt: Reader<Bounds>,
): Pick<StageComparison, "usedCount" | "wrongCount" | "first"> {
  let usedCount = 0;
  let wrongCount = 0;
  let first: Difference | undefined;
  forEachElement(actualArray.dims, (offset, coordinates) => {
    if (standings[offset] !== USED) {
      return;
    }
    const actual = defined(actualArray.elements[offset]);
    const expected = defined(expectedArray.elements[offset]);
    const verdict = judgeElement(actual, expected, () => boundsAt(coordinates));
    standings[offset] = STANDINGS.indexOf(verdict);
    usedCount++;
    if (verdict === "wrong") {
      wrongCount++;
      first ??= { coordinates: [...coordinates], actual, expected, ...boundsAt(coordinates) };
    }
  });
  return { usedCount, wrongCount, first };
}

/** Each comes after those that it reads, and is judged only when asked for. Throws BudgetExceeded. */
export function* compareStages(request: StageRequest): Generator<StageComparison> {
  const stages = orderStages(request);
  const reference = markUsed(request, stages);
  const boundsFor = lazyBounds(request.pipeline, request.problem, request.budget);
  for (const stage of stages) {
    const { buffer, array, holds, func, element, writtenOn, standings } = stage;
    const { name } = buffer;
    const onDevice = holds && writtenOn === "device" ? request.contentsOf(name) : undefined;
    const actual = { ...array, elements: onDevice ?? array.elements };
    const expected = expectedOf(stage, reference(func, element));
    const judgement = judgeStage(standings, actual, expected, boundsFor(func, element, expected));
    const values = { actual, expected, standings, ...judgement };
    yield { name, func: defined(request.pipeline.funcs.get(func)), writtenOn, ...values };
  }
}

/** Undefined if no stage is wrong. Throws BudgetExceeded. */
export function firstWrongStage(request: StageRequest): StageDifference | undefined {
  const earlier: string[] = [];
  for (const { first, ...stage } of compareStages(request)) {
    if (first) {
      return { ...stage, first, earlier };
    }
    earlier.push(stage.name);
  }
  return undefined;
}
