// Statements. A block is a flat list, and a `let` or an `allocate` is in scope for the rest of it.
// Each Variable and Buffer is bound once on any path.

import type { Elements } from "./array.ts";
import type { Variant } from "./choices.ts";
import type { Buffer, Expr, FuncId, Message, Source, Variable } from "./expr.ts";
import type { Kernel } from "./module.ts";
import type { LoopMode } from "./schedule.ts";
import type { Span } from "./source.ts";

/** Where a statement comes from, which links every pane to the source. */
export interface Origin {
  readonly span: Span;
  readonly func?: FuncId;
  /** 0 is the pure definition. */
  readonly stage?: number;
  /** Of a kernel that comes in two versions. */
  readonly variant?: Variant;
  /** Further directives that shaped it. */
  readonly related?: readonly Span[];
}

export type Side = "host" | "device";

/** Both ends are included. */
export interface Interval {
  readonly min: Expr;
  readonly max: Expr;
}

export type Box = readonly Interval[];

interface Node {
  readonly origin: Origin;
}

export interface Let extends Node {
  readonly kind: "let";
  readonly variable: Variable;
  readonly value: Expr;
  /** A sentence for the reader of the generated code. */
  readonly why?: string;
  /** The name still fits if a constant moves out of the value and into its uses. */
  readonly isCoordinate?: boolean;
  /** A step towards another let, and not worth a line if only that one uses it. */
  readonly isIncidental?: boolean;
}

/**
 * Runs `min`, `min + step` and so on, below `min + extent`. In a finished Module a kernel's loops
 * are serial; the host's are serial, parallel, or vectorized, which runs as a plain loop.
 */
export interface For extends Node {
  readonly kind: "for";
  readonly variable: Variable;
  readonly min: Expr;
  readonly extent: Expr;
  readonly step: number;
  /** What the schedule calls the loop, if the schedule made it. */
  readonly name?: string;
  readonly mode: LoopMode;
  /** In an OpenCL kernel: it is to be unrolled, but stays a loop in the text. */
  readonly isLeftToCompiler?: boolean;
  readonly body: Block;
}

export interface If extends Node {
  readonly kind: "if";
  readonly condition: Expr;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
  /** Until barriers are placed: marks work that each work-item does on its own. */
  readonly isSolo?: boolean;
  /** On the host: a part of a stage that is cut between the sides, whose transfers are placed already. */
  readonly isHalf?: boolean;
  /**
   * In a kernel: both branches do the same work, and the first does it faster where it can. One for
   * `vectors` is not complete until they are aligned, and may lack its second branch until then.
   */
  readonly fastPath?: "interior" | "vectors";
}

/** Indexed as a Load is. A vector value goes to consecutive elements. */
export interface Store extends Node {
  readonly kind: "store";
  readonly buffer: Buffer;
  readonly indices: readonly Expr[];
  readonly value: Expr;
  readonly isAligned?: boolean;
  /** In a kernel: it sets the flag which tells the host that the check with this message has failed. */
  readonly marksFailure?: string;
}

export type AtomicOp = "add" | "sub" | "min" | "max" | "and" | "or" | "xor";

/** An indivisible update of one element. In a kernel the element has 32 or 64 bits. */
export interface Atomic extends Node {
  readonly kind: "atomic";
  readonly buffer: Buffer;
  readonly indices: readonly Expr[];
  /**
   * With an operation, which is for int32 and uint32 only, `value` is its right operand. With a
   * Variable, `value` is the new element in terms of the old one, for a compare-and-swap loop.
   */
  readonly update: AtomicOp | Variable;
  readonly value: Expr;
}

/**
 * `stack` (on the host), `private` and `local` (in a kernel) are arrays of constant extents.
 * `host`, `device` and `mirrored`, which is both, are flat and allocated by the host at run time.
 */
export type Memory = "stack" | "private" | "local" | "host" | "device" | "mirrored";

export interface Allocate extends Node {
  readonly kind: "allocate";
  readonly buffer: Buffer;
  readonly memory: Memory;
  /** Outermost first. Flat memory holds their product, which may be 0 or too large to index. */
  readonly extents: readonly Expr[];
  /** An embedded table's values. They are current on the host, and never written. */
  readonly contents?: Elements;
  /** Set if it ends up with a Func's values over one whole box. Passes carry it unchanged. */
  readonly holds?: Holding;
  /** In bytes, for a local array that is used in aligned vectors. */
  readonly alignment?: number;
  /** A remark for the reader of the generated code, on an array whose shape would surprise. */
  readonly why?: string;
}

/** How to read memory as an element of a Func's Tuple. Index 0 is the element at the mins. */
export interface Holding {
  readonly func: FuncId;
  readonly element: number;
  /** In the Func's order, and in terms of the host's free variables. These may be DAGs. */
  readonly dims: readonly { readonly min: Expr; readonly extent: Expr; readonly stride: Expr }[];
}

