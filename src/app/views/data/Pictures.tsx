// Every array of the run side by side, or one beside the reference. Images share their picked
// element and their zoom, and so do plots.

import { type ReactElement, useMemo, useState } from "react";
import { centreOf, clampTo } from "../../../driver/data/axes.ts";
import type { Dataset } from "../../../driver/data/dataset.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { nth } from "../../../ir/assert.ts";
import { typeName } from "../../../ir/type.ts";
import { STANDINGS, type Standing } from "../../../validate/verdict/verdict.ts";
import { usePick } from "../../state/picks.ts";
import { DifferenceFigure, type Link, ValueFigure } from "../picture/array-figures.tsx";
import { Coordinates } from "../picture/Coordinates.tsx";
import { FigureGrid } from "../picture/Figure.tsx";
import { Objections } from "../picture/Objections.tsx";
import {
  type Compared,
  canBeColour,
  looksLikeColour,
  placedAt,
  pointOf,
} from "../picture/sheet.ts";
import type { Point, Rect } from "../picture/viewport.ts";

/** Inlined Funcs are shown unasked only among so few. */
const FEW = 4;

interface Tally {
  readonly worst: Standing;
  readonly text: string;
}

function isCompared(dataset: Dataset): dataset is Dataset & Compared {
  return dataset.expected !== undefined;
}

function tallyOf(datasets: readonly Compared[]): Tally {
  const counts = STANDINGS.map(() => 0);
  for (const rank of datasets.flatMap(({ standings }) => [...standings])) {
    counts[rank] = nth(counts, rank) + 1;
  }
  const used = counts.slice(1).reduce((sum, count) => sum + count);
  const rank = Math.max(counts.findLastIndex(Boolean), 1);
  const worst = nth(STANDINGS, rank);
  return { worst, text: `${counts[rank]} of ${used} values ${worst.replace("-", " ")}` };
}

function describe({ actual: { type, dims } }: Dataset): string {
  return `${dims.map(({ extent }) => extent).join("×")} ${typeName(type)}`;
}

function Stage({
  dataset,
  link,
}: {
  readonly dataset: Dataset;
  readonly link: Link;
}): ReactElement {
  const { name, func, role, origin, actual, expected } = dataset;
  return (
    <ValueFigure
      name={name}
      func={func}
      note={describe(dataset)}
      origin={origin}
      input={role === "input" ? name : undefined}
      values={dataset}
      gauge={expected ?? actual}
      link={link}
    />
  );
}

function Difference(props: { dataset: Dataset & Compared; link: Link }): ReactElement {
  const { dataset, link } = props;
  const { text } = useMemo(() => tallyOf([dataset]), [dataset]);
  const note = `${dataset.name} − reference`;
  return (
    <DifferenceFigure name="Difference" note={note} summary={text} compared={dataset} link={link} />
  );
}

function Toggle(props: {
  name: string;
  isOn: boolean;
  set: (isOn: boolean) => void;
}): ReactElement {
  return (
    <label className="toggle">
      <input type="checkbox" checked={props.isOn} onChange={() => props.set(!props.isOn)} />
      {props.name}
    </label>
  );
}

/** Scalars, plots and images. */
function familyOf({ actual: { dims } }: Dataset): number {
  return Math.min(dims.length, 2);
}

interface Focus {
  readonly sizes: string;
  /** By family. */
  readonly points: ReadonlyMap<number, Point>;
  readonly views: ReadonlyMap<number, Rect | undefined>;
  /** By rank, coordinates that lie in the slice. */
  readonly slices: ReadonlyMap<number, readonly number[]>;
}

/** All is forgotten when the sizes change, since it may then lie outside them. */
function useLinks(
  datasets: readonly Dataset[],
  colour: boolean | undefined,
  onTouch: (name: string) => void,
): (dataset: Dataset) => Link {
  const sizes = datasets.map(describe).join();
  const [kept, keep] = useState<Focus>();
  const fresh: Focus = { sizes, points: new Map(), views: new Map(), slices: new Map() };
  const focus = kept?.sizes === sizes ? kept : fresh;
  return (dataset) => {
    const { dims } = dataset.actual;
    const family = familyOf(dataset);
    const last = (datasets.findLast((other) => familyOf(other) === family) ?? dataset).actual.dims;
    const point = focus.points.get(family) ?? pointOf(last, centreOf(last));
    return {
      at: placedAt(dims, focus.slices.get(dims.length) ?? centreOf(dims), point),
      isColour: colour ?? looksLikeColour(dims, dataset.axes),
      view: focus.views.get(family),
      onView: (view) => keep({ ...focus, views: new Map(focus.views).set(family, view) }),
      onPick(wanted) {
        const at = clampTo(dims, wanted);
        const points = new Map(focus.points).set(family, pointOf(dims, at));
        keep({ ...focus, points, slices: new Map(focus.slices).set(dims.length, at) });
        onTouch(dataset.name);
      },
    };
  };
}

export function Pictures({ survey }: { readonly survey: Survey }): ReactElement {
  const datasets = useMemo(
    () => survey.datasets.filter(({ role }) => role !== "scratch"),
    [survey],
  );
  const [singled, setSingled] = usePick("dataStage");
  const [touched, setTouched] = useState("");
  const [colour, setColour] = useState<boolean>();
  const [inlined, setInlined] = useState<boolean>();
  const linkOf = useLinks(datasets, colour, setTouched);
  const { outputs, tally, suspect } = useMemo(() => {
    const compared = datasets.filter(isCompared);
    const outputs = compared.filter(({ role }) => role === "output");
    const suspect = compared.find((each) => tallyOf([each]).worst === "wrong");
    return { outputs, tally: tallyOf(outputs), suspect };
  }, [datasets]);

  const single = datasets.find(({ name }) => name === singled);
  const showsInlined = inlined ?? datasets.length < FEW;
  const shown = single
    ? [single]
    : datasets.filter(({ role }) => showsInlined || role !== "inlined");
  const active = shown.find(({ name }) => name === touched) ?? nth(shown, -1);
  const compared = single ?? suspect ?? nth(outputs, 0);
  const colourful = shown.find(({ actual }) => canBeColour(actual.dims));
  const { at, onPick } = linkOf(active);
  const { dims } = active.actual;
  return (
    <>
      <div className="toolbar">
        <select
          aria-label="Show"
          value={single?.name ?? ""}
          onChange={({ target }) => setSingled(target.value)}
        >
          <option value="">All stages</option>
          {datasets.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        <Coordinates
          axes={active.axes}
          dims={dims}
          coordinates={clampTo(dims, at)}
          onPick={onPick}
        />
        {colourful && <Toggle name="Colour" isOn={linkOf(colourful).isColour} set={setColour} />}
        {!single && datasets.some(({ role }) => role === "inlined") && (
          <Toggle name="Inlined Funcs" isOn={showsInlined} set={setInlined} />
        )}
        <p
          className="agreement"
          data-standing={tally.worst}
          title="The verdict below is on random data."
        >
          On this data: {tally.text}
        </p>
      </div>
      <Objections texts={survey.objections} />
      <FigureGrid>
        {shown.map((dataset) => (
          <Stage key={dataset.name} dataset={dataset} link={linkOf(dataset)} />
        ))}
        {single && isCompared(single) && (
          <ValueFigure
            name="Reference"
            note="the algorithm alone"
            values={{ actual: single.expected, standings: single.standings }}
            gauge={single.expected}
            link={linkOf(single)}
          />
        )}
        {isCompared(compared) && <Difference dataset={compared} link={linkOf(compared)} />}
      </FigureGrid>
    </>
  );
}
