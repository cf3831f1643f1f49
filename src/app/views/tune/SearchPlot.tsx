// Each timed schedule as a dot, in the order of the search, over a line of the best so far.

import type { ReactElement } from "react";
import type { Tried } from "../../state/picks.ts";
import { formatTime } from "../format.ts";

const [WIDTH, HEIGHT] = [400, 130];
const [LEFT, RIGHT, TOP, BOTTOM] = [62, 10, 10, 20];
/** The plot has room for this many from the start, so that the first dots do not jump about. */
const LEAST_COLUMNS = 12;

interface Point {
  readonly x: number;
  readonly y: number;
  readonly ms: number;
  readonly progress: Tried;
}

/** Times lie on a logarithmic scale, since the worst may be many times the best. */
function pointsOf(progress: readonly Tried[]): Point[] {
  const timed = progress.flatMap((one) =>
    one.trial.seconds ? { one, ms: 1000 * one.trial.seconds } : [],
  );
  const logs = timed.map(({ ms }) => Math.log(ms));
  const [low, high] = [Math.min(...logs), Math.max(...logs)];
  const step = (WIDTH - LEFT - RIGHT) / Math.max(timed.length, LEAST_COLUMNS);
  return timed.map(({ one, ms }, index) => {
    const height = high > low ? (Math.log(ms) - low) / (high - low) : 0.5;
    return {
      x: LEFT + step * (index + 0.5),
      y: HEIGHT - BOTTOM - height * (HEIGHT - TOP - BOTTOM),
      ms,
      progress: one,
    };
  });
}

export function SearchPlot({ progress }: { readonly progress: readonly Tried[] }): ReactElement {
  const points = pointsOf(progress);
  const records = points.filter((point) => point.progress.isBest);
  const path = records
    .map(({ x, y }, index) => (index === 0 ? `M${x},${y}` : `H${x}V${y}`))
    .join("");
  const byTime = points.toSorted((a, b) => a.ms - b.ms);
  const ends = byTime.filter((_, index) => index === 0 || index === byTime.length - 1);
  return (
    <svg
      className="search-plot"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={`Times of ${points.length} schedules`}
    >
      {ends.map(({ x, y, ms }) => (
        <g key={x}>
          <line x1={LEFT} x2={WIDTH - RIGHT} y1={y} y2={y} />
          <text x={LEFT - 6} y={y + 4} textAnchor="end">
            {formatTime(ms)}
          </text>
        </g>
      ))}
      <text x={WIDTH - RIGHT} y={HEIGHT - 3} textAnchor="end">
        schedules, in the order tried
      </text>
      {records.length > 0 && <path d={`${path}H${points.at(-1)?.x}`} />}
      {points.map(({ x, y, ms, progress: { trial, isBest } }) => (
        <circle key={x} cx={x} cy={y} r={3.5} data-best={isBest} data-written={trial.isWritten}>
          <title>{`${formatTime(ms)}: ${trial.description}`}</title>
        </circle>
      ))}
    </svg>
  );
}
