// Lengthens the rows of a local array where that spreads a warp's accesses over more banks, as it
// does when work-items walk down a column. Indices stay as they are.

import { nth } from "../../ir/assert.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Allocate, Block } from "../../ir/stmt.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs, statementsOf } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { type Grid, mapKernels, product } from "../gpu/grid.ts";
import type { Program } from "../program.ts";
import { ItemView } from "./item-view.ts";
import { isLocalArray, lengthsOf, Padder, withLongerRows } from "./local-arrays.ts";

const WARP_SIZE = 32;
const BANKS = 32;
const BANK_BYTES = 4;
const WIDEST_PADDING_BYTES = 16;

/** For each work-item of a warp, the indices that it uses, relative to those of the first. */
type Pattern = readonly (readonly number[])[];

/** How much an index grows with a variable, in a tile that meets no edge. */
function slopeOf(index: Expr, variable: Variable, view: ItemView): number {
  const slopeOfAtom = (atom: Expr): number => {
    if (atom.kind === "binary" && (atom.op === "min" || atom.op === "max")) {
      return slopeOf(view.varies(atom.a) ? atom.a : atom.b, variable, view);
    }
    return Number(atom.kind === "var" && atom.variable === variable);
  };
  const { terms } = view.simplifier.facts.linearOf(index);
  return terms.reduce((sum, { atom, coefficient }) => sum + coefficient * slopeOfAtom(atom), 0);
}

function patternOf(indices: readonly Expr[], { items }: Grid, view: ItemView): Pattern {
  const counts = items.map(({ count }) => count);
  const slopes = indices.map((index) =>
    items.map(({ id }) => slopeOf(view.expand(index), id, view)),
  );
  return Array.from({ length: Math.min(WARP_SIZE, product(counts)) }, (_, item) => {
    const ids = counts.map(
      (count, axis) => Math.floor(item / product(counts.slice(0, axis))) % count,
    );
    return slopes.map((own) => own.reduce((sum, slope, axis) => sum + slope * nth(ids, axis), 0));
  });
}

/** How many turns a warp needs: the most different words that it wants of one bank. */
function turnsFor(pattern: Pattern, lengths: readonly number[], elementBytes: number): number {
  const words = pattern.map((indices) => {
    const element = indices.reduce((outer, index, axis) => outer * nth(lengths, axis) + index, 0);
    return Math.floor((element * elementBytes) / BANK_BYTES);
  });
  const wanted = new Map<number, number>();
  for (const word of new Set(words)) {
    const bank = word & (BANKS - 1);
    wanted.set(bank, (wanted.get(bank) ?? 0) + 1);
  }
  return Math.max(...wanted.values());
}

function bestPadding(array: Allocate, patterns: readonly Pattern[]): number {
  const bytes = bytesOf(array.buffer.type);
  const costs = Array.from({ length: WIDEST_PADDING_BYTES / bytes + 1 }, (_, padding) => {
    const lengths = withLongerRows(lengthsOf(array), padding);
    return patterns.reduce((sum, pattern) => sum + turnsFor(pattern, lengths, bytes), 0);
  });
  return costs.indexOf(Math.min(...costs));
}

function padKernel(grid: Grid): Block {
  const arrays = grid.body.filter(isLocalArray);
  if (!arrays.some(({ extents }) => extents.length > 1)) {
    return grid.body;
  }
  const view = new ItemView(grid.items);
  const statements = statementsOf(grid.body);
  for (const stmt of statements) {
    if (stmt.kind === "let") {
      view.open(stmt);
    }
  }
  const loads = [...nodesOf(allExprs(grid.body))].filter((node) => node.kind === "load");
  const stores = statements.filter((stmt) => stmt.kind === "store");
  const accesses = [...loads, ...stores.map((store) => ({ ...store, lanes: store.value.lanes }))];

  const padder = new Padder(arrays);
  return grid.body.map((stmt) => {
    if (!isLocalArray(stmt) || stmt.extents.length < 2) {
      return stmt;
    }
    const own = accesses.filter(({ buffer }) => buffer === stmt.buffer);
    // Longer rows would cost vectors their alignment.
    const patterns = own.some(({ lanes }) => lanes > 1)
      ? []
      : own.map(({ indices }) => patternOf(indices, grid, view));
    return padder.pad(stmt, bestPadding(stmt, patterns), "against bank conflicts") ?? stmt;
  });
}

export function padLocalArrays(program: Program): Program {
  return mapKernels(program, padKernel);
}
