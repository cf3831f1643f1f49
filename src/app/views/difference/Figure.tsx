// A picture of a slice, in which the pointer or the arrow keys pick an element.

import type { KeyboardEvent, PointerEvent, ReactElement } from "react";
import { Plot, Raster } from "./pictures.tsx";
import type { Layer, Slice } from "./slice.ts";

const TITLES = { expected: "Expected", actual: "Actual", difference: "Difference" };

const STEPS = new Map<string, readonly [number, number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);
const LONG_STEP = 10;
/** A thin image is stretched to this ratio of its sides. */
const MAX_ASPECT = 2.5;

interface Props {
  readonly slice: Slice;
  readonly layer: Layer;
  readonly isPlot: boolean;
  /** The picked element, counted from the slice's corner. */
  readonly column: number;
  readonly row: number;
  /** It may be given a place outside the slice. */
  readonly onPick: (column: number, row: number) => void;
}

export function Figure({ slice, layer, isPlot, column, row, onPick }: Props): ReactElement {
  const { width, height } = slice;
  const point = ({ currentTarget, clientX, clientY, buttons }: PointerEvent): void => {
    const box = currentTarget.getBoundingClientRect();
    if (buttons === 1) {
      onPick(
        Math.floor(((clientX - box.left) / box.width) * width),
        Math.floor(((clientY - box.top) / box.height) * height),
      );
    }
  };
  const step = (event: KeyboardEvent): void => {
    const direction = STEPS.get(event.key);
    if (direction) {
      const length = event.shiftKey ? LONG_STEP : 1;
      event.preventDefault();
      onPick(column + direction[0] * length, row + direction[1] * length);
    }
  };
  const aspectRatio = Math.min(Math.max(width / height, 1 / MAX_ASPECT), MAX_ASPECT);
  const left = `${(100 * (column + 0.5)) / width}%`;
  const top = `${(100 * (row + 0.5)) / height}%`;
  return (
    <figure data-plot={isPlot}>
      <button
        type="button"
        className="picture"
        style={isPlot ? undefined : { aspectRatio }}
        aria-label={`${TITLES[layer]} ${isPlot ? "plot" : "image"}`}
        title="Click an element, or move with the arrow keys"
        onPointerDown={point}
        onPointerMove={point}
        onKeyDown={step}
      >
        {isPlot ? <Plot slice={slice} layer={layer} /> : <Raster slice={slice} layer={layer} />}
        <span className="cursor" style={{ left, top }} />
      </button>
      <figcaption>{TITLES[layer]}</figcaption>
    </figure>
  );
}
