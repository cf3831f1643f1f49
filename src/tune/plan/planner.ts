// Chooses a plan by the cost model. Going from the outputs to the inputs, each Func takes the place
// that is cheapest while all that it reads, and that can be stored, is taken to be in global memory.

import { defined, nth } from "../../ir/assert.ts";
import { type Graph, type Node, nodeOf } from "../analysis/graph.ts";
import type { StageFacts } from "../analysis/stage.ts";
import { secondsOf } from "./cost.ts";
import { type Kernel, kernelOf } from "./kernel.ts";
import { type Placement, type Placements, type Plan, placementOf } from "./plan.ts";
import { bestStrategy, type Costed } from "./strategies.ts";

/** Scales the predicted cost of each placement, to get plans that the model alone would pass over. */
export type Bias = Readonly<Partial<Record<Placement, number>>>;

interface Launched extends Costed {
  readonly kernel: Kernel;
}

type Launches = ReadonlyMap<StageFacts, Launched>;

/** A less plain placement must gain this much. */
const WORTHWHILE = 0.97;
/** The model is least sure of local memory, whose gain also shrinks on images that fit the cache. */
const CAUTION: Bias = { local: 1.15 };

/** From the plainest on. */
export function placementsFor({ freedom, stages, copy }: Node): readonly Placement[] {
  if (freedom !== "free") {
    return [freedom];
  }
  if (stages.length === 1) {
    return copy ? ["inline", "local"] : ["inline", "registers", "local", "root"];
  }
  return stages.every(({ isPointwise }) => isPointwise)
    ? ["registers", "inline", "root"]
    : ["root"];
}

/** The given stages at their best. Undefined if any cannot run with these placements. */
function launch(
  graph: Graph,
  placements: Placements,
  stages: readonly StageFacts[],
): Launches | undefined {
  const launches = new Map<StageFacts, Launched>();
  for (const stage of stages) {
    const kernel = kernelOf(graph, placements, stage);
    const best = kernel && { kernel, ...bestStrategy(kernel) };
    if (!best || best.seconds === Infinity) {
      return undefined;
    }
    launches.set(stage, best);
  }
  return launches;
}

function totalSeconds(launches: Iterable<Costed>): number {
  return [...launches].reduce((sum, { seconds }) => sum + seconds, 0);
}

interface Option {
  readonly placement: Placement;
  readonly launches: Launches;
  readonly seconds: number;
}

function optionsFor(
  graph: Graph,
  placements: Placements,
  node: Node,
  readers: readonly Launched[],
  bias: Bias,
): Option[] {
  const before = totalSeconds(readers);
  return placementsFor(node).flatMap((placement) => {
    const isFused = placement === "registers" || placement === "local";
    const stages = placement === "root" ? node.stages : readers.map(({ kernel }) => kernel.stage);
    const launches =
      isFused && readers.length !== 1
        ? undefined
        : launch(graph, new Map(placements).set(node, placement), stages);
    const seconds =
      launches && totalSeconds(launches.values()) + (placement === "root" ? before : 0);
    return launches && seconds
      ? { placement, launches, seconds: seconds * (bias[placement] ?? CAUTION[placement] ?? 1) }
      : [];
  });
}

function greedyPlan(graph: Graph, bias: Bias, forced: Placements): Plan | undefined {
  const pinned = [...graph.nodes.values()].filter(({ freedom }) => freedom === "inline");
  const placements = new Map<Node, Placement>(pinned.map((node) => [node, "inline"]));
  const launches = new Map<StageFacts, Launched>();
  for (const node of [...graph.nodes.values()].reverse()) {
    const readers = [...launches.values()].filter(({ kernel }) => kernel.reach.has(node.func.id));
    const options = optionsFor(graph, placements, node, readers, bias).filter(
      ({ placement }) => placement === (forced.get(node) ?? placement),
    );
    if (options.length === 0) {
      return undefined;
    }
    const best = options.reduce((a, b) => (b.seconds < a.seconds * WORTHWHILE ? b : a));
    placements.set(node, best.placement);
    for (const [stage, launched] of best.launches) {
      launches.set(stage, launched);
    }
  }
  return {
    placements,
    strategies: new Map([...launches].map(([stage, { strategy }]) => [stage, strategy])),
  };
}

/**
 * The fused Funcs that alone read a tiled reduction at the root, as `f` does in `f(x) = sum(...)`.
 * At the root in its place, they would let it accumulate in registers.
 */
function ownersOfReductions(graph: Graph, { placements, strategies }: Plan): Node[] {
  const isTiled = (stage: StageFacts): boolean =>
    stage.isPointwise && strategies.get(stage)?.kind === "tiles";
  return [...graph.nodes.values()]
    .filter(
      ({ stages, freedom }) => freedom === "free" && stages.length > 1 && stages.every(isTiled),
    )
    .flatMap(({ readers }) => (readers.length === 1 ? nodeOf(graph, nth(readers, 0)) : []))
    .filter((owner) => owner.freedom === "free" && placementOf(placements, owner) !== "root");
}

/** `forced` overrides the choice for some Funcs. Undefined if that leaves no legal plan. */
export function choosePlan(
  graph: Graph,
  bias: Bias = {},
  forced: Placements = new Map(),
): Plan | undefined {
  const first = greedyPlan(graph, bias, forced);
  const owners = first ? ownersOfReductions(graph, first) : [];
  if (!first || owners.length === 0) {
    return first;
  }
  const rooted = owners.map((owner): [Node, Placement] => [owner, "root"]);
  const second = greedyPlan(graph, bias, new Map([...rooted, ...forced]));
  return second && predictedSeconds(graph, second) < predictedSeconds(graph, first)
    ? second
    : first;
}

export function kernelsOf(graph: Graph, { placements }: Plan): Kernel[] {
  return [...graph.nodes.values()]
    .filter((node) => placementOf(placements, node) === "root")
    .flatMap(({ stages }) =>
      stages.map((stage) => defined(kernelOf(graph, placements, stage), "a kernel")),
    );
}

export function predictedSeconds(graph: Graph, plan: Plan): number {
  return kernelsOf(graph, plan).reduce(
    (sum, kernel) => sum + secondsOf(kernel, defined(plan.strategies.get(kernel.stage))),
    0,
  );
}
