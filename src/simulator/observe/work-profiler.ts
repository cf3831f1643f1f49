// A Profiler that also counts each kernel's arithmetic on data, and its barriers.

import { defined } from "../../ir/assert.ts";
import { dataOperationsOf } from "../../opencl/arithmetic-work.ts";
import type { Expr, FunctionDefinition, Program } from "../../opencl/tree.ts";
import type { WorkItem } from "../findings.ts";
import type { Meter } from "./observer.ts";
import { Profiler } from "./profiler.ts";

export interface Work {
  /** In all launches. */
  readonly operations: number;
  /** The most that one work-item has passed. */
  readonly barriers: number;
}

interface Tally {
  readonly meters: ReadonlyMap<Expr, Meter & { readonly weight: number }>;
  barriers: number;
}

function newTally(kernel: FunctionDefinition): Tally {
  const weights = [...dataOperationsOf(kernel)];
  const meters = new Map(weights.map(([expr, weight]) => [expr, { weight, count: 0 }]));
  return { meters, barriers: 0 };
}

export class WorkProfiler extends Profiler {
  readonly #tallies: ReadonlyMap<string, Tally>;

  constructor({ kernels }: Program) {
    super();
    this.#tallies = new Map(kernels.map((kernel) => [kernel.name, newTally(kernel)]));
  }

  workOf(kernel: string): Work {
    const { meters, barriers } = defined(this.#tallies.get(kernel));
    const operations = [...meters.values()].reduce(
      (sum, each) => sum + each.weight * each.count,
      0,
    );
    return { operations, barriers };
  }

  override resume(workItem: WorkItem, index: number, phase: number): void {
    super.resume(workItem, index, phase);
    const tally = defined(this.#tallies.get(workItem.kernel));
    tally.barriers = Math.max(tally.barriers, phase);
  }

  meterOf(kernel: string, expr: Expr): Meter | undefined {
    return this.#tallies.get(kernel)?.meters.get(expr);
  }
}
