// Applies `hoist_storage` on the host: one allocation, large enough for every iteration, stands
// outside the loops. Arrays and a kernel's memory are allocated once anyway.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import type { LoopLevel } from "../../ir/schedule.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { boundOutside } from "../bounds/invariant.ts";
import { namesLoop } from "../schedule/site.ts";
import type { Axis } from "./layout.ts";

export class Hoister {
  readonly #simplifier: Simplifier;
  /** The enclosing loops, outermost first, each with what is to stand before it. */
  readonly #open: { readonly loop: For; readonly before: Stmt[] }[] = [];

  constructor(simplifier: Simplifier) {
    this.#simplifier = simplifier;
  }

  get isInLoop(): boolean {
    return this.#open.length > 0;
  }

  get isInParallelLoop(): boolean {
    return this.#open.some(({ loop }) => loop.mode === "parallel");
  }

  around(loop: For, lowerLoop: () => Stmt): Block {
    const before: Stmt[] = [];
    this.#open.push({ loop, before });
    const lowered = lowerLoop();
    this.#open.pop();
    return [...before, lowered];
  }

  /** The axes at their largest, and where to put the allocations. Threads never share one. */
  hoist(
    level: LoopLevel,
    axes: readonly Axis[],
  ): { axes: Axis[]; allocations: Stmt[] } | undefined {
    const isLimit = ({ name = "", mode, origin: { func, stage = 0 } }: For): boolean =>
      mode === "parallel" || namesLoop(level, { name, owners: func ? [{ func, stage }] : [] });
    const outermost = this.#open[this.#open.findLastIndex(({ loop }) => isLimit(loop)) + 1];
    if (!outermost) {
      return undefined;
    }
    const largest = axes.flatMap((axis) => {
      const extent = boundOutside(axis.extent, outermost.loop.variable, this.#simplifier);
      return extent ? [{ ...axis, extent }] : [];
    });
    return largest.length === axes.length
      ? { axes: largest, allocations: outermost.before }
      : undefined;
  }
}
