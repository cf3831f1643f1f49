// What a picture is made of: an image or a plot, and the values written on it.

import { type ReactElement, useLayoutEffect, useRef } from "react";
import { lumaOf } from "../../../halide/data/sample-picture.ts";
import { rectPath } from "./cells.ts";
import type { ImageSheet, PlotSheet, Sheet } from "./sheet.ts";
import type { Frame, Point, Rect } from "./viewport.ts";

interface Props<Kind> {
  readonly sheet: Kind;
  readonly frame: Frame;
  readonly visible: Rect;
}

/** In pixels, as in the style sheet. */
const CHARACTER_WIDTH = 6.2;
const LINE_HEIGHT = 11;
const LEAST_LABELLED_WIDTH = 22;
const PLOT_MARGIN = 16;

export function Raster({ sheet, frame }: Omit<Props<ImageSheet>, "visible">): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { left, top, width, height } = sheet.box;
  useLayoutEffect(() => {
    const image = new ImageData(sheet.pixels, sheet.box.width);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [sheet]);
  const style = {
    left: frame.x + left * frame.width,
    top: frame.y + top * frame.height,
    width: width * frame.width,
    height: height * frame.height,
  };
  return <canvas ref={canvas} width={width} height={height} style={style} />;
}

function plotY(frame: Frame, height: number): number {
  return PLOT_MARGIN + (1 - height) * (frame.height - PLOT_MARGIN - 1);
}

/** Where several elements share a pixel, one bar spans them all. */
export function Plot({ sheet, frame, visible }: Props<PlotSheet>): ReactElement {
  const { heights, zero, box, standing } = sheet;
  const step = Math.ceil(1 / frame.width);
  const [bars, tops]: [string[], string[]] = [[], []];
  let isJoined = false;
  for (let x = visible.left; x < visible.left + visible.width; x += step) {
    const shown = heights.subarray(x - box.left, x - box.left + step).filter((each) => each >= 0);
    const high = shown.reduce((a, b) => Math.max(a, b), 0);
    const low = shown.reduce((a, b) => Math.min(a, b), 1);
    const [left, width] = [frame.x + x * frame.width, step * frame.width];
    const top = plotY(frame, Math.max(high, zero));
    if (shown.length > 0) {
      bars.push(rectPath({ left, top, width, height: plotY(frame, Math.min(low, zero)) - top }));
      tops.push(
        `${isJoined ? "L" : "M"}${left} ${plotY(frame, low)}V${plotY(frame, high)}h${width}`,
      );
    }
    isJoined = shown.length > 0;
  }
  return (
    <g className="plot" data-standing={standing}>
      <path className="area" d={bars.join("")} />
      <path className="tops" d={tops.join("")} />
    </g>
  );
}

/** Undefined where the page's own background shows through. */
function inkOn(sheet: Sheet, { x, y }: Point): string | undefined {
  if (sheet.kind === "plot") {
    return undefined;
  }
  const start = 4 * ((y - sheet.box.top) * sheet.box.width + x - sheet.box.left);
  const pixel = [...sheet.pixels.subarray(start, start + 4)];
  if (pixel[3] !== 255) {
    return undefined;
  }
  return lumaOf(pixel) > 128 ? "black" : "white";
}

/** Nothing is written until every value fits its element. */
export function Labels({ sheet, frame, visible }: Props<Sheet>): ReactElement | undefined {
  if (frame.width < LEAST_LABELLED_WIDTH || frame.height < LINE_HEIGHT) {
    return undefined;
  }
  const labels = Array.from({ length: Math.max(visible.width * visible.height, 0) }, (_, index) => {
    const x = visible.left + (index % visible.width);
    const point = { x, y: visible.top + Math.floor(index / visible.width) };
    return { point, lines: sheet.textAt(point) };
  });
  const fits = (lines: readonly string[]): boolean =>
    lines.length * LINE_HEIGHT <= frame.height &&
    lines.every((line) => line.length * CHARACTER_WIDTH + 2 <= frame.width);
  if (!labels.every(({ lines }) => fits(lines))) {
    return undefined;
  }
  const middleOf = ({ x, y }: Point): number =>
    sheet.kind === "plot"
      ? plotY(frame, sheet.heights[x - sheet.box.left] || 0) - PLOT_MARGIN / 2
      : frame.y + (y + 0.5) * frame.height;
  return (
    <g className="labels">
      {labels.flatMap(({ point, lines }) =>
        [...lines.entries()].map(([line, text]) => (
          <text
            key={`${point.x} ${point.y} ${line}`}
            x={frame.x + (point.x + 0.5) * frame.width}
            y={middleOf(point) + (line - (lines.length - 1) / 2) * LINE_HEIGHT}
            fill={inkOn(sheet, point)}
          >
            {text}
          </text>
        )),
      )}
    </g>
  );
}
