// One layer of a slice, as an image or as a plot. Their colours suit both themes.

import { type ReactElement, useLayoutEffect, useMemo, useRef } from "react";
import type { Layer, Sample, Slice } from "./slice.ts";

interface Props {
  readonly slice: Slice;
  readonly layer: Layer;
}

const CLEAR = [0, 0, 0, 0];
const AGREES = [128, 136, 156, 56];
const UNSETTLED = [230, 160, 30, 200];
const RED = [229, 56, 66];
/** The opacity of the smallest error, which must still stand out. */
const FAINTEST = 130;

function colourOf(sample: Sample, layer: Layer): readonly number[] {
  if (sample.standing === "unused") {
    return CLEAR;
  }
  if (layer !== "difference") {
    const grey = 255 * sample[layer];
    return [grey, grey, grey, 255];
  }
  if (sample.standing === "wrong") {
    return [...RED, FAINTEST + (255 - FAINTEST) * sample.difference];
  }
  return sample.standing === "inconclusive" ? UNSETTLED : AGREES;
}

export function Raster({ slice, layer }: Props): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const image = new ImageData(slice.width, slice.height);
    for (const [index, sample] of slice.samples.entries()) {
      image.data.set(colourOf(sample, layer), 4 * index);
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [slice, layer]);
  return <canvas ref={canvas} width={slice.width} height={slice.height} />;
}

/** The height of the shortest bar of an error, as a part of the tallest. */
const SHORTEST = 0.08;

/** Values are steps, one unit wide, with gaps where they are unused. */
function stepsOf({ samples }: Slice, layer: Layer): string {
  const steps = samples.map((sample, x) => {
    const isJoined = (samples[x - 1]?.standing ?? "unused") !== "unused";
    return sample.standing === "unused" ? "" : `${isJoined ? "L" : "M"}${x} ${1 - sample[layer]}h1`;
  });
  return steps.join("");
}

function barsOf({ samples }: Slice): string {
  const bars = samples.map(({ standing, difference }, x) =>
    standing === "wrong" ? `M${x} 1V${1 - Math.max(difference, SHORTEST)}h1V1z` : "",
  );
  return bars.join("");
}

export function Plot({ slice, layer }: Props): ReactElement {
  const path = useMemo(
    () => (layer === "difference" ? barsOf(slice) : stepsOf(slice, layer)),
    [slice, layer],
  );
  return (
    <svg viewBox={`0 -0.06 ${slice.width} 1.12`} preserveAspectRatio="none" aria-hidden="true">
      <path d={path} className={layer} />
    </svg>
  );
}
