// Lengthens the rows of a local array where that spreads a warp's accesses over more banks, as it
// does when work-items walk down a column. Indices stay as they are.

import { linearOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import type { Expr, Load, Variable } from "../../ir/expr.ts";
import type { Allocate, Block, Stmt, Store } from "../../ir/stmt.ts";
import { lanesOf, memoryAccessesOf, statementsOf } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import type { Program } from "../program.ts";
import { ItemView } from "./item-view.ts";
import { isLocalArray, lengthsOf, Padder, withLongerRows } from "./local-arrays.ts";

const WARP_SIZE = 32;
const BANKS = 32;
const BANK_BYTES = 4;
const WIDEST_PADDING_BYTES = 16;

/** How much each index of an access grows with each of a work-item's ids. */
type Slopes = readonly (readonly number[])[];

/** Accesses with the same slopes meet the same conflicts. */
interface Pattern {
  readonly slopes: Slopes;
  count: number;
}

/** How much an index grows with a variable, in a tile that meets no edge. */
function slopeOf(index: Expr, variable: Variable, view: ItemView): number {
  const slopeOfAtom = (atom: Expr): number => {
    if (atom.kind === "binary" && (atom.op === "min" || atom.op === "max")) {
      return slopeOf(view.varies(atom.a) ? atom.a : atom.b, variable, view);
    }
    return Number(atom.kind === "var" && atom.variable === variable);
  };
  const { terms } = linearOf(index);
  return terms.reduce((sum, { atom, coefficient }) => sum + coefficient * slopeOfAtom(atom), 0);
}

function patternsOf(
  accesses: readonly (Load | Store)[],
  { items }: Grid,
  view: ItemView,
): Pattern[] {
  const patterns = new Map<string, Pattern>();
  for (const { indices } of accesses) {
    const slopes = indices.map((index) =>
      items.map(({ id, count }) => (count > 1 ? slopeOf(view.expand(index), id, view) : 0)),
    );
    const key = slopes.join();
    const pattern = patterns.get(key) ?? { slopes, count: 0 };
    pattern.count++;
    patterns.set(key, pattern);
  }
  return [...patterns.values()];
}

/** How many turns a warp needs: the most different words that it wants of one bank. */
function turnsFor(slopes: Slopes, lengths: readonly number[], bytes: number, grid: Grid): number {
  const [width = 1, height = 1, depth = 1] = grid.items.map(({ count }) => count);
  const [xStep = 0, yStep = 0, zStep = 0] = grid.items.map((_, axis) =>
    slopes.reduce((outer, own, index) => outer * nth(lengths, index) + nth(own, axis), 0),
  );
  const words = new Set<number>();
  for (let item = 0; item < Math.min(WARP_SIZE, width * height * depth); item++) {
    const row = Math.floor(item / width);
    const element =
      (item % width) * xStep + (row % height) * yStep + Math.floor(row / height) * zStep;
    words.add(Math.floor((element * bytes) / BANK_BYTES));
  }
  const wanted = new Array<number>(BANKS).fill(0);
  for (const word of words) {
    const bank = word & (BANKS - 1);
    wanted[bank] = nth(wanted, bank) + 1;
  }
  return Math.max(...wanted);
}

function bestPadding(array: Allocate, patterns: readonly Pattern[], grid: Grid): number {
  const bytes = bytesOf(array.buffer.type);
  const withoutConflicts = patterns.reduce((sum, { count }) => sum + count, 0);
  const costs: number[] = [];
  while (costs.length <= WIDEST_PADDING_BYTES / bytes && costs.at(-1) !== withoutConflicts) {
    const lengths = withLongerRows(lengthsOf(array), costs.length);
    const costOf = ({ slopes, count }: Pattern): number =>
      count * turnsFor(slopes, lengths, bytes, grid);
    costs.push(patterns.reduce((sum, pattern) => sum + costOf(pattern), 0));
  }
  return costs.indexOf(Math.min(...costs));
}

function hasRows(stmt: Stmt): stmt is Allocate & { readonly memory: "local" } {
  return isLocalArray(stmt) && stmt.extents.length > 1;
}

function padKernel(grid: Grid): Block {
  const view = new ItemView(grid.items);
  for (const stmt of statementsOf(grid.body)) {
    if (stmt.kind === "let") {
      view.open(stmt);
    }
  }
  const accesses = memoryAccessesOf(grid.body).filter((access) => access.kind !== "atomic");
  const padder = new Padder(grid.body.filter(isLocalArray));
  return grid.body.map((stmt) => {
    if (!hasRows(stmt)) {
      return stmt;
    }
    const own = accesses.filter(({ buffer }) => buffer === stmt.buffer);
    // Longer rows would cost vectors their alignment.
    const patterns = own.some((access) => lanesOf(access) > 1) ? [] : patternsOf(own, grid, view);
    return padder.pad(stmt, bestPadding(stmt, patterns, grid), "against bank conflicts") ?? stmt;
  });
}

export function padLocalArrays(program: Program): Program {
  return mapKernels(program, hasRows, padKernel);
}
