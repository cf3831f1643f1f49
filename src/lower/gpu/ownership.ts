// Finds the shared Funcs of which each element is only ever touched by one work-item. They need no
// barrier, and `store_in(MemoryType::Register)` can give each work-item its own part.

import { linearOf } from "../../ir/algebra/linear.ts";
import { lowerBound, upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, int, mul, ref, sub } from "../../ir/build.ts";
import { distinct } from "../../ir/equal.ts";
import type { Expr, FuncId, Source, Variable } from "../../ir/expr.ts";
import type { Interval, Realize } from "../../ir/stmt.ts";
import { exprsOf } from "../../ir/traverse-stmt.ts";
import { readsIn } from "../algorithm/graph.ts";
import { letExpander } from "../bounds/invariant.ts";
import { replaceKnowing } from "../knowing.ts";
import { firstVariable, type Grid } from "./grid.ts";

/** One work-item's part of a dimension: `interval`, moved along by `shift`. */
export interface Part {
  readonly shift: Expr;
  readonly interval: Interval;
}

type Coordinates = readonly Expr[];

function findPart(
  whole: Interval,
  coordinates: readonly Expr[],
  id: Variable,
  expand: (expr: Expr) => Expr,
  { facts }: Simplifier,
): Part | undefined {
  const { terms } = linearOf(expand(nth(coordinates, 0)));
  const pitch =
    terms.find(({ atom }) => atom.kind === "var" && atom.variable === id)?.coefficient ?? 0;
  if (pitch <= 0) {
    return undefined;
  }
  const shift = mul(ref(id), pitch);
  let [low, high] = [Infinity, -Infinity];
  for (const coordinate of distinct(coordinates)) {
    const offset = expand(sub(sub(coordinate, whole.min), shift));
    low = Math.min(low, lowerBound(offset, facts));
    high = Math.max(high, upperBound(offset, facts));
    if (!(high - low < pitch)) {
      return undefined;
    }
  }
  return { shift, interval: { min: add(whole.min, low), max: add(whole.min, high) } };
}

function partition(
  realize: Realize,
  accesses: readonly Coordinates[],
  grid: Grid,
  simplifier: Simplifier,
): Part[] | undefined {
  const expand = letExpander(firstVariable(grid), simplifier.facts);
  const parts = realize.box.map((interval): Part => ({ shift: int(0), interval }));
  const free = new Set([...parts.keys()].filter((dimension) => !realize.folds[dimension]));
  const isCopied = (id: Variable): boolean =>
    (realize.shared ?? []).some(({ index }) => index.kind === "var" && index.variable === id);
  const claim = (id: Variable): boolean => {
    for (const dimension of free) {
      const coordinates = accesses.map((args) => nth(args, dimension));
      const part = findPart(nth(realize.box, dimension), coordinates, id, expand, simplifier);
      if (part) {
        parts[dimension] = part;
        return free.delete(dimension);
      }
    }
    return false;
  };
  return grid.items.every(({ id, count }) => count === 1 || isCopied(id) || claim(id))
    ? parts
    : undefined;
}

interface Access {
  readonly args: Coordinates;
  readonly isOwnStage: boolean;
}

export interface Ownership {
  readonly owned: ReadonlyMap<FuncId, readonly Part[]>;
  /** The Funcs of which this holds until their consumers read them. */
  readonly ownedWhileComputed: ReadonlySet<Source>;
}

/** Assumes that the simplifier has entered the grid's loops. A Func realized twice is left out. */
export function findOwnership(grid: Grid, simplifier: Simplifier): Ownership {
  const realizes = new Map<Source, Realize[]>();
  const accesses = new Map<Source, Access[]>();
  replaceKnowing(simplifier, grid.body, (stmt) => {
    const note = (source: Source, args: Coordinates): void => {
      accesses.get(source)?.push({ args, isOwnStage: source === stmt.origin.func });
    };
    if (stmt.kind === "realize" && stmt.shared) {
      realizes.set(stmt.func, [...(realizes.get(stmt.func) ?? []), stmt]);
      accesses.set(stmt.func, []);
    } else if (stmt.kind === "provide") {
      note(stmt.func, stmt.args);
    }
    for (const read of accesses.size > 0 ? readsIn(exprsOf(stmt)) : []) {
      note(read.source, read.args);
    }
    return undefined;
  });

  const owned = new Map<FuncId, readonly Part[]>();
  const ownedWhileComputed = new Set<Source>();
  for (const realize of [...realizes.values()].filter(({ length }) => length === 1).flat()) {
    const partitionOf = (some: readonly Access[]): Part[] | undefined =>
      some.length > 1
        ? partition(
            realize,
            some.map(({ args }) => args),
            grid,
            simplifier,
          )
        : undefined;
    const all = accesses.get(realize.func) ?? [];
    const parts = partitionOf(all);
    if (parts) {
      owned.set(realize.func, parts);
    } else if (partitionOf(all.filter(({ isOwnStage }) => isOwnStage))) {
      ownedWhileComputed.add(realize.func);
    }
  }
  return { owned, ownedWhileComputed };
}
