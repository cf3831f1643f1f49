// What the page shows of the first stage that differs: plain data, which a worker can post. A large
// stage is cut down to a window around its first wrong element, so that drawing it stays cheap.

import type { NdArray } from "../ir/array.ts";
import { defined, nth } from "../ir/assert.ts";
import type { Position } from "../ir/source.ts";
import type { Scalar } from "../ir/type.ts";
import type { WorkItem } from "../simulator/findings.ts";
import { offsetOf } from "../validate/arrays.ts";
import type { Writer } from "../validate/runner/device-session.ts";
import { STANDINGS, type Standing } from "../validate/verdict/verdict.ts";

/** A line of the kernels, as run by one launch. */
export interface WritingSite extends Pick<WorkItem, "kernel" | "launch" | "rank"> {
  readonly start: Position;
  readonly code: string;
}

export interface Mismatch {
  readonly name: string;
  /** The Func's name, which is not the stage's for an element of a Tuple. */
  readonly func: string;
  /** The names of the Func's dimensions. */
  readonly axes: readonly string[];
  readonly writtenOn: Writer;
  /** The stages before it, which are right. */
  readonly earlier: readonly string[];
  /** These count in the whole stage. */
  readonly usedCount: number;
  readonly wrongCount: number;
  /** The coordinates of the first wrong element. */
  readonly first: readonly number[];
  readonly isCropped: boolean;
  /** All that follows is dense, with x varying fastest, and has the shape of these two. */
  readonly actual: NdArray;
  readonly expected: NdArray;
  readonly standings: Uint8Array;
  /** An index into `sites` for each element, or -1 if no work-item wrote it. */
  readonly siteIndices: Int32Array;
  /** For each element, the three ids of the group that wrote it, and then the three local ones. */
  readonly writerIds: Int32Array;
  readonly sites: readonly WritingSite[];
}

export const IDS_PER_WRITER = 6;

export interface ElementReport {
  readonly standing: Standing;
  readonly actual: Scalar;
  readonly expected: Scalar;
  readonly writer: (WritingSite & WorkItem) | undefined;
}

function standingAt({ standings }: Mismatch, offset: number): Standing {
  return nth(STANDINGS, defined(standings[offset]));
}

/** The coordinates must lie in the window. */
export function elementAt(mismatch: Mismatch, coordinates: readonly number[]): ElementReport {
  const { actual, expected, siteIndices, writerIds, sites } = mismatch;
  const offset = defined(offsetOf(actual.dims, coordinates));
  const site = sites[defined(siteIndices[offset])];
  const ids = [...writerIds.subarray(offset * IDS_PER_WRITER, (offset + 1) * IDS_PER_WRITER)];
  return {
    standing: standingAt(mismatch, offset),
    actual: defined(actual.elements[offset]),
    expected: defined(expected.elements[offset]),
    writer: site && { ...site, group: ids.slice(0, 3), local: ids.slice(3) },
  };
}

/** The coordinates of the next wrong element in the window, going round at its end. */
export function nextWrong(mismatch: Mismatch, coordinates: readonly number[]): number[] {
  const { actual, standings } = mismatch;
  const wrong = STANDINGS.indexOf("wrong");
  const later = standings.indexOf(wrong, defined(offsetOf(actual.dims, coordinates)) + 1);
  const offset = later < 0 ? standings.indexOf(wrong) : later;
  return actual.dims.map(({ min, extent, stride }) => min + (Math.floor(offset / stride) % extent));
}
