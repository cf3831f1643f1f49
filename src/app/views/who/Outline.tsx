// The group's accesses and barriers in the order of their first steps, each once however often it
// repeats, with what it costs the picked work-item's warp.

import { type ReactElement, useMemo } from "react";
import type { GroupTrace, Step } from "../../../driver/data/group-trace.ts";
import { lanesOf, warpCost } from "../../../driver/data/playback.ts";
import { nth } from "../../../ir/assert.ts";

interface Props {
  readonly trace: GroupTrace;
  readonly position: number;
  readonly warp: number;
  readonly onSeek: (position: number) => void;
}

interface Row {
  readonly step: Step;
  readonly positions: number[];
}

/** A barrier is known by the access before it. */
function rowsOf({ steps }: GroupTrace): Row[] {
  const rows = new Map<string, Row>();
  let key = "";
  for (const [index, step] of steps.entries()) {
    key = step.kind === "barrier" ? `after ${key}` : JSON.stringify([step.kind, step.quote]);
    const row = rows.get(key) ?? { step, positions: [] };
    row.positions.push(index + 1);
    rows.set(key, row);
  }
  return [...rows.values()];
}

function Deed({ trace, step, warp }: Pick<Props, "trace" | "warp"> & { step: Step }): ReactElement {
  if (step.kind === "barrier") {
    return <span>barrier</span>;
  }
  const { name, isLocal } = nth(trace.memories, step.memory);
  const lanes = lanesOf(step, warp);
  const cost = lanes.length > 0 ? warpCost(step, lanes, isLocal) : undefined;
  return (
    <>
      <span title={step.quote.text}>
        {step.kind} <code>{name}</code>
      </span>
      <span className={cost ? "cost" : "muted"} data-cost={cost?.verdict}>
        {cost?.title ?? "Idle"}
      </span>
    </>
  );
}

export function Outline({ trace, position, warp, onSeek }: Props): ReactElement {
  const rows = useMemo(() => rowsOf(trace), [trace]);
  return (
    <ol className="outline" aria-label={`Accesses of warp ${warp}`} aria-live="off">
      {rows.map(({ step, positions }) => (
        <li key={positions[0]} data-kind={step.kind}>
          <button
            type="button"
            aria-current={positions.includes(position) ? "step" : undefined}
            onClick={() => onSeek(nth(positions, 0))}
          >
            <Deed trace={trace} step={step} warp={warp} />
            {positions.length > 1 && <span className="muted">×{positions.length}</span>}
          </button>
        </li>
      ))}
    </ol>
  );
}
