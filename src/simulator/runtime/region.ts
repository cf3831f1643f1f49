// One buffer or variable in memory, which checks every access to it.
//
// Beside its bytes it keeps, for each cell, a taint and the history of accesses. A cell starts as
// one scalar of the region's type, and all cells are cut finer if a kernel ever accesses less.

import { bytesOf } from "../../ir/type.ts";
import type { ImageDims } from "../../opencl/device.ts";
import { innermostElement, type Space, type Type } from "../../opencl/types.ts";
import { type Clock, History, NEVER, NONE } from "./history.ts";
import type { Machine } from "./machine.ts";
import type { Action } from "./reporter.ts";

/**
 * Says whether a value is defined. A positive taint numbers the event, such as a read of
 * uninitialised memory, that the value descends from.
 */
export type Taint = number;
export const CLEAN: Taint = 0;
/** Only memory and variables have this taint. Reading them turns it into a positive one. */
export const UNWRITTEN: Taint = -1;

/** A scalar within a struct or an array. */
export interface Leaf {
  readonly offset: number;
  readonly size: number;
}

export interface Layout {
  readonly name: string;
  readonly space: Space;
  /** Of the whole, or of one element if a kernel's parameter points to it. */
  readonly type: Type;
  /** In bytes. */
  readonly size: number;
  readonly imageDims?: ImageDims;
}

const WIDEST_SCALAR = 8;
/** Not zero, so that a kernel that counts on zeroed memory also gives a wrong result. */
const POISON = 0xcd;

export class Region {
  layout: Layout;
  readonly size: number;
  readonly bytes: Uint8Array;
  /** Has room for one scalar past the end, where accesses that are refused go. */
  readonly view: DataView;
  /** Of the value that was loaded last. */
  taint = CLEAN;
  isOutput = false;
  /** The pipeline's name for global memory, whatever a kernel calls it. */
  buffer: string | undefined;
  /** False while the kernel cannot write here, so that no read can race. */
  canRace: boolean;

  readonly #machine: Machine;
  readonly #clock: Clock | undefined;
  /** A cell has `1 << shift` bytes. */
  #shift: number;
  #taints: Int32Array;
  #reads: History | undefined;
  #writes: History | undefined;
  #atomics: History | undefined;

  constructor(machine: Machine, layout: Layout) {
    const { size, space, type } = layout;
    const element = innermostElement(type);
    const buffer = new ArrayBuffer(size + WIDEST_SCALAR);
    this.layout = layout;
    this.size = size;
    this.bytes = new Uint8Array(buffer, 0, size).fill(POISON);
    this.view = new DataView(buffer);
    this.#machine = machine;
    this.#clock = machine.clockOf(space);
    this.canRace = this.#clock !== undefined;
    this.#shift = element.kind === "number" ? Math.log2(bytesOf(element.scalar)) : 0;
    this.#taints = new Int32Array(Math.ceil(size / 2 ** this.#shift)).fill(UNWRITTEN);
  }

  /** Makes the contents undefined, as at the start of a variable's life. */
  forget(): void {
    this.#taints.fill(UNWRITTEN);
  }

  /** Sets the first bytes, from outside any kernel. */
  assign(bytes: Uint8Array, taint: Taint): void {
    this.bytes.set(bytes);
    this.#taints.fill(taint, 0, bytes.length >> this.#shift);
    this.#writes = undefined;
    this.#atomics = undefined;
  }

  clear(): void {
    this.bytes.fill(0);
    this.#taints.fill(CLEAN);
  }

  /** Gives where in `view` the scalar is, and sets `taint`. `through` is the pointer's taint. */
  load(offset: number, size: number, site: number, through: Taint): number {
    const cell = offset >> this.#shift;
    if (!this.#isCell(cell, offset, size) || this.#taints[cell] !== CLEAN) {
      return this.#loadCells(offset, size, site, through);
    }
    if (this.canRace) {
      this.#noteRead(cell, site, CLEAN);
    }
    this.taint = through;
    return offset;
  }

