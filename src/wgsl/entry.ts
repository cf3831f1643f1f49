// Writes the entry point: it works out each work-item's ids, and runs the phases with the barriers
// between them. Work-groups are dispatched in one dimension, and their invocations numbered in one,
// so that no limit on a single dimension applies.

import { defined, nth } from "../ir/assert.ts";
import type { Listing } from "../ir/listing.ts";
import type { Span } from "../ir/source.ts";
import type { Shape } from "./abi.ts";
import { Body, type Code } from "./code.ts";
import { scalarValue } from "./expressions.ts";
import { allSteps, type Phases, type Step, use } from "./phases.ts";
import { uint } from "./scalars.ts";
import { faultCode, GROUP_ITERATION_COST, type Scope, type Shader } from "./scope.ts";

/** How the work-items of a group are dealt out to invocations. */
export interface Deal {
  readonly items: number;
  readonly invocations: number;
  readonly itemsPerInvocation: number;
}

export function deal({ groupSize, maxInvocations }: Shape): Deal {
  const items = groupSize.reduce((product, size) => product * size, 1);
  const itemsPerInvocation = Math.ceil(items / maxInvocations);
  return { items, invocations: Math.ceil(items / itemsPerInvocation), itemsPerInvocation };
}

type BarrierStep = Step & { kind: "barrier" };

/** The barriers whose arrivals are counted, to find those that only part of a group reaches. */
export function watchedBarriers({ steps }: Phases): BarrierStep[] {
  return allSteps(steps)
    .filter((step) => step.kind === "barrier")
    .filter((step) => step.isConditional);
}

interface Entry extends Scope {
  readonly deal: Deal;
  readonly phaseNames: ReadonlyMap<Step, string>;
  readonly watched: readonly BarrierStep[];
  readonly isActive: () => Code;
}

export function translateEntry(
  shader: Shader,
  phases: Phases,
  phaseNames: ReadonlyMap<Step, string>,
  span: Span,
): Listing {
  const body = new Body(span);
  const scope = { ...shader, body };
  const isActive = (): Code => `${scalarValue(scope, use(phases.waiting, span))} == 0u`;
  const watched = watchedBarriers(phases);
  const entry: Entry = { ...scope, deal: deal(shader.shape), phaseNames, watched, isActive };
  if (watched.length > 0) {
    body.line(`var<workgroup> group_arrivals: array<atomic<u32>, ${watched.length}>;`);
  }
  body.line(`@compute @workgroup_size(${entry.deal.invocations})`);
  const inputs = "@builtin(workgroup_id) slot: vec3u, @builtin(local_invocation_index) index: u32";
  body.block(`fn main(${inputs})`, () => {
    body.line("enter_group(slot.x, index);");
    if (entry.deal.itemsPerInvocation === 1) {
      body.line("enter_item(index);");
    }
    if (watched.length > 0) {
      body.line(`var arrivals: array<u32, ${watched.length}>;`);
    }
    writeSteps(entry, phases.steps);
    checkArrivals(entry);
  });
  return body.listing;
}

function forEachItem({ body, deal }: Entry, lines: readonly string[]): void {
  const write = (): void => {
    for (const line of lines) {
      body.line(line);
    }
  };
  if (deal.itemsPerInvocation === 1 || lines.length === 0) {
    write();
    return;
  }
  const step = `i += ${uint(deal.invocations)}`;
  body.block(`for (var i = index; i < ${uint(deal.items)}; ${step})`, () => {
    body.line(`item = i / ${uint(deal.invocations)};`);
    body.line("enter_item(i);");
    write();
  });
}

/** `last` is run by each work-item after the steps. */
function writeSteps(entry: Entry, steps: readonly Step[], last: readonly string[] = []): void {
  const { body } = entry;
  let pending: string[] = [];
  for (const step of steps) {
    if (step.kind === "phase") {
      pending.push(`${defined(entry.phaseNames.get(step))}();`);
      continue;
    }
    body.span = step.kind === "barrier" ? step.barrier.span : step.span;
    if (step.kind === "barrier" && step.isConditional) {
      pending.push(`arrivals[${entry.watched.indexOf(step)}] += u32(${entry.isActive()});`);
    }
    forEachItem(entry, pending);
    pending = [];
    if (step.kind === "barrier") {
      writeBarrier(entry, step);
    } else {
      writeRepeat(entry, step);
    }
  }
  forEachItem(entry, [...pending, ...last]);
}

function writeBarrier({ body, storage }: Entry, { barrier }: BarrierStep): void {
  body.line("workgroupBarrier();");
  if (barrier.fencesGlobal || storage.isSpilled) {
    body.line("storageBarrier();");
  }
}

function writeRepeat(entry: Entry, { test, body: steps, span }: Step & { kind: "repeat" }): void {
  const { body } = entry;
  const cost = uint(GROUP_ITERATION_COST * entry.deal.itemsPerInvocation);
  const isRunaway = `is_runaway(${faultCode(entry, "runaway-loop", span)}, ${cost})`;
  body.block("loop", () => {
    body.line("var is_active = false;");
    writeSteps(entry, test, [`is_active |= ${entry.isActive()};`]);
    body.line(`if !any_in_group(is_active && !${isRunaway}) { break; }`);
    writeSteps(entry, steps);
  });
}

function checkArrivals(entry: Entry): void {
  const { body, watched } = entry;
  if (watched.length === 0) {
    return;
  }
  for (const index of watched.keys()) {
    body.line(`atomicAdd(&group_arrivals[${index}], arrivals[${index}]);`);
  }
  body.line("workgroupBarrier();");
  for (const index of watched.keys()) {
    body.span = nth(watched, index).barrier.span;
    const isUneven = `atomicLoad(&group_arrivals[${index}]) % ${uint(entry.deal.items)} != 0u`;
    body.line(`if ${isUneven} { report(${faultCode(entry, "divergent-barrier", body.span)}); }`);
  }
}
