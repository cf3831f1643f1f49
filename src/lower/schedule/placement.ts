// Refuses a `compute_at` or `store_at` that names no loop, or leaves some consumer without values.

import { refuse } from "../../ir/diagnostic.ts";
import type { FuncId } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { type NamedLoop, OUTERMOST } from "../../ir/schedule.ts";
import type { Block } from "../../ir/stmt.ts";
import { blocksOf, exprsOf } from "../../ir/traverse-stmt.ts";
import { funcOf, outputOf, readsIn, spanOf, variantsOf } from "../algorithm/graph.ts";
import { describeLevel } from "./site.ts";

function checkLoopExists(pipeline: Pipeline, { id }: Func, level: NamedLoop): void {
  const owner = pipeline.funcs.get(level.func);
  const opening = `${id.name} cannot be placed at ${describeLevel(level)}`;
  if (outputOf(pipeline, id)) {
    refuse(
      "output-not-at-root",
      level.span,
      `${opening}: an output is always computed at the root.`,
    );
  }
  if (!owner) {
    const message = `${opening}, because ${level.func.name} has no loops: it is inlined, or no output uses it. Give ${level.func.name} a compute_root() or a compute_at() too.`;
    refuse("no-such-loop", level.span, message);
  }
  const stages = owner.stages.filter((_, index) => (level.stage ?? index) === index);
  const loops = stages.flatMap(variantsOf).flatMap(({ schedule }) => schedule.loops);
  const names = new Set(loops.map((loop) => loop.variable.name));
  if (!names.has(level.name)) {
    names.delete(OUTERMOST);
    refuse(
      "no-such-loop",
      level.span,
      `${opening}, which has no such loop. Its loops are: ${[...names].join(", ")}.`,
    );
  }
}

export function checkReachable(pipeline: Pipeline): void {
  for (const func of pipeline.funcs.values()) {
    const { computeAt, storeAt, hoistStorageAt } = func.schedule;
    for (const level of [computeAt, storeAt, hoistStorageAt]) {
      if (level?.kind === "loop") {
        checkLoopExists(pipeline, func, level);
      }
    }
  }
}

function refuseUnproduced(func: Func, reader: FuncId | undefined): never {
  const { computeAt } = func.schedule;
  const { name } = func.id;
  const place = computeAt ? ` at ${describeLevel(computeAt)}` : "";
  const message = `${name} is computed${place}, but ${reader?.name} reads it outside that loop. Compute ${name} at a loop that is around all of its consumers, use compute_root(), or give each consumer its own copy with clone_in().`;
  return refuse("consumer-outside-producer", computeAt?.span ?? spanOf(func), message);
}

export function checkPlacement(
  pipeline: Pipeline,
  block: Block,
  outer: Iterable<FuncId> = [],
): void {
  const produced = new Set(outer);
  for (const stmt of block) {
    if (stmt.kind === "produce") {
      produced.add(stmt.func);
    }
    for (const { source } of readsIn(exprsOf(stmt))) {
      if (source.kind === "func" && !produced.has(source)) {
        refuseUnproduced(funcOf(pipeline, source), stmt.origin.func);
      }
    }
    for (const inner of blocksOf(stmt)) {
      checkPlacement(pipeline, inner, produced);
    }
  }
}
