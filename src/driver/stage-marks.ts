// Gives each Func its mark: one of a few hues that colour-blind readers can tell apart, drawn in one
// of a few patterns. Where hues must repeat, Funcs that are seen together get different ones.

import { nth } from "../ir/assert.ts";
import type { Source } from "../ir/expr.ts";
import type { Func, Pipeline } from "../ir/pipeline.ts";
import { nodesOf } from "../ir/traverse.ts";
import { expressionsOf } from "../validate/reference/layers.ts";

const HUE_COUNT = 8;
const PATTERNS = ["solid", "dotted", "double"] as const;

export interface StageMark {
  readonly name: string;
  readonly hue: number;
  readonly pattern: (typeof PATTERNS)[number];
}

function isStored({ outputs }: Pipeline, { id, schedule }: Func): boolean {
  return schedule.computeAt !== undefined || outputs.some(({ func }) => func === id);
}

function sourcesOf({ stages }: Func): Source[] {
  const nodes = nodesOf(stages.flatMap(({ definition }) => expressionsOf(definition)));
  return [...nodes].flatMap((node) => (node.kind === "read" ? node.source : []));
}

/** For each Func: those defined next to it, and those that it reads or feeds, through inlined ones too. */
function neighboursIn(pipeline: Pipeline): Map<Func, Set<Func>> {
  const funcs = [...pipeline.funcs.values()];
  const byId = new Map<Source, Func>(pipeline.funcs);
  const reads = new Map(
    funcs.map((func) => [func, sourcesOf(func).flatMap((source) => byId.get(source) ?? [])]),
  );
  const neighbours = new Map(funcs.map((func) => [func, new Set<Func>()]));
  for (const [index, func] of funcs.entries()) {
    const reached = new Set(reads.get(func));
    for (const other of isStored(pipeline, func) ? reached : []) {
      for (const further of isStored(pipeline, other) ? [] : (reads.get(other) ?? [])) {
        reached.add(further);
      }
    }
    const stored = [...reached].filter((other) => isStored(pipeline, other));
    for (const other of [...(reads.get(func) ?? []), ...stored, funcs[index - 1] ?? func]) {
      neighbours.get(func)?.add(other);
      neighbours.get(other)?.add(func);
    }
  }
  return neighbours;
}

/** With a hue for each Func, no schedule changes a mark. With fewer, stored Funcs choose first. */
export function markStages(pipeline: Pipeline): StageMark[] {
  const { funcs } = pipeline;
  const rank = (func: Func): number => Number(funcs.size > HUE_COUNT && !isStored(pipeline, func));
  const neighbours = neighboursIn(pipeline);
  const marks = new Map<Func, StageMark>();
  const uses = Array.from({ length: HUE_COUNT }, () => 0);
  for (const func of [...funcs.values()].toSorted((a, b) => rank(a) - rank(b))) {
    const near = new Set([...(neighbours.get(func) ?? [])].map((other) => marks.get(other)?.hue));
    const costs = uses.map((count, hue) => count + (near.has(hue) ? funcs.size : 0));
    const hue = costs.indexOf(Math.min(...costs));
    const count = nth(uses, hue);
    marks.set(func, { name: func.id.name, hue, pattern: nth(PATTERNS, count % PATTERNS.length) });
    uses[hue] = count + 1;
  }
  return [...marks.values()];
}
