// What the evaluator of definitions leaves open: whether it computes with values or with intervals.

import type { Expr } from "../../ir/expr.ts";
import type { ScalarType } from "../../ir/type.ts";
import type { Column } from "./pages.ts";

/** Writes a store at plain coordinates. `merge` makes what is stored of the old and new values. */
export type StoreWriter = (
  target: readonly string[],
  merge: (old: string, next: string) => string,
) => void;

/** Its strings are JavaScript for one Script. */
export interface Domain {
  /** Spells a node that is no variable and no read. */
  operation(node: Expr, operands: readonly string[]): string;
  /** Calls a function that takes plain coordinates. */
  read(getter: string, coordinates: readonly string[]): string;
  /** What an element is to its readers, once a layer of definitions is done with it. */
  finish(value: string): string;
  /** What a read outside a buffer gives. `refusal` is an expression that throws. */
  stray(refusal: string): string;
  /** Writes an update's stores. `giveUp` is a statement for a target that could be anywhere. */
  scatter(coordinates: readonly string[], store: StoreWriter, giveUp: string): void;
  newColumn(type: ScalarType): Column;
}
