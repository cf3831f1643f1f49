// One kernel: a stage of a Func at the root, with the Funcs that are computed inside it. Whatever
// is stored there has a size that is known when compiling, so no image can make it too large.

import { defined, nth } from "../../ir/assert.ts";
import { type Graph, type Node, nodeOf, volumeOf } from "../analysis/graph.ts";
import type { Axis, StageFacts } from "../analysis/stage.ts";
import { type Demand, type Demands, demandsOf, isShared, isUnrolled } from "./demand.ts";
import { type Placement, type Placements, placementOf } from "./plan.ts";

/** A Func that is stored inside a kernel. */
export interface Member {
  readonly node: Node;
  /** In terms of the loops of the kernel's own stage. */
  readonly demand: Demand;
  /** What one of its elements needs, through inlined Funcs. */
  readonly needs: Demands;
}

/** A reduction in registers whose operands pass through local memory, a chunk of steps at a time. */
export interface Chunking {
  readonly member: Member;
  readonly axis: Axis;
}

/** The roles of a stage's parallel loops. */
export interface Sheet {
  readonly x: Axis | undefined;
  readonly y: Axis | undefined;
  /** Unrolled in each work-item, as the channels of a pixel are. */
  readonly small: readonly Axis[];
  /** Spread over work-groups. */
  readonly rest: readonly Axis[];
}

export interface Kernel {
  readonly graph: Graph;
  readonly placements: Placements;
  readonly stage: StageFacts;
  readonly sheet: Sheet;
  readonly needs: Demands;
  /** Everything that it computes or loads. */
  readonly reach: Demands;
  readonly registers: readonly Member[];
  readonly locals: readonly Member[];
  readonly chunking: Chunking | undefined;
}

const SMALL_EXTENT = 4;
/** A longer reduction is staged a chunk at a time. */
const LONGEST_STAGED = 64;

function sheetOf({ parallel }: StageFacts): Sheet {
  const tiny = parallel.filter(({ isFixed, extent }) => isFixed && extent <= SMALL_EXTENT);
  const small = tiny.length < parallel.length && volumeOf(tiny) <= SMALL_EXTENT ? tiny : [];
  const [x, y, ...rest] = parallel.filter((axis) => !small.includes(axis));
  return { x, y, small, rest };
}

function longLoopsOf({ loops, indices }: Demand): Axis[] {
  return loops.filter(
    ({ variable, extent, isFixed }) =>
      (!isFixed || extent > LONGEST_STAGED) && indices.some(({ steps }) => steps.has(variable)),
  );
}

/** Whether each work-item needs just the elements at which it writes. */
function isAligned({ indices }: Demand, { parallel }: StageFacts): boolean {
  return (
    indices.length === parallel.length &&
    indices.every(
      ({ steps, low, high }, dimension) =>
        low === high && steps.size === 1 && steps.get(nth(parallel, dimension).variable) === 1,
    )
  );
}

function chunkingOf(kernel: Omit<Kernel, "chunking">): Chunking | undefined {
  const [member, other] = kernel.registers;
  const [, update, later] = member?.node.stages ?? [];
  const axis = update?.serial.at(-1);
  if (!member || !axis || other || later || !isAligned(member.demand, kernel.stage)) {
    return undefined;
  }
  // A Func that anything else reads as well cannot live inside the reduction's loop.
  const inLoop = demandsOf(kernel.graph, member.node.stages, () => true);
  const fits = ({ node, demand }: Member): boolean => {
    const [long, second] = longLoopsOf(demand);
    const isOwn = long?.variable === axis.variable && demand.loops.length === update?.serial.length;
    return isOwn && !second && inLoop.has(node.func.id) && !kernel.needs.has(node.func.id);
  };
  return kernel.locals.every(fits) && kernel.stage.serial.length === 0
    ? { member, axis }
    : undefined;
}

function isExact(demands: readonly Demand[]): boolean {
  return (
    demands.length === 1 &&
    nth(demands, 0).indices.every(({ regularity }) => regularity === "exact")
  );
}

/** Undefined if the placements cannot be written as directives. */
export function kernelOf(
  graph: Graph,
  placements: Placements,
  stage: StageFacts,
): Kernel | undefined {
  const place = (node: Node | undefined): Placement => placementOf(placements, node);
  const needsOf = (stages: readonly StageFacts[]): Demands =>
    demandsOf(graph, stages, (node) => place(node) === "inline");
  const reach = demandsOf(graph, [stage], (node) => place(node) !== "root");
  const stored = [...graph.nodes.values()].filter(
    (node) => reach.has(node.func.id) && (place(node) === "registers" || place(node) === "local"),
  );
  if (stored.some(({ func }) => !isExact(defined(reach.get(func.id))))) {
    return undefined;
  }
  const members = stored.map((node) => {
    return { node, demand: nth(defined(reach.get(node.func.id)), 0), needs: needsOf(node.stages) };
  });
  const registers = members.filter(({ node }) => place(node) === "registers");
  const locals = members.filter(({ node }) => place(node) === "local");
  const isPrivate = ({ node, demand }: Member): boolean =>
    demand.loops.length === 0 &&
    isShared(demand) &&
    locals.every(({ needs }) => !needs.has(node.func.id));
  if ((members.length > 0 && !stage.isPointwise) || !registers.every(isPrivate)) {
    return undefined;
  }
  const parts = {
    graph,
    placements,
    stage,
    sheet: sheetOf(stage),
    needs: needsOf([stage]),
    reach,
    registers,
    locals,
  };
  const needsChunks = locals.some(({ demand }) => longLoopsOf(demand).length > 0);
  const chunking = needsChunks && graph.canBoundStorage ? chunkingOf(parts) : undefined;
  return needsChunks && !chunking ? undefined : { ...parts, chunking };
}

/** The loops of a stage that stay loops. */
export function loopsOf(graph: Graph, stage: StageFacts): readonly Axis[] {
  return isUnrolled(graph, stage) ? [] : stage.serial;
}

/** The kernel's own stage, and those of the Funcs that are inlined in it. */
export function stagesIn({ graph, stage, reach, placements }: Kernel): StageFacts[] {
  const inlined = [...reach.keys()].flatMap((source) => {
    const node = graph.nodes.get(source);
    return node && placementOf(placements, node) === "inline" ? node.stages : [];
  });
  return [stage, ...inlined];
}

/** Whether a work-item may compute several elements at once. */
export function allowsVectors(kernel: Kernel): boolean {
  return stagesIn(kernel).every(({ isPointwise }) => isPointwise);
}

export function hasEffects(kernel: Kernel): boolean {
  return stagesIn(kernel).some((stage) => nodeOf(kernel.graph, stage).hasEffects);
}

export function hasLongReduction({ graph, registers }: Kernel): boolean {
  return registers.some(({ node }) =>
    node.stages.some((stage) => loopsOf(graph, stage).length > 0),
  );
}
