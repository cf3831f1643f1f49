// The stages in a host lane and a device lane. An arrow between the lanes is a copy.

import { type ReactElement, useId, useMemo } from "react";
import type { StageNode } from "../../../driver/inspect/stage-graph.ts";
import type { Memory } from "../../../ir/stmt.ts";
import { pointingAt } from "../../state/focus.ts";
import { formatBytes } from "../format.ts";
import { useStageClass } from "../stage-colors.tsx";
import {
  type Edge,
  GRAPH_HEIGHT,
  layOutGraph,
  NODE_HEIGHT,
  NODE_WIDTH,
  type Placed,
} from "./graph-layout.ts";
import type { Step } from "./steps.ts";

const MEMORIES: Readonly<Record<Memory, string>> = {
  stack: "stack",
  private: "private memory",
  local: "local memory",
  host: "host memory",
  device: "global memory",
  mirrored: "host and global",
};

function captionOf({ role, stage, memory, buffers }: StageNode): string {
  if (role === "stage" && stage) {
    return `update ${stage - 1}`;
  }
  if (role !== "stage") {
    return role;
  }
  if (memory) {
    return MEMORIES[memory];
  }
  return buffers.length > 0 ? "output" : "";
}

function Node({ node, x, y }: Placed): ReactElement {
  const { label, func, role, side } = node;
  return (
    <button
      type="button"
      className={`stage-node ${useStageClass()(func)}`}
      data-role={role}
      aria-label={`${label}, ${role} on the ${side}`}
      title={label}
      style={{ left: x, top: y, width: NODE_WIDTH, height: NODE_HEIGHT }}
      {...pointingAt(func === undefined ? undefined : { kind: "func", name: func })}
    >
      <code>{role === "stage" ? func : label}</code>
      <small>{captionOf(node)}</small>
    </button>
  );
}

function isCopy({ from, to }: Edge): boolean {
  return from.node.side !== to.node.side;
}

function copiedBytes({ from, to }: Edge, steps: readonly Step[]): number {
  return steps
    .filter(({ event }) => event.kind === "copy" && event.to === to.node.side)
    .filter(({ event }) => "buffer" in event && from.node.buffers.includes(event.buffer))
    .reduce((total, { bytes }) => total + bytes, 0);
}

interface Props {
  readonly nodes: readonly StageNode[];
  /** Empty until the run has been measured. */
  readonly steps: readonly Step[];
}

export function StageGraph({ nodes, steps }: Props): ReactElement {
  const arrow = useId();
  const { edges, width, ...layout } = useMemo(() => layOutGraph(nodes), [nodes]);
  // Readers on one side share a copy, so only the first arrow has its size.
  const labelled = edges
    .filter(isCopy)
    .filter((edge, index, copies) => copies.findIndex(({ from }) => from === edge.from) === index)
    .filter((edge) => copiedBytes(edge, steps) > 0);
  return (
    <figure
      className="stage-graph"
      aria-label="Stages"
      style={{ minWidth: width, minHeight: GRAPH_HEIGHT }}
    >
      <div className="lane">Host</div>
      <div className="lane">Device</div>
      <div className="graph-layer" style={{ width, height: GRAPH_HEIGHT }}>
        <svg width={width} height={GRAPH_HEIGHT} aria-hidden="true">
          <marker
            id={arrow}
            refX="7"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0.5L8 4L0 7.5z" />
          </marker>
          {edges.map((edge) => (
            <path
              key={edge.path}
              d={edge.path}
              data-copy={isCopy(edge)}
              markerEnd={`url(#${arrow})`}
            />
          ))}
        </svg>
        {layout.nodes.map((placed) => (
          <Node key={`${placed.x} ${placed.y}`} {...placed} />
        ))}
        {labelled.map((edge) => (
          <span
            key={edge.path}
            className="copy-size"
            style={{ left: edge.middle.x, top: edge.middle.y }}
          >
            {formatBytes(copiedBytes(edge, steps))}
          </span>
        ))}
      </div>
    </figure>
  );
}
