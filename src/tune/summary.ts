// A plan in brief: a line of words, and the sizes at which all of its code runs.

import { defined } from "../ir/assert.ts";
import type { Graph } from "./analysis/graph.ts";
import { secondsOf } from "./plan/cost.ts";
import type { Kernel, Member } from "./plan/kernel.ts";
import { GROUP_LIMIT, type Plan, type Strategy } from "./plan/plan.ts";
import { kernelsOf } from "./plan/planner.ts";
import { termsOf } from "./plan/terms.ts";

function describeStrategy({ registers, locals, chunking }: Kernel, strategy: Strategy): string[] {
  const listed = (members: readonly Member[], place: string): string[] =>
    members.length > 0
      ? [`${members.map(({ node }) => node.func.id.name).join(" and ")} in ${place}`]
      : [];
  switch (strategy.kind) {
    case "tiles":
      return [
        `${strategy.across}x${strategy.down} work-items of ${strategy.lanes}x${strategy.rows}`,
        ...listed(registers, "registers"),
        ...listed(locals, "local memory"),
        ...(chunking ? [`chunks of ${strategy.chunk}`] : []),
        ...(strategy.unrolled > 1 ? [`unrolled by ${strategy.unrolled}`] : []),
      ];
    case "partials":
      return [
        `partial results of ${strategy.across} work-items`,
        ...(strategy.slice < Infinity ? [`slices of ${strategy.slice}`] : []),
      ];
    case "bins":
      return [`private bins for slices of ${strategy.slice}`, `unrolled by ${strategy.unrolled}`];
    default:
      return [
        { atomics: "atomic updates", single: "one work-item", host: "on the host" }[strategy.kind],
      ];
  }
}

/** It speaks of the kernel that the model takes to be slowest. */
export function describePlan(graph: Graph, plan: Plan): string {
  const stages = kernelsOf(graph, plan).map((kernel) => {
    const strategy = defined(plan.strategies.get(kernel.stage));
    return { kernel, strategy, seconds: secondsOf(kernel, strategy) };
  });
  const { kernel, strategy } = stages.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const count = stages.length > 1 ? [`${stages.length} stages at the root`] : [];
  return [...count, ...describeStrategy(kernel, strategy)].join(", ");
}

/** The width and height that one work-group takes on at once, at the most. */
export interface Reach {
  readonly ofOutputs: readonly number[];
  /** Set if the work-items share a reduction's terms, which then come from the inputs alone. */
  readonly ofInputs: readonly number[] | undefined;
}

function largest(sizes: readonly (readonly number[])[]): number[] {
  return [0, 1].map((axis) => Math.max(1, ...sizes.map((size) => size[axis] ?? 1)));
}

export function reachOf({ strategies }: Plan): Reach {
  const tiles = [...strategies.values()].flatMap((one) =>
    one.kind === "tiles" ? [[one.across * one.lanes, one.down * one.rows]] : [],
  );
  const slices = [...strategies].flatMap(([stage, one]) => {
    if (one.kind !== "bins" && one.kind !== "partials") {
      return [];
    }
    const turn = one.kind === "bins" ? GROUP_LIMIT * one.unrolled : one.across;
    const slice = one.slice < Infinity ? one.slice : 1;
    return [termsOf(stage).hasRows ? [turn, slice] : [Math.max(turn, slice)]];
  });
  return {
    ofOutputs: largest(tiles),
    ofInputs: slices.length > 0 ? largest([...slices, ...tiles]) : undefined,
  };
}
