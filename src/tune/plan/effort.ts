// What one work-item does for its part of a stored Func. The device's compiler is trusted to
// compute each inlined value, and to load each element, only once in straight-line code.

import type { Source, Variable } from "../../ir/expr.ts";
import { type Node, volumeOf } from "../analysis/graph.ts";
import { extentOf } from "../analysis/index-form.ts";
import type { StageFacts } from "../analysis/stage.ts";
import {
  boxOf,
  type Demand,
  type Demands,
  isGather,
  isShared,
  type Sizes,
  sharesLoops,
} from "./demand.ts";
import { CACHE_LINE, WARP } from "./device.ts";
import { type Kernel, loopsOf } from "./kernel.ts";
import { placementOf } from "./plan.ts";

export interface Effort {
  instructions: number;
  transactions: number;
  /** Loads from global memory inside loops, which wait for each other. */
  loopedLoads: number;
  /** The registers that loads fill. */
  loadedWords: number;
  /** The size of the code, before the device's compiler shares anything. */
  code: number;
  /** The same with vectors written out, which is what a tile at an edge runs. */
  scalarCode: number;
}

/** A work-item's part. */
export interface Share {
  readonly stages: readonly StageFacts[];
  readonly needs: Demands;
  readonly sizes: Sizes;
  /** The loop along which neighbouring work-items lie, and how many do. */
  readonly along: Variable | undefined;
  readonly across: number;
  /** The distance between neighbours, and the width of their vectors. */
  readonly spacing: number;
  readonly lanes: number;
  /** The steps of the innermost reduction loop that are written out. */
  readonly unrolled: number;
  readonly destination: "registers" | "local" | "global";
}

const WIDEST_ACCESS = 16;
const GATHER_TRANSACTIONS = 8;
/** The part of the repeated evaluations of an inlined Func that the compiler fails to share. */
const UNSHARED_PART = 0.05;
const ADDRESS_INSTRUCTIONS = 1;
/** Stands in for the size of a box whose corners move apart. */
const UNKNOWN_BOX = 1000;

export function noEffort(): Effort {
  return {
    instructions: 0,
    transactions: 0,
    loopedLoads: 0,
    loadedWords: 0,
    code: 0,
    scalarCode: 0,
  };
}

function operationsOf(stages: readonly StageFacts[]): number {
  return stages.reduce((sum, { operations, serial }) => sum + operations * volumeOf(serial), 0);
}

/** How many transactions a warp needs for one access by each of its work-items. */
function spreadOf(
  demand: Pick<Demand, "indices" | "bytes">,
  share: Share,
  isLocal: boolean,
): number {
  const [step = 0, ...others] = demand.indices.map(({ steps }) =>
    share.along ? Math.abs(steps.get(share.along) ?? 0) : 0,
  );
  const inRow = Math.min(WARP, share.across);
  if (isGather(demand)) {
    return GATHER_TRANSACTIONS;
  }
  if (others.some((other) => other > 0)) {
    return isLocal ? share.spacing : inRow;
  }
  const lines = Math.min(inRow, (inRow * step * share.spacing * demand.bytes) / CACHE_LINE);
  return Math.max(1, lines) * (isLocal ? 1 : WARP / inRow);
}

/** The instructions and transactions for so many elements. */
function accessCost(
  demand: Pick<Demand, "indices" | "bytes">,
  elements: number,
  share: Share,
  isLocal: boolean,
): [number, number] {
  const spread = spreadOf(demand, share, isLocal);
  const [first, ...others] = demand.indices;
  // Lowering gathers the unrolled loads of a row into vectors as wide as a work-item's part.
  const { along, spacing: lanes } = share;
  const isDense =
    along && first?.steps.get(along) === 1 && !others.some(({ steps }) => steps.has(along));
  if (!isDense || lanes === 1 || isGather(demand)) {
    return [elements, elements * spread];
  }
  const width = Math.min(elements, extentOf(first, share.sizes));
  // Shifted vectors in local memory are read a word at a time, and their words share banks.
  if (isLocal && width % lanes !== 0) {
    return [elements, elements * spread];
  }
  const perVector = Math.ceil((lanes * demand.bytes) / WIDEST_ACCESS);
  const accesses = (elements / width) * (Math.floor(width / lanes) * perVector + (width % lanes));
  return [accesses, accesses * spread];
}

class Tally {
  readonly #kernel: Kernel;
  readonly #share: Share;
  readonly #effort: Effort;
  readonly #variables: readonly Variable[];
  readonly #points: number;

  constructor(kernel: Kernel, share: Share, effort: Effort) {
    this.#kernel = kernel;
    this.#share = share;
    this.#effort = effort;
    this.#variables = share.stages[0]?.parallel.map(({ variable }) => variable) ?? [];
    this.#points = this.#pointsOver(this.#variables);
  }

