// The directives that shape the loops of one stage. Overloads are told apart by how many loops and
// how many sizes they are given.

import { nth } from "../../ir/assert.ts";
import { int } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import {
  type LoopAlignment,
  type LoopMode,
  OUTERMOST,
  type TailStrategy,
} from "../../ir/schedule.ts";
import type { Call } from "../call.ts";
import { isList } from "../call.ts";
import { DEVICE_API, EnumMember, TAIL_STRATEGY } from "../enums.ts";
import { toExpr } from "../expr/expr-object.ts";
import { constantValue, toCoordinate } from "../expr/promote.ts";
import { convertsToFunc, toFunc } from "../func/func.ts";
import { namesLoop, requireInvariant } from "../func/rdom.ts";
import { sameFor } from "../object.ts";
import type { Value } from "../value.ts";
import { toLoopLevel, toLoopName } from "./loop-level.ts";
import type { StageObject } from "./stage.ts";

type Directive = (stage: StageObject, call: Call) => void;

interface Arguments {
  readonly names: readonly string[];
  readonly factors: readonly Expr[];
  /** One for each factor. */
  readonly tails: readonly TailStrategy[];
}

/** A split factor, an alignment or the like: an int32 that is positive if it is known. */
export function toFactor(value: Value, call: Call): Expr {
  const what = `The size given to ${call.name}`;
  const factor = requireInvariant(toCoordinate(toExpr(value, call), what, call), what, call);
  const known = constantValue(factor);
  if (known !== undefined && known <= 0) {
    call.refuse("bad-factor", `${what} must be positive, but it is ${known}.`);
  }
  return factor;
}

function readArguments(call: Call): Arguments {
  const names: string[] = [];
  const factors: Expr[] = [];
  const tails: TailStrategy[] = [];
  for (const arg of call.flatArgs()) {
    if (namesLoop(arg) && factors.length === 0) {
      names.push(arg.toLoopName(call));
    } else if (!(arg instanceof EnumMember)) {
      factors.push(toFactor(arg, call));
    } else if (DEVICE_API.nameOf(arg) === undefined) {
      tails.push(TAIL_STRATEGY.read(arg, call));
    }
  }
  return { names, factors, tails: factors.map((_, index) => tails[index] ?? tails[0] ?? "Auto") };
}

/** The arguments of a directive that takes only loops, in one of these numbers. */
function loopNames(call: Call, counts: readonly number[], ...forms: string[]): readonly string[] {
  const { names, factors } = readArguments(call);
  return factors.length === 0 && counts.includes(names.length) ? names : call.usage(...forms);
}

/** Splits each loop, and puts all the inner loops inside all the outer ones. */
function tile(
  stage: StageObject,
  call: Call,
): { outers: readonly string[]; inners: readonly string[] } {
  const { names, factors, tails } = readArguments(call);
  const rank = factors.length;
  if (rank === 0 || (names.length !== 2 * rank && names.length !== 3 * rank)) {
    call.usage("x, y, xi, yi, width, height", "x, y, xo, yo, xi, yi, width, height");
  }
  const outers = names.slice(-2 * rank, -rank);
  const inners = names.slice(-rank);
  for (const [axis, factor] of factors.entries()) {
    stage.split(
      [nth(names, axis), nth(outers, axis), nth(inners, axis)],
      factor,
      nth(tails, axis),
      call,
    );
  }
  stage.reorder([...inners, ...outers], call);
  return { outers, inners };
}

function setModes(stage: StageObject, names: readonly string[], mode: LoopMode, call: Call): void {
  for (const name of names) {
    stage.setMode(name, mode, call);
  }
}

function split(stage: StageObject, call: Call): void {
  const { names, factors, tails } = readArguments(call);
  if (names.length !== 3 || factors.length !== 1) {
    call.usage("x, outer, inner, factor");
  }
  stage.split([nth(names, 0), nth(names, 1), nth(names, 2)], nth(factors, 0), nth(tails, 0), call);
}

/** With a factor, the loop is split first, and the outer part keeps its name. */
function marking(mode: LoopMode, suffix: string): Directive {
  return (stage, call) => {
    const { names, factors, tails } = readArguments(call);
    if (names.length !== 1 || factors.length > 1) {
      call.usage("x", "x, factor");
    }
    const name = nth(names, 0);
    if (factors.length === 0) {
      stage.setMode(name, mode, call);
      return;
    }
    const inner = stage.spareName(`${name}_${suffix}`);
    stage.split([name, name, inner], nth(factors, 0), nth(tails, 0), call);
    stage.setMode(mode === "parallel" ? name : inner, mode, call);
  };
}

function gpuLoops(mode: LoopMode): Directive {
  return (stage, call) =>
    setModes(stage, loopNames(call, [1, 2, 3], "x", "x, y", "x, y, z"), mode, call);
}

