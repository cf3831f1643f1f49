// `load_image`, `save_image` and their converting forms. A loaded image is planar, and has a third
// dimension only if it has several channels.

import { convertIndexedToRgb, decode as decodePng, encode as encodePng } from "fast-png";
import { decode as decodeJpeg } from "jpeg-js";
import { evaluateCast } from "../../ir/arithmetic.ts";
import type { NdArray } from "../../ir/array.ts";
import { integerRange, isFloat, isUnsigned, type ScalarType, typeName } from "../../ir/type.ts";
import type { Call } from "../call.ts";
import type { Functions } from "../object.ts";
import { arrayInOrder, copyOverlap, denseCopy } from "./arrays.ts";
import { type BufferObject, bufferValue, toBuffer } from "./buffer.ts";
import { channelsFor, SAMPLE_HEIGHT, SAMPLE_WIDTH, samplePicture } from "./sample-picture.ts";

/** What it costs to make up a pixel. */
const PIXEL_STEPS = 20;

/** The channels of a pixel lie side by side. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

/** Throws an Error that says what is wrong with the file. */
export function readPng(bytes: Uint8Array): Pixels {
  const image = decodePng(bytes);
  if (image.palette === undefined && image.depth < 8) {
    throw new Error("it has fewer than 8 bits for each channel");
  }
  return image.palette === undefined ? image : { ...image, data: convertIndexedToRgb(image) };
}

function readPixels(path: string, bytes: Uint8Array, call: Call): Pixels {
  if (!/\.(png|jpe?g)$/i.test(path)) {
    call.refuse(
      "unsupported-image",
      `${call.name} reads PNG and JPEG files, and ${path} is named as neither.`,
    );
  }
  try {
    return /png$/i.test(path)
      ? readPng(bytes)
      : decodeJpeg(bytes, { useTArray: true, formatAsRGBA: false });
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return call.refuse("bad-image", `The image ${path} cannot be read: ${reason}.`);
  }
}

function loadSample(path: string, call: Call): BufferObject {
  if (!call.session.host.offersSamplePicture) {
    call.refuse("no-such-file", `There is no file named ${path}.`);
  }
  call.note(
    "sample-picture",
    `There are no files here, so a ${SAMPLE_WIDTH}x${SAMPLE_HEIGHT} sample picture stands in for ${path}. The command line reads the file itself.`,
  );
  call.spend(SAMPLE_WIDTH * SAMPLE_HEIGHT * PIXEL_STEPS);
  const buffer = bufferValue(samplePicture(channelsFor(path)), call.session);
  buffer.contents(call).isSample = true;
  return buffer;
}

function load(call: Call): BufferObject {
  const path = call.string(0);
  const bytes = call.session.host.readFile(path);
  if (bytes === undefined) {
    return loadSample(path, call);
  }
  const { width, height, data } = readPixels(path, bytes, call);
  const channels = data.length / (width * height);
  const dims = [
    { min: 0, extent: width, stride: channels },
    { min: 0, extent: height, stride: channels * width },
    ...(channels > 1 ? [{ min: 0, extent: channels, stride: 1 }] : []),
  ];
  const isWide = data instanceof Uint16Array;
  const elements = isWide ? new Uint16Array(data) : new Uint8Array(data);
  return bufferValue(
    denseCopy({ type: isWide ? "u16" : "u8", dims, elements }, call),
    call.session,
  );
}

/** The value that stands for full brightness. */
function fullScale(type: ScalarType, call: Call): number {
  if (!isFloat(type) && !(isUnsigned(type) && type !== "u64")) {
    call.refuse(
      "unsupported-image",
      `Images convert between unsigned and float types only, not ${typeName(type)}.`,
    );
  }
  return isFloat(type) ? 1 : Number(integerRange(type)[1]);
}

export function convertImage(array: NdArray, type: ScalarType, call: Call): NdArray {
  if (array.type === type) {
    return array;
  }
  const [from, to] = [fullScale(array.type, call), fullScale(type, call)];
  const source = denseCopy(array, call);
  const result = arrayInOrder(type, source.dims, [...source.dims.keys()], call);
  for (const [index, value] of source.elements.entries()) {
    const scaled = (Number(value) * to) / from;
    result.elements[index] = evaluateCast(type, "f64", isFloat(type) ? scaled : Math.round(scaled));
  }
  return result;
}

function save(array: NdArray, call: Call): undefined {
  const path = call.string(1);
  const [width = 1, height = 1, channels = 1] = array.dims.map((dim) => dim.extent);
  if (!/\.png$/i.test(path)) {
    call.refuse(
      "unsupported-image",
      `${call.name} writes PNG files only. End the name ${path} in .png.`,
    );
  }
  const order = array.dims.length === 3 ? [2, 0, 1] : [0, 1];
  const isImage =
    array.dims.length === order.length && channels <= 4 && width * height * channels > 0;
  const interleaved = isImage ? arrayInOrder(array.type, array.dims, order, call) : undefined;
  const data = interleaved?.elements;
  if (
    interleaved === undefined ||
    array.type === "bool" ||
    !(data instanceof Uint8Array || data instanceof Uint16Array)
  ) {
    return call.refuse(
      "unsupported-image",
      "A PNG file holds uint8 or uint16 pixels in two dimensions, with up to four channels. For other types, use convert_and_save_image.",
    );
  }
  copyOverlap(array, interleaved, call);
  const depth = array.type === "u16" ? 16 : 8;
  call.session.host.writeFile(path, encodePng({ width, height, channels, depth, data }));
}

function arrayArgument(call: Call): NdArray {
  return toBuffer(call.args[0], call).contents(call).array;
}

export const IMAGE_FUNCTIONS: Functions = {
  load_image: load,
  load_and_convert_image: (call) => {
    const buffer = load(call);
    buffer.contents(call).rescales = true;
    return buffer;
  },
  save_image: (call) => save(arrayArgument(call), call),
  convert_and_save_image: (call) => {
    const array = arrayArgument(call);
    return save(convertImage(array, array.type === "u8" ? "u8" : "u16", call), call);
  },
};
