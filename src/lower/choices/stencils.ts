// Finds what a work-group could stage in local memory: the sources of which it reads one tile of
// bounded size, and some elements of that tile more than once.

import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Read, Source, Variable } from "../../ir/expr.ts";
import type { Block, Box, For, Stmt } from "../../ir/stmt.ts";
import { variablesOf } from "../../ir/traverse.ts";
import { exprsOf } from "../../ir/traverse-stmt.ts";
import { readsIn } from "../algorithm/graph.ts";
import { touchedBoxes } from "../bounds/touched.ts";
import { product } from "../gpu/grid.ts";
import { descend, mapKnowing } from "../knowing.ts";
import { accessesOf, extentOf, isThreadMode } from "../statements.ts";
import { elementBytes } from "../storage/kernel-memory.ts";
import { outsideOf } from "./divisible.ts";
import { largestExtent } from "./tile-extent.ts";

export interface Stencil {
  readonly source: Source;
  /** Which element of a Tuple. */
  readonly element: number;
  readonly type: Expr["type"];
  /** What one work-group reads, and the most that each of its extents can be. */
  readonly box: Box;
  readonly extents: readonly number[];
}

export interface Survey {
  readonly stencils: readonly Stencil[];
  /** Sources that are read over and over, but whose tile has no constant bound. */
  readonly unbounded: readonly Source[];
  /** The local memory that the work-group has already, as far as it is constant. */
  readonly localBytes: number;
}

interface Visit {
  readonly read: Read;
  /** At how many sets of coordinates a work-group makes it, were they all different. */
  readonly count: number;
  readonly movesWithGroup: boolean;
}

/** Walks the work of one group, knowing how often each loop around a statement runs. */
class ReadCounter {
  readonly visits: Visit[] = [];
  localBytes = 0;
  readonly #groupLoops: readonly Variable[];
  readonly #simplifier: Simplifier;
  readonly #seen = new ExprMap<true>();

  constructor(groupLoops: readonly Variable[], simplifier: Simplifier) {
    this.#groupLoops = groupLoops;
    this.#simplifier = simplifier;
  }

  block(block: Block, trips: ReadonlyMap<For, number>): Block {
    return mapKnowing(this.#simplifier, block, (stmt) => {
      this.#note(stmt, trips);
      const inside =
        stmt.kind === "for" ? new Map(trips).set(stmt, this.#bound(stmt.extent)) : trips;
      return descend(this.#simplifier, stmt, (inner) => this.block(inner, inside));
    });
  }

  #bound(expr: Expr): number {
    return Math.max(1, upperBound(expr, this.#simplifier.facts));
  }

  /** The variables in some expressions, and those in their values or their loops' mins. */
  #variablesBehind(exprs: readonly Expr[]): Set<Variable> {
    const { facts } = this.#simplifier;
    const found = variablesOf(exprs);
    for (const variable of found) {
      const source = facts.valueOf(variable) ?? facts.intervalOf(variable)?.min;
      for (const more of variablesOf(source ? [source] : [])) {
        found.add(more);
      }
    }
    return found;
  }

  #note(stmt: Stmt, trips: ReadonlyMap<For, number>): void {
    if (stmt.kind === "realize" && ![...trips.keys()].some(({ mode }) => isThreadMode(mode))) {
      const length = product(stmt.box.map((interval) => this.#bound(extentOf(interval))));
      this.localBytes += Number.isFinite(length) ? length * elementBytes(stmt) : 0;
    }
    for (const read of readsIn(exprsOf(stmt))) {
      if (this.#seen.get(read)) {
        continue;
      }
      this.#seen.set(read, true);
      const used = this.#variablesBehind(read.args);
      const counts = [...trips].map(([loop, count]) => (used.has(loop.variable) ? count : 1));
      const movesWithGroup = this.#groupLoops.some((variable) => used.has(variable));
      this.visits.push({ read, count: product(counts), movesWithGroup });
    }
  }
}

function boundedBox(work: Block, source: Source, simplifier: Simplifier): Box | undefined {
  const dims = touchedBoxes(work, [source], simplifier).get(source)?.dims;
  const box = dims?.flatMap(({ min, max }) =>
    min && max && readsIn([min, max]).length === 0 ? [{ min, max }] : [],
  );
  return box?.length === dims?.length ? box : undefined;
}

/** `work` is what one group of the kernel does, and the simplifier knows what holds there. */
export function surveyStencils(
  kernel: For,
  groupLoops: readonly Variable[],
  work: Block,
  simplifier: Simplifier,
): Survey {
  const counter = new ReadCounter(groupLoops, simplifier);
  counter.block(work, new Map());
  const { reads, writes } = accessesOf([kernel]);
  const stencils: Stencil[] = [];
  const unbounded: Source[] = [];
  for (const source of outsideOf([kernel], reads).filter((each) => !writes.has(each))) {
    const visits = counter.visits.filter(({ read }) => read.source === source);
    if (!visits.some(({ movesWithGroup }) => movesWithGroup)) {
      continue;
    }
    const box = boundedBox(work, source, simplifier);
    const extents = box?.map((interval) => largestExtent(interval, simplifier.facts));
    if (!box || !extents || !Number.isFinite(product(extents))) {
      unbounded.push(source);
      continue;
    }
    for (const [element, type] of new Map(visits.map(({ read }) => [read.element, read.type]))) {
      const counts = visits.map(({ read, count }) => (read.element === element ? count : 0));
      if (counts.reduce((total, count) => total + count) > product(extents)) {
        stencils.push({ source, element, type, box, extents });
      }
    }
  }
  return { stencils, unbounded, localBytes: counter.localBytes };
}
