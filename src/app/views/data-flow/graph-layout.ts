// Places the stages in two lanes, host above device, with data flowing from left to right.

import type { StageNode } from "../../../driver/inspect/stage-graph.ts";
import { nth } from "../../../ir/assert.ts";

export const NODE_WIDTH = 104;
export const NODE_HEIGHT = 38;
const COLUMN_PITCH = NODE_WIDTH + 26;
const ROW_PITCH = NODE_HEIGHT + 10;
const MARGIN = 12;
/** Leaves room for a lane's name, and for the labels of the copies between the lanes. */
const LANE_PADDING = 27;

export interface Placed {
  readonly node: StageNode;
  readonly x: number;
  readonly y: number;
}

export interface Edge {
  readonly from: Placed;
  readonly to: Placed;
  readonly path: string;
  readonly middle: { readonly x: number; readonly y: number };
}

export interface GraphLayout {
  readonly nodes: readonly Placed[];
  readonly edges: readonly Edge[];
  readonly width: number;
  readonly hostHeight: number;
  readonly height: number;
}

/** Each node stands just before its first reader, which keeps edges short. */
function columnsOf(nodes: readonly StageNode[]): number[] {
  const fromEnd = nodes.map(() => 0);
  for (const [index, { sources }] of [...nodes.entries()].toReversed()) {
    for (const source of sources) {
      fromEnd[source] = Math.max(nth(fromEnd, source), nth(fromEnd, index) + 1);
    }
  }
  const last = Math.max(...fromEnd);
  return fromEnd.map((distance) => last - distance);
}

function edgeBetween(from: Placed, to: Placed): Edge {
  const [x1, y1] = [from.x + NODE_WIDTH, from.y + NODE_HEIGHT / 2];
  const [x2, y2] = [to.x, to.y + NODE_HEIGHT / 2];
  if (from.node.side !== to.node.side) {
    const direction = Math.sign(y2 - y1);
    const [top, bottom] = [y1 + (direction * NODE_HEIGHT) / 2, y2 - (direction * NODE_HEIGHT) / 2];
    const [left, right] = [from.x + 0.7 * NODE_WIDTH, to.x + 0.3 * NODE_WIDTH];
    const y = (top + bottom) / 2;
    const path = `M${left} ${top}C${left} ${y} ${right} ${y} ${right} ${bottom}`;
    return { from, to, path, middle: { x: (left + right) / 2, y } };
  }
  // An edge that passes other columns dips below their nodes.
  const dip = x2 - x1 > COLUMN_PITCH && y1 === y2 ? NODE_HEIGHT : 0;
  const reach = dip ? 24 : (x2 - x1) / 2;
  const path = `M${x1} ${y1}C${x1 + reach} ${y1 + dip} ${x2 - reach} ${y2 + dip} ${x2} ${y2}`;
  return { from, to, path, middle: { x: (x1 + x2) / 2, y: (y1 + y2) / 2 } };
}

export function layOutGraph(nodes: readonly StageNode[]): GraphLayout {
  const columns = columnsOf(nodes);
  const rows = nodes.map(
    ({ side }, index) =>
      nodes
        .slice(0, index)
        .filter((other, i) => other.side === side && columns[i] === columns[index]).length,
  );
  const laneHeight = (side: StageNode["side"]): number => {
    const lastRow = Math.max(0, ...rows.filter((_, index) => nth(nodes, index).side === side));
    return 2 * LANE_PADDING + lastRow * ROW_PITCH + NODE_HEIGHT;
  };
  const hostHeight = laneHeight("host");
  const placed = nodes.map((node, index) => ({
    node,
    x: MARGIN + nth(columns, index) * COLUMN_PITCH,
    y: (node.side === "host" ? 0 : hostHeight) + LANE_PADDING + nth(rows, index) * ROW_PITCH,
  }));
  return {
    nodes: placed,
    edges: placed.flatMap((to) =>
      to.node.sources.map((from) => edgeBetween(nth(placed, from), to)),
    ),
    width: 2 * MARGIN + Math.max(0, ...columns) * COLUMN_PITCH + NODE_WIDTH,
    hostHeight,
    height: hostHeight + laneHeight("device"),
  };
}
