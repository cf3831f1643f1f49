// What a program leaves to be chosen at run time: the GPU's share of the work, and which version
// of a stencil kernel runs.

import type { Expr, Variable } from "./expr.ts";

export const VARIANTS = ["local", "nolocal"] as const;

export type Variant = (typeof VARIANTS)[number];

/** The ratio at which the GPU takes everything: a ratio counts eighths. */
export const ALL_ON_GPU = 8;

/** Values for the choices. */
export interface Settings {
  readonly gpuRatio?: number;
  readonly variant?: Variant;
}

/** As in the C runtime. */
export const DEFAULT_SETTINGS: Required<Settings> = { gpuRatio: ALL_ON_GPU / 2, variant: "local" };

/** A stage that both sides compute. Its expressions are in the host program's free variables. */
export interface Cut {
  readonly stage: string;
  /** The name of the variable along which it is cut. */
  readonly axis: string;
  readonly rows: Expr;
  /** How many of them, from the first, the GPU takes. */
  readonly gpuRows: Expr;
}

/** The variables are free in the host program, and are missing where it has no such choice. */
export interface Choices {
  /** An int32 from 0 to ALL_ON_GPU. */
  readonly gpuRatio?: Variable;
  /** A bool that is true for the local variant. */
  readonly usesLocal?: Variable;
  readonly cuts?: readonly Cut[];
}
