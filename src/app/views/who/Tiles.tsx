// The borders between work-groups' tiles, in the slice that is shown.

import { type ReactElement, useMemo } from "react";
import { type Authorship, NOBODY } from "../../../driver/data/authors.ts";
import type { ArrayDim } from "../../../ir/array.ts";
import { nth } from "../../../ir/assert.ts";
import { bordersPath } from "../picture/cells.ts";
import { boxOf, slicer } from "../picture/sheet.ts";
import { useCut } from "../picture/use-sheets.ts";
import { Line } from "./marks.tsx";

interface Props {
  readonly authorship: Authorship;
  readonly dims: readonly ArrayDim[];
  readonly at: readonly number[];
}

export function Tiles({ authorship, dims, at }: Props): ReactElement {
  const cut = useCut(dims, { at, isColour: false });
  const path = useMemo(() => {
    const offsetsAt = slicer(dims, cut);
    return bordersPath(
      boxOf(dims),
      (point) => authorship.groups[nth(offsetsAt(point), 0)] ?? NOBODY,
    );
  }, [authorship, dims, cut]);
  return <Line kind="tiles" path={path} />;
}
