// One slice of an array, ready to draw: its values, or how they differ from the reference's.

import { axesOf, clampTo } from "../../../driver/data/axes.ts";
import type { ArrayDim, NdArray } from "../../../ir/array.ts";
import { defined, nth } from "../../../ir/assert.ts";
import { offsetOf } from "../../../validate/arrays.ts";
import { STANDINGS, type Standing } from "../../../validate/verdict/verdict.ts";
import { briefText, fractionOf, type Rgba, type Scale, shadeOf, type Values } from "./scale.ts";
import type { Point, Rect } from "./viewport.ts";

interface Drawing {
  readonly box: Rect;
  /** The lines to write on an element, once it is large enough. */
  readonly textAt: (element: Point) => readonly string[];
}

export interface ImageSheet extends Drawing {
  readonly kind: "image";
  /** Row by row. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

export interface PlotSheet extends Drawing {
  readonly kind: "plot";
  /** From 0 to 1, or NaN where nothing is drawn. Bars start at `zero`. */
  readonly heights: Float32Array;
  readonly zero: number;
  readonly standing?: Standing;
}

export type Sheet = ImageSheet | PlotSheet;

export interface Compared extends Values {
  readonly expected: NdArray;
  readonly standings: Uint8Array;
}

/** Which slice is meant: the one through these coordinates, with all its channels or with one. */
export interface Cut {
  readonly at: readonly number[];
  readonly isColour: boolean;
}

const CLEAR = [0, 0, 0, 0];
const AGREES = [128, 136, 156, 56];
const TINTS = new Map<Standing, Rgba>([
  ["within-rounding", [70, 140, 230]],
  ["inconclusive", [230, 160, 30]],
  ["wrong", [229, 56, 66]],
]);
/** The opacity of the smallest difference, and the height of its bar, which must still show. */
const FAINTEST = 130;
const SHORTEST = 0.08;

export function canBeColour(dims: readonly ArrayDim[]): boolean {
  const { channel } = axesOf(dims);
  return channel !== undefined && nth(dims, channel).extent >= 3;
}

/** Three planes of a volume are no colours, so the dimension's name decides. */
export function looksLikeColour(dims: readonly ArrayDim[], names: readonly string[]): boolean {
  const name = names[axesOf(dims).channel ?? -1] ?? "";
  return canBeColour(dims) && /^(c|ch|chan\w*|colou?r|rgba?|_\d)$/i.test(name);
}

export function boxOf(dims: readonly ArrayDim[]): Rect {
  const { across, down } = axesOf(dims);
  const [x, y] = [dims[across], dims[down]];
  return { left: x?.min ?? 0, top: y?.min ?? 0, width: x?.extent ?? 1, height: y?.extent ?? 1 };
}

export function pointOf(dims: readonly ArrayDim[], coordinates: readonly number[]): Point {
  const { across, down } = axesOf(dims);
  return { x: coordinates[across] ?? 0, y: coordinates[down] ?? 0 };
}

/** The coordinates of a point in the slice through `at`. They may lie outside the array. */
export function placedAt(dims: readonly ArrayDim[], at: readonly number[], point: Point): number[] {
  const { across, down } = axesOf(dims);
  return dims.map((_, dimension) =>
    dimension === across ? point.x : dimension === down ? point.y : (at[dimension] ?? 0),
  );
}

/** The nearest element to that. */
export function movedTo(dims: readonly ArrayDim[], at: readonly number[], point: Point): number[] {
  return clampTo(dims, placedAt(dims, at, point));
}

/** Gives the offsets that a point of the slice stands for: one, or one for each channel. */
export function slicer(dims: readonly ArrayDim[], cut: Cut): (point: Point) => number[] {
  const { across, down, channel } = axesOf(dims);
  const { left, top } = boxOf(dims);
  const corner = movedTo(dims, cut.at, { x: left, y: top });
  const colours = cut.isColour && canBeColour(dims) ? channel : undefined;
  const starts = Array.from({ length: dims[colours ?? -1]?.extent ?? 1 }, (_, index) => {
    const at =
      colours === undefined ? corner : corner.with(colours, nth(dims, colours).min + index);
    return offsetOf(dims, at) ?? 0;
  });
  const [column, row] = [dims[across]?.stride ?? 0, dims[down]?.stride ?? 0];
  return ({ x, y }) => starts.map((start) => start + (x - left) * column + (y - top) * row);
}

