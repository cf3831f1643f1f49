// The local arrays of constant size, which open a kernel.

import { constantOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import { int } from "../../ir/build.ts";
import type { Allocate, Stmt } from "../../ir/stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { product } from "../gpu/grid.ts";

/** Devices have a multiple of this much local memory. */
const CAPACITY_STEP = 16 * 1024;

export function withLongerRows(lengths: readonly number[], padding: number): number[] {
  return lengths.with(-1, nth(lengths, lengths.length - 1) + padding);
}

export function isLocalArray(stmt: Stmt): stmt is Allocate & { readonly memory: "local" } {
  return (
    stmt.kind === "allocate" &&
    stmt.memory === "local" &&
    stmt.extents.every(({ kind }) => kind === "const")
  );
}

export function lengthsOf({ extents }: Allocate): number[] {
  return extents.map((extent) => constantOf(extent) ?? 0);
}

export function bytesIn(array: Allocate): number {
  return product(lengthsOf(array)) * bytesOf(array.buffer.type);
}

/** Lengthens the rows of one kernel's arrays, as long as a device that had room still has. */
export class Padder {
  #spareBytes: number;

  constructor(arrays: readonly Allocate[]) {
    const used = arrays.reduce((total, array) => total + bytesIn(array), 0);
    this.#spareBytes = Math.ceil(used / CAPACITY_STEP) * CAPACITY_STEP - used;
  }

  /** Undefined if there is no room. */
  pad(array: Allocate, elements: number, purpose: string): Allocate | undefined {
    if (elements === 0) {
      return array;
    }
    const remark = `rows are padded by ${elements}, ${purpose}`;
    const padded: Allocate = {
      ...array,
      extents: withLongerRows(lengthsOf(array), elements).map(int),
      why: array.why ? `${array.why}; ${remark}` : remark,
    };
    const growth = bytesIn(padded) - bytesIn(array);
    if (growth > this.#spareBytes) {
      return undefined;
    }
    this.#spareBytes -= growth;
    return padded;
  }
}
