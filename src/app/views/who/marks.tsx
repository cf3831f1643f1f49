// What is drawn over a picture: tiles, a group's reach, an element's footprint, a warp's lanes.

import type { ReactElement } from "react";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import type { Cells } from "../picture/cells.ts";
import "./marks.css";

export const MARKS = [
  { mark: "needed", owner: "needs", meaning: "What the element needs, by the algorithm" },
  { mark: "own", owner: "item", meaning: "What its work-item reads and writes" },
  { mark: "reach", owner: "group", meaning: "What its work-group reads and writes" },
] as const;

export type Mark = (typeof MARKS)[number]["mark"];

const MOST_DOTS = 24;

/** From violet through pink to amber, growing lighter, so that the order shows without hue too. */
export function laneColour(lane: number): string {
  const along = lane / (WARP_SIZE - 1);
  return `oklch(${0.56 + 0.26 * along} ${0.23 - 0.06 * along} ${285 + 155 * along})`;
}

/** A line with a dark edge, which shows on any picture. */
export function Line({
  kind,
  path,
}: {
  readonly kind: string;
  readonly path: string;
}): ReactElement {
  return (
    <g className={`line ${kind}`}>
      <path d={path} />
      <path d={path} />
    </g>
  );
}

export function Spotlight({ cells }: { readonly cells: Cells }): ReactElement {
  return (
    <>
      <path className="veil" d={cells.surroundings} />
      <path className="reach-area" d={cells.area} />
      <Line kind="reach" path={cells.outline} />
    </>
  );
}

export function Needed({ cells }: { readonly cells: Cells }): ReactElement {
  return (
    <>
      <path className="needed-area" d={cells.area} />
      <Line kind="needed" path={cells.outline} />
    </>
  );
}

/** Many dots would hide the picture. */
export function Own({
  cells,
  count,
}: {
  readonly cells: Cells;
  readonly count: number;
}): ReactElement {
  return count > MOST_DOTS ? (
    <path className="own-area" d={cells.area} />
  ) : (
    <Line kind="own" path={cells.dots} />
  );
}
