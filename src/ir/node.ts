// Allocates the nodes of expressions, for build.ts alone. There are three layouts: an engine reads a
// field quickly only where it meets at most four, and every pass meets every kind of node.

import type { Binary, Compare, Const, Expr, Var, Variable } from "./expr.ts";
import type { Span } from "./source.ts";
import type { Scalar, ScalarType } from "./type.ts";

/** Browsers box an integer that needs more bits. */
const HASH_MASK = 2 ** 30 - 1;
const LARGEST_SIZE = 2 ** 28;

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) & HASH_MASK;
}

export function mixText(seed: number, text: string): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) {
    hash = mix(hash, text.charCodeAt(index));
  }
  return hash;
}

type Leaf = Const | Var;
type Pair = Binary | Compare;
export type Compound = Exclude<Expr, Leaf | Pair>;

/** A node that nothing else holds yet. */
type Draft<T> = { -readonly [Field in keyof T]: T[Field] };

export function newLeaf<Kind extends Leaf["kind"]>(
  kind: Kind,
  type: ScalarType,
  lanes: number,
  hash: number,
  value: Scalar | undefined,
  variable: Variable | undefined,
): Extract<Leaf, { kind: Kind }> {
  const leaf: object = {
    kind,
    type,
    lanes,
    hash,
    size: 1,
    readsMemory: false,
    span: undefined,
    label: undefined,
    notes: undefined,
    value,
    variable,
  };
  return leaf as Extract<Leaf, { kind: Kind }>;
}

export function newPair(
  kind: Pair["kind"],
  op: Pair["op"],
  a: Expr,
  b: Expr,
  span: Span | undefined,
  label: string | undefined,
): Expr {
  const pair = {
    kind,
    type: kind === "compare" ? "bool" : a.type,
    lanes: a.lanes,
    // Two letters tell nearly all operations apart.
    hash: mix(mix((op.charCodeAt(0) << 8) | op.charCodeAt(1), a.hash), b.hash),
    size: Math.min(1 + a.size + b.size, LARGEST_SIZE),
    readsMemory: a.readsMemory || b.readsMemory,
    span,
    label,
    notes: undefined,
    op,
    a,
    b,
  };
  return pair as Pair;
}

/** The caller fills in the fields of its kind. `tag` tells the node from others with its operands. */
export function newCompound<Kind extends Compound["kind"]>(
  kind: Kind,
  type: ScalarType,
  lanes: number,
  tag: string,
  operands: readonly Expr[],
): Draft<Extract<Compound, { kind: Kind }>> {
  let hash = mixText(0, tag);
  let size = 1;
  let readsMemory = kind === "read" || kind === "load";
  let span: Span | undefined;
  for (const operand of operands) {
    hash = mix(hash, operand.hash);
    size = Math.min(size + operand.size, LARGEST_SIZE);
    readsMemory ||= operand.readsMemory;
    span ??= operand.span;
  }
  const compound: object = {
    kind,
    type,
    lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    notes: undefined,
    operands,
    value: undefined,
    condition: undefined,
    ifTrue: undefined,
    ifFalse: undefined,
    name: undefined,
    args: undefined,
    source: undefined,
    element: undefined,
    effect: undefined,
    message: undefined,
    buffer: undefined,
    indices: undefined,
    isAligned: undefined,
    elements: undefined,
    index: undefined,
  };
  return compound as Draft<Extract<Compound, { kind: Kind }>>;
}
