// The figures of one array: its values, the reference's, and their difference.

import { type ReactElement, useMemo } from "react";
import type { NdArray } from "../../../ir/array.ts";
import { defined } from "../../../ir/assert.ts";
import { shortestText } from "../../../ir/type.ts";
import { Figure } from "./Figure.tsx";
import type { PictureProps } from "./Picture.tsx";
import { briefText, scaleOf, type Values } from "./scale.ts";
import { boxOf, type Compared, type Cut, differenceAt, movedTo, pointOf, slicer } from "./sheet.ts";
import { useDifferenceSheet, useValueSheet } from "./use-sheets.ts";
import { contains } from "./viewport.ts";

/** What figures share, so that they move together. */
export interface Link extends Cut, Pick<PictureProps, "view" | "onView"> {
  readonly onPick: (coordinates: readonly number[]) => void;
}

interface Props {
  readonly name: string;
  readonly func?: string;
  readonly note?: string;
  readonly link: Link;
}

function linked({ dims }: NdArray, link: Link): Omit<PictureProps, "sheet" | "name"> {
  const { at, view, onView, onPick } = link;
  return {
    view,
    onView,
    cursor: pointOf(dims, at),
    onPick: (point) => onPick(movedTo(dims, at, point)),
  };
}

/** The picked element's value, or those of its channels. */
function Reading(props: Values & { cut: Cut; textAt: (offset: number) => string }): ReactElement {
  const { actual, standings, cut, textAt } = props;
  const point = pointOf(actual.dims, cut.at);
  if (!contains(boxOf(actual.dims), point)) {
    return <span className="outside">outside</span>;
  }
  const texts = slicer(
    actual.dims,
    cut,
  )(point).map((offset) => (standings?.[offset] === 0 ? "unused" : textAt(offset)));
  return <code>{texts.join(", ")}</code>;
}

/** A narrow figure shows only "device" of "on the device". */
function Origin({ text }: { readonly text: string }): ReactElement {
  const [lead = ""] = /^\w+ the /.exec(text) ?? [];
  return (
    <>
      <span className="lead">{lead}</span>
      {text.slice(lead.length)}
    </>
  );
}

interface ValueProps extends Props {
  readonly values: Values;
  /** What sets the scale, so that two figures can share one. */
  readonly gauge: NdArray;
  readonly input?: string;
  readonly origin?: string;
}

export function ValueFigure({ values, gauge, link, origin, ...labels }: ValueProps): ReactElement {
  const { actual, standings } = values;
  const { type, elements } = actual;
  const scale = useMemo(() => scaleOf({ actual: gauge, standings }), [gauge, standings]);
  const range = `drawn from ${briefText(type, scale.low)} to ${briefText(type, scale.high)}`;
  const textAt = (offset: number): string => shortestText(type, defined(elements[offset]));
  return (
    <Figure
      {...labels}
      {...linked(actual, link)}
      sheet={useValueSheet(values, scale, link)}
      footer={
        <>
          <Reading actual={actual} standings={standings} cut={link} textAt={textAt} />
          <span title={`${origin ? `${origin}; ` : ""}${range}`}>
            {origin === undefined ? range : <Origin text={origin} />}
          </span>
        </>
      }
    />
  );
}

interface DifferenceProps extends Props {
  readonly compared: Compared;
  readonly summary?: string;
}

export function DifferenceFigure(props: DifferenceProps): ReactElement {
  const { compared, link, summary, ...labels } = props;
  const { actual, standings } = compared;
  const textAt = (offset: number): string => briefText(actual.type, differenceAt(compared, offset));
  return (
    <Figure
      {...labels}
      {...linked(actual, link)}
      sheet={useDifferenceSheet(compared, link)}
      footer={
        <>
          <Reading actual={actual} standings={standings} cut={link} textAt={textAt} />
          <span title={summary}>{summary}</span>
        </>
      }
    />
  );
}
