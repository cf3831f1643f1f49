// A kernel's launch, its memory and its intensity, after any warning about a device's limits.

import { Info, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { KernelCard } from "../../../driver/inspect/profile.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { formatBytes, formatGrid, formatNumber, plural } from "../format.ts";

/** A name, a value, and what follows the value. */
function factsOf(card: KernelCard): (readonly [string, string, string])[] {
  const { groups, groupSize, launches, localBytes, privateBytes, barriers, operations } = card;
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
    ["Private arrays", formatBytes(privateBytes), "for each work-item"],
    ["Barriers", formatNumber(barriers), "passed by a work-item"],
    ["Intensity", formatNumber(operations / card.counters.globalBytes), "operations a global byte"],
  ];
}

export function Shape({ card }: { readonly card: KernelCard }): ReactElement {
  return (
    <div className="kernel-shape">
      {card.warnings.map(({ isPassed, text }) => (
        <p key={text} className="limit" data-passed={isPassed}>
          {isPassed ? <TriangleAlert size={14} /> : <Info size={14} />}
          {text}
        </p>
      ))}
      <dl>
        {factsOf(card).map(([name, value, unit]) => (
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
