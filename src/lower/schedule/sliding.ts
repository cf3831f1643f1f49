// Sliding windows. A Func that is stored outside the loop where it is computed need only compute
// what earlier iterations have not, and can keep its rows in a circular buffer.

import { provesAtMost, upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, eq, int, max, min, ref, select, sub } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Box, Interval } from "../../ir/stmt.ts";
import { substitute, uses } from "../../ir/traverse.ts";
import { definitionsOf } from "../algorithm/graph.ts";
import { letExpander } from "../bounds/invariant.ts";
import { extentOf, isOrdered } from "../statements.ts";
import { describeLevel, type EnclosingLoop, namesLoop, type Site } from "./site.ts";
import { isPureIn } from "./stage-loops.ts";

export interface Window {
  /** What is left to compute in this iteration. */
  readonly box: Box;
  readonly slidDimensions: ReadonlySet<number>;
  /** How many coordinates it is enough to keep, for the dimensions where that is known. */
  readonly folds: readonly (Expr | undefined)[];
}

/** The loops between where a Func is stored and where it is computed. */
function loopsInsideStorage(func: Func, site: Site): readonly EnclosingLoop[] {
  const { storeAt } = func.schedule;
  if (!storeAt) {
    return [];
  }
  const { name } = func.id;
  const depth = site.loops.findLastIndex((loop) => namesLoop(storeAt, loop));
  if (storeAt.kind === "loop" && depth < 0) {
    const message = `${name} is stored at ${describeLevel(storeAt)}, which is not around the place where it is computed. Store it at the same loop, or further out.`;
    refuse("storage-inside-compute", storeAt.span, message);
  }
  const loops = site.loops.slice(depth + 1);
  const racing = loops.find((loop) => !isOrdered(loop.mode));
  if (racing) {
    const message = `${name} is stored outside the parallel loop over ${racing.name} of ${racing.func.name} but computed inside it, so the iterations would race to write it. Use store_at(${racing.func.name}, ${racing.name}).`;
    refuse("storage-race", storeAt.span, message);
  }
  return loops;
}

/** The part of an interval that the loop's previous iteration did not cover, if it moves one way. */
function advance(
  current: Interval,
  loop: EnclosingLoop,
  simplifier: Simplifier,
): Partial<Interval> | undefined {
  const counter = ref(loop.variable);
  const earlier = (end: Expr): Expr =>
    simplifier.simplify(substitute(end, loop.variable, sub(counter, 1)));
  const previous = { min: earlier(current.min), max: earlier(current.max) };
  const isBelow = (a: Interval, b: Interval): boolean =>
    provesAtMost(a.min, b.min, simplifier.facts) && provesAtMost(a.max, b.max, simplifier.facts);
  const isFirst = eq(counter, loop.min);
  // The previous iteration exists only where the counter is past its start.
  if (isBelow(previous, current)) {
    return { min: select(isFirst, current.min, add(previous.max, 1)) };
  }
  return isBelow(current, previous)
    ? { max: select(isFirst, current.max, sub(previous.min, 1)) }
    : undefined;
}

export function slideWindow(func: Func, whole: Box, site: Site, simplifier: Simplifier): Window {
  const loops = loopsInsideStorage(func, site);
  const folds = whole.map(
    (_, dimension) =>
      func.schedule.storage.find((dim) => dim.dimension === dimension)?.fold?.factor,
  );
  const [outermost] = loops;
  if (!outermost) {
    return { box: whole, slidDimensions: new Set(), folds };
  }
  const expand = letExpander(outermost.variable, simplifier.facts);
  const expanded = whole.map((interval) => ({
    min: expand(interval.min),
    max: expand(interval.max),
  }));
  const moves = (dimension: number, { variable }: EnclosingLoop): boolean =>
    uses(nth(expanded, dimension).min, variable) || uses(nth(expanded, dimension).max, variable);
  const definitions = func.stages.flatMap(definitionsOf);

  const box = [...whole];
  const slidDimensions = new Set<number>();
  for (const [depth, loop] of loops.entries()) {
    const inner = loops.slice(depth + 1);
    const isSteady = (dimension: number): boolean =>
      !inner.some((other) => moves(dimension, other));
    const moving = [...whole.keys()].filter((dimension) => moves(dimension, loop));
    const [dimension] = moving;
    const canReuse =
      dimension !== undefined &&
      moving.length === 1 &&
      definitions.every((definition) => isPureIn(func, definition, dimension)) &&
      [loop, ...inner].every((other) => other.isUnbroken) &&
      !inner.some(
        (other) =>
          uses(expand(add(other.min, other.extent)), loop.variable) ||
          uses(expand(other.min), loop.variable),
      ) &&
      folds.every((fold, folded) => !fold || isSteady(folded));
    const rest = canReuse ? advance(nth(expanded, dimension), loop, simplifier) : undefined;
    if (dimension === undefined || !rest) {
      continue;
    }
    const { min: first, max: last } = nth(box, dimension);
    box[dimension] = {
      min: rest.min ? max(first, rest.min) : first,
      max: rest.max ? min(last, rest.max) : last,
    };
    const kept = upperBound(extentOf(nth(whole, dimension)), simplifier.facts);
    if (slidDimensions.size === 0 && isSteady(dimension) && Number.isFinite(kept)) {
      folds[dimension] ??= int(2 ** Math.ceil(Math.log2(Math.max(1, kept))));
    }
    slidDimensions.add(dimension);
  }
  return { box, slidDimensions, folds };
}
