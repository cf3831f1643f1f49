// Records every access that one work-group makes to memory that is not private.

import type { WorkItem } from "../findings.ts";
import type { Region } from "../runtime/region.ts";
import type { AccessSite, Observer } from "./observer.ts";

export interface TracedAccess {
  /** The work-item's place in its group, with x fastest. */
  readonly item: number;
  /** How many barriers lie behind it. */
  readonly phase: number;
  readonly site: AccessSite;
  /** Accesses with the same site and path are the same iteration and call. */
  readonly path: number;
  readonly region: Region;
  /** In bytes. It may lie outside the region. */
  readonly offset: number;
  /** What a write or an atomic left in local memory, which is gone when the group ends. */
  readonly stored: Uint8Array | undefined;
}

export class Tracer implements Observer {
  /** Each work-item's accesses of one phase follow one another. */
  readonly accesses: TracedAccess[] = [];
  /** Whether some work-item made more accesses than are kept. */
  isCutShort = false;
  readonly #wanted: Pick<WorkItem, "launch" | "group">;
  readonly #limit: number;
  readonly #counts: number[] = [];
  #running: Pick<TracedAccess, "item" | "phase"> | undefined;

  /** Keeps the first `limit` accesses of each work-item. */
  constructor(wanted: Pick<WorkItem, "launch" | "group">, limit = Infinity) {
    this.#wanted = wanted;
    this.#limit = limit;
  }

  /** Whether the group has run, and another has begun. */
  get isComplete(): boolean {
    return this.#counts.length > 0 && this.#running === undefined;
  }

  resume({ launch, group }: WorkItem, item: number, phase: number): void {
    const wanted = this.#wanted;
    const isWanted = launch === wanted.launch && group.every((id, d) => id === wanted.group[d]);
    this.#running = isWanted ? { item, phase } : undefined;
    if (isWanted) {
      this.#counts[item] ??= 0;
    }
  }

  access(site: AccessSite, path: number, region: Region, offset: number): void {
    if (this.#running === undefined) {
      return;
    }
    const { item, phase } = this.#running;
    const count = this.#counts[item] ?? 0;
    if (count >= this.#limit) {
      this.isCutShort = true;
      return;
    }
    this.#counts[item] = count + 1;
    const isKept = site.action !== "read" && region.layout.space === "local";
    const stored = isKept ? region.bytes.slice(offset, offset + site.size) : undefined;
    this.accesses.push({ item, phase, site, path, region, offset, stored });
  }

  branch(): void {}

  endLaunch(): void {}
}
