// Who touched each cell of shared memory, which is what finds races.
//
// Time is cut into epochs by the barriers that fence an address space. Each work-item has a stamp
// of its own in each epoch, and stamps only grow, so a stamp's place among the starts of the
// launch, the group and the epoch tells whether anything orders it before the running work-item.

/** No access has this stamp. */
export const NEVER = 0;

export class Clock {
  /** The running work-item's stamp. */
  now = NEVER;
  launchStart = 1;
  groupStart = 1;
  epochStart = 1;
  #end = 1;

  /** Orders all that has happened before all that follows. */
  startLaunch(): void {
    this.launchStart = this.#end;
  }

  startGroup(size: number): void {
    this.groupStart = this.#end;
    this.startEpoch(size);
  }

  startEpoch(size: number): void {
    this.epochStart = this.#end;
    this.#end += size;
  }

  isOfOtherGroup(stamp: number): boolean {
    return stamp >= this.launchStart && stamp < this.groupStart;
  }

  isConcurrent(stamp: number): boolean {
    return stamp >= this.epochStart ? stamp !== this.now : this.isOfOtherGroup(stamp);
  }
}

/** Stands for no entry of a History. */
export const NONE = -1;

/**
 * One kind of access. A cell has two entries: its latest access, and an earlier one that was
 * concurrent with it, from another group if there was any. Whatever races with some access to
 * the cell races with one of the two.
 */
export class History {
  readonly #clock: Clock;
  readonly #stamps: Float64Array;
  readonly #sites: Int32Array;

  constructor(clock: Clock, cells: number) {
    this.#clock = clock;
    this.#stamps = new Float64Array(2 * cells);
    this.#sites = new Int32Array(2 * cells);
  }

  latest(cell: number): number {
    return 2 * cell;
  }

  stampOf(entry: number): number {
    return this.#stamps[entry] as number;
  }

  siteOf(entry: number): number {
    return this.#sites[entry] as number;
  }

  record(cell: number, site: number): void {
    const clock = this.#clock;
    const latest = this.latest(cell);
    const stamp = this.stampOf(latest);
    if (clock.isConcurrent(stamp) && !clock.isOfOtherGroup(this.stampOf(latest + 1))) {
      this.#set(latest + 1, stamp, this.siteOf(latest));
    }
    this.#set(latest, clock.now, site);
  }

  /** An entry that nothing orders before the running work-item, or NONE. */
  concurrent(cell: number): number {
    const latest = this.latest(cell);
    if (this.#clock.isConcurrent(this.stampOf(latest))) {
      return latest;
    }
    return this.#clock.isConcurrent(this.stampOf(latest + 1)) ? latest + 1 : NONE;
  }

  /** The same history, with each cell cut into `parts`. */
  split(parts: number): History {
    const cells = (this.#sites.length / 2) * parts;
    const finer = new History(this.#clock, cells);
    for (let entry = 0; entry < 2 * cells; entry++) {
      const from = this.latest(Math.floor(entry / 2 / parts)) + (entry % 2);
      finer.#set(entry, this.stampOf(from), this.siteOf(from));
    }
    return finer;
  }

  #set(entry: number, stamp: number, site: number): void {
    this.#stamps[entry] = stamp;
    this.#sites[entry] = site;
  }
}