export function pointsIn({ left, top, width, height }: Rect): Point[] {
  return Array.from({ length: width * height }, (_, index) => ({
    x: left + (index % width),
    y: top + Math.floor(index / width),
  }));
}

function paint(box: Rect, colourAt: (point: Point, index: number) => Rgba): ImageSheet["pixels"] {
  const pixels = new Uint8ClampedArray(4 * box.width * box.height);
  for (const [index, point] of pointsIn(box).entries()) {
    pixels.set(colourAt(point, index), 4 * index);
  }
  return pixels;
}

export function valueSheet({ actual, standings }: Values, scale: Scale, cut: Cut): Sheet {
  const { type, dims, elements } = actual;
  const box = boxOf(dims);
  const offsetsAt = slicer(dims, cut);
  const isUsed = (offset: number): boolean => standings?.[offset] !== 0 && offset < elements.length;
  const textAt = (point: Point): string[] =>
    offsetsAt(point)
      .filter(isUsed)
      .map((offset) => briefText(type, defined(elements[offset])));
  if (dims.length === 1) {
    const heights = Float32Array.from(pointsIn(box), (point) => {
      const offset = nth(offsetsAt(point), 0);
      return isUsed(offset) ? fractionOf(Number(elements[offset]), scale) : Number.NaN;
    });
    return { kind: "plot", box, textAt, heights, zero: fractionOf(0, scale) };
  }
  const pixels = paint(box, (point) => {
    const offsets = offsetsAt(point);
    if (!offsets.some(isUsed)) {
      return CLEAR;
    }
    if (offsets.length === 1) {
      return shadeOf(Number(elements[nth(offsets, 0)]), scale);
    }
    const level = (offset: number): number => 255 * fractionOf(Number(elements[offset]), scale);
    return [...offsets.slice(0, 3).map(level), 255];
  });
  return { kind: "image", box, textAt, pixels };
}

/** Exact for 64-bit integers too. */
export function differenceAt({ actual, expected }: Compared, offset: number): number {
  const [found, wanted] = [defined(actual.elements[offset]), defined(expected.elements[offset])];
  return typeof found === "bigint" ? Number(found - BigInt(wanted)) : found - Number(wanted);
}

/** A pixel stands as its worst channel does. */
export function differenceSheet(compared: Compared, cut: Cut): Sheet {
  const { type, dims } = compared.actual;
  const box = boxOf(dims);
  const offsetsAt = slicer(dims, cut);
  const rankAt = (offset: number): number => compared.standings[offset] ?? 0;
  const differs = (offset: number): boolean => TINTS.has(nth(STANDINGS, rankAt(offset)));
  const samples = pointsIn(box).map((point) => {
    const offsets = offsetsAt(point);
    const sizes = offsets.filter(differs).map((offset) => Math.abs(differenceAt(compared, offset)));
    return { rank: Math.max(...offsets.map(rankAt)), size: Math.max(0, ...sizes) };
  });
  const largest = samples.reduce(
    (most, { size }) => (size > most && size < Infinity ? size : most),
    0,
  );
  const strengthOf = (size: number): number => (size < largest ? size / largest : 1);
  const textAt = (point: Point): string[] =>
    offsetsAt(point)
      .filter((offset) => rankAt(offset) > 0)
      .map((offset) => (differs(offset) ? briefText(type, differenceAt(compared, offset)) : "0"));

  if (dims.length === 1) {
    const worst = samples.reduce((most, { rank }) => Math.max(most, rank), 0);
    const flat = TINTS.has(nth(STANDINGS, worst)) ? Number.NaN : 0;
    const heights = Float32Array.from(samples, ({ rank, size }) =>
      TINTS.has(nth(STANDINGS, rank)) ? Math.max(strengthOf(size), SHORTEST) : flat,
    );
    return { kind: "plot", box, textAt, heights, zero: 0, standing: nth(STANDINGS, worst) };
  }
  const pixels = paint(box, (_, index) => {
    const { rank, size } = nth(samples, index);
    const tint = TINTS.get(nth(STANDINGS, rank));
    if (tint) {
      return [...tint, FAINTEST + (255 - FAINTEST) * strengthOf(size)];
    }
    return rank === 0 ? CLEAR : AGREES;
  });
  return { kind: "image", box, textAt, pixels };
}
