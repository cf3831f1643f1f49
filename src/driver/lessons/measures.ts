// What a goal can measure of one simulated run. docs/lessons.md lists these for teachers.

import type { Module } from "../../ir/module.ts";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import type { Counters, KernelProfile } from "../../simulator/observe/profiler.ts";
import type { TraceEvent } from "../../validate/runner/device-session.ts";

export interface Observations {
  readonly module: Module;
  readonly trace: readonly TraceEvent[];
  readonly profiles: readonly KernelProfile[];
}

interface Measure {
  /** Fits the start of a goal's sentence. */
  readonly label: string;
  readonly read: (run: Observations) => number;
}

type Launch = Extract<TraceEvent, { kind: "launch" }>;

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function product(values: readonly number[]): number {
  return values.reduce((total, value) => total * value, 1);
}

function counter(label: string, name: keyof Counters): Measure {
  return { label, read: ({ profiles }) => sum(profiles.map(({ counters }) => counters[name])) };
}

function launchesOf({ trace }: Observations): Launch[] {
  return trace.filter((event) => event.kind === "launch");
}

function workItemsOf({ groups, groupSize }: Launch): number {
  return product(groups) * product(groupSize);
}

/** It is 0 if there is no launch. */
function smallest(label: string, sizeOf: (launch: Launch) => number): Measure {
  return {
    label,
    read(run) {
      const sizes = launchesOf(run).map(sizeOf);
      return sizes.length === 0 ? 0 : sizes.reduce((a, b) => Math.min(a, b));
    },
  };
}

function copySizes({ trace }: Observations): number[] {
  return trace.flatMap((event) => (event.kind === "copy" ? event.bytes : []));
}

function countHostStages({ module }: Observations): number {
  const written = statementsOf(module.host).flatMap((stmt) =>
    stmt.kind === "store" || stmt.kind === "atomic" ? stmt.buffer : [],
  );
  return new Set(written).size;
}

export const MEASURES = {
  hostStages: { label: "Stages computed on the host", read: countHostStages },
  launches: { label: "Kernel launches", read: (run) => launchesOf(run).length },
  workItems: { label: "Work-items", read: (run) => sum(launchesOf(run).map(workItemsOf)) },
  smallestLaunch: smallest("Work-items in the smallest launch", workItemsOf),
  smallestGroup: smallest("Work-items in a group", ({ groupSize }) => product(groupSize)),
  copies: { label: "Copies", read: (run) => copySizes(run).length },
  bytesCopied: { label: "Bytes copied", read: (run) => sum(copySizes(run)) },
  globalLoads: counter("Global loads", "globalLoads"),
  globalStores: counter("Global stores", "globalStores"),
  globalBytes: counter("Bytes of global traffic", "globalBytes"),
  globalRequests: counter("Warp requests", "globalRequests"),
  globalTransactions: counter("Memory transactions", "globalTransactions"),
  localLoads: counter("Local loads", "localLoads"),
  localStores: counter("Local stores", "localStores"),
  bankConflicts: counter("Bank conflicts", "bankConflicts"),
  atomics: counter("Atomic operations", "atomics"),
  divergentBranches: counter("Divergent branches", "divergentBranches"),
  idleWorkItems: counter("Idle work-items", "idleWorkItems"),
  recomputedValues: counter("Recomputed values", "recomputedValues"),
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
