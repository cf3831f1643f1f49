// The verdicts, times and counters of the pinned result and the current one, side by side.

import { LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";
import type { Result } from "../../state/pinned.ts";
import { caveatOf, compareFigures } from "./figures.ts";

interface Props {
  readonly pinned: Result;
  readonly current: Result;
  readonly isMeasuring: boolean;
}

export function FigureTable({ pinned, current, isMeasuring }: Props): ReactElement {
  const caveat = caveatOf(pinned, current);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="figure-side" tabIndex={0}>
      {caveat && <p className="footnote">{caveat}</p>}
      <table className="table" aria-label="Figures">
        <thead>
          <tr>
            <th>Figure</th>
            <th>Pinned</th>
            <th>{isMeasuring && <LoaderCircle size={11} className="spin" />} Current</th>
            <th>Change</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Verdict</th>
            <td>{pinned.verdict?.replace("-", " ")}</td>
            <td>{current.verdict?.replace("-", " ") ?? "–"}</td>
            <td />
          </tr>
        </tbody>
        {compareFigures(pinned, current).map(({ title, rows }) => (
          <tbody key={title}>
            <tr>
              <th scope="rowgroup" colSpan={4}>
                {title}
              </th>
            </tr>
            {rows.map((row) => (
              <tr key={row.name}>
                <th scope="row">{row.name}</th>
                <td>{row.pinned}</td>
                <td>{row.current}</td>
                <td data-direction={row.direction}>{row.change}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
