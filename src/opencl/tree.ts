// The typed tree of an OpenCL C program. Every name is resolved and every conversion is a node, so
// a consumer needs none of C's rules. There is no recursion and no `goto`, and every function that
// is called has a body.

import type { Span } from "../ir/source.ts";
import type { Scalar } from "../ir/type.ts";
import type { Field, NumberType, PointerType, Space, Type } from "./types.ts";

/** A variable is its identity. Names may repeat. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  /** Where the variable itself lives. Never `global`. */
  readonly space: Space;
  readonly isConst: boolean;
  readonly span: Span;
  /** For an image, the parameters that follow it. See image.ts. */
  readonly imageFields?: readonly Variable[];
}

/**
 * Both operands have the result's type, which is never a scalar narrower than int. `div` and `rem`
 * truncate. Shift counts are taken modulo the width of a lane.
 */
export type BinaryOp = "add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "xor" | "shl" | "shr";

export type CompareOp = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

/** Each takes a uint dimension and gives a uint, which the checker then widens to size_t. */
export const WORK_ITEM_FUNCTIONS = [
  "get_local_id",
  "get_local_size",
  "get_group_id",
  "get_num_groups",
  "get_global_id",
  "get_global_size",
] as const;

export const UNARY_FLOAT_FUNCTIONS = [
  ...["sqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log1p"],
  ...["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"],
  ...["asinh", "acosh", "atanh", "floor", "ceil", "trunc", "rint", "fabs"],
] as const;

export const BINARY_FLOAT_FUNCTIONS = ["pow", "atan2", "hypot", "fmin", "fmax", "fmod"] as const;

/**
 * The built-ins that a consumer implements, lane by lane, with OpenCL's meaning. All arguments have
 * as many lanes as the result. `min` and `max` are for integers only. The other built-ins are
 * written in OpenCL C (see library.ts) and arrive as ordinary calls.
 */
export type Primitive =
  | (typeof UNARY_FLOAT_FUNCTIONS)[number]
  | (typeof BINARY_FLOAT_FUNCTIONS)[number]
  | "fma"
  | "ldexp"
  | "abs"
  | "min"
  | "max"
  | "clz"
  | "popcount"
  | "select";

export type AtomicOp = "add" | "sub" | "xchg" | "cmpxchg" | "min" | "max" | "and" | "or" | "xor";

export type Rounding = "rte" | "rtz" | "rtp" | "rtn";

interface Node<Kind extends string, T extends Type = Type> {
  readonly kind: Kind;
  readonly type: T;
  readonly span: Span;
}

export interface Constant extends Node<"constant", NumberType> {
  readonly value: Scalar;
}

export interface VariableUse extends Node<"variable"> {
  readonly variable: Variable;
}

/**
 * What a pointer points to; `a[i]` is the dereference of an offset. For `vloadn` and `vstoren`, the
 * type is a vector whose lanes are the pointer's target and those after it.
 */
export interface Dereference extends Node<"dereference"> {
  readonly pointer: Expr;
}

export interface Member extends Node<"member"> {
  readonly base: Expr;
  readonly field: Field;
}

/** The base is never itself a swizzle. Lane 3 of a vector of 3 may be named, and is undefined. */
export interface Swizzle extends Node<"swizzle", NumberType> {
  readonly base: Expr;
  readonly lanes: readonly number[];
}

/** Names memory. It is read wherever it is not an address's place or an assignment's target. */
export type Place = VariableUse | Dereference | Member | Swizzle;

/** `&place`, or the first element of an array that is used as a value, or of an indexed vector. */
export interface Address extends Node<"address", PointerType> {
  readonly place: Place;
}

/** A pointer moved by `index * direction` targets. The index is any integer scalar. */
export interface Offset extends Node<"offset", PointerType> {
  readonly pointer: Expr;
  readonly index: Expr;
  readonly direction: 1 | -1;
}

export interface Unary extends Node<"unary", NumberType> {
  /** `not` flips every bit, or a bool. */
  readonly op: "neg" | "not";
  readonly operand: Expr;
}

interface Pair<Kind extends string, T extends Type = NumberType> extends Node<Kind, T> {
  readonly a: Expr;
  readonly b: Expr;
}

export interface Binary extends Pair<"binary"> {
  readonly op: BinaryOp;
}

/** The operands have one type. Scalars and pointers give a bool; vectors give lanes of 0 or -1. */
export interface Compare extends Pair<"compare"> {
  readonly op: CompareOp;
}

/** On bools. The second is evaluated only if the first does not decide. */
export interface Logical extends Pair<"logical"> {
  readonly op: "and" | "or";
}

/** Evaluates one arm, by a bool. */
export interface Conditional extends Node<"conditional"> {
  readonly condition: Expr;
  readonly ifTrue: Expr;
  readonly ifFalse: Expr;
}

/** Between numbers with as many lanes. Without `rounding`, it is `rtz` to integers, else `rte`. */
export interface Convert extends Node<"convert", NumberType> {
  readonly operand: Expr;
  readonly saturates?: boolean;
  readonly rounding?: Rounding;
}

interface Wrapper<Kind extends string, T extends Type> extends Node<Kind, T> {
  readonly operand: Expr;
}

