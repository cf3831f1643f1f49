// A user's own file, as data for an input. It is read once, and then fitted to each pipeline.

import { type Pixels, readPng } from "../../halide/data/image-io.ts";
import { evaluateCast } from "../../ir/arithmetic.ts";
import { type ArrayDim, allocateElements, type NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import { isFloat, type ScalarType, typeName } from "../../ir/type.ts";
import { denseShape } from "../../validate/problem/shapes.ts";
import { axesOf } from "./axes.ts";
import { decodeNpy, FileError } from "./npy.ts";
import { type PixelSource, pictureArray } from "./pictures.ts";

export type Upload = { readonly file: string } & (
  | { readonly kind: "array"; readonly array: NdArray }
  | { readonly kind: "picture"; readonly pixels: Pixels; readonly shrunkBy: number }
);

/** By the name of the input. */
export type Uploads = ReadonlyMap<string, Upload>;

/** The most that the simulator runs on while a person waits, in one buffer and in one picture. */
export const MAX_ELEMENTS = 2 ** 21;
const MAX_PIXELS = 2 ** 18;

/** Each pixel becomes the mean of a square of them. */
function shrink({ width, height, data }: Pixels, factor: number): Pixels {
  const channels = data.length / (width * height);
  const [columns, rows] = [Math.ceil(width / factor), Math.ceil(height / factor)];
  const sums = new Float64Array(columns * rows * channels);
  const counts = new Uint32Array(columns * rows);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const cell = Math.floor(y / factor) * columns + Math.floor(x / factor);
      counts[cell] = defined(counts[cell]) + 1;
      for (let channel = 0; channel < channels; channel++) {
        const at = cell * channels + channel;
        sums[at] = defined(sums[at]) + defined(data[(y * width + x) * channels + channel]);
      }
    }
  }
  const means = sums.map((sum, at) => Math.round(sum / defined(counts[Math.floor(at / channels)])));
  const narrowed = data instanceof Uint16Array ? new Uint16Array(means) : new Uint8Array(means);
  return { width: columns, height: rows, data: narrowed };
}

/** Throws a FileError. JPEG is left to the caller: a browser's decoder turns a photo upright. */
export async function readUpload(
  file: string,
  bytes: Uint8Array,
  readJpeg: () => Promise<Pixels>,
): Promise<Upload> {
  if (/\.npy$/i.test(file)) {
    const array = decodeNpy(file, bytes);
    const count = array.elements.length;
    if (count === 0 || count > MAX_ELEMENTS) {
      throw new FileError(`${file} has ${count} elements, and the page takes 1 to ${MAX_ELEMENTS}`);
    }
    return { file, kind: "array", array };
  }
  const format = /\.png$/i.test(file) ? "PNG" : "JPEG";
  if (!/\.(png|jpe?g)$/i.test(file)) {
    throw new FileError(`${file} is not named as a PNG, JPEG or .npy file`);
  }
  let pixels: Pixels;
  try {
    pixels = format === "PNG" ? readPng(bytes) : await readJpeg();
  } catch (error) {
    const reason = (error as Error).message.replace(/\.$/, "");
    throw new FileError(`${file} cannot be read as ${format}: ${reason}`);
  }
  const shrunkBy = Math.ceil(Math.sqrt((pixels.width * pixels.height) / MAX_PIXELS));
  return { file, kind: "picture", pixels: shrink(pixels, shrunkBy), shrunkBy };
}

/** A file's values in an input's type, and what became of them on the way. */
export interface Fitted {
  readonly array: NdArray;
  readonly origin: string;
}

function pixelSource({ width, height, data }: Pixels, white: number): PixelSource {
  const channels = data.length / (width * height);
  return (x, y) => {
    const start = (y * width + x) * channels;
    const [first = 0, second, third, fourth = 1] = Array.from(
      data.subarray(start, start + channels),
      (value) => value / white,
    );
    return third === undefined
      ? [first, first, first, second ?? 1]
      : [first, second ?? 0, third, fourth];
  };
}

function fitPicture(
  { file, pixels, shrunkBy }: Extract<Upload, { kind: "picture" }>,
  { name, type }: Buffer,
  usual: readonly ArrayDim[],
): Fitted {
  if (usual.length !== 2 && usual.length !== 3) {
    throw new FileError(`${file} is a picture, and ${name} is ${usual.length}-dimensional`);
  }
  const { across, down, channel } = axesOf(usual);
  const extents = usual
    .map(({ extent }) => (channel === undefined ? 3 : extent))
    .with(across, pixels.width)
    .with(down, pixels.height);
  const white = pixels.data instanceof Uint16Array ? 0xffff : 0xff;
  const array = pictureArray(type, denseShape(extents), pixelSource(pixels, white), white);
  return { array, origin: shrunkBy > 1 ? `${file}, at 1/${shrunkBy} size` : file };
}

/** A float is rounded to a narrower one. Any other value must stay what it is. */
function convertArray(file: string, array: NdArray, type: ScalarType): NdArray {
  const elements = allocateElements(type, array.elements.length);
  for (const [index, value] of array.elements.entries()) {
    const converted = evaluateCast(type, array.type, value);
    if (!(isFloat(type) && isFloat(array.type)) && !(converted >= value && converted <= value)) {
      const held = `${typeName(array.type)} values such as ${value}`;
      throw new FileError(`${file} holds ${held}, which ${typeName(type)} cannot`);
    }
    elements[index] = converted;
  }
  return { ...array, type, elements };
}

/** `usual` is a shape that the pipeline accepts, which tells where channels go. Throws a FileError. */
export function fitUpload(upload: Upload, input: Buffer, usual: readonly ArrayDim[]): Fitted {
  if (upload.kind === "picture") {
    return fitPicture(upload, input, usual);
  }
  const { file, array } = upload;
  if (array.dims.length !== usual.length) {
    const wanted = `${input.name} is ${usual.length}-dimensional`;
    throw new FileError(`${file} is ${array.dims.length}-dimensional, and ${wanted}`);
  }
  return array.type === input.type
    ? { array, origin: file }
    : {
        array: convertArray(file, array, input.type),
        origin: `${file}, converted from ${typeName(array.type)}`,
      };
}
