// What the user has picked inside the panels. It outlasts a closed panel and travels in links, so a
// panel must not assume that a pick fits the result that it shows.

import * as v from "valibot";
import { create } from "zustand";

const Whole = v.pipe(v.number(), v.safeInteger());

export const PicksSchema = v.partial(
  v.object({
    pass: v.string(),
    kernel: v.string(),
    comparedText: v.string(),
    dataStage: v.string(),
    whoStage: v.string(),
    whoElement: v.object({
      coordinates: v.pipe(v.array(Whole), v.readonly()),
      item: v.optional(v.pipe(Whole, v.minValue(0))),
    }),
  }),
);

type Picks = v.InferOutput<typeof PicksSchema>;

export const usePicks = create<Picks>(() => ({}));

/** As `useState`, starting from undefined. */
export function usePick<Name extends keyof Picks>(
  name: Name,
): [Picks[Name], (value: Picks[Name]) => void] {
  return [usePicks((picks) => picks[name]), (value) => usePicks.setState({ [name]: value })];
}
