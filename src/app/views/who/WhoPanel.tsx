// The Who-computes-what panel: a stage with its tiles, the work-item behind the picked element, all
// that they read, and their work-group step by step.

import { type ReactElement, useMemo, useState } from "react";
import { centreOf, clampTo, locatorOf } from "../../../driver/data/axes.ts";
import type { Footprint } from "../../../driver/data/footprint.ts";
import type { GroupTrace } from "../../../driver/data/group-trace.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { nth } from "../../../ir/assert.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { useAnswer } from "../../state/answers.ts";
import { usePick, usePickAbout } from "../../state/picks.ts";
import { Answer } from "../dock/Answer.tsx";
import { Coordinates } from "../picture/Coordinates.tsx";
import { FigureGrid, ROW_OF_FIGURES } from "../picture/Figure.tsx";
import { Objections } from "../picture/Objections.tsx";
import { ElementCommentary, StepCommentary } from "./Commentary.tsx";
import { cardsFor } from "./cards.ts";
import { GroupCard } from "./GroupCard.tsx";
import { MemoryCard, type Moment } from "./MemoryCard.tsx";
import { Outline } from "./Outline.tsx";
import { Tiles } from "./Tiles.tsx";
import { type Playhead, Transport } from "./Transport.tsx";
import {
  type Author,
  authorAt,
  elementsBy,
  type Target,
  targetsOf,
  usualTarget,
} from "./targets.ts";
import "./who.css";

const CUT_SHORT = "This work-group makes too many accesses to show them all. These are the first.";

interface Selection {
  readonly coordinates: readonly number[];
  readonly author: Author | undefined;
  readonly item: number;
  readonly pickElement: (coordinates: readonly number[]) => void;
  readonly pickItem: (item: number) => void;
}

/** Near the middle, and if possible in a tile that no other overlaps. */
function usualElement(survey: Survey, target: Target): readonly number[] {
  const { dims } = target.dataset.actual;
  const middle = centreOf(dims);
  const nearer = dims.map(
    ({ min }, dimension) => min + Math.floor((nth(middle, dimension) - min) * 0.6),
  );
  const written = target.authorship?.groups.findIndex((group) => group >= 0) ?? -1;
  const candidates = [middle, nearer, locatorOf(dims)(written) ?? middle];
  return (
    candidates.find((each) => authorAt(survey, target, each)?.isShared === false) ??
    candidates.find((each) => authorAt(survey, target, each)) ??
    middle
  );
}

/** Picking a work-item picks an element of its own, if it has one. */
function useSelection(survey: Survey, target: Target): Selection {
  const { dims } = target.dataset.actual;
  const [picked, setPicked] = usePick("whoElement");
  const isKept = picked?.coordinates.length === dims.length;
  const coordinates = isKept ? clampTo(dims, picked.coordinates) : usualElement(survey, target);
  const author = authorAt(survey, target, coordinates);
  const groupVolume = author?.groupSize.reduce((product, size) => product * size) ?? 0;
  return {
    coordinates,
    author,
    item:
      picked?.item !== undefined && picked.item < groupVolume ? picked.item : (author?.item ?? 0),
    pickElement: (wanted) => setPicked({ coordinates: clampTo(dims, wanted) }),
    pickItem(item) {
      const [own] =
        author && target.authorship ? elementsBy(target.authorship, author.index, item) : [];
      const element = own === undefined ? undefined : locatorOf(dims)(own);
      setPicked(element ? { coordinates: element } : { coordinates, item });
    },
  };
}

/** A group that takes another number of steps starts again at rest. */
function usePlayhead(trace: GroupTrace | undefined): [Playhead, (playhead: Playhead) => void] {
  const length = trace?.steps.length ?? 0;
  const [step = 0, setStep] = usePickAbout("steps", `of ${length}`);
  const [playingLength, setPlayingLength] = useState<number>();
  return [
    { position: Math.min(step, length), isPlaying: playingLength === length },
    ({ position, isPlaying }) => {
      setStep(position);
      setPlayingLength(isPlaying ? length : undefined);
    },
  ];
}

interface FiguresProps {
  readonly survey: Survey;
  readonly target: Target;
  readonly selection: Selection;
  readonly footprint: Footprint | undefined;
  readonly moment: Moment;
}

