// The work-group itself, a dot for each work-item. Those that take part in a step are lit, and the
// picked work-item's warp has its lanes' colours.

import { type ReactElement, useMemo } from "react";
import { rowsFor } from "../../../driver/data/axes.ts";
import { counted } from "../../../driver/data/playback.ts";
import { nth } from "../../../ir/assert.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { denseShape } from "../../../validate/problem/shapes.ts";
import { usePickAbout } from "../../state/picks.ts";
import { bordersPath, Cells } from "../picture/cells.ts";
import { Figure } from "../picture/Figure.tsx";
import { boxOf, type Sheet } from "../picture/sheet.ts";
import { clamp, type Point, widened } from "../picture/viewport.ts";
import type { Moment } from "./MemoryCard.tsx";
import { laneColour } from "./marks.tsx";
import type { Author } from "./targets.ts";

interface Props {
  readonly author: Author;
  readonly moment: Moment;
  readonly onPick: (item: number) => void;
}

export function GroupCard({ author, moment, onPick }: Props): ReactElement {
  const { group, groupSize } = author;
  const { trace, position, item } = moment;
  const count = groupSize.reduce((product, size) => product * size);
  const isFlat = count === groupSize[0];
  const [width = 1, height = 1] = isFlat
    ? rowsFor(count)
    : [nth(groupSize, 0), count / nth(groupSize, 0)];
  const [view, setView] = usePickAbout("zooms", `Work-group ${groupSize}`);
  const dims = useMemo(() => denseShape([width, height]), [width, height]);
  const sheet = useMemo((): Sheet => {
    const pixels = new Uint8ClampedArray(4 * width * height);
    return { kind: "image", box: boxOf(dims), pixels, textAt: () => [] };
  }, [dims, width, height]);

  const itemAt = ({ x, y }: Point): number =>
    Math.min(clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1), count - 1);
  const warpOf = (each: number): number => Math.floor(each / WARP_SIZE);
  const step = position > 0 ? trace?.steps[position - 1] : undefined;
  const all = [...Array(count).keys()];
  const active = step && step.kind !== "barrier" ? [...step.items] : all;
  const lanes =
    step?.kind === "barrier" ? [] : active.filter((each) => warpOf(each) === warpOf(item));
  const dots = (items: readonly number[]): string => new Cells(dims, items).dots;
  return (
    <Figure
      name="Work-group"
      note={`(${group.group.slice(0, group.rank).join(", ")})`}
      sheet={sheet}
      home={widened(sheet.box, 1)}
      view={view}
      onView={setView}
      cursor={{ x: item % width, y: Math.floor(item / width) }}
      onPick={(point) => onPick(itemAt(point))}
      marks={
        <g className="items">
          <path className="warps" d={bordersPath(sheet.box, (point) => warpOf(itemAt(point)))} />
          <path className="idle" d={dots(all)} />
          <path className={step?.kind ?? "resting"} d={dots(active)} />
          {lanes.map((each) => (
            <path key={each} stroke={laneColour(each % WARP_SIZE)} d={dots([each])} />
          ))}
        </g>
      }
      footer={
        <span>
          {groupSize.join("×").replace(/(×1)+$/, "")} work-items in{" "}
          {counted(Math.ceil(count / WARP_SIZE), "warp")}
        </span>
      }
    />
  );
}
