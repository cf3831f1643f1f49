// One warp's access: a line from each lane to the place that it asks for, in the segments of global
// memory that must be moved, or in the banks of local memory.

import type { ReactElement } from "react";
import type { Lane, WarpCost } from "../../../driver/data/playback.ts";
import { BANK_BYTES, BANKS, SEGMENT_BYTES, WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { laneColour } from "./marks.tsx";

interface Props {
  readonly lanes: readonly Lane[];
  readonly size: number;
  readonly cost: WarpCost;
  readonly isLocal: boolean;
}

/** A piece of the row of memory, and where it is drawn. */
interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface Layout {
  readonly frames: readonly Box[];
  readonly boxAt: (offset: number) => Box;
  readonly caption: string;
}

const WIDTH = 384;
const HEIGHT = 132;
const LANE_PITCH = WIDTH / WARP_SIZE;
const LANES_Y = 22;
const MEMORY_Y = 84;
const MEMORY_HEIGHT = 30;

/** Segments that are not neighbours in memory have a wider gap between them. */
function segmentLayout({ cost: { blocks }, size }: Props): Layout {
  const gaps = blocks.map((block, index) =>
    index === 0 ? 0 : blocks[index - 1] === block - 1 ? 1 : 4,
  );
  const spacing = Math.min(WIDTH / blocks.length / 12, 3);
  const width = (WIDTH - spacing * gaps.reduce<number>((sum, gap) => sum + gap, 0)) / blocks.length;
  let x = -width;
  const frames = gaps.map((gap) => {
    x += width + gap * spacing;
    return { x, y: MEMORY_Y, width, height: MEMORY_HEIGHT };
  });
  const boxAt = (offset: number): Box => {
    const block = Math.floor(offset / SEGMENT_BYTES);
    const start = offset - block * SEGMENT_BYTES;
    const bytes = Math.min(size, SEGMENT_BYTES - start);
    return {
      x: (frames[blocks.indexOf(block)]?.x ?? 0) + (start * width) / SEGMENT_BYTES,
      y: MEMORY_Y,
      width: Math.max((bytes * width) / SEGMENT_BYTES, 1.5),
      height: MEMORY_HEIGHT,
    };
  };
  return { frames, boxAt, caption: `${SEGMENT_BYTES}-byte segments of global memory` };
}

/** The words of one bank are stacked, a layer for each pass. */
function bankLayout({ cost: { blocks, count } }: Props): Layout {
  const pitch = WIDTH / BANKS;
  const bankOf = (word: number): number => ((word % BANKS) + BANKS) % BANKS;
  const frameOf = (bank: number): Box => ({
    x: bank * pitch + 1,
    y: MEMORY_Y,
    width: pitch - 2,
    height: MEMORY_HEIGHT,
  });
  const boxAt = (offset: number): Box => {
    const word = Math.floor(offset / BANK_BYTES);
    const layer = blocks.filter((other) => bankOf(other) === bankOf(word)).indexOf(word);
    const height = MEMORY_HEIGHT / count;
    return { ...frameOf(bankOf(word)), y: MEMORY_Y + layer * height, height };
  };
  const frames = Array.from({ length: BANKS }, (_, bank) => frameOf(bank));
  return { frames, boxAt, caption: `${BANKS} banks of local memory` };
}

function laneX(lane: number): number {
  return (lane + 0.5) * LANE_PITCH;
}

export function WarpDiagram(props: Props): ReactElement {
  const { lanes, cost, isLocal } = props;
  const { frames, boxAt, caption } = isLocal ? bankLayout(props) : segmentLayout(props);
  const middle = (LANES_Y + MEMORY_Y) / 2;
  return (
    <svg
      className="warp"
      viewBox={`-1 0 ${WIDTH + 2} ${HEIGHT}`}
      role="img"
      aria-label={`${cost.title}. ${cost.detail}`}
    >
      <text y={10}>{WARP_SIZE} lanes of the warp</text>
      <text y={HEIGHT - 4}>{caption}</text>
      {[...Array(WARP_SIZE).keys()].map((lane) => (
        <circle key={lane} className="slot" cx={laneX(lane)} cy={LANES_Y} r={4} />
      ))}
      {frames.map((frame) => (
        <rect key={frame.x} className="slot" rx={2} {...frame} />
      ))}
      {lanes.map(({ lane, offset }) => {
        const box = boxAt(offset);
        const [from, to] = [laneX(lane), box.x + box.width / 2];
        return (
          <g key={lane} className="request" color={laneColour(lane)}>
            <path d={`M${from} ${LANES_Y}C${from} ${middle} ${to} ${middle} ${to} ${MEMORY_Y}`} />
            <circle cx={from} cy={LANES_Y} r={4.5} />
            <rect {...box} />
          </g>
        );
      })}
    </svg>
  );
}
