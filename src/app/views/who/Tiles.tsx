// The work-groups' tiles in the slice that is shown, tinted so that neighbours differ.

import { type ReactElement, useMemo } from "react";
import { type Authorship, NOBODY, type WorkGroup } from "../../../driver/data/authors.ts";
import type { ArrayDim } from "../../../ir/array.ts";
import { nth } from "../../../ir/assert.ts";
import { bordersPath, Cells } from "../picture/cells.ts";
import { boxOf, pointsIn, slicer } from "../picture/sheet.ts";
import { useCut } from "../picture/use-sheets.ts";
import type { Point } from "../picture/viewport.ts";
import { Line } from "./marks.tsx";

interface Props {
  readonly groups: readonly WorkGroup[];
  readonly authorship: Authorship;
  readonly dims: readonly ArrayDim[];
  readonly at: readonly number[];
}

const TINTS = [0, 1, 2, 3];

function tintOf({ launch, group: [x = 0, y = 0] }: WorkGroup): number {
  return (x % 2) + 2 * ((y + launch) % 2);
}

export function Tiles({ groups, authorship, dims, at }: Props): ReactElement {
  const cut = useCut(dims, { at, isColour: false });
  return useMemo(() => {
    const box = boxOf(dims);
    const offsetsAt = slicer(dims, cut);
    const offsetAt = (point: Point): number => nth(offsetsAt(point), 0);
    const ownerOf = (offset: number): number => authorship.groups[offset] ?? NOBODY;
    const written = pointsIn(box)
      .map(offsetAt)
      .filter((offset) => ownerOf(offset) !== NOBODY);
    return (
      <>
        {TINTS.map((tint) => {
          const offsets = written.filter((offset) => tintOf(nth(groups, ownerOf(offset))) === tint);
          return <path key={tint} className={`tint-${tint}`} d={new Cells(dims, offsets).area} />;
        })}
        <Line kind="tiles" path={bordersPath(box, (point) => ownerOf(offsetAt(point)))} />
      </>
    );
  }, [groups, authorship, dims, cut]);
}
