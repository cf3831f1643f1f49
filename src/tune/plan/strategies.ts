// The strategies that are legal for a stage: a few to start from, and the steps between them.

import { nth } from "../../ir/assert.ts";
import type { BinaryOp } from "../../ir/expr.ts";
import { isFloat, type ScalarType } from "../../ir/type.ts";
import { type Graph, volumeOf } from "../analysis/graph.ts";
import type { StageFacts } from "../analysis/stage.ts";
import { secondsOf } from "./cost.ts";
import { allowsVectors, hasEffects, hasLongReduction, type Kernel } from "./kernel.ts";
import { GROUP_LIMIT, type Strategy, type Tiles } from "./plan.ts";
import { termsOf } from "./terms.ts";

export interface Costed {
  readonly strategy: Strategy;
  readonly seconds: number;
}

const ATOMIC_TYPES: readonly ScalarType[] = ["i32", "u32", "f32"];
const SMALLEST_GROUP = 32;
/** For each setting, the least and the greatest value. */
const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  lanes: [1, 16],
  rows: [1, 16],
  across: [1, GROUP_LIMIT],
  down: [1, GROUP_LIMIT],
  chunk: [4, 32],
  slice: [1, 2 ** 20],
  unrolled: [1, 16],
};

function hasAtomic([fold, second]: readonly BinaryOp[], type: ScalarType): boolean {
  const isKnown = fold === "add" || (!isFloat(type) && fold !== "mul");
  return isKnown && second === undefined && ATOMIC_TYPES.includes(type);
}

/** Why the terms of a stage cannot be shared among work-items, if they cannot. */
export function obstacleToSharing(graph: Graph, stage: StageFacts): string | undefined {
  const { types } = stage.func.id;
  if (stage.isScan) {
    return "each step reads what earlier ones wrote";
  }
  if (stage.folds === undefined) {
    return "it is no plain sum, product, minimum or maximum, so its steps keep their order";
  }
  if (stage.subtracts) {
    return "Halide cannot share out terms that are subtracted or negated, so add them and negate the total";
  }
  if (graph.isStrictFloat && types.some(isFloat)) {
    return "strict_float fixes the order of its terms";
  }
  return stage.isPointwise || hasAtomic(stage.folds, nth(types, 0))
    ? undefined
    : "GPUs have no atomic operation of its kind and type";
}

function tilesToStartFrom(kernel: Kernel): Tiles[] {
  const [across, down, rows] = kernel.sheet.y ? [32, 4, 4] : [128, 1, 1];
  const plain: Tiles = {
    kind: "tiles",
    lanes: 1,
    rows: 1,
    across,
    down,
    chunk: 8,
    unrolled: hasLongReduction(kernel) ? 4 : 1,
  };
  // A long reduction gains from every element that shares a load.
  const deep = [
    { ...plain, lanes: 4, rows: 16 },
    { ...plain, lanes: 8, rows: 8, across: 16, down: 8 },
    { ...plain, lanes: 4, rows: 8, across: 16, down: 16, chunk: 16 },
  ];
  const larger = [
    { ...plain, rows },
    { ...plain, lanes: 4, rows },
    ...(kernel.sheet.y && hasLongReduction(kernel) ? deep : []),
  ];
  return [plain, ...(allowsVectors(kernel) ? larger : [])];
}

function sharingStrategies({ stage }: Kernel): Strategy[] {
  const slice = termsOf(stage).hasRows ? 8 : 2 ** 14;
  if (!stage.isPointwise) {
    // Halide 14 hangs on any other atomic update of local memory, whose address it gets wrong.
    const counts = stage.folds?.[0] === "add" && !stage.func.id.types.some(isFloat);
    const bins: Strategy[] = counts ? [{ kind: "bins", slice, unrolled: 8 }] : [];
    return [...bins, { kind: "atomics" }];
  }
  // The third dimension of the grid is for the slices.
  const slices =
    stage.parallel.length === 0 ? [slice] : stage.parallel.length <= 2 ? [slice, Infinity] : [];
  return slices.map((each) => ({ kind: "partials", across: 64, slice: each }));
}

