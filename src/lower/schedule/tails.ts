// Decides what happens in the last, partial tile of each split. The defaults are Halide's.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { ge } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Split } from "../../ir/schedule.ts";

export type PlainSplit = Extract<Split, { kind: "split" }>;

/** Predicated and blended tails compute the same values as guarded ones, and are lowered as such. */
export type Tail = "guard" | "shift" | "round";

/** What a loop variable inherits from the directives that made it. */
export interface Lineage {
  /** Each value must be visited once, and no other. */
  readonly isExact: boolean;
  readonly isReduction: boolean;
  /** It counts within a tile, so that rounding it up would reach into the next. */
  readonly isInner: boolean;
  /** Set if it counts tiles that shift inwards, which makes rounding it up harmless. */
  readonly shiftedBy?: Expr | undefined;
}

export interface TailContext {
  readonly stageName: string;
  readonly isUpdate: boolean;
  readonly simplifier: Simplifier;
}

function refuseTail({ old, tail, span }: PlainSplit, stageName: string, reason: string): never {
  const message = `${stageName} cannot split ${old.name} with TailStrategy::${tail}, because ${reason}. Use TailStrategy::GuardWithIf.`;
  return refuse("illegal-tail", span, message);
}

function defaultTail(split: PlainSplit, lineage: Lineage, context: TailContext): Tail {
  if (context.isUpdate) {
    return lineage.isInner ? "guard" : "round";
  }
  const { shiftedBy } = lineage;
  return shiftedBy && context.simplifier.proves(ge(shiftedBy, split.factor)) ? "round" : "shift";
}

export function resolveTail(split: PlainSplit, lineage: Lineage, context: TailContext): Tail {
  const { stageName, isUpdate } = context;
  if (split.tail === "ShiftInwards" && isUpdate) {
    refuseTail(split, stageName, "the update would be applied twice where tiles overlap");
  }
  if (split.tail === "RoundUp" && lineage.isReduction) {
    refuseTail(split, stageName, "the reduction would run past the end of its RDom");
  }
  if (lineage.isExact) {
    return "guard";
  }
  switch (split.tail) {
    case "Auto":
      return defaultTail(split, lineage, context);
    case "ShiftInwards":
      return "shift";
    case "RoundUp":
      return isUpdate && lineage.isInner ? "guard" : "round";
    default:
      return "guard";
  }
}

/** Records the lineage of the variables that a directive makes. */
export function inherit(
  lineages: Map<Variable, Lineage>,
  split: Split,
  of: (variable: Variable) => Lineage,
  tail?: Tail,
): void {
  if (split.kind === "rename") {
    lineages.set(split.renamed, of(split.old));
  } else if (split.kind === "fuse") {
    const [inner, outer] = [of(split.inner), of(split.outer)];
    lineages.set(split.fused, {
      isExact: inner.isExact || outer.isExact,
      isReduction: inner.isReduction || outer.isReduction,
      isInner: outer.isInner,
    });
  } else if (tail === "shift") {
    lineages.set(split.outer, { ...of(split.old), shiftedBy: split.factor });
    lineages.set(split.inner, { ...of(split.old), isInner: true, shiftedBy: undefined });
  } else {
    lineages.set(split.outer, of(split.old));
    lineages.set(split.inner, { ...of(split.old), isInner: true });
  }
}
