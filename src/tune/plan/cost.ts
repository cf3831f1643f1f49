// Predicts the seconds that a stage takes under a strategy. Infinity rules the strategy out.

import { nth } from "../../ir/assert.ts";
import type { Source } from "../../ir/expr.ts";
import { nodeOf, volumeOf } from "../analysis/graph.ts";
import type { Axis, StageFacts } from "../analysis/stage.ts";
import { boxOf, demandsOf, isGather, type Sizes } from "./demand.ts";
import {
  HOST_OPERATIONS_PER_SECOND,
  LAUNCH_SECONDS,
  type Launch,
  secondsFor,
  TRANSFER_BYTES_PER_SECOND,
  TRANSFER_SECONDS,
  WARP,
} from "./device.ts";
import { addEffort, type Effort, noEffort, type Share } from "./effort.ts";
import { hasLongReduction, type Kernel } from "./kernel.ts";
import { type Layout, type LocalTile, layOut, type RegisterTile, sizesOf } from "./layout.ts";
import {
  type Bins,
  GROUP_LIMIT,
  type Partials,
  placementOf,
  type Strategy,
  type Tiles,
} from "./plan.ts";
import { termsOf } from "./terms.ts";

const BASE_REGISTERS = 32;
/** Those that find a work-item's place, and choose between the interior and the edge. */
const SETUP_INSTRUCTIONS = 40;
/** The compiler keeps about so many loaded words in flight, and so many of a loop's loads. */
const WORDS_IN_FLIGHT = 64;
const STEPS_IN_FLIGHT = 5.5;
/** The part of a stencil's values that are live at once. All of a reduction's are. */
const LIVE_PART = 0.4;
/** A barrier, as a part of a trip to global memory. */
const BARRIER_WAITS = 0.4;
/** Work between barriers overlaps less with that of other warps. */
const BARRIER_SLOWDOWN = 0.4;
/** Measured: in straight-line code, a large tile is slower than its instructions and loads explain. */
const SLOWDOWN_PER_ELEMENT = 0.002;
/** More code than this is slow to compile and to read, so it counts against a kernel's time. */
const KERNEL_CODE = 1200;
const PIPELINE_CODE = 16_000;
const LEAST_CODE = 150;
const GLOBAL_ATOMICS_PER_SECOND = 1e11;
const CONTENDED_ATOMIC_SECONDS = 3e-9;
const LOCAL_ATOMIC_TRANSACTIONS = 3;

function product(values: readonly number[]): number {
  return values.reduce((a, b) => a * b, 1);
}

function loadedSources({ graph, placements, reach }: Kernel): Source[] {
  return [...reach.keys()].filter(
    (source) => placementOf(placements, graph.nodes.get(source)) === "root",
  );
}

function touchedBytes(kernel: Kernel): number {
  const { graph, stage } = kernel;
  const written = graph.bytesIn(stage.func.id) * (stage.index > 0 ? 2 : 1);
  return loadedSources(kernel).reduce((sum, source) => sum + graph.bytesIn(source), written);
}

/** What a group that covers so much loads of global memory, each element once. */
function fetchedBytes(kernel: Kernel, group: Sizes, elements: number): number {
  const bytesOf = (source: Source): number => {
    const parts = (kernel.reach.get(source) ?? []).map((demand) => {
      const whole: Sizes = (variable) =>
        demand.loops.find((loop) => loop.variable === variable)?.extent ?? group(variable);
      const scattered = elements * demand.count * volumeOf(demand.loops);
      return demand.bytes * (isGather(demand) ? scattered : boxOf(demand, whole));
    });
    return Math.min(
      kernel.graph.bytesIn(source),
      parts.reduce((a, b) => a + b, 0),
    );
  };
  const written = elements * nodeOf(kernel.graph, kernel.stage).bytes;
  return loadedSources(kernel).reduce((sum, source) => sum + bytesOf(source), written);
}

function wordsIn({ member, extents }: RegisterTile): number {
  const { bytes, stages } = member.node;
  return product(extents) * Math.ceil(bytes / 4) * (stages.length > 1 ? 1 : LIVE_PART);
}

function shareOf(
  tile: RegisterTile,
  extents: readonly number[],
): Pick<Share, "stages" | "needs" | "sizes" | "lanes"> {
  const { node, needs } = tile.member;
  const sizes = sizesOf(
    node.func.variables.map((variable, index) => [variable, nth(extents, index)]),
  );
  return { stages: node.stages, needs, sizes, lanes: tile.lanes };
}

