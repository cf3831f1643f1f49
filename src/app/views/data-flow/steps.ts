// A run's events as the rows of a timeline. What a host loop repeats shares one row.

import type { TimedEvent, Timing } from "../../../driver/inspect/timeline.ts";
import type { RunEvent } from "../../../validate/runner/device-session.ts";

export interface Step {
  /** The first of them. */
  readonly event: RunEvent;
  readonly count: number;
  readonly bytes: number;
  readonly ms: number;
  /** Where each of them starts and how long it lasts, as shares of the whole run. */
  readonly bars: readonly (readonly [start: number, length: number])[];
}

export interface Totals {
  readonly hostMs: number;
  readonly allocationMs: number;
  readonly copyMs: number;
  readonly kernelMs: number;
  readonly launches: number;
  readonly copiedBytes: number;
  readonly allocatedBytes: number;
}

function msOf(events: readonly TimedEvent[]): number {
  return events.reduce((total, { ms }) => total + ms, 0);
}

function bytesOf(events: readonly TimedEvent[]): number {
  return events.reduce((total, { event }) => total + ("bytes" in event ? event.bytes : 0), 0);
}

function keyOf(event: RunEvent): string {
  if (event.kind === "compute") {
    return `compute ${event.origin.func?.name}`;
  }
  if (event.kind === "launch") {
    return `launch ${event.kernel}`;
  }
  return JSON.stringify([event.kind, event.buffer, event.kind === "copy" && event.why]);
}

export function stepsOf({ events }: Pick<Timing, "events">): Step[] {
  const whole = msOf(events) || 1;
  const groups = new Map<string, (TimedEvent & { readonly start: number })[]>();
  let start = 0;
  for (const timed of events) {
    const group = groups.get(keyOf(timed.event)) ?? [];
    groups.set(keyOf(timed.event), group);
    group.push({ ...timed, start });
    start += timed.ms;
  }
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ event }) => ({
      event,
      count: group.length,
      bytes: bytesOf(group),
      ms: msOf(group),
      bars: group.map(({ start, ms }) => [start / whole, ms / whole] as const),
    })),
  );
}

export function totalsOf({ events }: Pick<Timing, "events">): Totals {
  const only = (kind: RunEvent["kind"]): TimedEvent[] =>
    events.filter(({ event }) => event.kind === kind);
  const [allocations, copies, launches] = [only("allocate"), only("copy"), only("launch")];
  return {
    hostMs: msOf(only("compute")),
    allocationMs: msOf(allocations),
    copyMs: msOf(copies),
    kernelMs: msOf(launches),
    launches: launches.length,
    copiedBytes: bytesOf(copies),
    allocatedBytes: bytesOf(allocations),
  };
}