/** Releases flat memory, in the block that allocated it. */
export interface Free extends Node {
  readonly kind: "free";
  readonly buffer: Buffer;
}

/**
 * Keeps the two sides of a caller's buffer or a mirrored one in step. `copy` makes `side` current,
 * and transfers nothing if it already is. `reserve` only gives `side` memory. `written` records
 * that `side` alone is current now. `join` copies the rows that the device wrote to the host, which
 * wrote the others and is then alone current.
 */
export interface Transfer extends Node {
  readonly kind: "transfer";
  readonly action: "copy" | "reserve" | "written" | "join";
  readonly buffer: Buffer;
  readonly side: Side;
  /** Limits a copy. Unless that leaves the whole buffer, `side` does not become current. */
  readonly rows?: Rows;
  readonly why: string;
}

/**
 * A range of one dimension, with both ends included; what lies outside the buffer is ignored. Of an
 * allocation, dimension 0 is the innermost, and coordinates start at 0.
 */
export interface Rows {
  readonly dimension: number;
  readonly first: Expr;
  readonly last: Expr;
}

/** A buffer that a kernel writes, and when the host gets its values. */
export interface KernelResult {
  readonly buffer: Buffer;
  readonly copyBack: "never" | "at once" | "lazily";
  /** A sentence that says so. */
  readonly why: string;
}

/** Never stands inside a parallel loop. */
export interface Launch extends Node {
  readonly kind: "launch";
  readonly kernel: Kernel;
  /** Work-groups in each of three dimensions, all positive. */
  readonly groups: readonly Expr[];
  /** One for each of the kernel's parameters. */
  readonly args: readonly LaunchArgument[];
  /** Set once all transfers are known. */
  readonly results?: readonly KernelResult[];
}

export type LaunchArgument =
  | { readonly kind: "buffer"; readonly buffer: Buffer }
  /** In elements. */
  | { readonly kind: "local"; readonly length: Expr }
  | { readonly kind: "scalar"; readonly value: Expr }
  /**
   * The int32 `value`, plus the index at which a caller's buffer starts in its device memory. That
   * is not 0 for a crop or for negative strides.
   */
  | { readonly kind: "offset"; readonly buffer: Buffer; readonly value: Expr };

export interface Barrier extends Node {
  readonly kind: "barrier";
  readonly fences: readonly ("local" | "global")[];
  readonly why: string;
}

/** Ends the pipeline with an error unless the condition holds. On the host only. */
export interface Check extends Node {
  readonly kind: "check";
  readonly condition: Expr;
  readonly failure: "buffer" | "parameter" | "requirement";
  readonly message: Message;
}

/** Ends the pipeline with success. Only at the host's top level, before any allocation. */
export interface Return extends Node {
  readonly kind: "return";
}

/** The message holds its own newline. */
export interface Print extends Node {
  readonly kind: "print";
  readonly message: Message;
}

/** Opens a paragraph of the generated code. */
export interface Comment extends Node {
  readonly kind: "comment";
  readonly text: string;
}

/** What a finished Module is made of. */
export type FinalStmt =
  | Let
  | For
  | If
  | Store
  | Atomic
  | Allocate
  | Free
  | Transfer
  | Launch
  | Barrier
  | Check
  | Return
  | Print
  | Comment;

/** Storage for a Func over a box, for the rest of the block. Lowering makes it an Allocate. */
export interface Realize extends Node {
  readonly kind: "realize";
  readonly func: FuncId;
  readonly box: Box;
  /** For each dimension, how many coordinates are kept, if it is a circular buffer. */
  readonly folds: readonly (Expr | undefined)[];
  /** Set if a work-group shares it. There is a copy for each value of these work-item indices. */
  readonly shared?: readonly { readonly index: Expr; readonly count: number }[];
}

/** The loops that compute a Func's stages. Lowering dissolves it. */
export interface Produce extends Node {
  readonly kind: "produce";
  readonly func: FuncId;
  readonly body: Block;
}

/** Writes a Func's values at some coordinates. Lowering makes Stores of it. */
export interface Provide extends Node {
  readonly kind: "provide";
  readonly func: FuncId;
  readonly args: readonly Expr[];
  readonly values: readonly Expr[];
  readonly atomic: boolean;
}

/** A Transfer of one element of a source that has no memory yet. Lowering makes it one. */
export interface Move extends Omit<Transfer, "kind" | "buffer"> {
  readonly kind: "move";
  readonly source: Source;
  readonly element: number;
}

export type Stmt = FinalStmt | Realize | Produce | Provide | Move;

export type Block = readonly Stmt[];
