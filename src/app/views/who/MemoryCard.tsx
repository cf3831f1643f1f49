// One array, marked for the picked element and its work-group: at rest with all that they read and
// write, and at a step with what that step does.

import { type ReactElement, useMemo, useState } from "react";
import { locatorOf } from "../../../driver/data/axes.ts";
import type { AccessStep, GroupTrace, Memory } from "../../../driver/data/group-trace.ts";
import { accessesTo, elementsTouched, localContents } from "../../../driver/data/playback.ts";
import type { ArrayDim } from "../../../ir/array.ts";
import { defined } from "../../../ir/assert.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { Cells } from "../picture/cells.ts";
import { Figure } from "../picture/Figure.tsx";
import { scaleOf, type Values } from "../picture/scale.ts";
import { boxOf, looksLikeColour, movedTo, pointOf } from "../picture/sheet.ts";
import { useValueSheet } from "../picture/use-sheets.ts";
import { panned, type Rect, unionOf } from "../picture/viewport.ts";
import type { Card } from "./cards.ts";
import { Line, laneColour, Needed, Spotlight } from "./marks.tsx";

/** Where the group stands: at rest for 0, and otherwise just after that many steps. */
export interface Moment {
  readonly trace: GroupTrace | undefined;
  readonly position: number;
  readonly item: number;
}

export interface Picking {
  readonly coordinates: readonly number[];
  readonly onPick: (coordinates: readonly number[]) => void;
  readonly tiles: ReactElement | undefined;
}

interface Props {
  readonly card: Card;
  readonly moment: Moment;
  /** The offsets that the picked element depends on. */
  readonly needed: readonly number[] | undefined;
  /** Set for the array whose elements are picked. */
  readonly picking?: Picking;
}

interface Touches {
  readonly memory: Memory;
  readonly steps: readonly AccessStep[];
  readonly elements: ReadonlySet<number>;
  readonly cells: Cells;
}

/** The elements that show around what is marked. */
const MARGIN = 2;

function touchesOf(trace: GroupTrace | undefined, index: number | undefined): Touches | undefined {
  const memory = trace?.memories[index ?? -1];
  if (!trace || !memory) {
    return undefined;
  }
  const steps = accessesTo(trace.steps, defined(index));
  const elements = elementsTouched(steps, memory);
  return { memory, steps, elements, cells: new Cells(memory.dims, elements) };
}

/** A local array fills as the group runs. The scale is that of its last values. */
function useValues({ dataset, memory }: Card, { trace, position }: Moment): [Values, Values] {
  const last = useMemo(
    () => dataset ?? localContents(defined(trace), defined(memory), Infinity),
    [dataset, trace, memory],
  );
  const now = useMemo(
    () =>
      dataset || position === 0 ? last : localContents(defined(trace), defined(memory), position),
    [dataset, trace, memory, position, last],
  );
  return [now, last];
}

function closeUp(
  dims: readonly ArrayDim[],
  marked: readonly (Rect | undefined)[],
): Rect | undefined {
  const rects = marked.filter((rect) => rect !== undefined);
  if (rects.length === 0) {
    return undefined;
  }
  const whole = boxOf(dims);
  const { left, top, width, height } = unionOf(rects);
  const padded = {
    left,
    top,
    width: Math.min(width + 2 * MARGIN, whole.width),
    height: Math.min(height + 2 * MARGIN, whole.height),
  };
  return panned(padded, whole, { x: -MARGIN, y: -MARGIN });
}

/** The user's zoom lasts until the marks move. */
function useView(home: Rect): [Rect | undefined, (view: Rect | undefined) => void] {
  const key = JSON.stringify(home);
  const [zoom, setZoom] = useState<{ key: string; view: Rect | undefined }>();
  return [zoom?.key === key ? zoom.view : undefined, (view) => setZoom({ key, view })];
}

