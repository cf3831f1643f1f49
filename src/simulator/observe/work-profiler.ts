// A Profiler that also counts each kernel's arithmetic on data, and its barriers.

import { dataOperationsOf } from "../../opencl/arithmetic-work.ts";
import type { Expr, Program } from "../../opencl/tree.ts";
import type { WorkItem } from "../findings.ts";
import { Profiler } from "./profiler.ts";

export interface Work {
  /** In all launches. */
  readonly operations: number;
  /** The most that one work-item has passed. */
  readonly barriers: number;
}

interface Tally {
  readonly weights: ReadonlyMap<Expr, number>;
  operations: number;
  barriers: number;
}

export class WorkProfiler extends Profiler {
  readonly #tallies: ReadonlyMap<string, Tally>;
  #running: Tally | undefined;

  constructor({ kernels }: Program) {
    super();
    this.#tallies = new Map(
      kernels.map((kernel) => [
        kernel.name,
        { weights: dataOperationsOf(kernel), operations: 0, barriers: 0 },
      ]),
    );
  }

  workOf(kernel: string): Work {
    const { operations = 0, barriers = 0 } = this.#tallies.get(kernel) ?? {};
    return { operations, barriers };
  }

  override resume(workItem: WorkItem, index: number, phase: number): void {
    super.resume(workItem, index, phase);
    this.#running = this.#tallies.get(workItem.kernel);
    if (this.#running) {
      this.#running.barriers = Math.max(this.#running.barriers, phase);
    }
  }

  operate(operation: Expr): void {
    if (this.#running) {
      this.#running.operations += this.#running.weights.get(operation) ?? 0;
    }
  }
}
