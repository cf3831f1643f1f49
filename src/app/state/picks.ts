// All that the user has set inside the panes and the panels. It outlasts a closed panel and travels
// in links, so a view must not assume that a pick fits the result that it shows.

import * as v from "valibot";
import { create } from "zustand";
import { lenientObject } from "./lenient.ts";

const Whole = v.pipe(v.number(), v.safeInteger());
const Count = v.pipe(Whole, v.minValue(0));
const Coordinates = v.pipe(v.array(Whole), v.readonly());
const Place = v.pipe(v.number(), v.minValue(-(2 ** 32)), v.maxValue(2 ** 32));
const Length = v.pipe(Place, v.minValue(2 ** -32));
const Texts = v.pipe(v.array(v.string()), v.readonly());
const Files = v.pipe(
  v.array(v.object({ name: v.string(), text: v.string() })),
  v.nonEmpty(),
  v.readonly(),
);

const Tried = v.object({
  trial: v.object({
    description: v.string(),
    isWritten: v.boolean(),
    seconds: v.optional(Length),
    rejection: v.optional(v.string()),
  }),
  isBest: v.boolean(),
  device: v.optional(v.string()),
  problem: Texts,
});

export type Tried = v.InferOutput<typeof Tried>;

/** Values by what each is about, such as one picture at one size. The newest is last. */
function table<Value>(value: v.GenericSchema<Value>): v.GenericSchema<[string, Value][]> {
  return v.array(v.tuple([v.string(), value]));
}

const TABLES = {
  paneShares: table(v.array(Length)),
  zooms: table(v.object({ left: Place, top: Place, width: Length, height: Length })),
  points: table(v.object({ x: Whole, y: Whole })),
  elements: table(Coordinates),
  steps: table(Count),
  /** The first line in sight in an editor, and the length of the text that it is a line of. */
  scrolls: table(v.object({ line: Count, length: Count })),
  isUnfolded: table(v.boolean()),
};

export const PicksSchema = lenientObject({
  ...TABLES,
  changesAgainst: v.string(),
  pass: v.string(),
  kernel: v.string(),
  comparedText: v.string(),
  dataStage: v.string(),
  dataTouched: v.string(),
  dataInColour: v.boolean(),
  dataShowsInlined: v.boolean(),
  whoStage: v.string(),
  whoElement: v.object({ coordinates: Coordinates, item: v.optional(Count) }),
  listsLessons: v.boolean(),
  tuneSide: Count,
  tuning: v.object({
    /** The files that the proposal would replace. */
    base: Files,
    proposal: v.optional(v.object({ files: Files, notes: Texts })),
    progress: v.array(Tried),
  }),
});

export type Picks = v.InferOutput<typeof PicksSchema>;

type TableName = keyof typeof TABLES;
type Entry<Name extends TableName> = v.InferOutput<(typeof TABLES)[Name]>[number][1];

/** Keeps links short. */
const MOST_ENTRIES = 24;

export const usePicks = create<Picks>(() => ({}));

/** As `useState`, starting from undefined. */
export function usePick<Name extends keyof Picks>(
  name: Name,
): [Picks[Name], (value: Picks[Name]) => void] {
  return [usePicks((picks) => picks[name]), (value) => usePicks.setState({ [name]: value })];
}

export interface PickTable<Value> {
  readonly get: (about: string) => Value | undefined;
  readonly set: (about: string, value: Value | undefined) => void;
}

export function pickTable<Name extends TableName>(name: Name): PickTable<Entry<Name>> {
  const entries = (): [string, Entry<Name>][] =>
    (usePicks.getState()[name] ?? []) as [string, Entry<Name>][];
  return {
    get: (about) => entries().find(([key]) => key === about)?.[1],
    set(about, value) {
      const others = entries().filter(([key]) => key !== about);
      const all = value === undefined ? others : [...others, [about, value]];
      usePicks.setState({ [name]: all.slice(-MOST_ENTRIES) });
    },
  };
}

/** Also renders again when the table changes. */
export function usePickTable<Name extends TableName>(name: Name): PickTable<Entry<Name>> {
  usePicks((picks) => picks[name]);
  return pickTable(name);
}

/** As `usePick`, but undefined again whenever it is about something new. */
export function usePickAbout<Name extends TableName>(
  name: Name,
  about: string,
): [Entry<Name> | undefined, (value: Entry<Name> | undefined) => void] {
  const { get, set } = usePickTable(name);
  return [get(about), (value) => set(about, value)];
}
