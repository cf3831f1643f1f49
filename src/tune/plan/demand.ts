// What one iteration of a stage needs of each Func and input, through the Funcs that are computed
// on its behalf. It is in terms of the stage's own loops, and so holds for any size of tile.

import { nth } from "../../ir/assert.ts";
import type { Source, Variable } from "../../ir/expr.ts";
import { type Graph, type Node, nodeOf, volumeOf } from "../analysis/graph.ts";
import {
  composed,
  extentOf,
  type IndexForm,
  movesAlike,
  offsets,
  union,
} from "../analysis/index-form.ts";
import type { Axis, StageFacts } from "../analysis/stage.ts";

/** Reads that move alike, and so differ only by constant offsets. */
export interface Demand {
  readonly indices: readonly IndexForm[];
  /** The reduction loops around them that are not unrolled. */
  readonly loops: readonly Axis[];
  /** How many of them the compiled code has. */
  readonly count: number;
  /** Whether they are known to lie within a box of constant size, whatever their loops are at. */
  readonly isCompact: boolean;
  readonly bytes: number;
}

export type Demands = ReadonlyMap<Source, readonly Demand[]>;
export type Sizes = (variable: Variable) => number;

/** The most steps of a reduction that are written out: a 5x5 window. */
const UNROLLED_STEPS = 25;

export function isUnrolled(graph: Graph, stage: StageFacts): boolean {
  const isShort =
    stage.serial.every(({ isFixed }) => isFixed) && volumeOf(stage.serial) <= UNROLLED_STEPS;
  return isShort && stage.isPointwise && nodeOf(graph, stage).freedom !== "inline";
}

export function isGather({ indices }: Pick<Demand, "indices">): boolean {
  return indices.some(({ regularity }) => regularity === "gather");
}

/** Whether two reads of one element are sure to be compiled as one. */
export function isShared(demand: Pick<Demand, "indices">): boolean {
  return !isGather(demand) && !demand.indices.some(({ isRounded }) => isRounded);
}

export function boxOf({ indices }: Pick<Demand, "indices">, sizes: Sizes): number {
  return indices.reduce((volume, index) => volume * extentOf(index, sizes), 1);
}

export function sharesLoops(a: Demand, b: Demand): boolean {
  return (
    a.loops.length === b.loops.length &&
    a.loops.every(({ variable }, depth) => variable === nth(b.loops, depth).variable)
  );
}

function isAlike(a: Demand, b: Demand): boolean {
  return (
    sharesLoops(a, b) &&
    isGather(a) === isGather(b) &&
    a.indices.every((index, dimension) => movesAlike(index, nth(b.indices, dimension)))
  );
}

function merged(a: Demand, b: Demand): Demand {
  const indices = a.indices.map((index, dimension) => union(index, nth(b.indices, dimension)));
  const room = isShared({ indices }) ? boxOf({ indices }, () => 1) : Infinity;
  const isCompact = indices.every(({ regularity }) => regularity === "exact");
  return { ...a, indices, count: Math.min(a.count + b.count, room), isCompact };
}

function add(found: Map<Source, Demand[]>, source: Source, demand: Demand): void {
  const known = found.get(source) ?? [];
  const index = known.findIndex((other) => isAlike(other, demand));
  found.set(
    source,
    index < 0 ? [...known, demand] : known.with(index, merged(nth(known, index), demand)),
  );
}

/** Adds the reads of a stage that is evaluated for a demand, or else at its own loops. */
function addReads(
  found: Map<Source, Demand[]>,
  graph: Graph,
  stage: StageFacts,
  at?: Demand,
): void {
  const inner = new Map(
    at?.indices.map((index, dimension) => [nth(stage.func.variables, dimension), index]),
  );
  const unrolled = isUnrolled(graph, stage) ? stage.serial : [];
  for (const { variable, extent } of unrolled) {
    inner.set(variable, offsets(0, extent - 1));
  }
  const loops = [...(at?.loops ?? []), ...(unrolled.length > 0 ? [] : stage.serial)];
  const count = (at?.count ?? 1) * volumeOf(unrolled);
  for (const { source, indices, bytes } of stage.accesses) {
    add(found, source, {
      indices: indices.map((index) => composed(index, inner)),
      loops,
      count,
      isCompact: at?.isCompact ?? true,
      bytes,
    });
  }
}

/** Goes on through the Funcs that pass the test, and stops at the others. */
export function demandsOf(
  graph: Graph,
  stages: readonly StageFacts[],
  passes: (node: Node) => boolean,
): Demands {
  const found = new Map<Source, Demand[]>();
  for (const stage of stages) {
    addReads(found, graph, stage);
  }
  for (const [id, node] of [...graph.nodes].reverse()) {
    for (const demand of found.has(id) && passes(node) ? (found.get(id) ?? []) : []) {
      for (const stage of node.stages) {
        addReads(found, graph, stage, demand);
      }
    }
  }
  return found;
}