function StepMarks({ touches, moment }: { touches: Touches; moment: Moment }): ReactElement {
  const { memory, steps } = touches;
  const { trace, position, item } = moment;
  const past = new Set(trace?.steps.slice(0, position));
  const step = steps.find((each) => each === trace?.steps[position - 1]);
  const cellsOf = (some: readonly AccessStep[], isMeant?: (item: number) => boolean): Cells =>
    new Cells(memory.dims, elementsTouched(some, memory, isMeant));
  const writes = memory.isDataset ? steps.filter(({ kind }) => kind === "write") : [];
  const written = elementsTouched(
    writes.filter((each) => past.has(each)),
    memory,
  );
  const pending = [...elementsTouched(writes, memory)].filter((offset) => !written.has(offset));
  // What the group reads before it writes has a value all along.
  const isBlank = steps[0]?.kind === "write";
  const firstOfWarp = item - (item % WARP_SIZE);
  const active = step && cellsOf([step]);
  return (
    <>
      {isBlank && <path className="pending" d={new Cells(memory.dims, pending).area} />}
      {active && <path className={`active ${step.kind}`} d={active.area} />}
      {active && <Line kind={step.kind} path={active.outline} />}
      {step &&
        [...Array(WARP_SIZE).keys()].map((lane) => (
          <path
            key={lane}
            className="lane-cell"
            fill={laneColour(lane)}
            d={cellsOf([step], (each) => each === firstOfWarp + lane).area}
          />
        ))}
    </>
  );
}

function summaryOf(needed: Props["needed"], own: number, touches: Touches | undefined): string {
  const parts = [
    needed && `element needs ${needed.length}`,
    touches && `work-item ${own}`,
    touches && `group ${touches.elements.size}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function MemoryCard({ card, moment, needed, picking }: Props): ReactElement {
  const { name, dataset, memory } = card;
  const { trace, position, item } = moment;
  const [values, last] = useValues(card, moment);
  const { dims } = values.actual;
  const scale = useMemo(() => scaleOf(last), [last]);
  const touches = useMemo(() => touchesOf(trace, memory), [trace, memory]);
  const needs = useMemo(() => needed && new Cells(dims, needed), [dims, needed]);
  const own = useMemo(
    () => touches && elementsTouched(touches.steps, touches.memory, (each) => each === item),
    [touches, item],
  );
  const spotlight = useMemo(() => touches && <Spotlight cells={touches.cells} />, [touches]);
  const atRest = useMemo(
    () => (
      <>
        {needs && <Needed cells={needs} />}
        {own && <Line kind="own" path={new Cells(dims, own).dots} />}
      </>
    ),
    [needs, own, dims],
  );
  const near = useMemo(
    () => closeUp(dims, [touches?.cells.bounds, needs?.bounds]),
    [dims, touches, needs],
  );

  const isWhole = picking !== undefined && position === 0;
  const home = (isWhole ? undefined : near) ?? boxOf(dims);
  const [view, onView] = useView(home);
  const [first = 0] = needed ?? own ?? [];
  const at = picking?.coordinates ?? locatorOf(dims)(first) ?? [];
  const isColour = dataset !== undefined && looksLikeColour(dims, dataset.axes);
  const space = touches?.memory.isLocal ? "local memory" : "global memory";
  const size = dims.map(({ extent }) => extent).join("×");
  return (
    <Figure
      name={name}
      func={dataset ? dataset.func : name}
      note={`${size}${touches ? `, ${space}` : ""}`}
      sheet={useValueSheet(values, scale, { at, isColour })}
      home={home}
      view={view}
      onView={onView}
      cursor={picking && pointOf(dims, at)}
      onPick={picking && ((point) => picking.onPick(movedTo(dims, at, point)))}
      marks={
        <g className={isWhole ? "whole" : undefined}>
          {picking?.tiles}
          {spotlight}
          {position === 0 ? atRest : touches && <StepMarks touches={touches} moment={moment} />}
        </g>
      }
      footer={<span>{summaryOf(needed, own?.size ?? 0, touches)}</span>}
    />
  );
}
