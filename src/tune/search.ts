// Proposes plans to time, best first. The model's plan and a few that differ in kind open the
// search. Then it goes on from the fastest measured, where the model promises most.

import type { Graph } from "./analysis/graph.ts";
import { rearranged, resized } from "./plan/neighbours.ts";
import type { Plan } from "./plan/plan.ts";
import { type Bias, choosePlan, predictedSeconds } from "./plan/planner.ts";
import { keyOfStrategy } from "./plan/strategies.ts";

const OPENINGS: readonly Bias[] = [
  {},
  // Nothing is staged, and next to nothing is computed twice.
  { registers: 100, local: 100, root: 0.25 },
  { local: 3 },
  { local: 0.85 },
  { registers: 0.6, local: 3 },
  { root: 0.65 },
  { root: 1.5 },
];

/** How far the model's word on a step is believed, as an exponent. */
const TRUST = 0.4;
/** No step is expected to make a plan slower than the best by more than this, and still be tried. */
const HOPELESS = 1.5;

/** If its plan is this much slower than another, as on a CPU, the model has no say in placements. */
const MISLED = 3;

interface Proposal {
  readonly plan: Plan;
  readonly expectedSeconds: number;
  /** Whether a Func has changed its place. */
  readonly isMove: boolean;
}

export class Search {
  readonly #graph: Graph;
  readonly #openings = [...OPENINGS];
  #automatic: Plan | undefined;
  #automaticSeconds = 0;
  readonly #proposed = new Set<string>();
  #frontier: Proposal[] = [];
  #bestSeconds = Infinity;
  readonly #rearranged = new Set<Plan["placements"]>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  #keyOf({ placements, strategies }: Plan): string {
    const parts = [...this.#graph.nodes.values()].map((node) => {
      const own = node.stages.flatMap((stage) => strategies.get(stage) ?? []);
      return [placements.get(node), ...own.map(keyOfStrategy)];
    });
    return parts.join(";");
  }

  #isNew(plan: Plan): boolean {
    const count = this.#proposed.size;
    return this.#proposed.add(this.#keyOf(plan)).size > count;
  }

  /** Undefined when nothing is left to try, at least until more times are reported. */
  next(): Plan | undefined {
    if (this.#automaticSeconds > this.#bestSeconds * MISLED) {
      this.#openings.length = 0;
      this.#frontier = this.#frontier.filter(({ isMove }) => !isMove);
    }
    for (let bias = this.#openings.shift(); bias; bias = this.#openings.shift()) {
      const plan = choosePlan(this.#graph, bias);
      if (plan && this.#isNew(plan)) {
        this.#automatic ??= plan;
        return plan;
      }
    }
    this.#frontier = this.#frontier
      .filter(({ expectedSeconds }) => expectedSeconds < this.#bestSeconds * HOPELESS)
      .sort((a, b) => b.expectedSeconds - a.expectedSeconds);
    for (let proposal = this.#frontier.pop(); proposal; proposal = this.#frontier.pop()) {
      if (this.#isNew(proposal.plan)) {
        return proposal.plan;
      }
    }
    return undefined;
  }

  report(plan: Plan, seconds: number): void {
    const graph = this.#graph;
    this.#automaticSeconds = plan === this.#automatic ? seconds : this.#automaticSeconds;
    const isWorthMoving = seconds < this.#bestSeconds && !this.#rearranged.has(plan.placements);
    this.#bestSeconds = Math.min(this.#bestSeconds, seconds);
    if (isWorthMoving) {
      this.#rearranged.add(plan.placements);
    }
    const predicted = predictedSeconds(graph, plan);
    for (const near of [
      ...resized(graph, plan),
      ...(isWorthMoving ? rearranged(graph, plan) : []),
    ]) {
      const expectedSeconds = seconds * (predictedSeconds(graph, near) / predicted) ** TRUST;
      this.#frontier.push({
        plan: near,
        expectedSeconds,
        isMove: near.placements !== plan.placements,
      });
    }
  }
}
