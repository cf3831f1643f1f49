// Lines up the accesses of a group's work-items, which the simulator ran one after another, as if
// they had run in step: each instruction once, with all the work-items that reach it.

import { nth } from "../../ir/assert.ts";
import type { TracedAccess } from "../../simulator/observe/tracer.ts";

/** One execution of one access in the text, in a list that keeps every work-item's order. */
interface Instruction {
  readonly accesses: TracedAccess[];
  previous?: Instruction;
}

/** Splits a list into stretches of neighbours that have the same key. */
function runsOf<Item>(items: readonly Item[], keyOf: (item: Item) => number): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(nth(last, 0)) === keyOf(item)) {
      last.push(item);
    } else {
      runs.push([item]);
    }
  }
  return runs;
}

function insertBefore(next: Instruction, instructions: readonly Instruction[]): void {
  for (const instruction of instructions) {
    instruction.previous = next.previous;
    next.previous = instruction;
  }
}

/** What only a later work-item does goes just before the next thing that an earlier one did too. */
function orderPhase(accesses: readonly TracedAccess[]): TracedAccess[][] {
  const ids = new Map<object, number>();
  const idOf = (thing: object): number => ids.get(thing) ?? ids.set(thing, ids.size).size - 1;
  const known = new Map<string, Instruction>();
  const end: Instruction = { accesses: [] };
  for (const own of runsOf(accesses, ({ item }) => item)) {
    let unplaced: Instruction[] = [];
    for (const access of own) {
      const key = `${idOf(access.site)} ${idOf(access.region)} ${access.path}`;
      const instruction = known.get(key) ?? { accesses: [] };
      if (known.has(key)) {
        insertBefore(
          instruction,
          unplaced.filter((other) => other !== instruction),
        );
        unplaced = [];
      } else {
        known.set(key, instruction);
        unplaced.push(instruction);
      }
      instruction.accesses.push(access);
    }
    insertBefore(end, unplaced);
  }
  const ordered: TracedAccess[][] = [];
  for (let instruction = end.previous; instruction; instruction = instruction.previous) {
    ordered.push(instruction.accesses);
  }
  return ordered.reverse();
}

/** For each stretch between barriers that has any, its instructions. */
export function orderSteps(accesses: readonly TracedAccess[]): TracedAccess[][][] {
  return runsOf(accesses, ({ phase }) => phase).map(orderPhase);
}
