// Opens below the panes on a wrong result, with the first stage that differs from the reference.

import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactElement } from "react";
import { clampTo } from "../../../driver/data/axes.ts";
import type { Mismatch } from "../../../driver/mismatch.ts";
import { usePickAbout } from "../../state/picks.ts";
import { useStore } from "../../state/store.ts";
import { IconButton } from "../Pane.tsx";
import { DifferenceFigure, type Link, ValueFigure } from "../picture/array-figures.tsx";
import { ElementDetails } from "./ElementDetails.tsx";

interface Props {
  readonly mismatch: Mismatch;
}

/** Each new mismatch starts at its first wrong element. Picks are clamped to what is shown. */
function Inspector({ mismatch }: Props): ReactElement {
  const { name, func, first, wrongCount, usedCount, actual, expected, standings } = mismatch;
  const about = `Difference ${name} at ${first}, ${wrongCount} of ${usedCount}`;
  const [picked = first, pick] = usePickAbout("elements", about);
  const [view, onView] = usePickAbout("zooms", about);
  const at = clampTo(actual.dims, picked);
  const onPick = (wanted: readonly number[]): void => pick(clampTo(actual.dims, wanted));
  const link: Link = { at, onPick, isColour: false, view, onView };
  return (
    <div className="inspector">
      {actual.dims.length > 0 && (
        <div className="figures">
          <ValueFigure
            name="Expected"
            func={func}
            values={{ actual: expected, standings }}
            gauge={expected}
            link={link}
          />
          <ValueFigure name="Actual" func={func} values={mismatch} gauge={expected} link={link} />
          <DifferenceFigure name="Difference" compared={mismatch} link={link} />
        </div>
      )}
      <ElementDetails mismatch={mismatch} coordinates={at} onPick={onPick} />
    </div>
  );
}

function Finding({ mismatch }: Props): ReactElement {
  const { name, wrongCount, usedCount, earlier, isCropped } = mismatch;
  return (
    <p>
      <code>{name}</code> is the first stage that differs, in {wrongCount} of {usedCount} values.{" "}
      <span>
        {earlier.length > 0 && `Earlier stages agree: ${earlier.join(", ")}. `}
        {isCropped && "Only the part around the first of them is shown."}
      </span>
    </p>
  );
}

export function DifferencePanel(): ReactElement | undefined {
  const mismatch = useStore((state) => state.mismatch);
  const isPending = useStore((state) => state.outcome === undefined);
  const [isOpen = true, setOpen] = usePickAbout("isUnfolded", "Difference");
  return (
    mismatch && (
      <section className="pane difference" aria-label="Difference" aria-busy={isPending}>
        <div className="pane-head">
          <h2>Difference</h2>
          <Finding mismatch={mismatch} />
          <IconButton
            icon={isOpen ? ChevronDown : ChevronUp}
            label={isOpen ? "Collapse" : "Expand"}
            onClick={() => setOpen(!isOpen)}
          />
        </div>
        {isOpen && <Inspector mismatch={mismatch} />}
      </section>
    )
  );
}