function ownEffort(kernel: Kernel, tiles: Tiles, layout: Layout): Effort {
  const { stage, needs, sheet } = kernel;
  const { lanes, across } = tiles;
  const along = sheet.x?.variable;
  const place = { across, spacing: lanes, unrolled: 1 };
  const own = { ...place, stages: [stage], needs, sizes: layout.item, along, lanes };
  const effort = addEffort(noEffort(), kernel, { ...own, destination: "global" });
  for (const tile of layout.registers) {
    const { node, demand } = tile.member;
    const dimension = demand.indices.findIndex(({ steps }) => along && steps.has(along));
    const share = {
      ...place,
      ...shareOf(tile, tile.extents),
      along: node.func.variables[dimension],
    };
    addEffort(effort, kernel, { ...share, unrolled: tiles.unrolled, destination: "registers" });
  }
  return effort;
}

function fillingEffort(kernel: Kernel, tile: LocalTile): Effort {
  const { extents, lanes, rows, second, across, member } = tile;
  const part = extents.map((extent, index) =>
    index === 0 ? lanes : index === second ? rows : extent,
  );
  const place = { along: member.node.func.variables[0], across, spacing: lanes, unrolled: 1 };
  return addEffort(noEffort(), kernel, { ...shareOf(tile, part), ...place, destination: "local" });
}

function tiledLaunch(kernel: Kernel, tiles: Tiles): Launch & { readonly code: number } {
  const { stage, chunking } = kernel;
  const layout = layOut(kernel, tiles);
  const { group, groupSize } = layout;
  const fillings = chunking ? Math.ceil(chunking.axis.extent / tiles.chunk) : 1;
  const own = ownEffort(kernel, tiles, layout);
  const parts = [
    { effort: own, warps: Math.ceil((tiles.across * tiles.down) / WARP), times: 1, copies: 1 },
    ...layout.locals.map((tile) => ({
      effort: fillingEffort(kernel, tile),
      warps: Math.ceil(((groupSize / tiles.down) * tile.down) / WARP),
      times: tile.turns * fillings,
      copies: tile.turns,
    })),
  ];
  const slowdown = 1 + BARRIER_SLOWDOWN * Math.sqrt(layout.locals.length);
  const total = (of: (effort: Effort) => number): number =>
    slowdown * parts.reduce((sum, { effort, warps, times }) => sum + of(effort) * warps * times, 0);
  const loaded = Math.max(...parts.map(({ effort }) => effort.loadedWords));
  const stored = layout.registers.reduce((sum, tile) => sum + wordsIn(tile), 0);
  const elements = product(stage.parallel.map(({ variable }) => group(variable)));
  const barriers = chunking ? 2 : layout.locals.length;
  return {
    groups: product(
      stage.parallel.map(({ variable, extent }) => Math.ceil(extent / group(variable))),
    ),
    groupSize,
    registers: BASE_REGISTERS + stored + LIVE_PART * Math.min(loaded, WORDS_IN_FLIGHT),
    localBytes: layout.locals.reduce(
      (sum, tile) => sum + product(tile.extents) * tile.member.node.bytes,
      0,
    ),
    warpInstructions: total(({ instructions }) => instructions + SETUP_INSTRUCTIONS / fillings),
    transactions: total(({ transactions }) => transactions),
    fetchedBytes: fetchedBytes(kernel, group, elements),
    waits:
      fillings * (Math.sqrt(Math.max(1, loaded / WORDS_IN_FLIGHT)) + barriers * BARRIER_WAITS) +
      Math.max(...parts.map(({ effort }) => effort.loopedLoads)) / STEPS_IN_FLIGHT,
    edgeInstructions: parts.reduce(
      (sum, { effort, copies }) => sum + effort.scalarCode * copies,
      0,
    ),
    touchedBytes: touchedBytes(kernel),
    code: parts.reduce((sum, { effort, copies }) => sum + effort.code * copies, 0),
  };
}

function tiledSeconds(kernel: Kernel, tiles: Tiles): number {
  const launch = tiledLaunch(kernel, tiles);
  const allowance = Math.min(KERNEL_CODE, PIPELINE_CODE / kernel.graph.nodes.size);
  const elements = hasLongReduction(kernel) ? 0 : tiles.lanes * tiles.rows;
  const bulk = Math.max(1, launch.code / Math.max(LEAST_CODE, allowance));
  return secondsFor(launch) * bulk * (1 + SLOWDOWN_PER_ELEMENT * elements);
}

/** One term of a reduction, with neighbouring work-items along a loop. */
function termEffort(kernel: Kernel, along: Axis | undefined): Effort {
  const { graph, placements, stage } = kernel;
  const term: StageFacts = { ...stage, parallel: [...stage.serial, ...stage.parallel], serial: [] };
  return addEffort(noEffort(), kernel, {
    stages: [term],
    needs: demandsOf(graph, [term], (node) => placementOf(placements, node) === "inline"),
    sizes: () => 1,
    along: along?.variable,
    across: WARP,
    spacing: 1,
    lanes: 1,
    unrolled: 1,
    destination: "registers",
  });
}

