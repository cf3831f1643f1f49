// Notes which work-item wrote each element of each buffer, for each kernel apart.

import { defined } from "../../ir/assert.ts";
import { bytesOf, type ScalarType } from "../../ir/type.ts";
import type { WorkItem } from "../../simulator/findings.ts";
import type { AccessSite, Observer } from "../../simulator/observe/observer.ts";
import type { Region } from "../../simulator/runtime/region.ts";

export type WorkGroup = Omit<WorkItem, "local">;

/** Who wrote a buffer, by the offsets of its elements: the last to store, or the first atomic. */
export interface Authorship {
  readonly kernel: string;
  readonly buffer: string;
  /** An index into the run's work-groups, or NOBODY. */
  readonly groups: Int32Array;
  /** The work-item's place in its group. */
  readonly items: Int32Array;
  /** 1 where another work-group of the same launch wrote too. */
  readonly shared: Uint8Array;
}

export const NOBODY = -1;

export class AuthorLog implements Observer {
  /** In the order in which they ran. */
  readonly groups: WorkGroup[] = [];
  readonly #typeOf: (buffer: string) => ScalarType;
  readonly #logs = new Map<Region, Map<string, Authorship>>();
  /** Of memory that the host allocates again and again, only the last is kept. */
  readonly #regions = new Map<string, Region>();
  #kernel = "";
  #item = 0;
  #firstOfLaunch = 0;

  constructor(typeOf: (buffer: string) => ScalarType) {
    this.#typeOf = typeOf;
  }

  /** In the order of their first writes. */
  get authorships(): Authorship[] {
    return [...this.#logs.values()].flatMap((byKernel) => [...byKernel.values()]);
  }

  resume({ kernel, launch, rank, group }: WorkItem, item: number, phase: number): void {
    if (item === 0 && phase === 0) {
      this.groups.push({ kernel, launch, rank, group });
    }
    this.#kernel = kernel;
    this.#item = item;
  }

  access({ action, size }: AccessSite, _path: number, region: Region, offset: number): void {
    if (action === "read" || region.buffer === undefined) {
      return;
    }
    const bytes = bytesOf(this.#typeOf(region.buffer));
    const { groups, items, shared } = this.#logOf(region, region.buffer, bytes);
    const group = this.groups.length - 1;
    const end = Math.min((offset + size) / bytes, groups.length);
    for (let element = Math.max(Math.floor(offset / bytes), 0); element < end; element++) {
      const earlier = defined(groups[element]);
      if (earlier >= this.#firstOfLaunch && earlier !== group) {
        shared[element] = 1;
      }
      if (action === "write" || earlier === NOBODY) {
        groups[element] = group;
        items[element] = this.#item;
      }
    }
  }

  branch(): void {}

  endLaunch(): void {
    this.#firstOfLaunch = this.groups.length;
  }

  #logOf(region: Region, buffer: string, bytes: number): Authorship {
    const known = this.#logs.get(region)?.get(this.#kernel);
    if (known) {
      return known;
    }
    const byKernel = this.#logs.get(region) ?? new Map<string, Authorship>();
    const earlier = this.#regions.get(buffer);
    if (earlier && earlier !== region) {
      this.#logs.delete(earlier);
    }
    const length = region.size / bytes;
    const log = {
      kernel: this.#kernel,
      buffer,
      groups: new Int32Array(length).fill(NOBODY),
      items: new Int32Array(length),
      shared: new Uint8Array(length),
    };
    this.#regions.set(buffer, region);
    this.#logs.set(region, byKernel.set(this.#kernel, log));
    return log;
  }
}
