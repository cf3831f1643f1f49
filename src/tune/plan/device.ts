// The time that a launch takes on a large desktop GPU. The figures are those of an NVIDIA H100; on
// another GPU the times are wrong, but they put schedules in much the same order.

import { GROUP_LIMIT, LOCAL_LIMIT } from "./plan.ts";

export const WARP = 32;
export const CACHE_LINE = 128;

const PROCESSORS = 132;
const CLOCK = 1.7e9;
/** For each processor. */
const WARP_INSTRUCTIONS_PER_CYCLE = 4;
const RESIDENT_ITEMS = 2048;
const RESIDENT_GROUPS = 32;
const REGISTER_FILE = 65536;
const LOCAL_MEMORY = 200 * 1024;
const REGISTER_LIMIT = 200;

const MEMORY_BYTES_PER_SECOND = 2.9e12;
const CACHE_BYTES_PER_SECOND = 5e12;
const CACHE_BYTES = 36e6;
export const LAUNCH_SECONDS = 3.5e-6;
/** From a group's start to its end, if it only loads once and stores. */
const ROUND_TRIP_SECONDS = 0.9e-6;
const CYCLES_BETWEEN_INSTRUCTIONS = 2;
/** With its clamps and guards, and little else running beside it. */
const CYCLES_AT_AN_EDGE = 9;

export const HOST_OPERATIONS_PER_SECOND = 2e9;
export const TRANSFER_BYTES_PER_SECOND = 1e10;
export const TRANSFER_SECONDS = 1e-4;

export interface Launch {
  readonly groups: number;
  readonly groupSize: number;
  /** For each work-item. */
  readonly registers: number;
  /** The rest are for one group. */
  readonly localBytes: number;
  readonly warpInstructions: number;
  /** Passes through the first-level cache or local memory. */
  readonly transactions: number;
  /** What it fetches from the shared cache, and writes to it. */
  readonly fetchedBytes: number;
  /** How often it waits for memory, one wait after another. */
  readonly waits: number;
  /** Of one work-item at an edge, whose group may be the last to end. */
  readonly edgeInstructions: number;
  /** Of the whole launch, each byte counted once. */
  readonly touchedBytes: number;
}

function warpsOf({ groupSize }: Launch): number {
  return Math.ceil(groupSize / WARP);
}

/** How many groups one processor holds at once. */
function residentGroups(launch: Launch): number {
  const items = warpsOf(launch) * WARP;
  const byRegisters = REGISTER_FILE / (launch.registers * items);
  const byMemory = LOCAL_MEMORY / launch.localBytes;
  return Math.floor(Math.min(RESIDENT_GROUPS, RESIDENT_ITEMS / items, byRegisters, byMemory));
}

/** The times that each part of the device would need, were it the only limit. */
function limitsOf(launch: Launch): number[] {
  const { groups, touchedBytes, warpInstructions } = launch;
  const inTurn = Math.ceil(groups / PROCESSORS);
  const ownCycles = (warpInstructions / warpsOf(launch)) * CYCLES_BETWEEN_INSTRUCTIONS;
  const lifetime = launch.waits * ROUND_TRIP_SECONDS + ownCycles / CLOCK;
  return [
    touchedBytes > CACHE_BYTES ? touchedBytes / MEMORY_BYTES_PER_SECOND : 0,
    (groups * launch.fetchedBytes) / CACHE_BYTES_PER_SECOND,
    (inTurn * launch.transactions) / CLOCK,
    (inTurn * warpInstructions) / (WARP_INSTRUCTIONS_PER_CYCLE * CLOCK),
    Math.ceil(inTurn / residentGroups(launch)) * lifetime,
    (launch.edgeInstructions * CYCLES_AT_AN_EDGE) / CLOCK,
  ];
}

/** The parts overlap, but not perfectly. Infinity if some device could not run the launch. */
export function secondsFor(launch: Launch): number {
  const { groupSize, localBytes, registers } = launch;
  if (groupSize > GROUP_LIMIT || localBytes > LOCAL_LIMIT || registers > REGISTER_LIMIT) {
    return Infinity;
  }
  const overlapped = Math.cbrt(limitsOf(launch).reduce((sum, limit) => sum + limit ** 3, 0));
  return LAUNCH_SECONDS + overlapped;
}
