// The simulator's counters for a whole kernel, and for each line that touches memory or branches.

import type { ReactElement } from "react";
import type { KernelCard } from "../../../driver/inspect/profile.ts";
import type { Counters } from "../../../simulator/observe/profiler.ts";
import { pointingAt } from "../../state/focus.ts";
import { revealInKernels } from "../../state/kernels.ts";
import { useKernelLinks } from "../../state/linked.ts";
import { formatNumber } from "../format.ts";
import { useStageClass } from "../stage-colors.tsx";
import { COUNTER_NAMES } from "./counter-names.ts";

interface CounterProps {
  readonly card: KernelCard;
  readonly outputElements: number;
}

export function CounterTable({ card, outputElements }: CounterProps): ReactElement {
  return (
    <table className="table" aria-label="Counters">
      <thead>
        <tr>
          <th>Counter</th>
          <th>Total</th>
          <th title="For each element of the pipeline's outputs">Per output</th>
        </tr>
      </thead>
      <tbody>
        {COUNTER_NAMES.map(({ name, meaning, of }) => (
          <tr key={name} className={of(card) === 0 ? "muted" : undefined} title={meaning}>
            <th scope="row">{name}</th>
            <td>{formatNumber(of(card))}</td>
            <td>{formatNumber(of(card) / outputElements)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const LINE_COLUMNS: readonly (readonly [string, (counters: Counters) => number])[] = [
  ["Global accesses", (each) => each.globalLoads + each.globalStores],
  ["Segments a request", (each) => each.globalTransactions / (each.globalRequests || 1)],
  ["Local accesses", (each) => each.localLoads + each.localStores],
  ["Bank conflicts", (each) => each.bankConflicts],
  ["Atomics", (each) => each.atomics],
  ["Divergent branches", (each) => each.divergentBranches],
  ["Items that skip it", (each) => each.idleWorkItems],
];

interface LineProps {
  readonly card: KernelCard;
  /** That of the kernels. */
  readonly text: string;
}

export function LineTable({ card: { lines }, text }: LineProps): ReactElement {
  const links = useKernelLinks();
  const stageClassOf = useStageClass();
  const code = text.split("\n");
  const columns = LINE_COLUMNS.filter(([, of]) => lines.some(({ counters }) => of(counters) > 0));
  return (
    <table className="table line-counters" aria-label="Counters by line">
      <thead>
        <tr>
          <th>Line</th>
          {columns.map(([name]) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(({ line, counters }) => {
          const link = links?.[line - 1];
          return (
            <tr key={line}>
              <th scope="row">
                <button
                  type="button"
                  className={`code-line ${stageClassOf(link?.func)}`}
                  {...pointingAt(link && { kind: "line", link })}
                  onClick={() => revealInKernels({ line, column: 1 })}
                >
                  <span className="muted">{line}</span>
                  <code>{code[line - 1]?.trim()}</code>
                </button>
              </th>
              {columns.map(([name, of]) => (
                <td key={name}>{of(counters) > 0 && formatNumber(of(counters))}</td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
