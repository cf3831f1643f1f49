// One array, marked for the picked element and its work-group: at rest with all that they read and
// write, and at a step with what that step does.

import { type ReactElement, useMemo } from "react";
import { locatorOf } from "../../../driver/data/axes.ts";
import type { AccessStep, GroupTrace, Memory } from "../../../driver/data/group-trace.ts";
import { accessesTo, elementsTouched, localContents } from "../../../driver/data/playback.ts";
import type { ArrayDim } from "../../../ir/array.ts";
import { defined } from "../../../ir/assert.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { usePickAbout } from "../../state/picks.ts";
import { Cells, gridPath } from "../picture/cells.ts";
import { Figure } from "../picture/Figure.tsx";
import { scaleOf, type Values } from "../picture/scale.ts";
import { boxOf, looksLikeColour, movedTo, pointOf } from "../picture/sheet.ts";
import { useValueSheet } from "../picture/use-sheets.ts";
import { panned, type Rect, unionOf, widened } from "../picture/viewport.ts";
import type { Card } from "./cards.ts";
import { Line, laneColour, MARKS, type Mark, Needed, Own, Spotlight } from "./marks.tsx";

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
  const near = widened(unionOf(rects), MARGIN);
  const width = Math.min(near.width, whole.width);
  return panned({ ...near, width, height: Math.min(near.height, whole.height) }, whole, {
    x: 0,
    y: 0,
  });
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

/** How many elements bear each of the legend's marks. */
function Counts(counts: Readonly<Record<Mark, number | undefined>>): ReactElement {
  return (
    <span className="counts">
      {MARKS.filter(({ mark }) => counts[mark] !== undefined).map(({ mark, owner, meaning }) => (
        <span key={mark} data-mark={mark} title={meaning}>
          <span className="owner">{owner}</span> {counts[mark]}{" "}
        </span>
      ))}
    </span>
  );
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
        {own && <Own cells={new Cells(dims, own)} count={own.size} />}
        {needs && <Needed cells={needs} />}
      </>
    ),
    [needs, own, dims],
  );
  const isAtRest = position === 0;
  const near = useMemo(
    () => closeUp(dims, [touches?.cells.bounds, isAtRest ? needs?.bounds : undefined]),
    [dims, touches, needs, isAtRest],
  );

  const isWhole = picking !== undefined && isAtRest;
  const home = dataset ? ((isWhole ? undefined : near) ?? boxOf(dims)) : widened(boxOf(dims), 1);
  // The user's zoom lasts until the marks move.
  const [view, onView] = usePickAbout("zooms", `Who ${name} ${Object.values(home)}`);
  const [first = 0] = needed ?? own ?? [];
  const at = picking?.coordinates ?? locatorOf(dims)(first) ?? [];
  const isColour = dataset !== undefined && looksLikeColour(dims, dataset.axes);
  const space = touches?.memory.isLocal ? "local memory" : "global";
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
          {!dataset && <path className="slots" d={gridPath(boxOf(dims))} />}
          {isAtRest ? atRest : touches && <StepMarks touches={touches} moment={moment} />}
        </g>
      }
      footer={<Counts needed={needed?.length} own={own?.size} reach={touches?.elements.size} />}
    />
  );
}
