// The picture that stands in for an image where there is none: a lighthouse at dusk. It has smooth
// ramps, hard edges in every direction, fine stripes and lone bright pixels, so that any filter shows.

import { denseArray, type NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";

export const SAMPLE_WIDTH = 128;
export const SAMPLE_HEIGHT = 96;

/** Red, green and blue, from 0 to 1. */
type Colour = readonly number[];

const NIGHT = [0.1, 0.14, 0.4];
const DUSK = [1, 0.6, 0.38];
const SUN = [1, 0.96, 0.72];
const FAR_HILLS = [0.42, 0.26, 0.48];
const ROCK = [0.06, 0.07, 0.14];
const SEA = [0.05, 0.25, 0.42];
const RED = [0.82, 0.14, 0.18];
const WHITE = [1, 1, 1];

/** Places are parts of the picture's width and height. */
const HORIZON = 0.66;
const SUN_DISC = { across: 0.66, down: 0.38, radius: 0.17 };
const TOWER = { across: 0.22, top: 0.24, foot: 0.8 };
/** One pixel in this many of the upper sky is a star. */
const STAR_SPACING = 131;

function blend(from: Colour, to: Colour, share: number): Colour {
  return from.map((value, channel) => value + (nth(to, channel) - value) * share);
}

function lighthouseAt(across: number, down: number): Colour | undefined {
  const aside = Math.abs(across - TOWER.across);
  const below = down - TOWER.top;
  if (down > TOWER.foot + 4 * aside ** 2) {
    return ROCK;
  }
  if (below >= 0) {
    return aside < 0.035 + below / 16
      ? nth([RED, WHITE], Math.floor(below / 0.095) % 2)
      : undefined;
  }
  if (below > -0.06) {
    return aside < 0.024 ? SUN : undefined;
  }
  return aside < 0.7 * (below + 0.13) ? ROCK : undefined;
}

function seaAt(across: number, down: number): Colour {
  const depth = (down - HORIZON) / (1 - HORIZON);
  const isLit =
    Math.abs(across - SUN_DISC.across) < 0.07 + 0.03 * Math.sin(19 * depth) + depth / 10;
  const isCrest = Math.sin(40 * Math.sqrt(depth)) > 0;
  return isLit && isCrest ? blend(SUN, DUSK, depth) : blend(DUSK, SEA, 0.55 + 0.45 * depth);
}

function skyAt(across: number, down: number, isStar: boolean): Colour {
  const zigzag = (period: number): number => Math.abs(((across / period) % 1) - 0.5);
  if (down > HORIZON - 0.3 * zigzag(0.47) - 0.1 * zigzag(0.17)) {
    return FAR_HILLS;
  }
  const aside = ((across - SUN_DISC.across) * SAMPLE_WIDTH) / SAMPLE_HEIGHT;
  if (Math.hypot(aside, down - SUN_DISC.down) < SUN_DISC.radius) {
    return SUN;
  }
  return isStar && down < 0.22 ? WHITE : blend(NIGHT, DUSK, (down / HORIZON) ** 1.4);
}

export function lumaOf([red = 0, green = 0, blue = 0]: Colour): number {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** One pixel of the picture at any size: red, green, blue and alpha, from 0 to 1. */
export function samplePixel(x: number, y: number, width: number, height: number): Colour {
  const [across, down] = [(x + 0.5) / width, (y + 0.5) / height];
  const isStar = (7 * x * x + 13 * y * y + 29 * x * y + 3 * x) % STAR_SPACING === 1;
  const scenery = down > HORIZON ? seaAt(across, down) : skyAt(across, down, isStar);
  return [...(lighthouseAt(across, down) ?? scenery), 1 - down / 2];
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
    const pixel = samplePixel(
      index % SAMPLE_WIDTH,
      row % SAMPLE_HEIGHT,
      SAMPLE_WIDTH,
      SAMPLE_HEIGHT,
    );
    array.elements[index] = Math.round(255 * (channels > 1 ? nth(pixel, channel) : lumaOf(pixel)));
  }
  return array;
}
