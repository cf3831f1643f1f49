// Runs the work-groups of a launch, one after another. Within a group, each work-item in turn runs
// to its next barrier, and none goes on until all have reached the same one.

import { nth } from "../../ir/assert.ts";
import type { Scalar } from "../../ir/type.ts";
import type { Observer } from "../observe/observer.ts";
import { type Machine, type Shape, volumeOf } from "./machine.ts";
import type { Region } from "./region.ts";

/** A barrier, as a work-item yields it. */
export interface Stop {
  readonly site: number;
  readonly fencesLocal: boolean;
  readonly fencesGlobal: boolean;
}

export type Arguments = readonly (Region | Scalar)[];

type Coroutine = Iterator<Stop, undefined>;

export interface CompiledKernel {
  /** Runs one work-item. If the kernel has barriers, it gives a coroutine that has yet to start. */
  readonly start: (args: Arguments) => Coroutine | undefined;
  readonly hasBarrier: boolean;
  /** Its `__local` variables. */
  readonly locals: readonly Region[];
  /** Each work-item's private memory. Without barriers, all use the first in turn. */
  readonly privates: Region[][];
}

export class Launch {
  readonly #machine: Machine;
  readonly #kernel: CompiledKernel;
  readonly #args: Arguments;
  readonly #shape: Shape;
  readonly #size: number;
  readonly #observer: Observer | undefined;

  constructor(
    machine: Machine,
    kernel: CompiledKernel,
    args: Arguments,
    shape: Shape,
    observer: Observer | undefined,
  ) {
    this.#machine = machine;
    this.#kernel = kernel;
    this.#args = args;
    this.#shape = shape;
    this.#size = volumeOf(shape.groupSize);
    this.#observer = observer;
  }

  run(onGroup?: (group: number, groups: number) => void): void {
    const { locals, privates, hasBarrier } = this.#kernel;
    const passed = this.#args.filter((arg) => typeof arg === "object");
    const shared = [...locals, ...passed.filter(({ layout }) => layout.space === "local")];
    while (privates.length < this.#size) {
      privates.push(hasBarrier ? [] : (privates[0] ?? []));
    }
    this.#machine.startLaunch(this.#shape);
    const groups = volumeOf(this.#shape.groups);
    for (let group = 0; group < groups; group++) {
      onGroup?.(group, groups);
      this.#machine.startGroup(group);
      for (const region of shared) {
        region.forget();
      }
      this.#runGroup();
    }
    this.#observer?.endLaunch();
  }

  #runGroup(): void {
    const machine = this.#machine;
    const coroutines: (Coroutine | undefined)[] = [];
    for (let phase = 0; ; phase++) {
      const stop = this.#runPhase(phase, coroutines);
      if (stop === undefined) {
        return;
      }
      if (stop.fencesLocal) {
        machine.localClock.startEpoch(this.#size);
      }
      if (stop.fencesGlobal) {
        machine.globalClock.startEpoch(this.#size);
      }
    }
  }

  /** Gives the barrier at which the group waits, unless it has finished. */
  #runPhase(phase: number, coroutines: (Coroutine | undefined)[]): Stop | undefined {
    const machine = this.#machine;
    const { start, privates } = this.#kernel;
    let first: Stop | undefined;
    let firstPath = 0;
    for (let item = 0; item < this.#size; item++) {
      machine.enter(item, privates[item] as Region[]);
      this.#observer?.resume(machine.workItem(item), item, phase);
      if (phase === 0) {
        coroutines[item] = start(this.#args);
      }
      const stop = coroutines[item]?.next().value;
      if (item === 0) {
        first = stop;
        firstPath = machine.path;
      } else if (stop !== undefined && (stop !== first || machine.path !== firstPath)) {
        machine.reporter.diverge(stop.site, machine.workItem(0), first?.site);
      } else if (stop === undefined && first !== undefined) {
        machine.enter(0, nth(privates, 0));
        machine.reporter.diverge(first.site, machine.workItem(item), undefined);
      }
    }
    return first;
  }
}
