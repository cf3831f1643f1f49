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
  /** All stamps below this are ordered before the running work-item. */
  #horizon = 1;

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
    this.#horizon = this.groupStart === this.launchStart ? this.epochStart : this.launchStart;
  }

  /** Whether neither the stamp nor any before it is concurrent. */
  isPast(stamp: number): boolean {
    return stamp < this.#horizon;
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
  readonly #cells: number;
  /** A cell's number is its latest entry. The earlier ones follow, and are seldom touched. */
  readonly #stamps: Float64Array;
  readonly #sites: Int32Array;
  #newest = NEVER;

  constructor(clock: Clock, cells: number) {
    this.#clock = clock;
    this.#cells = cells;
    this.#stamps = new Float64Array(2 * cells);
    this.#sites = new Int32Array(2 * cells);
  }

  stampOf(entry: number): number {
    return this.#stamps[entry] as number;
  }

  siteOf(entry: number): number {
    return this.#sites[entry] as number;
  }

  record(cell: number, site: number): void {
    const clock = this.#clock;
    const stamps = this.#stamps;
    const sites = this.#sites;
    const stamp = stamps[cell] as number;
    const earlier = cell + this.#cells;
    if (clock.isConcurrent(stamp) && !clock.isOfOtherGroup(stamps[earlier] as number)) {
      stamps[earlier] = stamp;
      sites[earlier] = sites[cell] as number;
    }
    stamps[cell] = clock.now;
    sites[cell] = site;
    this.#newest = clock.now;
  }

  /** Whether no cell has a concurrent entry, as after a barrier in local memory. */
  get isSettled(): boolean {
    return this.#clock.isPast(this.#newest);
  }

  /** An entry that nothing orders before the running work-item, or NONE. */
  concurrent(cell: number): number {
    const clock = this.#clock;
    const stamp = this.#stamps[cell] as number;
    if (clock.isPast(stamp)) {
      return NONE;
    }
    if (clock.isConcurrent(stamp)) {
      return cell;
    }
    const earlier = cell + this.#cells;
    return clock.isConcurrent(this.stampOf(earlier)) ? earlier : NONE;
  }

  /** The same history, with each cell cut into `parts`. */
  split(parts: number): History {
    const finer = new History(this.#clock, this.#cells * parts);
    for (let entry = 0; entry < finer.#sites.length; entry++) {
      const from = Math.floor(entry / parts);
      finer.#stamps[entry] = this.stampOf(from);
      finer.#sites[entry] = this.siteOf(from);
    }
    finer.#newest = this.#newest;
    return finer;
  }
}