  #loadCells(offset: number, size: number, site: number, through: Taint): number {
    if (!this.#admits("read", offset, size, site, through)) {
      this.taint = CLEAN;
      return this.size;
    }
    let taint = through;
    const end = (offset + size) >> this.#shift;
    for (let cell = offset >> this.#shift; cell < end; cell++) {
      const own = this.#taints[cell] as number;
      if (this.canRace) {
        this.#noteRead(cell, site, own);
      }
      if (own !== CLEAN) {
        taint ||= this.#taintOfReading(own, offset, site);
      }
    }
    this.taint = taint;
    return offset;
  }

  /** Stores the scalar that is at the start of the machine's `staging`. */
  store(offset: number, size: number, site: number, through: Taint, taint: Taint): void {
    const cell = offset >> this.#shift;
    if (this.#isCell(cell, offset, size)) {
      this.#writeCell(cell, offset, site, taint || through);
    } else if (this.#admits("write", offset, size, site, through)) {
      this.#writeCells(offset, size, site, taint || through);
    } else {
      return;
    }
    copyScalar(this.view, offset, this.#machine.staging, 0, size);
  }

  #writeCells(offset: number, size: number, site: number, taint: Taint): void {
    const end = (offset + size) >> this.#shift;
    for (let cell = offset >> this.#shift; cell < end; cell++) {
      this.#writeCell(cell, offset, site, taint);
    }
  }

  #writeCell(cell: number, offset: number, site: number, taint: Taint): void {
    this.#taints[cell] = this.canRace ? this.#noteWrite(cell, offset, site, taint) : taint;
  }

  /** As `load`, for a scalar that the caller then updates from operands with the given taint. */
  atomic(offset: number, size: number, site: number, taint: Taint, replaces: boolean): number {
    this.taint = CLEAN;
    if (!this.#admits("atomic", offset, size, site, taint)) {
      return this.size;
    }
    const end = (offset + size) >> this.#shift;
    for (let cell = offset >> this.#shift; cell < end; cell++) {
      this.#checkRace("atomic", cell, site, "write", this.#writes);
      this.#checkRace("atomic", cell, site, "read", this.#reads);
      this.#atomics ??= this.#newHistory();
      this.#atomics?.record(cell, site);
      this.taint ||= this.#taintOfReading(this.#taints[cell] as number, offset, site);
      this.#taints[cell] = replaces ? taint : this.taint || taint;
    }
    return offset;
  }

  /** Copies a struct from another region, scalar by scalar, so that its padding stays as it is. */
  copy(
    to: number,
    source: Region,
    from: number,
    leaves: readonly Leaf[],
    site: number,
    taint: Taint,
  ): void {
    for (const { offset, size } of leaves) {
      const at = source.load(from + offset, size, site, CLEAN);
      copyScalar(this.#machine.staging, 0, source.view, at, size);
      this.store(to + offset, size, site, CLEAN, source.taint || taint);
    }
  }

  /** The stamp and the site of the last write to a byte, if a kernel made one. */
  lastWrite(offset: number): { stamp: number; site: number } | undefined {
    let last = { stamp: NEVER, site: 0 };
    for (const history of [this.#writes, this.#atomics].filter((each) => each !== undefined)) {
      const entry = offset >> this.#shift;
      if (history.stampOf(entry) >= last.stamp) {
        last = { stamp: history.stampOf(entry), site: history.siteOf(entry) };
      }
    }
    return last.stamp === NEVER ? undefined : last;
  }

  forEachTainted(visit: (offset: number, taint: Taint) => void): void {
    const taints = this.#taints;
    for (let cell = 0; cell < taints.length; cell++) {
      const taint = taints[cell] as number;
      if (taint > CLEAN) {
        visit(cell << this.#shift, taint);
      }
    }
  }

  /** The usual case: the access is exactly one cell. */
  #isCell(cell: number, offset: number, size: number): boolean {
    const isWhole = size === 1 << this.#shift && cell * size === offset;
    return isWhole && offset >= 0 && offset + size <= this.size;
  }

  #admits(action: Action, offset: number, size: number, site: number, through: Taint): boolean {
    if (offset < 0 || offset + size > this.size || (offset & (size - 1)) !== 0) {
      this.#machine.reporter.badAddress(action, this, offset, size, site, through);
      return false;
    }
    if (size >> this.#shift === 0) {
      this.#refine(size);
    }
    return true;
  }

  #refine(cellSize: number): void {
    const parts = (1 << this.#shift) / cellSize;
    const coarse = this.#taints;
    this.#shift = Math.log2(cellSize);
    this.#taints = new Int32Array(coarse.length * parts).map(
      (_, cell) => coarse[Math.floor(cell / parts)] as number,
    );
    this.#reads = this.#reads?.split(parts);
    this.#writes = this.#writes?.split(parts);
    this.#atomics = this.#atomics?.split(parts);
  }

  #taintOfReading(own: Taint, offset: number, site: number): Taint {
    return own === UNWRITTEN
      ? this.#machine.reporter.readUnwritten(site, this.layout, offset)
      : own;
  }

  #newHistory(): History | undefined {
    return this.#clock && new History(this.#clock, this.#taints.length);
  }

  #noteRead(cell: number, site: number, own: Taint): void {
    // Garbage is reported where it matters, whoever wrote it and when.
    if (own === CLEAN && (this.#writes?.isSettled === false || this.#atomics !== undefined)) {
      this.#checkRace("read", cell, site, "write", this.#writes);
      this.#checkRace("read", cell, site, "atomic", this.#atomics);
    }
    this.#reads ??= this.#newHistory();
    this.#reads?.record(cell, site);
  }

  /** Gives the cell's new taint. If garbage competes for a cell, either write may win. */
  #noteWrite(cell: number, offset: number, site: number, taint: Taint): Taint {
    this.#writes ??= this.#newHistory();
    const old = this.#taints[cell] as number;
    const isContested = this.#writes !== undefined && this.#writes.concurrent(cell) !== NONE;
    if (isContested && old === CLEAN && taint === CLEAN && !this.#holdsStaged(cell, offset)) {
      this.#checkRace("write", cell, site, "write", this.#writes);
    }
    const hasRivals = this.#reads?.isSettled === false || this.#atomics !== undefined;
    if (hasRivals && (old === CLEAN || taint === CLEAN)) {
      this.#checkRace("write", cell, site, "read", this.#reads);
      this.#checkRace("write", cell, site, "atomic", this.#atomics);
    }
    this.#writes?.record(cell, site);
    return isContested && old > CLEAN ? old : taint;
  }

  #holdsStaged(cell: number, offset: number): boolean {
    const end = (cell + 1) << this.#shift;
    for (let at = cell << this.#shift; at < end; at++) {
      if (this.bytes[at] !== this.#machine.staging.getUint8(at - offset)) {
        return false;
      }
    }
    return true;
  }

  #checkRace(action: Action, cell: number, site: number, rival: Action, history?: History): void {
    const entry = history === undefined ? NONE : history.concurrent(cell);
    if (history !== undefined && entry !== NONE) {
      const other = { action: rival, stamp: history.stampOf(entry), site: history.siteOf(entry) };
      this.#machine.reporter.race(action, this.layout, cell << this.#shift, site, other);
    }
  }
}

function copyScalar(
  target: DataView,
  to: number,
  source: DataView,
  from: number,
  size: number,
): void {
  if (size === 1) {
    target.setUint8(to, source.getUint8(from));
  } else if (size === 2) {
    target.setUint16(to, source.getUint16(from, true), true);
  } else if (size === 4) {
    target.setInt32(to, source.getInt32(from, true), true);
  } else {
    target.setBigInt64(to, source.getBigInt64(from, true), true);
  }
}
