// The state that compiled kernels run against: the launch, the running work-item and its memory.
// One work-item runs at a time.

import { defined, nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import type { KernelLaunch } from "../../opencl/device.ts";
import { type Space, VOID } from "../../opencl/types.ts";
import type { Access, WorkItem } from "../findings.ts";
import { Clock } from "./history.ts";
import { type Layout, Region } from "./region.ts";
import { Reporter } from "./reporter.ts";

export type Shape = Omit<KernelLaunch, "args">;

/** What is kept of a launch, to tell later whom a stamp belongs to. */
interface LaunchRecord extends Shape {
  readonly index: number;
  readonly rank: number;
  /** The first stamp of each group, on the global clock. */
  readonly groupStarts: number[];
}

/** The size of the widest vector. */
const STAGING_BYTES = 128;

export function volumeOf(sizes: readonly number[]): number {
  return sizes.reduce((product, size) => product * size, 1);
}

/** The coordinates of the index-th point of a grid in which x varies fastest. */
function pointAt(index: number, [width = 1, height = 1]: readonly number[]): number[] {
  const row = Math.floor(index / width);
  return [index % width, row % height, Math.floor(row / height)];
}

export class Machine {
  readonly reporter: Reporter = new Reporter(this);
  readonly globalClock = new Clock();
  readonly localClock = new Clock();
  /** Where values pass through on their way to memory or to another type. */
  readonly staging = new DataView(new ArrayBuffer(STAGING_BYTES));
  /** What the null pointer points to. */
  readonly nowhere: Region = new Region(this, { name: "", space: "private", type: VOID, size: 0 });
  /** The loop iterations left to the running group. */
  fuel = 0;
  /** Tells apart the iterations and the calls in which a barrier can be reached. */
  path = 0;

  readonly #loopLimit: number;
  readonly #spans: Span[] = [];
  readonly #sites = new Map<string, number>();
  readonly #launches: LaunchRecord[] = [];
  /** The regions whose addresses have been stored in memory, by the numbers that stand for them. */
  readonly #pointees: Region[] = [this.nowhere];
  readonly #pointeeIds = new Map([[this.nowhere, 0]]);
  #longestLoop = { site: 0, stamp: 0, iterations: -1 };
  #shape: Shape = { kernel: "", groups: [], groupSize: [] };
  #localIds: readonly (readonly number[])[] = [];
  #groupId: readonly number[] = [];
  #localId: readonly number[] = [];
  #privates: Region[] = [];

  constructor(loopLimit: number) {
    this.#loopLimit = loopLimit;
  }

  /** The number by which compiled code names a place in the text. */
  siteOf(span: Span): number {
    const key = `${span.start} ${span.end}`;
    const site = this.#sites.get(key) ?? this.#spans.push(span) - 1;
    this.#sites.set(key, site);
    return site;
  }

  spanOf(site: number): Span {
    return nth(this.#spans, site);
  }

  /** Undefined for memory in which nothing can race. */
  clockOf(space: Space): Clock | undefined {
    if (space === "local") {
      return this.localClock;
    }
    return space === "global" ? this.globalClock : undefined;
  }

  startLaunch({ kernel, groups, groupSize }: Shape): void {
    this.#shape = { kernel, groups, groupSize };
    const rank = 1 + groups.findLastIndex((count, d) => d === 0 || count > 1 || groupSize[d] !== 1);
    this.#launches.push({ ...this.#shape, index: this.#launches.length, rank, groupStarts: [] });
    this.#localIds = Array.from({ length: volumeOf(groupSize) }, (_, i) => pointAt(i, groupSize));
    this.globalClock.startLaunch();
  }

  startGroup(index: number): void {
    this.#groupId = pointAt(index, this.#shape.groups);
    this.fuel = this.#loopLimit;
    this.#longestLoop.iterations = -1;
    this.globalClock.startGroup(this.#localIds.length);
    // Local memory is new to each group.
    this.localClock.startLaunch();
    this.localClock.startGroup(this.#localIds.length);
    nth(this.#launches, -1).groupStarts.push(this.globalClock.groupStart);
  }

  /** Makes a work-item of the group the running one. */
  enter(item: number, privates: Region[]): void {
    this.#localId = this.#localIds[item] as number[];
    this.#privates = privates;
    this.globalClock.now = this.globalClock.epochStart + item;
    this.localClock.now = this.localClock.epochStart + item;
  }

  localId(dimension: number): number {
    return this.#localId[dimension] ?? 0;
  }

  groupId(dimension: number): number {
    return this.#groupId[dimension] ?? 0;
  }

  localSize(dimension: number): number {
    return this.#shape.groupSize[dimension] ?? 1;
  }

  groupCount(dimension: number): number {
    return this.#shape.groups[dimension] ?? 1;
  }

  /** The running work-item's memory for a variable, with nothing in it. There is no recursion. */
  privateRegion(slot: number, layout: Layout): Region {
    const region = this.#privates[slot] ?? new Region(this, layout);
    this.#privates[slot] = region;
    region.forget();
    return region;
  }

  idOfPointee(region: Region): number {
    const id = this.#pointeeIds.get(region) ?? this.#pointees.push(region) - 1;
    this.#pointeeIds.set(region, id);
    return id;
  }

  pointee(id: number): Region {
    return this.#pointees[id] ?? this.nowhere;
  }

  /**
   * Called on each iteration once the fuel is gone. The loop that used the last of it may be a
   * short one inside the culprit, so the group runs a little longer, and the longest is blamed.
   */
  overdraw(site: number, iterations: number): void {
    if (iterations > this.#longestLoop.iterations) {
      this.#longestLoop = { site, stamp: this.globalClock.now, iterations };
    }
    if (-this.fuel > this.#loopLimit / 8) {
      const longest = this.#longestLoop;
      this.reporter.runaway(longest.site, longest.stamp, longest.iterations);
    }
  }

  /** A work-item of the running group. */
  workItem(item: number): WorkItem {
    const { kernel, index, rank } = nth(this.#launches, -1);
    return { kernel, launch: index, rank, group: this.#groupId, local: nth(this.#localIds, item) };
  }

  accessHere(site: number): Access {
    return this.accessAt("local", this.localClock.now, site);
  }

  /** A stamp of the local clock must be of the running group. */
  accessAt(space: Space, stamp: number, site: number): Access {
    const span = this.spanOf(site);
    if (space === "local") {
      const item = (stamp - this.localClock.groupStart) % this.#localIds.length;
      return { workItem: this.workItem(item), span };
    }
    const hasBegun = (start = Infinity): boolean => start <= stamp;
    const launch = defined(this.#launches.findLast(({ groupStarts }) => hasBegun(groupStarts[0])));
    const { kernel, index, rank, groups, groupSize, groupStarts } = launch;
    const group = groupStarts.findLastIndex(hasBegun);
    const local = pointAt((stamp - nth(groupStarts, group)) % volumeOf(groupSize), groupSize);
    return {
      workItem: { kernel, launch: index, rank, group: pointAt(group, groups), local },
      span,
    };
  }

  writerOf(region: Region, offset: number): Access | undefined {
    const write = region.lastWrite(offset);
    return write && this.accessAt("global", write.stamp, write.site);
  }
}
