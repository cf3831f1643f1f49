// A picture under its title, and a grid that gives several of them as much room as it can.

import { Children, type CSSProperties, type ReactElement, type ReactNode, useRef } from "react";
import { useStageClass } from "../stage-colors.tsx";
import { Picture, type PictureProps } from "./Picture.tsx";
import { useSize } from "./use-size.ts";
import type { Size } from "./viewport.ts";

interface FigureProps extends PictureProps {
  /** The Func whose colour it takes. */
  readonly func?: string;
  /** What follows the name, and what goes below the picture. */
  readonly note?: string;
  readonly footer?: ReactNode;
  /** The input that a file dropped on it is for. */
  readonly input?: string;
}

export function Figure({ func, note, footer, input, ...picture }: FigureProps): ReactElement {
  return (
    <figure
      className={`figure ${useStageClass()(func)}`}
      aria-label={picture.name}
      data-input={input}
    >
      <figcaption title={note}>
        <span className="stage-name">{picture.name}</span> <span className="muted">{note}</span>
      </figcaption>
      <Picture {...picture} />
      {footer !== undefined && <p className="figure-footer">{footer}</p>}
    </figure>
  );
}

/** More figures than this may not all be in sight on a laptop, so the chief ones go first. */
export const ROW_OF_FIGURES = 6;

/** In pixels. Past these the grid scrolls. */
const LEAST_FIGURE = { width: 145, height: 160 };
const CAPTIONS_HEIGHT = 52;
const USUAL_ASPECT = 1.45;

function bestColumns(count: number, { width, height }: Size): number {
  const pictureWidth = (columns: number): number =>
    Math.min(
      width / columns,
      (height / Math.ceil(count / columns) - CAPTIONS_HEIGHT) * USUAL_ASPECT,
    );
  const most = Math.min(count, Math.floor(width / LEAST_FIGURE.width));
  const choices = Array.from({ length: Math.max(most, 1) }, (_, index) => index + 1);
  const best = choices.reduce((a, b) => (pictureWidth(b) > pictureWidth(a) ? b : a));
  return height / Math.ceil(count / best) < LEAST_FIGURE.height ? choices.length : best;
}

export function FigureGrid({ children }: { readonly children: ReactNode }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const room = useSize(ref);
  const count = Children.toArray(children).length;
  const style = { "--columns": room ? bestColumns(count, room) : count } as CSSProperties;
  return (
    <div ref={ref} className="figure-grid" style={style}>
      {children}
    </div>
  );
}
