// Expressions: readonly data, shared freely, so that they form a DAG. Make them with the checking
// constructors in build.ts, and memoise every traversal.

import type { Notes } from "./notes.ts";
import type { Span } from "./source.ts";
import type { Scalar, ScalarType } from "./type.ts";

/** A variable is its identity. The name is only a hint for printing, and need not be unique. */
export interface Variable {
  readonly name: string;
  readonly type: ScalarType;
  readonly lanes: number;
}

/** The identity of a Func. The Pipeline holds its definitions. */
export interface FuncId {
  readonly kind: "func";
  readonly name: string;
  /** One for each element of its Tuple. */
  readonly types: readonly ScalarType[];
  readonly dimensions: number;
}

/** The int32 variables that describe one dimension of a caller's buffer. */
export interface BufferDim {
  readonly min: Variable;
  readonly extent: Variable;
  readonly stride: Variable;
}

/** The identity of a block of memory: a caller's buffer, an embedded table or an allocation. */
export interface Buffer {
  readonly kind: "buffer";
  readonly name: string;
  readonly type: ScalarType;
  /** Empty for what the pipeline allocates itself. */
  readonly dims: readonly BufferDim[];
}

export type Source = FuncId | Buffer;

/**
 * Both operands have the result's type. Integer `div` and `mod` are Euclidean and give 0 for a
 * divisor of 0; `quot` and `rem` truncate as C does, and give 0 likewise. Float `mod` is
 * `a - b * floor(a / b)`. Shift counts are taken modulo the type's width. On bool, `and`, `or`
 * and `xor` are logical, and both sides are evaluated.
 */
export type BinaryOp =
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "mod"
  | "quot"
  | "rem"
  | "min"
  | "max"
  | "and"
  | "or"
  | "xor"
  | "shl"
  | "shr";

export type CompareOp = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

/** Float functions, named as in C. `round` ties to even. */
export type MathFunction =
  | "sqrt"
  | "exp"
  | "log"
  | "pow"
  | "sin"
  | "cos"
  | "tan"
  | "asin"
  | "acos"
  | "atan"
  | "atan2"
  | "sinh"
  | "cosh"
  | "tanh"
  | "asinh"
  | "acosh"
  | "atanh"
  | "floor"
  | "ceil"
  | "round"
  | "trunc"
  | "fma";

/**
 * All operands have one type. `neg` is for floats, and `not` for bool and integers. Integer `abs`
 * and `absd` are unsigned. `clz` and `ctz` of 0 give the width. `promiseClamped(value, low, high)`
 * is `value`; only bounds inference reads the rest, and lowering removes it.
 */
export type Intrinsic =
  | MathFunction
  | "neg"
  | "not"
  | "abs"
  | "absd"
  | "popcount"
  | "clz"
  | "ctz"
  | "isNan"
  | "isInf"
  | "isFinite"
  | "promiseClamped";

/** Text with values in it. `printed.ts` says how each prints. */
export type Message = readonly (string | Expr)[];

interface Node {
  readonly type: ScalarType;
  /** More than 1 only inside kernels, after vectorization: 2, 3, 4, 8 or 16. */
  readonly lanes: number;
  /** Equal expressions have equal hashes. Spans and labels do not count. */
  readonly hash: number;
  /** How many nodes it has as a tree, up to a limit that keeps this a small integer. */
  readonly size: number;
  /** Whether it is or holds a Read or a Load. */
  readonly readsMemory: boolean;
  /** Missing only where no source text stands behind the node. */
  readonly span: Span | undefined;
  /** The source variable that held this value, which names it in generated code. */
  readonly label: string | undefined;
  notes: Notes | undefined;
}

/** Kinds that share a layout have each other's fields, unset. So only `kind` tells them apart. */
type Shared<Field extends string> = { readonly [Name in Field]?: unknown };

interface Leaf extends Node, Shared<"value" | "variable"> {}

type CompoundField =
  | ("value" | "condition" | "ifTrue" | "ifFalse" | "name" | "args" | "source" | "element")
  | ("effect" | "message" | "buffer" | "indices" | "isAligned" | "elements" | "index");

interface Compound extends Node, Shared<CompoundField> {
  /** All the expressions in its other fields. */
  readonly operands: readonly Expr[];
}

export interface Const extends Leaf {
  readonly kind: "const";
  readonly value: Scalar;
}

export interface Var extends Leaf {
  readonly kind: "var";
  readonly variable: Variable;
}

/** Integers wrap, floats truncate towards zero, and anything but 0 becomes true. */
export interface Cast extends Compound {
  readonly kind: "cast";
  readonly value: Expr;
}

export interface Reinterpret extends Compound {
  readonly kind: "reinterpret";
  readonly value: Expr;
}

export interface Binary extends Node {
  readonly kind: "binary";
  readonly op: BinaryOp;
  readonly a: Expr;
  readonly b: Expr;
}

export interface Compare extends Node {
  readonly kind: "compare";
  readonly op: CompareOp;
  readonly a: Expr;
  readonly b: Expr;
}

/** Either arm may be evaluated, whatever the condition. */
export interface Select extends Compound {
  readonly kind: "select";
  readonly condition: Expr;
  readonly ifTrue: Expr;
  readonly ifFalse: Expr;
}

export interface Call extends Compound {
  readonly kind: "call";
  readonly name: Intrinsic;
  readonly args: readonly Expr[];
}

/** A Func's or a buffer's value at int32 coordinates. Lowering turns it into a Load. */
export interface Read extends Compound {
  readonly kind: "read";
  readonly source: Source;
  readonly args: readonly Expr[];
  /** Which element of a Tuple. */
  readonly element: number;
}

/** Halide's `undef`: a definition whose value is this stores nothing. Lowering removes it. */
export interface Undef extends Compound {
  readonly kind: "undef";
}

/**
 * Gives `value`. `print` prints the message, which holds its own newline, when the condition is
 * true; `require` fails with it when the condition is false. Lowering makes statements of both.
 */
export interface Effect extends Compound {
  readonly kind: "effect";
  readonly effect: "print" | "require";
  readonly condition: Expr;
  readonly message: Message;
  readonly value: Expr;
}

/**
 * A memory access, after lowering. An array has one scalar index for each of its extents,
 * outermost first as in C, and none if it is a single variable; other memory has exactly one. With
 * several lanes, it reads that many consecutive elements.
 */
export interface Load extends Compound {
  readonly kind: "load";
  readonly buffer: Buffer;
  readonly indices: readonly Expr[];
  /** Set for a vector of global or local memory whose index is a multiple of its lanes. */
  readonly isAligned: boolean;
}

/** A vector of scalars: one for each lane, or a single one for all lanes. */
export interface Vector extends Compound {
  readonly kind: "vector";
  readonly elements: readonly Expr[];
}

/** One lane of a vector. */
export interface Lane extends Compound {
  readonly kind: "lane";
  readonly value: Expr;
  readonly index: number;
}

export type Expr =
  | Const
  | Var
  | Cast
  | Reinterpret
  | Binary
  | Compare
  | Select
  | Call
  | Read
  | Undef
  | Effect
  | Load
  | Vector
  | Lane;
