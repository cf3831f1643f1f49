// The counters that the panels show, each with what it means.

import type { KernelCard } from "../../../driver/inspect/profile.ts";
import type { Counters } from "../../../simulator/observe/profiler.ts";

export interface CounterName {
  readonly name: string;
  readonly meaning: string;
  readonly of: (card: KernelCard) => number;
}

function counter(key: keyof Counters, name: string, meaning: string): CounterName {
  return { name, meaning, of: ({ counters }) => counters[key] };
}

export const COUNTER_NAMES: readonly CounterName[] = [
  counter("globalLoads", "Global loads", "Reads of device memory. A vector is one."),
  counter("globalStores", "Global stores", "Writes to device memory. A vector is one."),
  counter("globalBytes", "Global bytes", "What those accesses ask for, before any cache."),
  counter(
    "globalTransactions",
    "Transactions",
    "The 128-byte segments that the accesses of warps touch. Coalesced accesses touch few.",
  ),
  counter("localLoads", "Local loads", "Reads of the work-group's memory."),
  counter("localStores", "Local stores", "Writes to the work-group's memory."),
  counter(
    "bankConflicts",
    "Bank conflicts",
    "Extra passes that local accesses need over 32 banks.",
  ),
  counter("atomics", "Atomics", "Indivisible updates of memory."),
  {
    name: "Operations",
    meaning: "Arithmetic on floats and on values from memory. That on indices is left out.",
    of: ({ operations }) => operations,
  },
  counter("divergentBranches", "Divergent branches", "Tests at which a warp's work-items part."),
  counter("idleWorkItems", "Idle work-items", "Those that store nothing."),
  counter("recomputedValues", "Recomputed values", "Stores that repeat another work-item's work."),
];
