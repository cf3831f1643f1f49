// Packs a wrong stage for the page.

import { type ArrayDim, denseArray, type NdArray } from "../ir/array.ts";
import { defined, nth } from "../ir/assert.ts";
import { positionAt } from "../ir/source.ts";
import type { Access } from "../simulator/findings.ts";
import { copyElements, countElements, forEachElement } from "../validate/arrays.ts";
import { IDS_PER_WRITER, type Mismatch, type WritingSite } from "./mismatch.ts";
import type { WrongStage } from "./wrong-stage.ts";

const MAX_ELEMENTS = 2 ** 18;
const MAX_PLOT_LENGTH = 4096;
const MAX_IMAGE_SIDE = 256;

function windowAround(centre: readonly number[], dims: readonly ArrayDim[]): readonly ArrayDim[] {
  const longest = dims.length === 1 ? MAX_PLOT_LENGTH : MAX_IMAGE_SIDE;
  const extents: number[] = [];
  const mins: number[] = [];
  let room = MAX_ELEMENTS;
  for (const [dimension, { min, extent }] of dims.entries()) {
    const kept = Math.min(extent, longest, room);
    const centred = nth(centre, dimension) - Math.floor(kept / 2);
    extents.push(kept);
    mins.push(Math.min(Math.max(centred, min), min + extent - kept));
    room = Math.floor(room / kept);
  }
  return denseArray("u8", extents, mins).dims;
}

function crop(source: NdArray, window: readonly ArrayDim[]): NdArray {
  const { elements } = denseArray(source.type, [countElements(window)]);
  const cropped = { type: source.type, dims: window, elements };
  copyElements(source, cropped);
  return cropped;
}

function siteOf(
  { workItem: { kernel, launch, rank }, span }: Access,
  kernels: string,
): WritingSite {
  const start = positionAt(kernels, span.start);
  return { kernel, launch, rank, start, code: nth(kernels.split("\n"), start.line - 1).trim() };
}

function packWriters(
  { writerAt }: WrongStage,
  window: readonly ArrayDim[],
  kernels: string,
): Pick<Mismatch, "siteIndices" | "writerIds" | "sites"> {
  const siteIndices = new Int32Array(countElements(window)).fill(-1);
  const writerIds = new Int32Array(siteIndices.length * IDS_PER_WRITER);
  const sites: WritingSite[] = [];
  const known = new Map<string, number>();
  forEachElement(window, (offset, coordinates) => {
    const access = writerAt(coordinates);
    if (access === undefined) {
      return;
    }
    const { launch, group, local } = access.workItem;
    const key = `${launch}:${access.span.start}`;
    if (!known.has(key)) {
      known.set(key, sites.length);
      sites.push(siteOf(access, kernels));
    }
    siteIndices[offset] = defined(known.get(key));
    writerIds.set([...group, ...local], offset * IDS_PER_WRITER);
  });
  return { siteIndices, writerIds, sites };
}

export function packMismatch(stage: WrongStage, kernels: string): Mismatch {
  const { name, func, writtenOn, earlier, usedCount, wrongCount, actual, first } = stage;
  const window = windowAround(first.coordinates, actual.dims);
  const standings = crop({ type: "u8", dims: actual.dims, elements: stage.standings }, window);
  return {
    name,
    func: func.id.name,
    axes: func.variables.map((variable) => variable.name),
    writtenOn,
    earlier,
    usedCount,
    wrongCount,
    first: first.coordinates,
    isCropped: countElements(window) < countElements(actual.dims),
    actual: crop(actual, window),
    expected: crop(stage.expected, window),
    standings: new Uint8Array(standings.elements.buffer),
    ...packWriters(stage, window, kernels),
  };
}