function Figures({ survey, target, selection, footprint, moment }: FiguresProps): ReactElement {
  const { dataset, authorship } = target;
  const { coordinates, author, item, pickElement, pickItem } = selection;
  const { groups, datasets } = survey;
  const { dims } = dataset.actual;
  const tiles = authorship && (
    <Tiles groups={groups} authorship={authorship} dims={dims} at={coordinates} />
  );
  const picking = { coordinates, onPick: pickElement, tiles };
  // A work-item that the user has picked apart from the element has nothing to do with its needs.
  const needs = author && author.item !== item ? undefined : footprint;
  const cards = cardsFor(
    dataset,
    datasets,
    moment.position === 0 ? footprint : undefined,
    moment.trace,
  );
  const figures = cards.map((card) => (
    <MemoryCard
      key={card.key}
      card={card}
      moment={moment}
      needed={card.dataset && card.dataset.role !== "scratch" ? needs?.get(card.name) : undefined}
      picking={card.dataset === dataset ? picking : undefined}
    />
  ));
  const group = author && (
    <GroupCard key="group" author={author} moment={moment} onPick={pickItem} />
  );
  // The number of cards changes with the pick and the step, and the order must not.
  const isLong = datasets.filter(({ role }) => role !== "inlined").length >= ROW_OF_FIGURES;
  const all = [...figures, group];
  return <FigureGrid>{isLong ? all.toReversed() : all}</FigureGrid>;
}

function Workings({ survey }: { readonly survey: Survey }): ReactElement {
  const targets = useMemo(() => targetsOf(survey), [survey]);
  const [label, setLabel] = usePick("whoStage");
  const target = targets.find((each) => each.label === label) ?? usualTarget(targets);
  const { name, role, axes, actual } = target.dataset;
  const selection = useSelection(survey, target);
  const { coordinates, author, item, pickElement } = selection;

  // Scratch memory has no coordinates that the algorithm knows.
  const needs = useAnswer("footprint", { name, coordinates }, role !== "scratch");
  const traced = useAnswer("groupTrace", author?.group, author !== undefined);
  const asked = [...(role === "scratch" ? [] : [needs]), ...(author ? [traced] : [])];
  const footprint = role === "scratch" ? undefined : needs.answer;
  const trace = author && traced.answer;
  const [playhead, setPlayhead] = usePlayhead(trace);
  const { position, isPlaying } = playhead;
  const objections = [
    ...survey.objections,
    ...asked.flatMap(({ obstacle }) => obstacle ?? []),
    ...(trace?.isCutShort ? [CUT_SHORT] : []),
  ];
  return (
    <>
      <div className="toolbar">
        <select
          aria-label="Stage"
          value={target.label}
          onChange={(event) => setLabel(event.target.value)}
        >
          {targets.map((each) => (
            <option key={each.label} value={each.label}>
              {each.label}
            </option>
          ))}
        </select>
        <Coordinates
          axes={axes}
          dims={actual.dims}
          coordinates={coordinates}
          onPick={pickElement}
        />
        {trace && trace.steps.length > 0 && (
          <Transport {...playhead} steps={trace.steps} onChange={setPlayhead} />
        )}
      </div>
      <Objections texts={objections} />
      <div className="workings" aria-busy={asked.some(({ isPending }) => isPending)}>
        <Figures {...{ survey, target, selection, footprint }} moment={{ trace, position, item }} />
        <div className="commentary" aria-live={isPlaying ? "off" : "polite"}>
          {trace && position > 0 ? (
            <StepCommentary trace={trace} position={position} item={item} />
          ) : (
            <ElementCommentary {...{ target, coordinates, author, item }} />
          )}
          {trace && (
            <Outline
              trace={trace}
              position={position}
              warp={Math.floor(item / WARP_SIZE)}
              onSeek={(wanted) => setPlayhead({ position: wanted, isPlaying: false })}
            />
          )}
        </div>
      </div>
    </>
  );
}

export default function WhoPanel(): ReactElement {
  return <Answer of={useAnswer("survey")}>{(survey) => <Workings survey={survey} />}</Answer>;
}