/** A vector whose lanes are those of its parts, in order. */
export interface Vector extends Node<"vector", NumberType> {
  readonly parts: readonly Expr[];
}

/** An array or struct in braces. No part is an array, and what no part covers is zero. */
export interface Aggregate extends Node<"aggregate"> {
  readonly parts: readonly { readonly offset: number; readonly value: Expr }[];
}

/** In `a += b` and `a++`, the target is evaluated once and `value` reads it through `previous`. */
export interface Assign extends Node<"assign"> {
  readonly target: Place;
  readonly value: Expr;
  readonly previous?: Variable;
  readonly yieldsPrevious?: boolean;
}

export interface Call extends Node<"call"> {
  readonly callee: FunctionDefinition;
  readonly args: readonly Expr[];
  /** The arguments and the result are vectors, and the scalar callee runs once for each lane. */
  readonly isPerLane: boolean;
}

export interface PrimitiveCall extends Node<"primitive", NumberType> {
  readonly name: Primitive;
  readonly args: readonly Expr[];
}

export interface WorkItemQuery extends Node<"workItem", NumberType> {
  readonly name: (typeof WORK_ITEM_FUNCTIONS)[number];
  readonly dimension: Expr;
}

/** Gives the value that was there before. `cmpxchg` takes the expected value, then the new one. */
export interface Atomic extends Node<"atomic", NumberType> {
  readonly op: AtomicOp;
  readonly pointer: Expr;
  readonly args: readonly Expr[];
}

export interface Barrier extends Node<"barrier"> {
  readonly fencesLocal: boolean;
  readonly fencesGlobal: boolean;
}

/** Only printf's arguments hold these. */
export interface StringLiteral extends Node<"string", PointerType> {
  readonly text: string;
}

/** Gives 0. */
export interface Printf extends Node<"printf", NumberType> {
  readonly format: string;
  /** Set in the library, where it prints nothing, and tells what the work-item does wrong. */
  readonly fault?: "out-of-bounds" | "image-misuse";
  readonly args: readonly Expr[];
}

export type Expr =
  | Constant
  | Place
  | Address
  | Offset
  | Node<"null", PointerType>
  /** The same address, with another target type in the same space. */
  | Wrapper<"pointerCast", PointerType>
  /** `a - b`, in targets. */
  | Pair<"pointerDifference">
  | Unary
  | Binary
  | Compare
  | Logical
  | Conditional
  | Convert
  /** Every lane is the scalar operand. */
  | Wrapper<"splat", NumberType>
  /** The same bytes: `as_type`. */
  | Wrapper<"reinterpret", NumberType>
  /** `(void)operand`. */
  | Wrapper<"discard", Type>
  | Vector
  | Aggregate
  | Assign
  /** Evaluates `a`, then gives `b`. */
  | Pair<"comma", Type>
  | Call
  | PrimitiveCall
  | WorkItemQuery
  | Atomic
  | Barrier
  | StringLiteral
  | Printf;

export type Block = readonly Stmt[];

/** A private or local variable. Without an initial value, its contents are undefined. */
export interface Declare {
  readonly kind: "declare";
  readonly variable: Variable;
  readonly initial: Expr | undefined;
  readonly span: Span;
}

export interface If {
  readonly kind: "if";
  readonly condition: Expr;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
  readonly span: Span;
}

/** `for`, `while` and `do`. A `continue` goes to `step`, or to the test if there is none. */
export interface Loop {
  readonly kind: "loop";
  readonly start: Block;
  readonly condition: Expr | undefined;
  readonly testsFirst: boolean;
  readonly step: Expr | undefined;
  readonly body: Block;
  readonly span: Span;
}

/** Control falls from the end of one clause into the next. */
export interface Clause {
  readonly values: readonly Scalar[];
  readonly isDefault: boolean;
  readonly body: Block;
}

export interface Switch {
  readonly kind: "switch";
  readonly selector: Expr;
  readonly clauses: readonly Clause[];
  readonly span: Span;
}

/** The span of a statement that holds others covers only its head. */
export type Stmt =
  | Declare
  | { readonly kind: "evaluate"; readonly expr: Expr; readonly span: Span }
  | If
  | Loop
  | Switch
  | { readonly kind: "break" | "continue"; readonly span: Span }
  | { readonly kind: "return"; readonly value: Expr | undefined; readonly span: Span };

/** A function is its identity. A prototype makes it, and the definition fills it in. */
export interface FunctionDefinition {
  readonly name: string;
  readonly result: Type;
  /** From the library. All its spans are that of a call in the user's text. */
  readonly isBuiltin: boolean;
  isKernel: boolean;
  /** From `reqd_work_group_size`. */
  requiredGroupSize: readonly number[] | undefined;
  parameters: readonly Variable[];
  /** Braces leave no trace, since variables are identities. */
  body: Block;
  /** Of its name. */
  span: Span;
}

export interface Program {
  readonly kernels: readonly FunctionDefinition[];
  /** The contents of every `__constant` variable. */
  readonly constants: ReadonlyMap<Variable, Uint8Array>;
  /** Whether the text, anywhere, asks that each float operation be rounded on its own. */
  readonly isStrict: boolean;
  /** The start of the text, for messages about the program as a whole. */
  readonly span: Span;
}
