// Counts the work of one evaluation. Whatever takes time or memory in proportion to a program's data
// is charged before it is done. A step stands for about ten nanoseconds.

import { isStackOverflow, refuseDeepExpr } from "./depth.ts";
import { checkLimit, LIMITS, refuseLimit } from "./limits.ts";
import type { Pipeline } from "./pipeline.ts";
import type { Span } from "./source.ts";

export interface StepLimits {
  readonly stepLimit: number;
  /** For one run of a loop that states no count, as `while` does not. The default is `stepLimit`. */
  readonly loopStepLimit?: number;
  /** Called now and then, for a program that has too many steps for them to bound its memory. */
  readonly checkMemory?: (span: Span) => void;
}

/** What it costs to make an object that may be kept. This also bounds a program's memory. */
export const OBJECT_STEPS = 30;
/** What it costs to print, beside a step for each character. */
export const WRITE_STEPS = 300;
/** What it costs to make an exception, or to catch one. */
export const EXCEPTION_STEPS = 1500;
const STEPS_BETWEEN_CHECKS = 10_000_000;
const LOWERING_STEPS = 1_000_000;
const STAGE_STEPS = 200_000;
const CALL_STEPS = 10;
const BYTES_PER_STEP = 32;
const OPERATIONS_PER_STEP = 10;
/** With fewer calls than this in progress, it was an Expr that filled JavaScript's stack. */
const FEW_CALLS = 40;
const RAISING = "On the command line, --steps raises it.";

export class Budget {
  readonly #stepLimit: number;
  readonly #loopStepLimit: number;
  readonly #workLimit: number;
  readonly #checkMemory: StepLimits["checkMemory"];
  #nextCheck = STEPS_BETWEEN_CHECKS;
  #steps = 0;
  #work = 0;
  #depth = 0;
  /** The step at which the outermost open-ended loop is out of steps, while there is one. */
  #loopEnd: number | undefined;
  /** The earliest of that, the step limit and the next check of memory. */
  #end: number;

  constructor({ stepLimit, loopStepLimit = stepLimit, checkMemory }: StepLimits) {
    this.#stepLimit = stepLimit;
    this.#loopStepLimit = loopStepLimit;
    this.#workLimit = stepLimit * (LIMITS.pipelineWork.most / LIMITS.steps.most);
    this.#checkMemory = checkMemory;
    this.#end = Math.min(stepLimit, this.#nextCheck);
  }

  step(span: Span, count = 1): void {
    this.#steps += count;
    if (!(this.#steps <= this.#end)) {
      this.#takeStock(span);
    }
  }

  /** Charges `steps` for a container or string that grows to `length` elements. */
  allocate(span: Span, length: number, steps = length): void {
    if (length > LIMITS.elements.most) {
      refuseLimit("elements", span, { what: `A size of ${length} is too large` });
    }
    this.step(span, Math.max(steps, 0));
  }

  /** Charges for new memory that holds numbers side by side. */
  allocateBytes(span: Span, bytes: number): void {
    checkLimit("bufferBytes", bytes, span, `A buffer of ${bytes} bytes is too large`);
    this.step(span, Math.ceil(bytes / BYTES_PER_STEP));
  }

  /** Charges for lowering a pipeline. */
  lower({ span, funcs }: Pipeline): void {
    this.step(span, LOWERING_STEPS + STAGE_STEPS * funcs.size);
  }

  /** Charges for what a pipeline computes. */
  work(span: Span, operations: number): void {
    this.#work += operations;
    if (this.#work > this.#workLimit) {
      refuseLimit("pipelineWork", span, {
        what: "The pipelines are too large to run here",
        advice: RAISING,
        most: this.#workLimit,
      });
    }
    if (this.#loopEnd !== undefined) {
      this.#endLoopAt(this.#loopEnd - operations / OPERATIONS_PER_STEP);
      this.step(span, 0);
    }
  }

  /** Runs a loop that states no count. It may be endless, so it has a limit of its own. */
  openLoop<T>(loop: () => T): T {
    if (this.#loopEnd !== undefined) {
      return loop();
    }
    this.#endLoopAt(this.#steps + this.#loopStepLimit);
    try {
      return loop();
    } finally {
      this.#endLoopAt(undefined);
    }
  }

  /** Runs the body of a call. */
  call<T>(span: Span, body: () => T): T {
    this.step(span, CALL_STEPS);
    if (this.#depth >= LIMITS.callDepth.most) {
      refuseDeepRecursion(span);
    }
    this.#depth++;
    try {
      return body();
    } catch (error) {
      if (!isStackOverflow(error)) {
        throw error;
      }
      return this.#depth > FEW_CALLS ? refuseDeepRecursion(span) : refuseDeepExpr(span);
    } finally {
      this.#depth--;
    }
  }

  #endLoopAt(step: number | undefined): void {
    this.#loopEnd = step;
    this.#end = Math.min(this.#stepLimit, step ?? this.#stepLimit, this.#nextCheck);
  }

  #takeStock(span: Span): void {
    const last = Math.min(this.#stepLimit, this.#loopEnd ?? this.#stepLimit);
    if (!(this.#steps <= last)) {
      this.#refuseSteps(span, last < this.#stepLimit);
    }
    this.#checkMemory?.(span);
    this.#nextCheck = this.#steps + STEPS_BETWEEN_CHECKS;
    this.#endLoopAt(this.#loopEnd);
  }

  #refuseSteps(span: Span, isInLoop: boolean): never {
    return refuseLimit("steps", span, {
      what: `The ${isInLoop ? "loop" : "program"} runs for too long`,
      advice: RAISING,
      most: isInLoop ? this.#loopStepLimit : this.#stepLimit,
    });
  }
}

function refuseDeepRecursion(span: Span): never {
  return refuseLimit("callDepth", span, { what: "The recursion is too deep" });
}
