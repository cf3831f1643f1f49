// How values become shades and short texts. The colours suit both themes.

import type { NdArray } from "../../../ir/array.ts";
import { isFloat, type Scalar, type ScalarType } from "../../../ir/type.ts";
import { forEachElement } from "../../../validate/arrays.ts";
import { clamp } from "./viewport.ts";

/** An array, and perhaps each element's standing, which is 0 if it is not in use. */
export interface Values {
  readonly actual: NdArray;
  readonly standings?: Uint8Array;
}

/** The values that are drawn darkest and brightest. `low` is below `high`. */
export interface Scale {
  readonly low: number;
  readonly high: number;
}

/** Red, green, blue and alpha, from 0 to 255. */
export type Rgba = readonly number[];

const WHITE_LEVELS: Partial<Record<ScalarType, number>> = { u8: 255, u16: 65535, f32: 1, f64: 1 };
const NEGATIVE = [80, 170, 255];
const POSITIVE = [255, 190, 90];
const NOT_FINITE = [214, 60, 200, 255];

/** Pictures keep their brightness, unless they would be too dark. Other values fill the scale. */
export function scaleOf({ actual: { type, dims, elements }, standings }: Values): Scale {
  let [low, high] = [Infinity, -Infinity];
  forEachElement(dims, (offset) => {
    const value = Number(elements[offset]);
    if (standings?.[offset] !== 0 && Number.isFinite(value)) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  });
  const white = WHITE_LEVELS[type] ?? 0;
  if (low >= 0 && high <= white && high > white / 3) {
    return { low: 0, high: white };
  }
  if (low < high) {
    return { low: low > 0 && low < high / 2 ? 0 : low, high };
  }
  return low === high && low !== 0
    ? { low: Math.min(low, 0), high: Math.max(low, 0) }
    : { low: 0, high: 1 };
}

/** From 0 to 1. */
export function fractionOf(value: number, { low, high }: Scale): number {
  return clamp((value - low) / (high - low), 0, 1);
}

/** Values that reach far to both sides of 0 run from blue through black to amber. Others are grey. */
export function shadeOf(value: number, scale: Scale): Rgba {
  if (!Number.isFinite(value)) {
    return NOT_FINITE;
  }
  const { low, high } = scale;
  if (Math.min(-low, high) > (high - low) / 4) {
    const strength = Math.sqrt(Math.min(Math.abs(value) / Math.max(-low, high), 1));
    return [...(value < 0 ? NEGATIVE : POSITIVE).map((level) => level * strength), 255];
  }
  const grey = 255 * fractionOf(value, scale);
  return [grey, grey, grey, 255];
}

/** Short enough to write on an element. */
export function briefText(type: ScalarType, value: Scalar): string {
  const size = Math.abs(Number(value));
  if (!isFloat(type) || size === 0 || !Number.isFinite(size)) {
    return String(value);
  }
  if (size < 0.001 || size >= 1e6) {
    return Number(value).toExponential(1);
  }
  return String(Number(Number(value).toFixed(size < 10 ? 3 : size < 1000 ? 1 : 0)));
}
