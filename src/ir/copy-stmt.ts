// Copies of the commonest statements, with some fields changed. Spreading a statement would give
// the copy a layout of its own in the engine, which slows every later pass.

import type { Expr, Message, Variable } from "./expr.ts";
import type { Block, Check, For, If, Let, Store } from "./stmt.ts";

/** Demands the optional fields too, so that none is lost in a copy. */
type Whole<T> = { readonly [Field in keyof Required<T>]: T[Field] };

export function copyLet(stmt: Let, variable: Variable, value: Expr): Whole<Let> {
  const { kind, origin, why, isCoordinate, isIncidental } = stmt;
  return { kind, origin, variable, value, why, isCoordinate, isIncidental };
}

export function copyFor(stmt: For, min: Expr, extent: Expr, body: Block): Whole<For> {
  const { kind, origin, variable, step, name, mode, isLeftToCompiler } = stmt;
  return { kind, origin, variable, min, extent, step, name, mode, isLeftToCompiler, body };
}

export function copyIf(stmt: If, condition: Expr, ifTrue: Block, ifFalse: Block): Whole<If> {
  const { kind, origin, isSolo, isHalf, fastPath } = stmt;
  return { kind, origin, condition, ifTrue, ifFalse, isSolo, isHalf, fastPath };
}

export function copyStore(stmt: Store, indices: readonly Expr[], value: Expr): Whole<Store> {
  const { kind, origin, buffer, isAligned, marksFailure } = stmt;
  return { kind, origin, buffer, indices, value, isAligned, marksFailure };
}

export function copyCheck(stmt: Check, condition: Expr, message: Message): Whole<Check> {
  const { kind, origin, failure } = stmt;
  return { kind, origin, condition, failure, message };
}
