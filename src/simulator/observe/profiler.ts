// Counts what kernels do, for each kernel and each line. docs/simulator.md defines the counters.

import { defined } from "../../ir/assert.ts";
import { positionAt, type Span } from "../../ir/source.ts";
import type { WorkItem } from "../findings.ts";
import type { Region } from "../runtime/region.ts";
import type { AccessSite, BranchSite, Observer } from "./observer.ts";
import { Recomputation } from "./recomputation.ts";
import { bankConflictsOf, REGION_SPACING, transactionsOf, WARP_SIZE } from "./warps.ts";

const NO_COUNTS = {
  globalLoads: 0,
  globalStores: 0,
  globalBytes: 0,
  localLoads: 0,
  localStores: 0,
  atomics: 0,
  globalRequests: 0,
  globalTransactions: 0,
  bankConflicts: 0,
  branches: 0,
  divergentBranches: 0,
  recomputedValues: 0,
};

type Counts = typeof NO_COUNTS;

export type Counters = Readonly<Counts> & { readonly idleWorkItems: number };

export interface KernelProfile {
  readonly kernel: string;
  readonly launches: number;
  /** In all launches, as every figure is. */
  readonly workItems: number;
  readonly counters: Counters;
  /** Lines count from 1. Those with no access and no branch are left out. */
  readonly lines: readonly { readonly line: number; readonly counters: Counters }[];
}

/** What is counted at one site of one kernel. */
interface Tally {
  readonly span: Span;
  readonly counts: Counts;
  /** The work-items that have been here, and the serial numbers of the group's, by their index. */
  visitors: number;
  readonly lastVisits: number[];
  /** The running warp's executions, by their path: its addresses, or the ways that it went. */
  readonly pending: Map<number, number[]>;
  /** Counts one such execution. */
  readonly finish: (values: readonly number[]) => void;
}

interface KernelTally {
  launches: number;
  workItems: number;
  storers: number;
  readonly sites: Map<AccessSite | BranchSite, Tally>;
}

function countRequest(counts: Counts, addresses: readonly number[], size: number): void {
  counts.globalRequests++;
  counts.globalBytes += addresses.length * size;
  counts.globalTransactions += transactionsOf(addresses, size);
}

function newTally(site: AccessSite | BranchSite, isLocal: boolean): Tally {
  const counts = { ...NO_COUNTS };
  const finish = (values: readonly number[]): void => {
    if (!("size" in site)) {
      counts.branches++;
      counts.divergentBranches += Number(values.some((each) => each !== values[0]));
    } else if (isLocal) {
      counts.bankConflicts += bankConflictsOf(values, site.size);
    } else {
      countRequest(counts, values, site.size);
    }
  };
  return { span: site.span, counts, visitors: 0, lastVisits: [], pending: new Map(), finish };
}

function sum(tallies: readonly Tally[], idleWorkItems: number): Counters {
  const total = { ...NO_COUNTS };
  for (const key of Object.keys(total) as (keyof Counts)[]) {
    total[key] = tallies.reduce((count, { counts }) => count + counts[key], 0);
  }
  return { ...total, idleWorkItems };
}

function profileOf(kernel: string, tally: KernelTally, text: string): KernelProfile {
  const { launches, workItems, storers } = tally;
  const sites = [...tally.sites.values()];
  const byLine = new Map<number, Tally[]>();
  for (const site of sites.toSorted((a, b) => a.span.start - b.span.start)) {
    const { line } = positionAt(text, site.span.start);
    byLine.set(line, [...(byLine.get(line) ?? []), site]);
  }
  const lines = [...byLine].map(([line, tallies]) => {
    const visitors = Math.max(...tallies.map((each) => each.visitors));
    return { line, counters: sum(tallies, workItems - visitors) };
  });
  return { kernel, launches, workItems, counters: sum(sites, workItems - storers), lines };
}

export class Profiler implements Observer {
  readonly #kernels = new Map<string, KernelTally>();
  readonly #bases = new Map<Region, number>();
  /** The sites that the running warp has been to. */
  #visited: Tally[] = [];
  #recomputation = new Recomputation();
  #kernel: KernelTally | undefined;
  #item = 0;
  #groupSerial = 0;
  #hasStored: boolean[] = [];

  /** In the order of their first launches. `text` is that of the kernels. */
  profiles(text: string): KernelProfile[] {
    return [...this.#kernels].map(([kernel, tally]) => profileOf(kernel, tally, text));
  }

  resume({ kernel }: WorkItem, index: number, phase: number): void {
    if (index % WARP_SIZE === 0) {
      this.#finishWarp();
    }
    const tally = this.#kernels.get(kernel) ?? {
      launches: 0,
      workItems: 0,
      storers: 0,
      sites: new Map(),
    };
    this.#kernels.set(kernel, tally);
    this.#kernel = tally;
    this.#item = index;
    if (phase === 0) {
      tally.workItems++;
    }
    if (phase === 0 && index === 0) {
      this.#groupSerial++;
      this.#hasStored = [];
      this.#recomputation.startGroup();
    }
  }

  access(site: AccessSite, path: number, region: Region, offset: number): void {
    const { action, size } = site;
    const isLocal = region.layout.space === "local";
    const address = this.#baseOf(region) + offset;
    const { counts } = this.#visit(site, path, address, isLocal);
    if (action === "read") {
      counts.localLoads += Number(isLocal);
      counts.globalLoads += Number(!isLocal);
      this.#recomputation.load(this.#item, address, isLocal);
    } else if (action === "write") {
      counts.localStores += Number(isLocal);
      counts.globalStores += Number(!isLocal);
      const bytes = region.bytes.subarray(offset, offset + size);
      counts.recomputedValues += Number(
        this.#recomputation.store(this.#item, address, region, bytes),
      );
    } else {
      counts.atomics++;
    }
    if (action !== "read" && !this.#hasStored[this.#item]) {
      this.#hasStored[this.#item] = true;
      defined(this.#kernel).storers++;
    }
  }

  branch(site: BranchSite, path: number, outcome: number): void {
    this.#visit(site, path, outcome, false);
  }

  endLaunch(): void {
    this.#finishWarp();
    this.#recomputation = new Recomputation();
    if (this.#kernel !== undefined) {
      this.#kernel.launches++;
    }
    this.#kernel = undefined;
  }

  #baseOf(region: Region): number {
    let base = this.#bases.get(region);
    if (base === undefined) {
      base = (this.#bases.size + 1) * REGION_SPACING;
      this.#bases.set(region, base);
    }
    return base;
  }

  /** Adds the running work-item's value to its warp's execution of a site. */
  #visit(site: AccessSite | BranchSite, path: number, value: number, isLocal: boolean): Tally {
    const { sites } = defined(this.#kernel);
    let tally = sites.get(site);
    if (tally === undefined) {
      tally = newTally(site, isLocal);
      sites.set(site, tally);
    }
    if (tally.lastVisits[this.#item] !== this.#groupSerial) {
      tally.lastVisits[this.#item] = this.#groupSerial;
      tally.visitors++;
    }
    if (tally.pending.size === 0) {
      this.#visited.push(tally);
    }
    const values = tally.pending.get(path);
    if (values === undefined) {
      tally.pending.set(path, [value]);
    } else {
      values.push(value);
    }
    return tally;
  }

  #finishWarp(): void {
    for (const { pending, finish } of this.#visited) {
      for (const values of pending.values()) {
        finish(values);
      }
      pending.clear();
    }
    this.#visited = [];
  }
}
