// A schedule, as the directives left it. The reference reads none of this.

import type { Expr, FuncId, Source, Variable } from "./expr.ts";
import type { Definition } from "./pipeline.ts";
import type { Span } from "./source.ts";

export type TailStrategy =
  | "Auto"
  | "RoundUp"
  | "GuardWithIf"
  | "Predicate"
  | "PredicateLoads"
  | "PredicateStores"
  | "ShiftInwards"
  | "ShiftInwardsAndBlend"
  | "RoundUpAndBlend";

/** Each split makes fresh Variables, even where the source reuses a name. */
export type Split =
  | {
      readonly kind: "split";
      readonly old: Variable;
      readonly outer: Variable;
      readonly inner: Variable;
      readonly factor: Expr;
      /** Lowering resolves `Auto`, and refuses a strategy that would change the result. */
      readonly tail: TailStrategy;
      readonly span: Span;
    }
  | {
      readonly kind: "fuse";
      readonly inner: Variable;
      readonly outer: Variable;
      readonly fused: Variable;
      readonly span: Span;
    }
  | {
      readonly kind: "rename";
      readonly old: Variable;
      readonly renamed: Variable;
      readonly span: Span;
    };

export type LoopMode =
  "serial" | "parallel" | "vectorized" | "unrolled" | "gpuBlock" | "gpuThread" | "gpuLane";

export interface Loop {
  readonly variable: Variable;
  readonly mode: LoopMode;
  /** The directive that last made or changed the loop, or else the definition. */
  readonly span: Span;
  /** The other directives that made or moved it. */
  readonly earlier?: readonly Span[];
}

/**
 * The name of `Var::outermost()`. Every stage's last loop has it, and runs once; it is the only
 * loop whose variable comes from neither the definition nor a split.
 */
export const OUTERMOST = "__outermost";

/** A loop of some Func, by name: it may be split off after the level was given. */
export interface NamedLoop {
  readonly kind: "loop";
  readonly func: FuncId;
  readonly name: string;
  /** 0 is the pure definition. Without one, every stage that has such a loop. */
  readonly stage?: number;
  readonly span: Span;
}

export type LoopLevel = NamedLoop | { readonly kind: "root"; readonly span: Span };

export interface Specialization {
  readonly condition: Expr;
  readonly schedule: StageSchedule;
  readonly span: Span;
}

export interface LoopAlignment {
  /** Without one, it is for every loop. */
  readonly loop?: Variable;
  readonly end: "first" | "last";
}

export interface StageSchedule {
  /** In the order given. */
  readonly splits: readonly Split[];
  /** Innermost first. */
  readonly loops: readonly Loop[];
  /** Tried in order. This schedule itself serves when none holds. */
  readonly specializations: readonly Specialization[];
  /** From `specialize_fail`: the message with which to fail when no specialization holds. */
  readonly failure?: string;
  readonly atomic?: Span;
  readonly allowRaceConditions?: Span;
  readonly computeWith?: NamedLoop;
  /** Which end of a loop that `computeWith` merges meets the same end of its partner. */
  readonly alignments?: readonly LoopAlignment[];
  /** After `rfactor`: the merge that runs in place of the definition. `loops` are the merge's. */
  readonly factored?: Definition;
}

export type MemoryType = "Auto" | "Heap" | "Stack" | "Register" | "GPUShared" | "GPUTexture";

/** From `bound`, `bound_extent`, `align_bounds` and `align_extent`. */
export interface Bound {
  readonly dimension: number;
  readonly min?: Expr;
  readonly extent?: Expr;
  /** The extent becomes a multiple of this. */
  readonly modulus?: Expr;
  /** If given, the min becomes congruent to this. */
  readonly remainder?: Expr;
  readonly span: Span;
}

export interface StorageDim {
  readonly dimension: number;
  readonly alignment?: Expr;
  /** From `bound_storage`. */
  readonly extent?: Expr;
  readonly fold?: { readonly factor: Expr; readonly span: Span };
}

export interface FuncSchedule {
  /** Without one the Func is inlined, unless it is an output. */
  readonly computeAt?: LoopLevel;
  readonly storeAt?: LoopLevel;
  readonly hoistStorageAt?: LoopLevel;
  readonly memory?: { readonly type: MemoryType; readonly span: Span };
  readonly bounds: readonly Bound[];
  /** Innermost first, one for each dimension. */
  readonly storage: readonly StorageDim[];
  readonly traceStores?: boolean;
  readonly traceLoads?: boolean;
  readonly traceRealizations?: boolean;
}

/** From `in` and `clone_in`: lowering makes the consumers read `to` where they read `from`. */
export interface Redirection {
  readonly from: Source;
  readonly to: FuncId;
  /** `all` leaves out `from` itself, its other wrappers, and consumers with their own wrapper. */
  readonly consumers: readonly FuncId[] | "all";
  readonly span: Span;
}
