// Sliding windows. A Func that is stored outside the loop where it is computed need only compute
// what earlier iterations have not, and can keep its rows in a circular buffer.

import { provesAtMost, upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, bool, eq, int, max, min, ref, select, sub } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Box, Interval } from "../../ir/stmt.ts";
import { substitute, uses } from "../../ir/traverse.ts";
import { definitionsOf, sourcesOf } from "../algorithm/graph.ts";
import { letExpander } from "../bounds/invariant.ts";
import { Sweep } from "../bounds/sweep.ts";
import { extentOf, isOrdered } from "../statements.ts";
import { describeLevel, type EnclosingLoop, namesLoop, type Site } from "./site.ts";
import { isPureIn } from "./stage-loops.ts";

export interface Window {
  /** What is left to compute in this iteration. */
  readonly box: Box;
  /** Where nothing outside the box may be written. Empty if nothing slides. */
  readonly exactDimensions: ReadonlySet<number>;
  /** How many coordinates it is enough to keep, for the dimensions where that is known. */
  readonly folds: readonly (Expr | undefined)[];
  /** Rows to compute before a loop starts, so that its first iteration is like the rest. */
  readonly warmUp?: { readonly loop: Variable; readonly box: Box };
}

/** One dimension in an iteration, and in the one before it. */
interface Step {
  readonly current: Interval;
  readonly previous: Interval;
  readonly isRising: boolean;
}

