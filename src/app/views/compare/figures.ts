// The figures by which two results are compared. Less is better in each, other things being equal.

import type { KernelCard, Profile } from "../../../driver/inspect/profile.ts";
import type { Timeline } from "../../../driver/inspect/timeline.ts";
import type { RunEvent } from "../../../validate/runner/device-session.ts";
import { totalsOf } from "../data-flow/steps.ts";
import { formatBytes, formatNumber, formatTime } from "../format.ts";
import { COUNTER_NAMES } from "../kernel-card/counter-names.ts";

export interface Measured {
  readonly profile?: Profile;
  readonly timeline?: Timeline;
}

export interface Row {
  readonly name: string;
  readonly pinned: string;
  readonly current: string;
  /** Such as `−67%` or `×3`. Empty if there is none to speak of. */
  readonly change: string;
  readonly direction?: "less" | "more";
}

export interface Section {
  readonly title: string;
  readonly rows: readonly Row[];
}

interface Figure {
  readonly name: string;
  readonly of: (measured: Measured) => number | undefined;
  readonly format: (value: number) => string;
  /** How far a measurement may be off. */
  readonly noise?: (measured: Measured) => number;
}

/** The least that a browser's clock can tell apart. */
const TICK_MS = 0.1;

function timed(name: string, kind: RunEvent["kind"]): Figure {
  const sum = ({ events }: Timeline, key: "ms" | "spreadMs"): number =>
    events.reduce((total, each) => total + (each.event.kind === kind ? each[key] : 0), 0);
  return {
    name,
    of: ({ timeline }) => timeline && sum(timeline, "ms"),
    format: formatTime,
    noise: ({ timeline }) => (timeline ? sum(timeline, "spreadMs") + TICK_MS : 0),
  };
}

function traced(
  name: string,
  key: "launches" | "copiedBytes" | "allocatedBytes",
  format: Figure["format"],
): Figure {
  return { name, of: ({ timeline }) => timeline && totalsOf(timeline)[key], format };
}

function perOutput(name: string, count: (card: KernelCard) => number): Figure {
  const of: Figure["of"] = ({ profile }) =>
    profile && profile.kernels.reduce((sum, card) => sum + count(card), 0) / profile.outputElements;
  return { name, of, format: formatNumber };
}

const FIGURES: readonly (readonly [string, readonly Figure[]])[] = [
  [
    "One run",
    [
      timed("Kernel time", "launch"),
      timed("Copy time", "copy"),
      timed("Host time, in JavaScript", "compute"),
      traced("Launches", "launches", formatNumber),
      traced("Bytes copied", "copiedBytes", formatBytes),
      traced("Device memory", "allocatedBytes", formatBytes),
      {
        name: "Local memory, at most",
        of: ({ profile }) => profile && Math.max(0, ...profile.kernels.map((k) => k.localBytes)),
        format: formatBytes,
      },
    ],
  ],
  ["For each output element", COUNTER_NAMES.map(({ name, of }) => perOutput(name, of))],
];

function describeChange(before: number, after: number): string {
  if (before === 0) {
    return "new";
  }
  const percent = Math.round(100 * (after / before - 1));
  if (percent >= 100) {
    return `×${formatNumber(after / before)}`;
  }
  return `${after < before ? "−" : "+"}${Math.abs(percent) || "<1"}%`;
}

function rowOf({ name, of, format, noise }: Figure, pinned: Measured, current: Measured): Row[] {
  const [before, after] = [of(pinned), of(current)];
  if (!before && !after) {
    return [];
  }
  const show = (value: number | undefined): string => (value === undefined ? "–" : format(value));
  const row = { name, pinned: show(before), current: show(after), change: "" };
  if (before === undefined || after === undefined || after === before) {
    return [row];
  }
  const direction = after < before ? "less" : "more";
  if (noise && Math.abs(after - before) <= noise(pinned) + noise(current)) {
    return [{ ...row, change: "in the noise" }];
  }
  return [{ ...row, change: describeChange(before, after), direction }];
}

/** Leaves out what is zero in both. */
export function compareFigures(pinned: Measured, current: Measured): Section[] {
  return FIGURES.map(([title, figures]) => ({
    title,
    rows: figures.flatMap((figure) => rowOf(figure, pinned, current)),
  })).filter(({ rows }) => rows.length > 0);
}

/** Why the figures of one run cannot be compared, if there is a reason. */
export function caveatOf({ timeline: a }: Measured, { timeline: b }: Measured): string | undefined {
  if (a && b && a.device.kind !== b.device.kind) {
    return "One ran on WebGPU and one on the simulator, so their times cannot be compared.";
  }
  const [before, after] = [a?.problem.join(", "), b?.problem.join(", ")];
  return a && b && before !== after
    ? `The arguments differ: ${before} when pinned, and ${after} now.`
    : undefined;
}