/** One of each kind. The host is for a stage with effects, or too little to spread over work-items. */
export function strategiesToStartFrom(kernel: Kernel): Strategy[] {
  if (hasEffects(kernel)) {
    return [{ kind: "host" }];
  }
  const { graph, sheet, stage } = kernel;
  const isShareable = stage.serial.length > 0 && !obstacleToSharing(graph, stage);
  const isNarrow = stage.serial.length > 0 && volumeOf(stage.parallel) < SMALLEST_GROUP;
  return [
    ...(sheet.x ? tilesToStartFrom(kernel) : [{ kind: "single" } as const]),
    ...(sheet.x && !isNarrow ? [] : [{ kind: "host" } as const]),
    ...(isShareable ? sharingStrategies(kernel) : []),
  ];
}

function isLegal(kernel: Kernel, strategy: Strategy): boolean {
  if (strategy.kind === "partials") {
    return strategy.across >= SMALLEST_GROUP;
  }
  if (strategy.kind !== "tiles") {
    return true;
  }
  const { lanes, rows, across, down } = strategy;
  const isFlat = rows === 1 && down === 1;
  return (
    across * down >= SMALLEST_GROUP &&
    strategy.unrolled <= strategy.chunk &&
    (kernel.sheet.y !== undefined || isFlat) &&
    (lanes * rows === 1 || allowsVectors(kernel))
  );
}

/** Pairs of settings of which one doubles as the other halves. */
const TRADES = [
  ["across", "down"],
  ["lanes", "across"],
  ["rows", "down"],
  ["lanes", "rows"],
];

/** Those with one setting doubled or halved, or two traded. */
export function strategiesNear(kernel: Kernel, strategy: Strategy): Strategy[] {
  const settings = new Map<string, unknown>(Object.entries(strategy));
  const idle = [
    ...(kernel.chunking ? [] : ["chunk"]),
    ...(strategy.kind === "tiles" && !hasLongReduction(kernel) ? ["unrolled"] : []),
  ];
  const names = Object.keys(RANGES).filter((name) => !idle.includes(name));
  const moves = [...names.map((name) => [name]), ...TRADES].filter((move) =>
    move.every((name) => Number.isFinite(settings.get(name))),
  );
  return moves.flatMap((move) =>
    [2, 1 / 2].flatMap((factor) => {
      const changes = move.map(
        (name, index) => [name, Number(settings.get(name)) * factor ** (index ? -1 : 1)] as const,
      );
      const isInRange = changes.every(([name, value]) => {
        const [least = 1, greatest = 1] = RANGES[name] ?? [];
        return value >= least && value <= greatest;
      });
      const changed: Strategy = { ...strategy, ...Object.fromEntries(changes) };
      return isInRange && isLegal(kernel, changed) ? changed : [];
    }),
  );
}

export function keyOfStrategy(strategy: Strategy): string {
  return Object.values(strategy).join();
}

/** A step must gain this much, so that a tile grows only for a reason. */
const WORTHWHILE = 0.985;

export function bestStrategy(kernel: Kernel): Costed {
  const known = new Map<string, number>();
  const costed = (strategy: Strategy): Costed => {
    const key = keyOfStrategy(strategy);
    const seconds = known.get(key) ?? secondsOf(kernel, strategy);
    known.set(key, seconds);
    return { strategy, seconds };
  };
  const better = (a: Costed, b: Costed): Costed => (b.seconds < a.seconds * WORTHWHILE ? b : a);
  const descend = (from: Costed): Costed => {
    const next = strategiesNear(kernel, from.strategy).map(costed).reduce(better, from);
    return next === from ? from : descend(next);
  };
  return strategiesToStartFrom(kernel).map(costed).map(descend).reduce(better);
}
