// Reads a group's trace: what has been touched or stored by some step, and what one warp asks for.

import { ARRAY_CLASSES, type NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import { bytesOf } from "../../ir/type.ts";
import {
  BANK_BYTES,
  BANKS,
  bankConflictsOf,
  blocksOf,
  SEGMENT_BYTES,
  WARP_SIZE,
} from "../../simulator/observe/warps.ts";
import { countElements } from "../../validate/arrays.ts";
import type { AccessStep, GroupTrace, Memory, Step } from "./group-trace.ts";

/** So many lanes that share an address, or a run of them, decide what an access is called. */
const MANY = 4;

export function accessesTo(steps: readonly Step[], memory: number): AccessStep[] {
  return steps.flatMap((step) => (step.kind !== "barrier" && step.memory === memory ? step : []));
}

/** The offsets of the elements that some steps touch, by the work-items that `isMeant` accepts. */
export function elementsTouched(
  steps: readonly AccessStep[],
  { type }: Memory,
  isMeant: (item: number) => boolean = () => true,
): Set<number> {
  const bytes = bytesOf(type);
  const elements = new Set<number>();
  for (const { items, offsets, size } of steps) {
    for (const [index, offset] of offsets.entries()) {
      const end = isMeant(defined(items[index])) ? (offset + size) / bytes : -Infinity;
      for (let element = Math.floor(offset / bytes); element < end; element++) {
        elements.add(element);
      }
    }
  }
  return elements;
}

/** A local array after so many steps. Its standings are 0 where nothing has been stored. */
export function localContents(
  trace: GroupTrace,
  index: number,
  stepCount: number,
): { actual: NdArray; standings: Uint8Array } {
  const memory = nth(trace.memories, index);
  const { type, dims } = memory;
  const bytes = new Uint8Array(countElements(dims) * bytesOf(type));
  const standings = new Uint8Array(countElements(dims));
  const stores = accessesTo(trace.steps.slice(0, stepCount), index).filter(({ stored }) => stored);
  for (const { offsets, size, stored } of stores) {
    for (const [position, offset] of offsets.entries()) {
      if (offset >= 0 && offset + size <= bytes.length) {
        bytes.set(defined(stored).subarray(position * size, (position + 1) * size), offset);
      }
    }
  }
  for (const element of elementsTouched(stores, memory)) {
    standings[element] = 1;
  }
  return { actual: { type, dims, elements: new ARRAY_CLASSES[type](bytes.buffer) }, standings };
}

export interface Lane {
  /** From 0 to 31. */
  readonly lane: number;
  /** In bytes. */
  readonly offset: number;
}

/** The work-items of a warp that take part in a step. */
export function lanesOf({ items, offsets }: AccessStep, warp: number): Lane[] {
  return [...items].flatMap((item, index) =>
    Math.floor(item / WARP_SIZE) === warp
      ? { lane: item % WARP_SIZE, offset: defined(offsets[index]) }
      : [],
  );
}

export interface WarpCost {
  /** The segments of global memory, or the words of local memory, that are touched, rising. */
  readonly blocks: readonly number[];
  /** Segments moved, or passes over the banks. */
  readonly count: number;
  readonly verdict: "good" | "fair" | "poor";
  readonly title: string;
  readonly detail: string;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

type Judgement = Pick<WarpCost, "verdict" | "title">;

function judgeGlobal(addresses: readonly number[], size: number, count: number): Judgement {
  const distinct = new Set(addresses);
  const runs = [...distinct].filter((address) => !distinct.has(address - size)).length;
  if (distinct.size === 1 && addresses.length > 1) {
    return { verdict: "good", title: "Broadcast" };
  }
  if (count <= Math.ceil((distinct.size * size) / SEGMENT_BYTES)) {
    return { verdict: "good", title: "Coalesced" };
  }
  // A few rows, or a row that is not aligned: neighbours still share segments.
  if (runs <= Math.ceil(distinct.size / MANY)) {
    return { verdict: "fair", title: "Mostly coalesced" };
  }
  if (distinct.size <= addresses.length / MANY) {
    return { verdict: "fair", title: "Mostly broadcast" };
  }
  return { verdict: "poor", title: count <= distinct.size / 2 ? "Strided" : "Scattered" };
}

function globalCost(addresses: readonly number[], size: number, blocks: number[]): WarpCost {
  const count = blocks.length;
  const share = Math.round((100 * blocksOf(addresses, size, 1).size) / (count * SEGMENT_BYTES));
  const segments = `${counted(count, "segment")} of ${SEGMENT_BYTES} bytes`;
  const detail = `${segments} for ${counted(addresses.length, "work-item")}, ${share}% used.`;
  return { blocks, count, detail, ...judgeGlobal(addresses, size, count) };
}

function localCost(addresses: readonly number[], size: number, blocks: number[]): WarpCost {
  const extra = bankConflictsOf(addresses, size);
  const count = Math.ceil(blocks.length / BANKS) + extra;
  const detail = `${counted(blocks.length, "word")} in ${counted(count, "pass", "passes")} over the ${BANKS} banks.`;
  if (extra === 0) {
    return { blocks, count, verdict: "good", title: "No bank conflict", detail };
  }
  const title = `${count}-way bank conflict`;
  return { blocks, count, verdict: extra > 1 ? "poor" : "fair", title, detail };
}

/** There must be a lane. It counts as the simulator's profiler does. */
export function warpCost(
  { kind, size }: AccessStep,
  lanes: readonly Lane[],
  isLocal: boolean,
): WarpCost {
  const addresses = lanes.map(({ offset }) => offset);
  const blocks = [...blocksOf(addresses, size, isLocal ? BANK_BYTES : SEGMENT_BYTES)];
  blocks.sort((a, b) => a - b);
  const cost = (isLocal ? localCost : globalCost)(addresses, size, blocks);
  const rivals = Math.max(...addresses.map((a) => addresses.filter((b) => a === b).length));
  if (kind !== "atomic" || rivals === 1) {
    return cost;
  }
  const detail = `${rivals} work-items update one element, and must take turns.`;
  return { ...cost, verdict: rivals < MANY ? "fair" : "poor", title: "Contended", detail };
}
