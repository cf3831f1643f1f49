// A schedule as a few choices, from which the directives follow.

import type { Node } from "../analysis/graph.ts";
import type { StageFacts } from "../analysis/stage.ts";

/** Where a Func's values live: nowhere, in one work-item, in one work-group, or in global memory. */
export type Placement = "inline" | "registers" | "local" | "root";

/** Each work-item computes `lanes` x `rows` neighbouring elements. */
export interface Tiles {
  readonly kind: "tiles";
  readonly lanes: number;
  readonly rows: number;
  /** The work-items of a group, across and down. */
  readonly across: number;
  readonly down: number;
  /** How many steps of a reduction share one filling of local memory. */
  readonly chunk: number;
  /** How many steps of a long reduction in registers are written out. */
  readonly unrolled: number;
}

/** A reduction whose terms the work-items of a group share out, and then combine. */
export interface Partials {
  readonly kind: "partials";
  readonly across: number;
  /** The steps of the sliced loop for each group. Infinity gives it them all. */
  readonly slice: number;
}

/** A histogram of each slice of the domain in local memory, added to the whole atomically. */
export interface Bins {
  readonly kind: "bins";
  readonly slice: number;
  readonly unrolled: number;
}

/** How a stage of a Func at the root runs. `atomics` has a work-item for each term. */
export type Strategy = Tiles | Partials | Bins | { readonly kind: "atomics" | "single" | "host" };

/** A Func with no entry is at the root. */
export type Placements = ReadonlyMap<Node, Placement>;

export interface Plan {
  readonly placements: Placements;
  /** For every stage of every Func at the root. */
  readonly strategies: ReadonlyMap<StageFacts, Strategy>;
}

/** What every OpenCL GPU and WebGPU allow. */
export const GROUP_LIMIT = 256;
/** OpenCL promises 32 KiB, of which lowering may want some for padding. */
export const LOCAL_LIMIT = 28 * 1024;

export function placementOf(placements: Placements, node: Node | undefined): Placement {
  return (node && placements.get(node)) ?? "root";
}
