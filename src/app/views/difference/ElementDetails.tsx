// One element of a mismatch: its coordinates, its two values, and who wrote it.

import type { ReactElement } from "react";
import {
  type ElementReport,
  elementAt,
  type Mismatch,
  nextWrong,
} from "../../../driver/mismatch.ts";
import { KERNELS_FILE } from "../../../driver/report.ts";
import { describeWorkItem } from "../../../simulator/findings.ts";
import type { Writer as Side } from "../../../validate/runner/device-session.ts";
import { showScalar } from "../../../validate/verdict/summary.ts";
import { revealInKernels } from "../../state/kernels.ts";
import { Coordinates } from "../picture/Coordinates.tsx";

const STANDING_WORDS = {
  unused: "no output depends on it",
  exact: "exact",
  "within-rounding": "within rounding",
  inconclusive: "inconclusive",
  wrong: "wrong",
};

function Writer({ writer, side }: Pick<ElementReport, "writer"> & { side: Side }): ReactElement {
  if (!writer) {
    return <dd>{side === "device" ? "no work-item" : "the host program"}</dd>;
  }
  const { kernel, start, code } = writer;
  return (
    <dd>
      <p>
        {describeWorkItem(writer)}, in <code>{kernel}</code>
      </p>
      <button type="button" className="place" title={code} onClick={() => revealInKernels(start)}>
        {KERNELS_FILE}:{start.line} <code>{code}</code>
      </button>
    </dd>
  );
}

interface Props {
  readonly mismatch: Mismatch;
  readonly coordinates: readonly number[];
  readonly onPick: (coordinates: readonly number[]) => void;
}

export function ElementDetails({ mismatch, coordinates, onPick }: Props): ReactElement {
  const { type, dims } = mismatch.actual;
  const { standing, expected, actual, writer } = elementAt(mismatch, coordinates);
  return (
    <fieldset className="element" aria-label="Element">
      <div className="coordinates">
        <Coordinates axes={mismatch.axes} dims={dims} coordinates={coordinates} onPick={onPick} />
        {mismatch.wrongCount > 1 && (
          <button type="button" onClick={() => onPick(nextWrong(mismatch, coordinates))}>
            Next wrong
          </button>
        )}
      </div>
      <dl aria-live="polite">
        <dt>Element</dt>
        <dd>
          <code>{`${mismatch.name}(${coordinates.join(", ")})`}</code>{" "}
          <span data-standing={standing}>{STANDING_WORDS[standing]}</span>
        </dd>
        <dt>Expected</dt>
        <dd>{standing === "unused" ? "anything" : <code>{showScalar(type, expected)}</code>}</dd>
        <dt>Actual</dt>
        <dd>
          <code>{showScalar(type, actual)}</code>
        </dd>
        <dt>Written by</dt>
        <Writer writer={writer} side={mismatch.writtenOn} />
      </dl>
    </fieldset>
  );
}
