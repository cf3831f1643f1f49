// Every array of the run side by side, or one beside the reference. Images share their picked
// element and their zoom, and so do plots.

import { type ReactElement, useMemo } from "react";
import { centreOf, clampTo } from "../../../driver/data/axes.ts";
import type { Dataset } from "../../../driver/data/dataset.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { nth } from "../../../ir/assert.ts";
import { typeName } from "../../../ir/type.ts";
import { STANDINGS, type Standing } from "../../../validate/verdict/verdict.ts";
import { usePick, usePickTable } from "../../state/picks.ts";
import { DifferenceFigure, type Link, ValueFigure } from "../picture/array-figures.tsx";
import { Coordinates } from "../picture/Coordinates.tsx";
import { FigureGrid, ROW_OF_FIGURES } from "../picture/Figure.tsx";
import { Objections } from "../picture/Objections.tsx";
import {
  type Compared,
  canBeColour,
  looksLikeColour,
  placedAt,
  pointOf,
} from "../picture/sheet.ts";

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

/** A pick is about the size of its family's last array, since it may lie outside another. */
function useLinks(
  datasets: readonly Dataset[],
  colour: boolean | undefined,
  onTouch: (name: string) => void,
): (dataset: Dataset) => Link {
  const points = usePickTable("points");
  const zooms = usePickTable("zooms");
  const slices = usePickTable("elements");
  return (dataset) => {
    const { dims } = dataset.actual;
    const last = datasets.findLast((other) => familyOf(other) === familyOf(dataset)) ?? dataset;
    const about = `Data ${describe(last)}`;
    const aboutSlice = `${about}, rank ${dims.length}`;
    const point = points.get(about) ?? pointOf(last.actual.dims, centreOf(last.actual.dims));
    return {
      at: placedAt(dims, slices.get(aboutSlice) ?? centreOf(dims), point),
      isColour: colour ?? looksLikeColour(dims, dataset.axes),
      view: zooms.get(about),
      onView: (view) => zooms.set(about, view),
      onPick(wanted) {
        const at = clampTo(dims, wanted);
        points.set(about, pointOf(dims, at));
        slices.set(aboutSlice, at);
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
  const [touched, setTouched] = usePick("dataTouched");
  const [colour, setColour] = usePick("dataInColour");
  const [inlined, setInlined] = usePick("dataShowsInlined");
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
  const chief = shown.filter(
    ({ role }) => shown.length < ROW_OF_FIGURES || role === "input" || role === "output",
  );
  const figureOf = (dataset: Dataset): ReactElement => (
    <Stage key={dataset.name} dataset={dataset} link={linkOf(dataset)} />
  );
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
        {chief.map(figureOf)}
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
        {shown.filter((dataset) => !chief.includes(dataset)).map(figureOf)}
      </FigureGrid>
    </>
  );
}
