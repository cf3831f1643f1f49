// A kernel's launch, its memory and its intensity, after any warning about a device's limits.

import { Info, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { KernelFacts } from "../../../driver/inspect/kernel-facts.ts";
import type { KernelCard } from "../../../driver/inspect/profile.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { formatBytes, formatGrid, formatNumber, plural } from "../format.ts";

interface Props {
  readonly facts: KernelFacts;
  /** Absent until the simulator has run the kernel. */
  readonly card: KernelCard | undefined;
}

const UNCOUNTED = "…";

/** A name, a value, and what follows the value. */
function rowsOf({ facts, card }: Props): (readonly [string, string, string])[] {
  const { groups, groupSize, launches, localBytes, privateBytes } = facts;
  const barriers = card ? formatNumber(card.barriers) : UNCOUNTED;
  const intensity = card ? formatNumber(card.operations / card.counters.globalBytes) : UNCOUNTED;
  const items = groupSize.reduce((total, size) => total * size, 1);
  const warps = plural(Math.ceil(items / WARP_SIZE), "warp");
  const times = launches === 1 ? "" : ` in the first of ${launches} launches`;
  return [
    [
      "Grid",
      formatGrid(groups),
      `work-group${groups.every((count) => count === 1) ? "" : "s"}${times}`,
    ],
    ["Work-group", formatGrid(groupSize), `work-item${items === 1 ? "" : "s"}, in ${warps}`],
    ["Local memory", formatBytes(localBytes), "for each group"],
    ["Private memory", formatBytes(privateBytes), "in arrays; scalars not counted"],
    ["Barriers", barriers, "passed by a work-item"],
    ["Intensity", intensity, "operations a global byte"],
  ];
}

export function Shape(props: Props): ReactElement {
  return (
    <div className="kernel-shape">
      {props.facts.warnings.map(({ isPassed, text }) => (
        <p key={text} className="limit" data-passed={isPassed}>
          {isPassed ? <TriangleAlert size={14} /> : <Info size={14} />}
          {text}
        </p>
      ))}
      <dl>
        {rowsOf(props).map(([name, value, unit]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <strong>{value}</strong> <span className="muted">{unit}</span>
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