/** For each dimension, the factor that `fold_storage` gave it. */
export function askedFolds({ variables, schedule }: Func): (Expr | undefined)[] {
  return variables.map(
    (_, dimension) => schedule.storage.find((dim) => dim.dimension === dimension)?.fold?.factor,
  );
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

/** How a region moves with the loops between its storage and its computation. */
class Motion {
  readonly #box: Box;
  readonly #simplifier: Simplifier;
  readonly #expand: (expr: Expr) => Expr;

  constructor(box: Box, outermost: EnclosingLoop, simplifier: Simplifier) {
    this.#expand = letExpander(outermost.variable, simplifier.facts);
    this.#box = box.map(({ min, max }) => ({ min: this.#expand(min), max: this.#expand(max) }));
    this.#simplifier = simplifier;
  }

  /** The dimensions that change with any of some loops. */
  dimensionsMovedBy(loops: readonly EnclosingLoop[]): number[] {
    const isMoved = ({ min, max }: Interval): boolean =>
      loops.some(({ variable }) => uses(min, variable) || uses(max, variable));
    return [...this.#box.keys()].filter((dimension) => isMoved(nth(this.#box, dimension)));
  }

  /** Whether each inner iteration also ran in the loop's previous one. */
  repeats(loop: EnclosingLoop, inner: readonly EnclosingLoop[]): boolean {
    const bounds = inner.flatMap(({ min, extent }) => [min, extent]);
    return (
      [loop, ...inner].every(({ isUnbroken }) => isUnbroken) &&
      !bounds.some((bound) => uses(this.#expand(bound), loop.variable))
    );
  }

  /** Undefined unless the dimension moves one way only. */
  step(dimension: number, { variable }: EnclosingLoop): Step | undefined {
    const { simplify, facts } = this.#simplifier;
    const current = nth(this.#box, dimension);
    const earlier = (end: Expr): Expr => simplify(substitute(end, variable, sub(ref(variable), 1)));
    const previous = { min: earlier(current.min), max: earlier(current.max) };
    const isBelow = (a: Interval, b: Interval): boolean =>
      provesAtMost(a.min, b.min, facts) && provesAtMost(a.max, b.max, facts);
    const isRising = isBelow(previous, current);
    return isRising || isBelow(current, previous) ? { current, previous, isRising } : undefined;
  }

  /** What an iteration before the first would have left, over all of the inner loops. */
  warmUpBox(
    dimension: number,
    step: Step,
    loop: EnclosingLoop,
    inner: readonly EnclosingLoop[],
  ): Box | undefined {
    const { current, previous, isRising } = step;
    if (!isRising || !provesAtMost(current.min, previous.max, this.#simplifier.facts)) {
      return undefined;
    }
    const sweep = new Sweep(this.#simplifier);
    sweep.addLet(loop.variable, loop.min);
    for (const { variable, min, extent } of inner) {
      sweep.addLoop(variable, this.#expand(min), this.#expand(extent));
    }
    const box = this.#box
      .with(dimension, { min: current.min, max: previous.max })
      .flatMap((interval) => {
        const [min, max] = [sweep.boundsOf(interval.min).min, sweep.boundsOf(interval.max).max];
        return min && max ? [{ min, max }] : [];
      });
    return box.length === this.#box.length ? box : undefined;
  }
}

/** Leaves out of an interval what the previous iteration covered, except where `isFirst` holds. */
function remaining(
  interval: Interval,
  { current, previous, isRising }: Step,
  isFirst: Expr,
): Interval {
  return isRising
    ? { ...interval, min: max(interval.min, select(isFirst, current.min, add(previous.max, 1))) }
    : { ...interval, max: min(interval.max, select(isFirst, current.max, sub(previous.min, 1))) };
}

/** A warm-up runs before the loop, so all that the Func reads must be there by then. */
function canWarmUp(func: Func, loop: EnclosingLoop, inner: readonly EnclosingLoop[]): boolean {
  return (
    inner.length > 0 &&
    ![loop, ...inner].some(({ isGuarded }) => isGuarded) &&
    func.stages.length === 1 &&
    !nth(func.stages, 0).schedule.computeWith &&
    [...sourcesOf(func)].every((source) => source.kind === "buffer" || loop.produced.has(source))
  );
}

export function slideWindow(func: Func, whole: Box, site: Site, simplifier: Simplifier): Window {
  const loops = loopsInsideStorage(func, site);
  const folds = askedFolds(func);
  const exactDimensions = new Set<number>();
  const [outermost] = loops;
  if (!outermost) {
    return { box: whole, exactDimensions, folds };
  }
  const motion = new Motion(whole, outermost, simplifier);
  const definitions = func.stages.flatMap(definitionsOf);
  const isPure = (dimension: number): boolean =>
    definitions.every((definition) => isPureIn(func, definition, dimension));
  const box = [...whole];
  let warmUp: Window["warmUp"];
  for (const [depth, loop] of loops.entries()) {
    const inner = loops.slice(depth + 1);
    const unsteady = motion.dimensionsMovedBy(inner);
    const [dimension, ...others] = motion.dimensionsMovedBy([loop]);
    const canReuse =
      dimension !== undefined &&
      others.length === 0 &&
      [dimension, ...unsteady].every(isPure) &&
      motion.repeats(loop, inner) &&
      !unsteady.some((moved) => folds[moved]);
    const step = canReuse ? motion.step(dimension, loop) : undefined;
    if (dimension === undefined || !step) {
      continue;
    }
    const isLeading = exactDimensions.size === 0 && !unsteady.includes(dimension);
    const kept = upperBound(extentOf(nth(whole, dimension)), simplifier.facts);
    if (isLeading && Number.isFinite(kept)) {
      folds[dimension] ??= int(2 ** Math.ceil(Math.log2(Math.max(1, kept))));
    }
    const early =
      isLeading && canWarmUp(func, loop, inner)
        ? motion.warmUpBox(dimension, step, loop, inner)
        : undefined;
    warmUp ??= early && { loop: loop.variable, box: early };
    box[dimension] = remaining(
      nth(box, dimension),
      step,
      early ? bool(false) : eq(ref(loop.variable), loop.min),
    );
    // The inner iterations must not overwrite each other's parts, which the next row will use.
    for (const exact of [dimension, ...unsteady]) {
      exactDimensions.add(exact);
    }
  }
  return { box, exactDimensions, folds, warmUp };
}
