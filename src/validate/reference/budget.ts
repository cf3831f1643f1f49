// Limits on the reference's work. They count operations, not time, so every machine agrees.

import { BudgetExceeded } from "../refusal.ts";

export interface Budget {
  /** Roughly, expression nodes evaluated. */
  readonly steps: number;
  readonly bytes: number;
}

export const UNLIMITED: Budget = { steps: Infinity, bytes: Infinity };

/** For a page that validates as one types. */
export const INTERACTIVE_BUDGET: Budget = { steps: 1e9, bytes: 2 ** 30 };

export class Meter {
  #steps: number;
  #bytes: number;

  constructor(budget: Budget) {
    this.#steps = budget.steps;
    this.#bytes = budget.bytes;
  }

  spendSteps(count: number): void {
    this.#steps -= count;
    if (this.#steps < 0) {
      throw new BudgetExceeded("The reference needs too many steps at this size.");
    }
  }

  spendBytes(count: number): void {
    this.#bytes -= count;
    if (this.#bytes < 0) {
      throw new BudgetExceeded("The reference needs too much memory at this size.");
    }
  }
}
