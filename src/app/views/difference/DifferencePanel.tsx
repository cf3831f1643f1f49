// Opens below the panes on a wrong result, with the first stage that differs from the reference.

import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { Mismatch } from "../../../driver/mismatch.ts";
import { nth } from "../../../ir/assert.ts";
import { useStore } from "../../state/store.ts";
import { IconButton } from "../Pane.tsx";
import { ElementDetails } from "./ElementDetails.tsx";
import { Figure } from "./Figure.tsx";
import { planeOf, sliceAt } from "./slice.ts";

const LAYERS = ["expected", "actual", "difference"] as const;

interface Props {
  readonly mismatch: Mismatch;
}

/** Each new mismatch starts at its first wrong element. Picks are clamped to what is shown. */
function usePick(mismatch: Mismatch): [readonly number[], (wanted: readonly number[]) => void] {
  const [picked, setPicked] = useState({ mismatch, coordinates: mismatch.first });
  const pick = (wanted: readonly number[]): void => {
    const coordinates = mismatch.actual.dims.map(({ min, extent }, dimension) =>
      Math.min(Math.max(nth(wanted, dimension), min), min + extent - 1),
    );
    setPicked({ mismatch, coordinates });
  };
  return [picked.mismatch === mismatch ? picked.coordinates : mismatch.first, pick];
}

function Inspector({ mismatch }: Props): ReactElement {
  const [coordinates, pick] = usePick(mismatch);
  const plane = planeOf(mismatch, coordinates);
  const slice = useMemo(() => sliceAt(mismatch, plane), [mismatch, plane]);
  const { dims } = mismatch.actual;
  const [left = 0, top = 0] = dims.map(({ min }) => min);
  const [x = 0, y = 0, ...outer] = coordinates;
  return (
    <div className="inspector">
      {dims.length > 0 && (
        <div className="figures">
          {LAYERS.map((layer) => (
            <Figure
              key={layer}
              slice={slice}
              layer={layer}
              isPlot={dims.length === 1}
              column={x - left}
              row={y - top}
              onPick={(column, row) => pick([left + column, top + row, ...outer])}
            />
          ))}
        </div>
      )}
      <ElementDetails mismatch={mismatch} coordinates={coordinates} onPick={pick} />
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
  const [isOpen, setOpen] = useState(true);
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
