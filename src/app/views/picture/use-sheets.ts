// Sheets that are drawn again only when their values or their slice change, not at every pick.

import { useMemo } from "react";
import type { ArrayDim } from "../../../ir/array.ts";
import type { Scale, Values } from "./scale.ts";
import {
  type Compared,
  type Cut,
  differenceSheet,
  movedTo,
  type Sheet,
  valueSheet,
} from "./sheet.ts";

/** The same object for as long as it means the same slice. */
export function useCut(dims: readonly ArrayDim[], { at, isColour }: Cut): Cut {
  const corner = JSON.stringify(movedTo(dims, at, { x: -Infinity, y: -Infinity }));
  return useMemo(() => ({ at: JSON.parse(corner), isColour }), [corner, isColour]);
}

export function useValueSheet({ actual, standings }: Values, scale: Scale, wanted: Cut): Sheet {
  const cut = useCut(actual.dims, wanted);
  return useMemo(
    () => valueSheet({ actual, standings }, scale, cut),
    [actual, standings, scale, cut],
  );
}

export function useDifferenceSheet({ actual, expected, standings }: Compared, wanted: Cut): Sheet {
  const cut = useCut(actual.dims, wanted);
  return useMemo(
    () => differenceSheet({ actual, expected, standings }, cut),
    [actual, expected, standings, cut],
  );
}
