// What passes take and return.

import type { Choices } from "../ir/choices.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Buffer, Expr, Variable } from "../ir/expr.ts";
import type { Target } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Block, Box, Origin } from "../ir/stmt.ts";
import type { Banding } from "./schedule/bands.ts";

/** Which choices the program leaves to run time. */
export interface ChoiceOptions {
  /** Cut stages between the GPU and the host. */
  readonly hybrid?: boolean;
  /** Give stencil kernels a second version, which stages their inputs in local memory. */
  readonly localVariants?: boolean;
}

export interface LowerOptions extends ChoiceOptions {
  readonly target: Target;
  readonly offload: "none" | "parallel";
}

export interface Program {
  readonly pipeline: Pipeline;
  readonly body: Block;
  /** What the outputs' tiles demand of their size, until the footprints are checked. */
  readonly tileChecks: Block;
  readonly footprints: ReadonlyMap<Buffer, Box>;
  /** The extents that one work-group computes, by the origin of its kernel. */
  readonly tiles: ReadonlyMap<Origin, readonly number[]>;
  /** The variables that describe how a buffer is laid out. */
  readonly layoutVariables: ReadonlyMap<Variable, LayoutVariable>;
  /** The rank of each buffer that is an image on the device. */
  readonly images: ReadonlyMap<Buffer, number>;
  /** How loops walk their stage's rows, by their variables, until the nest is simplified. */
  readonly bandings: ReadonlyMap<Variable, Banding>;
  readonly choices: Choices;
}

export interface LayoutVariable {
  readonly buffer: Buffer;
  /** Set for the offset of a caller's buffer in a kernel, which only the launch can complete. */
  readonly hostOffset?: Expr;
}

export interface PassContext {
  readonly options: LowerOptions;
  /** For warnings and notes. Errors are thrown. */
  readonly report: (diagnostic: Diagnostic) => void;
}

export interface Pass {
  readonly name: string;
  readonly why: string;
  readonly run: (program: Program, context: PassContext) => Program;
}
