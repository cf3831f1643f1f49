// One array of a run, as the page draws it: plain data, which a worker can post.

import type { NdArray } from "../../ir/array.ts";
import type { Source } from "../../ir/expr.ts";

export interface Dataset {
  readonly name: string;
  /** The Func that it is, or is an element of. */
  readonly func?: string;
  /**
   * A `stored` Func is in memory as a whole. A `fleeting` one is computed piece by piece, so its
   * values are the reference's, as an `inlined` one's are. `scratch` is device memory that holds
   * such pieces, as it lies.
   */
  readonly role: "input" | "output" | "stored" | "fleeting" | "inlined" | "scratch";
  /** Where the values come from, in a few words. */
  readonly origin: string;
  /** Whether a kernel is meant to write it last. An edited one may never do so. */
  readonly isKernelResult?: boolean;
  /** The names of its dimensions. */
  readonly axes: readonly string[];
  readonly actual: NdArray;
  /** These two are laid out as `actual` is. Without standings, every element is in use. */
  readonly expected?: NdArray;
  readonly standings?: Uint8Array;
}

/** Whether kernels address it by the offsets of `actual`. */
export function isInMemory({ role }: Dataset): boolean {
  return role !== "fleeting" && role !== "inlined";
}

/** As lowering names the memory of a Tuple's elements. */
export function datasetName(source: Source, element: number): string {
  const isTuple = source.kind === "func" && source.types.length > 1;
  return isTuple ? `${source.name}.${element}` : source.name;
}
