// The Who-computes-what panel: a stage with its tiles, the work-item behind the picked element, all
// that they read, and their work-group step by step.

import { type ReactElement, useMemo, useState } from "react";
import { centreOf, clampTo, locatorOf } from "../../../driver/data/axes.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { useAnswer } from "../../state/answers.ts";
import { Answer } from "../dock/Answer.tsx";
import { Coordinates } from "../picture/Coordinates.tsx";
import { FigureGrid } from "../picture/Figure.tsx";
import { Objections } from "../picture/Objections.tsx";
import { ElementCommentary, StepCommentary } from "./Commentary.tsx";
import { cardsFor } from "./cards.ts";
import { GroupCard } from "./GroupCard.tsx";
import { MemoryCard } from "./MemoryCard.tsx";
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

const AT_REST: Playhead = { position: 0, isPlaying: false };
const CUT_SHORT = "This work-group makes too many accesses to show them all. These are the first.";

interface Selection {
  readonly coordinates: readonly number[];
  readonly author: Author | undefined;
  readonly item: number;
  readonly pickElement: (coordinates: readonly number[]) => void;
  readonly pickItem: (item: number) => void;
}

/** The middle, unless the kernel writes only elsewhere. */
function usualElement(survey: Survey, target: Target): readonly number[] {
  const { dims } = target.dataset.actual;
  const middle = centreOf(dims);
  const written = target.authorship?.groups.findIndex((group) => group >= 0) ?? -1;
  return authorAt(survey, target, middle) ? middle : (locatorOf(dims)(written) ?? middle);
}

/** Picking a work-item picks an element of its own, if it has one. */
function useSelection(survey: Survey, target: Target): Selection {
  const { dims } = target.dataset.actual;
  const [picked, setPicked] = useState<{ coordinates: readonly number[]; item?: number }>();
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

function Workings({ survey }: { readonly survey: Survey }): ReactElement {
  const targets = useMemo(() => targetsOf(survey), [survey]);
  const [label, setLabel] = useState("");
  const target = targets.find((each) => each.label === label) ?? usualTarget(targets);
  const { dataset, authorship } = target;
  const { dims } = dataset.actual;
  const { coordinates, author, item, pickElement, pickItem } = useSelection(survey, target);
  const [playhead, setPlayhead] = useState(AT_REST);

  const needs = useAnswer(
    "footprint",
    { name: dataset.name, coordinates },
    dataset.role !== "scratch",
  );
  const traced = useAnswer("groupTrace", author?.group, author !== undefined);
  const footprint = dataset.role === "scratch" ? undefined : needs.answer;
  const trace = author && traced.answer;
  const position = Math.min(playhead.position, trace?.steps.length ?? 0);
  const moment = { trace, position, item };
  const tiles = authorship && <Tiles authorship={authorship} dims={dims} at={coordinates} />;
  const remarks = [
    needs.obstacle,
    author && traced.obstacle,
    trace?.isCutShort ? CUT_SHORT : undefined,
  ];
  const isBusy = (footprint && needs.isPending) || (author !== undefined && traced.isPending);
  return (
    <>
      <div className="toolbar">
        <select
          aria-label="Stage"
          value={target.label}
          onChange={(event) => {
            setLabel(event.target.value);
            setPlayhead(AT_REST);
          }}
        >
          {targets.map((each) => (
            <option key={each.label} value={each.label}>
              {each.label}
            </option>
          ))}
        </select>
        <Coordinates
          axes={dataset.axes}
          dims={dims}
          coordinates={coordinates}
          onPick={pickElement}
        />
        {trace && (
          <Transport {...playhead} position={position} steps={trace.steps} onChange={setPlayhead} />
        )}
      </div>
      <Objections texts={[...survey.objections, ...remarks.filter((text) => text !== undefined)]} />
      <div className="workings" aria-busy={isBusy}>
        <FigureGrid>
          {cardsFor(dataset, survey.datasets, footprint, trace).map((card) => (
            <MemoryCard
              key={card.key}
              card={card}
              moment={moment}
              needed={
                card.dataset?.role === "scratch" || !card.dataset || item !== (author?.item ?? 0)
                  ? undefined
                  : footprint?.get(card.name)
              }
              picking={
                card.dataset === dataset ? { coordinates, onPick: pickElement, tiles } : undefined
              }
            />
          ))}
          {author && <GroupCard author={author} moment={moment} onPick={pickItem} />}
        </FigureGrid>
        <div className="commentary" aria-live={playhead.isPlaying ? "off" : "polite"}>
          {trace && position > 0 ? (
            <StepCommentary trace={trace} position={position} item={item} />
          ) : (
            <ElementCommentary
              target={target}
              coordinates={coordinates}
              author={author}
              item={item}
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
