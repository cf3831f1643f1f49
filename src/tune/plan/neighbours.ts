// The plans that are one step from another, for a search to try.

import { defined } from "../../ir/assert.ts";
import type { Graph, Node } from "../analysis/graph.ts";
import type { StageFacts } from "../analysis/stage.ts";
import { secondsOf } from "./cost.ts";
import { type Kernel, kernelOf } from "./kernel.ts";
import { type Placement, type Plan, placementOf, type Strategy } from "./plan.ts";
import { kernelsOf, placementsFor } from "./planner.ts";
import {
  bestStrategy,
  keyOfStrategy,
  strategiesNear,
  strategiesToStartFrom,
} from "./strategies.ts";

/** A change to a lesser kernel would be lost in the noise of timing the whole. */
const KERNELS_TO_VARY = 6;
const FUNCS_TO_MOVE = 12;

/** Kernels with one strategy, such as the steps of a loop, change together. The slowest come first. */
function familiesOf(graph: Graph, plan: Plan): Kernel[][] {
  const families = new Map<string, { kernels: Kernel[]; seconds: number }>();
  for (const kernel of kernelsOf(graph, plan)) {
    const strategy = defined(plan.strategies.get(kernel.stage));
    const { kernels = [], seconds = 0 } = families.get(keyOfStrategy(strategy)) ?? {};
    families.set(keyOfStrategy(strategy), {
      kernels: [...kernels, kernel],
      seconds: seconds + secondsOf(kernel, strategy),
    });
  }
  const slowestFirst = [...families.values()].sort((a, b) => b.seconds - a.seconds);
  return slowestFirst.slice(0, KERNELS_TO_VARY).map(({ kernels }) => kernels);
}

/** With the same placements, and other sizes in some kernels. */
export function resized(graph: Graph, plan: Plan): Plan[] {
  return familiesOf(graph, plan).flatMap((kernels) => {
    const plans = new Map<string, Map<StageFacts, Strategy>>();
    for (const kernel of kernels) {
      const own = defined(plan.strategies.get(kernel.stage));
      // Steps alone would never leave a local optimum.
      for (const near of [...strategiesNear(kernel, own), ...strategiesToStartFrom(kernel)]) {
        const strategies = plans.get(keyOfStrategy(near)) ?? new Map(plan.strategies);
        plans.set(keyOfStrategy(near), strategies.set(kernel.stage, near));
      }
    }
    return [...plans.values()].map((strategies) => ({ ...plan, strategies }));
  });
}

function withPlacement(
  graph: Graph,
  plan: Plan,
  moved: Node,
  placement: Placement,
): Plan | undefined {
  const placements = new Map(plan.placements).set(moved, placement);
  const roots = [...graph.nodes.values()].filter(
    (node) => placementOf(placements, node) === "root",
  );
  const strategies = new Map<StageFacts, Strategy>();
  const housed = new Set<Node>();
  for (const stage of roots.flatMap(({ stages }) => stages)) {
    const kernel = kernelOf(graph, placements, stage);
    const members = [...(kernel?.registers ?? []), ...(kernel?.locals ?? [])];
    if (!kernel || members.some(({ node }) => housed.has(node))) {
      return undefined;
    }
    const kept = kernel.reach.has(moved.func.id) ? undefined : plan.strategies.get(stage);
    strategies.set(stage, kept ?? bestStrategy(kernel).strategy);
    for (const { node } of members) {
      housed.add(node);
    }
  }
  return { placements, strategies };
}

/** With one Func placed elsewhere, and the model's sizes for the kernels that this changes. */
export function rearranged(graph: Graph, plan: Plan): Plan[] {
  const sources = familiesOf(graph, plan)
    .flat()
    .flatMap(({ reach }) => [...reach.keys()]);
  const nodes = [...new Set(sources)].flatMap((source) => graph.nodes.get(source) ?? []);
  return nodes.slice(0, FUNCS_TO_MOVE).flatMap((node) =>
    placementsFor(node)
      .filter((placement) => placement !== placementOf(plan.placements, node))
      .flatMap((placement) => withPlacement(graph, plan, node, placement) ?? []),
  );
}