function gpuTile(stage: StageObject, call: Call): void {
  const { outers, inners } = tile(stage, call);
  setModes(stage, outers, "gpuBlock", call);
  setModes(stage, inners, "gpuThread", call);
}

function gpu(stage: StageObject, call: Call): void {
  const names = loopNames(call, [2, 4, 6], "bx, tx", "bx, by, tx, ty", "bx, by, bz, tx, ty, tz");
  setModes(stage, names.slice(0, names.length / 2), "gpuBlock", call);
  setModes(stage, names.slice(names.length / 2), "gpuThread", call);
}

function gpuSingleThread(stage: StageObject, call: Call): void {
  loopNames(call, [0], "");
  for (const [wish, mode] of [
    ["thread", "gpuThread"],
    ["block", "gpuBlock"],
  ] as const) {
    const name = stage.spareName(wish);
    stage.split([OUTERMOST, OUTERMOST, name], int(1), "Auto", call);
    stage.setMode(name, mode, call);
  }
}

const ALIGNED_ENDS = new Map<string, LoopAlignment["end"]>([
  ["AlignStart", "first"],
  ["AlignEnd", "last"],
]);

/** From one LoopAlignStrategy, or from pairs of a Var and a strategy. */
function toAlignments(value: Value, stage: StageObject, call: Call): LoopAlignment[] {
  const pairs = isList(value) ? value.items.map((pair) => call.itemsOf(pair)) : [[value]];
  return pairs.flatMap((pair) => {
    const end = ALIGNED_ENDS.get(call.to(pair.at(-1), EnumMember, "a LoopAlignStrategy").name);
    const loop = pair.length > 1 ? stage.find(toLoopName(pair[0], call), call) : undefined;
    return end ? [{ loop: loop?.variable, end }] : [];
  });
}

function computeWith(stage: StageObject, call: Call): void {
  const last = call.args.at(-1);
  const hasAlignment = call.args.length > 1 && (last instanceof EnumMember || isList(last));
  const [first, ...rest] = hasAlignment ? call.args.slice(0, -1) : call.args;
  stage.options.alignments = hasAlignment ? toAlignments(last, stage, call) : undefined;
  const partner = convertsToFunc(first) ? toFunc(first, call).requireDefined(call) : first;
  const level = toLoopLevel(call.withArgs([partner, ...rest]));
  if (typeof level.place !== "string") {
    stage.find(level.place.name, call);
  }
  stage.options.computeWith = { level, span: call.span };
}

/** A directive that changes no value, and that the generated code does not act on. */
export function hint(reason: string): (self: unknown, call: Call) => void {
  return (_, call) => call.note("hint-ignored", `${call.name} has no effect here: ${reason}.`);
}

const PARTITIONING = [
  "partition",
  "never_partition",
  "always_partition",
  "never_partition_all",
  "always_partition_all",
];

export const LOOP_DIRECTIVES: Readonly<Record<string, Directive>> = {
  split,
  tile,
  fuse: (stage, call) => {
    const names = loopNames(call, [3], "inner, outer, fused");
    stage.fuse(nth(names, 0), nth(names, 1), nth(names, 2), call);
  },
  rename: (stage, call) => {
    const names = loopNames(call, [2], "old, new");
    stage.rename(nth(names, 0), nth(names, 1), call);
  },
  reorder: (stage, call) =>
    stage.reorder(loopNames(call, [call.flatArgs().length], "innermost, ..., outermost"), call),
  serial: (stage, call) => setModes(stage, loopNames(call, [1], "x"), "serial", call),
  parallel: marking("parallel", "inner"),
  vectorize: marking("vectorized", "lane"),
  unroll: marking("unrolled", "step"),
  gpu_blocks: gpuLoops("gpuBlock"),
  gpu_threads: gpuLoops("gpuThread"),
  gpu_lanes: (stage, call) => setModes(stage, loopNames(call, [1], "x"), "gpuLane", call),
  gpu,
  gpu_tile: gpuTile,
  gpu_single_thread: gpuSingleThread,
  compute_with: computeWith,
  atomic: (stage, call) => {
    stage.options.atomic = call.span;
  },
  allow_race_conditions: (stage, call) => {
    stage.options.allowRaceConditions = call.span;
  },
  specialize_fail: (stage, call) => {
    stage.options.failure = call.string(0);
  },
  unscheduled: (stage, call) => {
    call.expectCount(0);
    stage.isLeftAlone = true;
  },
  prefetch: hint("the generated code leaves prefetching to the hardware"),
  hexagon: hint("there is no Hexagon target, so the loop runs on the host"),
  ...sameFor(PARTITIONING, hint("the compiler decides for itself where to split off a border")),
  ...sameFor(["stream_loads", "stream_stores"], hint("OpenCL has no streaming accesses")),
};
