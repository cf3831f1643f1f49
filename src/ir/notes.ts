// What the algebra has worked out about a node, kept on the node so that it is found without a
// table. Notes are no part of a node's meaning, and any of them may be missing.

import type { Expr } from "./expr.ts";

/** Both ends are included, and may be infinite. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

export interface Term {
  readonly atom: Expr;
  readonly coefficient: number;
}

export interface Linear {
  /** In order of first appearance. No atom repeats, and no coefficient is 0. */
  readonly terms: readonly Term[];
  readonly constant: number;
}

/** Stands for one state of knowledge, by its identity. A note that was made in another is void. */
export type Version = object;

export interface Notes {
  /** It depends on the node alone, and so serves every pass. */
  linear: Linear | undefined;
  range: Range | undefined;
  rangeVersion: Version | undefined;
  simplified: Expr | undefined;
  simplifiedVersion: Version | undefined;
}

export function notesOf(expr: Expr): Notes {
  expr.notes ??= {
    linear: undefined,
    range: undefined,
    rangeVersion: undefined,
    simplified: undefined,
    simplifiedVersion: undefined,
  };
  return expr.notes;
}
