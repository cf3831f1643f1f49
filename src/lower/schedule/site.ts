// A position in the loop nest, and which loop levels name it.

import type { Expr, FuncId, Variable } from "../../ir/expr.ts";
import type { LoopLevel, LoopMode } from "../../ir/schedule.ts";

export interface EnclosingLoop {
  readonly func: FuncId;
  readonly stage: number;
  readonly name: string;
  readonly mode: LoopMode;
  readonly variable: Variable;
  readonly min: Expr;
  readonly extent: Expr;
  /** Whether an iteration that runs implies that the one before it ran. */
  readonly isUnbroken: boolean;
}

export interface Site {
  /** Outermost first. Empty at the root. */
  readonly loops: readonly EnclosingLoop[];
  /** The Funcs whose values are already there. */
  readonly produced: ReadonlySet<FuncId>;
}

export function namesLoop(
  level: LoopLevel,
  loop: Pick<EnclosingLoop, "func" | "stage" | "name">,
): boolean {
  return (
    level.kind === "loop" &&
    level.func === loop.func &&
    level.name === loop.name &&
    (level.stage ?? loop.stage) === loop.stage
  );
}

export function describeLevel(level: LoopLevel): string {
  return level.kind === "root" ? "the root" : `the loop over ${level.name} of ${level.func.name}`;
}
