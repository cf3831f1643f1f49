// A position in the loop nest, and which loop levels name it.

import type { Expr, FuncId, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { LoopLevel, LoopMode } from "../../ir/schedule.ts";

export interface StageId {
  readonly func: FuncId;
  readonly stage: number;
}

export interface LoopName {
  /** The stage that makes the loop, and those whose loop it joins through `compute_with`. */
  readonly owners: readonly StageId[];
  readonly name: string;
}

export interface EnclosingLoop extends LoopName {
  readonly func: FuncId;
  readonly mode: LoopMode;
  readonly variable: Variable;
  readonly min: Expr;
  readonly extent: Expr;
  /** Whether an iteration that runs implies that the one before it ran. */
  readonly isUnbroken: boolean;
  /** Whether a tail skips some of its stage's iterations. */
  readonly isGuarded: boolean;
  /** The Funcs whose values are there before it starts. */
  readonly produced: ReadonlySet<FuncId>;
}

export interface Site {
  /** Outermost first. Empty at the root. */
  readonly loops: readonly EnclosingLoop[];
  /** The Funcs whose values are already there. */
  readonly produced: ReadonlySet<FuncId>;
}

export function namesLoop(level: LoopLevel, { owners, name }: LoopName): boolean {
  return (
    level.kind === "loop" &&
    level.name === name &&
    owners.some(({ func, stage }) => level.func === func && (level.stage ?? stage) === stage)
  );
}

/** A stage's loop, under its own name and that of any loop into which it is merged. */
export function loopName({ funcs }: Pipeline, own: StageId, name: string): LoopName {
  const owners = [own];
  for (const { func, stage } of owners) {
    const { loops = [], computeWith: tie } = funcs.get(func)?.stages[stage]?.schedule ?? {};
    const depthOf = (wanted: string): number =>
      loops.findIndex(({ variable }) => variable.name === wanted);
    const isShared = tie && depthOf(name) >= depthOf(tie.name);
    if (isShared && !owners.some((owner) => owner.func === tie.func)) {
      owners.push({ func: tie.func, stage: tie.stage ?? 0 });
    }
  }
  return { owners, name };
}

export function describeLevel(level: LoopLevel): string {
  return level.kind === "root" ? "the root" : `the loop over ${level.name} of ${level.func.name}`;
}
