// The picture that stands in for an image file where programs have no files: a disc and a
// chequered corner on colour ramps, so that both edges and smooth areas show in a result.

import { denseArray, type NdArray } from "../../ir/array.ts";

export const SAMPLE_WIDTH = 128;
export const SAMPLE_HEIGHT = 96;

const CHEQUER = 8;
const ALPHA = 3;

function brightness(x: number, y: number, channel: number): number {
  const [across, down] = [x / SAMPLE_WIDTH, y / SAMPLE_HEIGHT];
  if (channel === ALPHA) {
    return 1 - down / 2;
  }
  if (across < 0.25 && down < 0.5) {
    return (Math.floor(x / CHEQUER) + Math.floor(y / CHEQUER)) % 2;
  }
  const ramp = [across, down, 1 - across][channel] ?? 0;
  const isInDisc = Math.hypot(x - 0.6 * SAMPLE_WIDTH, y - SAMPLE_HEIGHT / 2) < SAMPLE_HEIGHT / 3;
  return isInDisc ? 1 - ramp / 2 : ramp / 2;
}

/** As many channels as the file's name suggests. */
export function channelsFor(path: string): number {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (/gr[ae]y|mono|luma|bayer|raw|\.pgm$/i.test(name)) {
    return 1;
  }
  return /rgba/i.test(name) ? 4 : 3;
}

/** Planar uint8, with a third dimension only if it has several channels. */
export function samplePicture(channels: number): NdArray {
  const array = denseArray("u8", [
    SAMPLE_WIDTH,
    SAMPLE_HEIGHT,
    ...(channels > 1 ? [channels] : []),
  ]);
  for (const index of array.elements.keys()) {
    const row = Math.floor(index / SAMPLE_WIDTH);
    const channel = Math.floor(row / SAMPLE_HEIGHT);
    const value = brightness(index % SAMPLE_WIDTH, row % SAMPLE_HEIGHT, channel);
    array.elements[index] = Math.round(255 * value);
  }
  return array;
}
