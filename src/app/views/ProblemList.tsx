// Diagnostics in full, each with a way to its line and, if it has one, its fix.

import { CircleX, Info, TriangleAlert, WandSparkles } from "lucide-react";
import type { ReactElement } from "react";
import type { Located } from "../../driver/report.ts";
import { nth } from "../../ir/assert.ts";
import { applyFix } from "../state/files.ts";
import { useStore } from "../state/store.ts";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };

interface Props {
  readonly diagnostics: readonly Located[];
  /** Brings a diagnostic's file to the front. */
  readonly onReveal: (file: string) => void;
}

/** A note with the code of what it follows is part of that, as the other access of a race is. */
function groupsOf(diagnostics: readonly Located[]): Located[][] {
  const groups: Located[][] = [];
  for (const diagnostic of diagnostics) {
    const last = groups.at(-1);
    const [head] = last ?? [];
    if (
      diagnostic.severity === "note" &&
      head?.severity !== "note" &&
      head?.code === diagnostic.code
    ) {
      last?.push(diagnostic);
    } else {
      groups.push([diagnostic]);
    }
  }
  const isError = (group: readonly Located[]): boolean => nth(group, 0).severity === "error";
  return groups.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
}

function placeOf({ file, start }: Located): string {
  return `${file}:${start.line}:${start.column}`;
}

export function ProblemList({ diagnostics, onReveal }: Props): ReactElement {
  const reveal = (diagnostic: Located): void => {
    onReveal(diagnostic.file);
    useStore.setState({ revealed: diagnostic });
  };
  const entry = (diagnostic: Located, index: number): ReactElement => (
    <div key={index}>
      <p>{diagnostic.message}</p>
      <button type="button" className="place" onClick={() => reveal(diagnostic)}>
        {placeOf(diagnostic)}
      </button>
      {diagnostic.fix && (
        <button type="button" onClick={() => applyFix(diagnostic)}>
          <WandSparkles size={13} />
          {diagnostic.fix.title}
        </button>
      )}
    </div>
  );
  return (
    <ul className="problems" aria-label="Problems">
      {groupsOf(diagnostics).map((group, index) => {
        const { severity } = nth(group, 0);
        const Icon = ICONS[severity];
        return (
          <li key={index} data-severity={severity}>
            <Icon size={15} role="img" aria-label={severity} />
            <div>{group.map(entry)}</div>
          </li>
        );
      })}
    </ul>
  );
}
