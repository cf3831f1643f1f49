// A captured pipeline: what a front end hands to lowering and to the reference. Its definitions are
// well typed, and every Func and buffer that they read is listed.

import type { NdArray } from "./array.ts";
import type { Buffer, Expr, FuncId, Message, Variable } from "./expr.ts";
import type { FuncSchedule, Redirection, StageSchedule } from "./schedule.ts";
import type { Span } from "./source.ts";
import type { Scalar } from "./type.ts";

/** Its bounds depend on parameters and buffer shapes only. */
export interface ReductionVariable {
  readonly variable: Variable;
  readonly min: Expr;
  readonly extent: Expr;
}

export interface Definition {
  /**
   * The int32 coordinates written. An argument that is exactly the Func's own variable for that
   * dimension is pure: every read of the Func in this definition has it in the same place.
   */
  readonly args: readonly Expr[];
  /** One for each element of the Tuple. All are evaluated before any is stored. */
  readonly values: readonly Expr[];
  /** Innermost first. Empty without an RDom. */
  readonly domain: readonly ReductionVariable[];
  /** From `RDom::where`: all must hold. */
  readonly predicates: readonly Expr[];
  /**
   * From `scatter`: `args` and `values` are evaluated for each value of the variable from 0 up to
   * the size, and only then stored, in that order.
   */
  readonly packet?: { readonly variable: Variable; readonly size: number };
  readonly span: Span;
}

export interface Stage {
  readonly definition: Definition;
  readonly schedule: StageSchedule;
}

export interface Func {
  readonly id: FuncId;
  /** The pure definition's variables. Other Funcs may use the same Variables. */
  readonly variables: readonly Variable[];
  /** The pure definition, then the updates. */
  readonly stages: readonly Stage[];
  readonly schedule: FuncSchedule;
}

export interface ScalarInput {
  readonly kind: "scalar";
  /** Its name is the parameter's. */
  readonly variable: Variable;
  readonly min?: Expr;
  readonly max?: Expr;
  /** The declared default, or what `set` gave it. */
  readonly value?: Scalar;
  readonly estimate?: Scalar;
  readonly span: Span;
}

/** What the caller's buffer must have. Dimension 0 has a stride of 1 unless the source lifts it. */
export interface DimConstraint {
  readonly min?: Expr;
  readonly extent?: Expr;
  readonly stride?: Expr;
  readonly estimate?: { readonly min: number; readonly extent: number };
}

/** An input or output buffer, which the caller provides. */
export interface BufferArgument {
  readonly kind: "buffer";
  /** The elements of a Tuple output are named `out.0`, `out.1` and so on. */
  readonly buffer: Buffer;
  /** One for each dimension. */
  readonly constraints: readonly DimConstraint[];
  /** In bytes. */
  readonly hostAlignment?: number;
  /** Where `store_in(MemoryType::GPUTexture)` is said of it. */
  readonly texture?: Span;
  /** The data that the program itself gave this input, if any. */
  readonly value?: NdArray;
  readonly span: Span;
}

export type Input = ScalarInput | BufferArgument;

export interface Output {
  readonly func: FuncId;
  /** One for each element of the Tuple. */
  readonly buffers: readonly BufferArgument[];
}

/** A Buffer whose contents are compiled in. The array is dense, with x varying fastest. */
export interface Table {
  readonly buffer: Buffer;
  readonly array: NdArray;
}

export interface Requirement {
  readonly condition: Expr;
  readonly message: Message;
  readonly span: Span;
}

/** A GeneratorParam, as a form needs it. Values are text, as `-g` takes them. */
export interface GeneratorSetting {
  readonly name: string;
  readonly value: string;
  /** All the values that it may take, if they can be listed. */
  readonly choices?: readonly string[];
  readonly range?: NumberRange;
}

export interface NumberRange {
  readonly min: number;
  readonly max: number;
  readonly isWhole: boolean;
}

export interface Pipeline {
  readonly name: string;
  /** In the order of the generated function's arguments. Inputs and outputs have distinct names. */
  readonly inputs: readonly Input[];
  readonly outputs: readonly Output[];
  /** Also holds the Funcs that only the schedule reaches: wrappers, clones and rfactor's. */
  readonly funcs: ReadonlyMap<FuncId, Func>;
  readonly tables: readonly Table[];
  readonly redirections: readonly Redirection[];
  readonly requirements: readonly Requirement[];
  /** Whether float operations must not be contracted. */
  readonly strictFloat: boolean;
  /** Those of the Generator that built it. They have had their effect already. */
  readonly generatorParams?: readonly GeneratorSetting[];
  /** The call or class that marked the pipeline. */
  readonly span: Span;
}