function countTerms({ parallel, serial }: StageFacts): number {
  return volumeOf(parallel) * volumeOf(serial);
}

function slicesOf(stage: StageFacts, slice: number): number {
  return Math.max(1, Math.ceil(termsOf(stage).sliced.extent / slice));
}

/** A launch whose groups share out all the terms, with `inFlight` loads at a time in each work-item. */
function sharedLaunch(kernel: Kernel, groups: number, groupSize: number, inFlight: number): Launch {
  const { stage } = kernel;
  const shared = nth(termsOf(stage).loops, 0);
  const { instructions, transactions, loopedLoads } = termEffort(kernel, shared);
  const busy = Math.min(groupSize, shared.extent);
  const steps = countTerms(stage) / groups / busy;
  const warps = Math.ceil(busy / WARP);
  return {
    groups,
    groupSize,
    registers: BASE_REGISTERS,
    localBytes: 0,
    edgeInstructions: 0,
    warpInstructions: warps * (SETUP_INSTRUCTIONS + steps * (instructions + 4)),
    transactions: warps * steps * transactions,
    fetchedBytes: touchedBytes(kernel) / groups,
    waits: 1 + (steps * (1 + loopedLoads)) / inFlight,
    touchedBytes: touchedBytes(kernel),
  };
}

function partialsSeconds(kernel: Kernel, { across, slice }: Partials): number {
  const slices = slicesOf(kernel.stage, slice);
  const launch = sharedLaunch(
    kernel,
    volumeOf(kernel.stage.parallel) * slices,
    across,
    STEPS_IN_FLIGHT,
  );
  // One work-item combines what its group has found, and a further kernel what the groups have.
  const combining = { ...launch, warpInstructions: launch.warpInstructions + 3 * across };
  const merge = {
    ...launch,
    groups: 1,
    warpInstructions: 0,
    transactions: 0,
    fetchedBytes: 0,
    touchedBytes: 0,
  };
  const merging = LAUNCH_SECONDS + secondsFor({ ...merge, waits: slices / (4 * STEPS_IN_FLIGHT) });
  return secondsFor(combining) + (Number.isFinite(slice) ? merging : 0);
}

function atomicSeconds(count: number, places: number): number {
  return Math.max(count / GLOBAL_ATOMICS_PER_SECOND, (count / places) * CONTENDED_ATOMIC_SECONDS);
}

function binsSeconds(kernel: Kernel, { slice, unrolled }: Bins): number {
  const { graph, stage } = kernel;
  const slices = slicesOf(stage, slice);
  const launch = sharedLaunch(kernel, slices, GROUP_LIMIT, Math.max(unrolled, STEPS_IN_FLIGHT));
  const atomics = (countTerms(stage) / slices / WARP) * LOCAL_ATOMIC_TRANSACTIONS;
  const bins = stage.reachableSites;
  const localBytes = bins * nodeOf(graph, stage).bytes;
  const counting = secondsFor({
    ...launch,
    localBytes,
    transactions: launch.transactions + atomics,
  });
  return counting + atomicSeconds(slices * bins, bins);
}

function atomicsSeconds(kernel: Kernel): number {
  const terms = countTerms(kernel.stage);
  const groups = Math.ceil(volumeOf(kernel.stage.serial) / GROUP_LIMIT);
  const launch = sharedLaunch(kernel, groups, GROUP_LIMIT, 1);
  return secondsFor(launch) + atomicSeconds(terms, kernel.stage.reachableSites);
}

function hostSeconds(kernel: Kernel): number {
  const work = countTerms(kernel.stage) * termEffort(kernel, kernel.stage.serial[0]).instructions;
  return (
    work / HOST_OPERATIONS_PER_SECOND +
    TRANSFER_SECONDS +
    touchedBytes(kernel) / TRANSFER_BYTES_PER_SECOND
  );
}

const ONE_ITEM: Tiles = {
  kind: "tiles",
  lanes: 1,
  rows: 1,
  across: 1,
  down: 1,
  chunk: 1,
  unrolled: 1,
};

export function secondsOf(kernel: Kernel, strategy: Strategy): number {
  if (strategy.kind === "tiles") {
    return tiledSeconds(kernel, strategy);
  }
  // The other strategies have no tile to compute a producer for.
  if (kernel.registers.length + kernel.locals.length > 0) {
    return Infinity;
  }
  switch (strategy.kind) {
    case "partials":
      return partialsSeconds(kernel, strategy);
    case "bins":
      return binsSeconds(kernel, strategy);
    case "atomics":
      return atomicsSeconds(kernel);
    case "single":
      return tiledSeconds(kernel, ONE_ITEM);
    default:
      return hostSeconds(kernel);
  }
}
