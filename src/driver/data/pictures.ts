// Fills inputs with something to look at: a picture, in any type and layout, or a signal.

import { lumaOf, samplePixel } from "../../halide/data/sample-picture.ts";
import { evaluateCast } from "../../ir/arithmetic.ts";
import type { ArrayDim, NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import { integerRange, isFloat, type Scalar, type ScalarType } from "../../ir/type.ts";
import { forEachElement, poisonedArray } from "../../validate/arrays.ts";
import { axesOf } from "./axes.ts";

/** Red, green, blue and alpha, from 0 to 1. `frame` tells apart the slices of a volume. */
export type PixelSource = (x: number, y: number, frame: number) => readonly number[];

/** Smaller inputs are more likely weights or tables than pictures. */
const LEAST_SIDE = 16;
/** How far the sample picture moves from one slice of a volume to the next. */
const DRIFT = 3;

/** Floats go up to 1, uint8 and uint16 to their greatest value, and other integers to `white`. */
function brightnessAs(type: ScalarType, white: number): (brightness: number) => Scalar {
  if (isFloat(type)) {
    return (brightness) => brightness;
  }
  const greatest = Number(integerRange(type)[1]);
  const scale = type === "u16" ? greatest : Math.min(greatest, white);
  return (brightness) => evaluateCast(type, "f64", Math.round(brightness * scale));
}

/** It is grey unless a dimension has room for red, green and blue. */
export function pictureArray(
  type: ScalarType,
  dims: readonly ArrayDim[],
  pixelAt: PixelSource,
  white = 255,
): NdArray {
  const { across, down, channel } = axesOf(dims);
  const colours = channel !== undefined && nth(dims, channel).extent >= 3 ? channel : undefined;
  const others = [...dims.keys()].filter((each) => ![across, down, colours].includes(each));
  const convert = brightnessAs(type, white);
  const array = poisonedArray(type, dims);
  forEachElement(dims, (offset, coordinates) => {
    const index = (dimension: number): number =>
      nth(coordinates, dimension) - nth(dims, dimension).min;
    const frame = others.reduce((sum, dimension) => sum + index(dimension), 0);
    const pixel = pixelAt(index(across), index(down), frame);
    array.elements[offset] = convert(
      colours === undefined ? lumaOf(pixel) : nth(pixel, index(colours)),
    );
  });
  return array;
}

/** A slow wave with a ripple, a step and a spike. */
function signalArray(type: ScalarType, dim: ArrayDim, variant: number): NdArray {
  const convert = brightnessAs(type, 255);
  const array = poisonedArray(type, [dim]);
  for (let index = 0; index < dim.extent; index++) {
    const along = index / dim.extent;
    const wave = 0.35 + 0.25 * Math.sin(2 * Math.PI * (2 + variant) * along);
    const value = wave + 0.05 * Math.sin(1.3 * index) + (along > 0.6 ? 0.3 : 0);
    array.elements[index * dim.stride] = convert(index === dim.extent >> 2 ? 1 : value);
  }
  return array;
}

/** Inputs of different variants differ. Undefined for a shape that is too small for either. */
export function sampleArray(
  type: ScalarType,
  dims: readonly ArrayDim[],
  variant: number,
): NdArray | undefined {
  const { across, down } = axesOf(dims);
  const [width = 0, height = 0] = [dims[across]?.extent, dims[down]?.extent];
  if (dims.length === 1 && width >= 2 * LEAST_SIDE) {
    return signalArray(type, nth(dims, 0), variant);
  }
  if (Math.min(width, height) < LEAST_SIDE) {
    return undefined;
  }
  return pictureArray(type, dims, (x, y, frame) => {
    const moved = (x + DRIFT * (frame + Math.floor(variant / 2))) % width;
    return samplePixel(variant % 2 === 0 ? moved : width - 1 - moved, y, width, height);
  });
}
