// Places the stages in two lanes, host above device, with data flowing from left to right. Each lane
// is one row, and arrows run around the rows or between them, so that none crosses a stage.

import type { StageNode } from "../../../driver/inspect/stage-graph.ts";
import { nth } from "../../../ir/assert.ts";

export const NODE_WIDTH = 104;
export const NODE_HEIGHT = 38;
const COLUMN_PITCH = NODE_WIDTH + 26;
const MARGIN = 12;
/** Room for a lane's name and for the arrows that pass its stages. */
const OUTER_ROOM = 42;
const GAP = 76;
/** A copy's label keeps to the side that it leaves, clear of that of a copy the other way. */
const LABEL_SHIFT = 10;
/** It also keeps near its source, clear of the arrows of the next one. */
const LABEL_REACH = 24;
const ROWS = { host: OUTER_ROOM, device: OUTER_ROOM + NODE_HEIGHT + GAP };

const HOST_LANE_HEIGHT = ROWS.device - GAP / 2;
export const GRAPH_HEIGHT = 2 * HOST_LANE_HEIGHT;

interface Point {
  readonly x: number;
  readonly y: number;
}

/** The point is its top left corner. */
export interface Placed extends Point {
  readonly node: StageNode;
}

export interface Edge {
  readonly from: Placed;
  readonly to: Placed;
  readonly path: string;
  readonly middle: Point;
}

export interface GraphLayout {
  readonly nodes: readonly Placed[];
  readonly edges: readonly Edge[];
  readonly width: number;
}

/** No node stands left of what it reads. An input waits for the device's lane to catch up. */
function place(nodes: readonly StageNode[]): Placed[] {
  const free = { host: MARGIN, device: MARGIN };
  const placed: Placed[] = [];
  for (const [index, node] of nodes.entries()) {
    const { side, role, sources } = node;
    const reader = nodes.find((other) => other.sources.includes(index));
    const earliest = role === "input" ? free[reader?.side ?? side] : 0;
    const x = Math.max(free[side], earliest, ...sources.map((source) => nth(placed, source).x));
    free[side] = x + COLUMN_PITCH;
    placed.push({ node, x, y: ROWS[side] });
  }
  return placed;
}

/** A curve that leaves and arrives upright, and is level at the height `y`. */
function curve(start: Point, end: Point, y: number): Pick<Edge, "path" | "middle"> {
  return {
    path: `M${start.x} ${start.y}C${start.x} ${y} ${end.x} ${y} ${end.x} ${end.y}`,
    middle: { x: (start.x + end.x) / 2, y },
  };
}

function route(from: Placed, to: Placed): Pick<Edge, "path" | "middle"> {
  const isFromHost = from.node.side === "host";
  if (from.node.side !== to.node.side) {
    const slant = from.x === to.x ? 0 : 0.3;
    const start = {
      x: from.x + (0.5 + slant) * NODE_WIDTH,
      y: from.y + (isFromHost ? NODE_HEIGHT : 0),
    };
    const end = { x: to.x + (0.5 - slant) * NODE_WIDTH, y: to.y + (isFromHost ? 0 : NODE_HEIGHT) };
    const { path, middle } = curve(start, end, HOST_LANE_HEIGHT);
    const x = Math.min(middle.x, start.x + LABEL_REACH);
    return { path, middle: { x, y: middle.y + (isFromHost ? -LABEL_SHIFT : LABEL_SHIFT) } };
  }
  if (to.x - from.x === COLUMN_PITCH) {
    const y = from.y + NODE_HEIGHT / 2;
    return { path: `M${from.x + NODE_WIDTH} ${y}H${to.x}`, middle: { x: to.x, y } };
  }
  const y = from.y + (isFromHost ? 0 : NODE_HEIGHT);
  const rise = Math.min(18 + (to.x - from.x) / 20, OUTER_ROOM + 8);
  const [start, end] = [from.x + 0.7 * NODE_WIDTH, to.x + 0.3 * NODE_WIDTH];
  return curve({ x: start, y }, { x: end, y }, isFromHost ? y - rise : y + rise);
}

export function layOutGraph(nodes: readonly StageNode[]): GraphLayout {
  const placed = place(nodes);
  const edges = placed.flatMap((to) =>
    to.node.sources.map((source) => {
      const from = nth(placed, source);
      return { from, to, ...route(from, to) };
    }),
  );
  const width = Math.max(0, ...placed.map(({ x }) => x)) + NODE_WIDTH + MARGIN;
  return { nodes: placed, edges, width };
}
