// Diagnostics in full, each with a way to its line and, if it has one, its fix.

import { CircleX, Info, TriangleAlert, WandSparkles } from "lucide-react";
import type { ReactElement } from "react";
import type { Located } from "../../driver/report.ts";
import { applyFix } from "../state/files.ts";
import { useStore } from "../state/store.ts";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };

interface Props {
  readonly diagnostics: readonly Located[];
  /** Brings a diagnostic's file to the front. */
  readonly onReveal: (file: string) => void;
}

export function ProblemList({ diagnostics, onReveal }: Props): ReactElement {
  const reveal = (diagnostic: Located): void => {
    onReveal(diagnostic.file);
    useStore.setState({ revealed: diagnostic });
  };
  const errorsFirst = diagnostics.toSorted(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );
  return (
    <ul className="problems" aria-label="Problems">
      {errorsFirst.map((diagnostic) => {
        const { severity, message, file, start, fix } = diagnostic;
        const Icon = ICONS[severity];
        const place = `${file}:${start.line}:${start.column}`;
        return (
          <li key={`${place} ${message}`} data-severity={severity}>
            <Icon size={15} role="img" aria-label={severity} />
            <div>
              <p>{message}</p>
              <button type="button" className="place" onClick={() => reveal(diagnostic)}>
                {place}
              </button>
              {fix && (
                <button type="button" onClick={() => applyFix(diagnostic)}>
                  <WandSparkles size={13} />
                  {fix.title}
                </button>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