  #pointsOver(variables: readonly Variable[]): number {
    return variables.reduce((product, variable) => product * this.#share.sizes(variable), 1);
  }

  /** An inlined reduction runs its loop once for each vector, so its reads are not shared. */
  #distinct(demand: Demand): number {
    const ownLoops = this.#share.stages.flatMap(({ serial }) => serial);
    if (!isShared(demand) || demand.loops.some((loop) => !ownLoops.includes(loop))) {
      return demand.count * this.#points;
    }
    const moving = this.#variables.filter((one) =>
      demand.indices.some(({ steps }) => steps.has(one)),
    );
    return Math.min(demand.count * this.#pointsOver(moving), boxOf(demand, this.#share.sizes));
  }

  #addCode(size: number): void {
    const scalars = size * this.#points * this.#share.unrolled;
    this.#effort.code += scalars / this.#share.lanes;
    this.#effort.scalarCode += scalars;
  }

  /** A Func with updates is computed over the box around all the reads of one statement. */
  #distinctReductions(source: Source, demand: Demand): number {
    const others = (this.#share.needs.get(source) ?? []).filter((other) => other !== demand);
    const isBounded = demand.isCompact && !others.some((other) => sharesLoops(other, demand));
    const box = demand.count > 1 ? boxOf(demand, () => 1) : 1;
    return this.#points * (isBounded ? box : UNKNOWN_BOX);
  }

  #addInlined({ func, stages }: Node, demand: Demand): void {
    const distinct =
      stages.length > 1 ? this.#distinctReductions(func.id, demand) : this.#distinct(demand);
    const evaluations = distinct + UNSHARED_PART * (demand.count * this.#points - distinct);
    this.#effort.instructions += evaluations * volumeOf(demand.loops) * operationsOf(stages);
    this.#addCode(demand.count * stages.reduce((sum, { operations }) => sum + operations, 0));
  }

  /** Unrolled steps that read along a row share one wide load. */
  #stepsPerLoad({ indices: [first], loops: [innermost], bytes }: Demand): number {
    const isRun = innermost && first?.steps.size === 1 && first.steps.get(innermost.variable) === 1;
    return isRun ? Math.min(this.#share.unrolled, WIDEST_ACCESS / bytes) : 1;
  }

  #addLoads(demand: Demand, isLocal: boolean): void {
    const elements = this.#distinct(demand);
    const trips = volumeOf(demand.loops) / this.#stepsPerLoad(demand);
    const [loads, transactions] = accessCost(demand, elements, this.#share, isLocal);
    this.#effort.instructions += loads * trips * (isLocal ? 1 : 1 + ADDRESS_INSTRUCTIONS);
    this.#effort.transactions += transactions * trips;
    this.#effort.loadedWords += elements * Math.ceil(demand.bytes / 4);
    this.#effort.loopedLoads = Math.max(this.#effort.loopedLoads, isLocal ? 0 : trips - 1);
  }

  addNeed(source: Source, demand: Demand): void {
    const node = this.#kernel.graph.nodes.get(source);
    const placement = placementOf(this.#kernel.placements, node);
    if (node && placement === "inline") {
      this.#addInlined(node, demand);
      return;
    }
    this.#addCode(demand.count);
    if (placement !== "registers") {
      this.#addLoads(demand, placement === "local");
    }
  }

  addOwnWork(stage: StageFacts): void {
    const { destination } = this.#share;
    const trips = volumeOf(loopsOf(this.#kernel.graph, stage));
    this.#effort.instructions +=
      this.#points * operationsOf([stage]) + (2 * (trips - 1)) / this.#share.unrolled;
    this.#addCode(1 + operationsOf([stage]) / trips);
    if (destination !== "registers") {
      // A pointwise reduction keeps its running value in a register, if it has only one.
      const visits = stage.isPointwise && this.#points === this.#share.lanes ? 1 : trips;
      const bytes = this.#kernel.graph.nodes.get(stage.func.id)?.bytes ?? 0;
      const site = { indices: stage.site, bytes };
      const [stores, transactions] = accessCost(
        site,
        this.#points,
        this.#share,
        destination === "local",
      );
      this.#effort.instructions += stores * visits * (1 + ADDRESS_INSTRUCTIONS);
      this.#effort.transactions += transactions * visits * (stage.index > 0 ? 2 : 1);
    }
  }
}

export function addEffort(effort: Effort, kernel: Kernel, share: Share): Effort {
  const tally = new Tally(kernel, share, effort);
  for (const stage of share.stages) {
    tally.addOwnWork(stage);
  }
  for (const [source, demands] of share.needs) {
    for (const demand of demands) {
      tally.addNeed(source, demand);
    }
  }
  return effort;
}
