// The region of a Func that its consumers require, and what each of its stages then reads. As in
// Halide, what a tail computes beyond its region asks nothing more of its producers.

import { type Bounds, simplifyBounds, union } from "../../ir/algebra/bounds.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, div, int, mul, sub } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Definition, Func } from "../../ir/pipeline.ts";
import type { Bound } from "../../ir/schedule.ts";
import { definitionsOf, readsIn } from "../algorithm/graph.ts";
import { type Footprints, Sweep, widen } from "../bounds/sweep.ts";
import { extentOf, intervalFrom } from "../statements.ts";
import { isPureIn } from "./stage-loops.ts";

export type Region = readonly Bounds[];

export function roundUp(value: Expr, multiple: Expr): Expr {
  return mul(div(sub(add(value, multiple), 1), multiple), multiple);
}

function applyBound(bounds: Bounds, { min, extent, modulus, remainder }: Bound): Bounds {
  const first = min ?? bounds.min;
  const last = first && extent ? intervalFrom(first, extent).max : bounds.max;
  if (!modulus || !first || !last) {
    return { min: first, max: last };
  }
  const aligned = remainder
    ? add(mul(div(sub(first, remainder), modulus), modulus), remainder)
    : first;
  return intervalFrom(aligned, roundUp(extentOf({ min: aligned, max: last }), modulus));
}

/**
 * The region after `bound`, `align_bounds` and their kin. `bound_extent` speaks of one production,
 * and so says nothing of a region that several cover between them.
 */
export function boundedRegion(
  func: Func,
  required: Region,
  isOneProduction: boolean,
  simplifier: Simplifier,
): Region {
  return required.map((bounds, dimension) => {
    const directives = func.schedule.bounds.filter(
      (bound) => bound.dimension === dimension && (isOneProduction || bound.min || !bound.extent),
    );
    return simplifyBounds(directives.reduce(applyBound, bounds), simplifier);
  });
}

/** Adds the Funcs that a definition reads during a sweep. Each predicate guards what follows it. */
export function recordReads(definition: Definition, whole: Sweep, found: Footprints): void {
  let sweep = whole;
  if (definition.packet) {
    sweep.addLoop(definition.packet.variable, int(0), int(definition.packet.size));
  }
  const record = (exprs: readonly Expr[]): void => {
    for (const { source, args, span } of readsIn(exprs)) {
      if (source.kind === "func") {
        sweep.record(found, source, args, span ?? definition.span);
      }
    }
  };
  for (const predicate of definition.predicates) {
    record([predicate]);
    sweep = sweep.where(predicate);
  }
  record([...definition.args, ...definition.values]);
}

function sweepOver(
  func: Func,
  definition: Definition,
  region: Region,
  simplifier: Simplifier,
): Sweep {
  const pure = func.variables.map((variable, dimension): [Variable, Bounds] => [
    variable,
    nth(region, dimension),
  ]);
  const sweep = new Sweep(simplifier, pure);
  for (const { variable, min, extent } of definition.domain) {
    sweep.addLoop(variable, min, extent);
  }
  return sweep;
}

/**
 * Adds what a Func reads of others in order to cover a region, and returns each stage's own
 * region: an earlier stage must also cover what later ones read of it, unless `isFixed`.
 */
export function propagate(
  func: Func,
  region: Region,
  isFixed: boolean,
  found: Footprints,
  simplifier: Simplifier,
): Region[] {
  const regions: Region[] = [];
  let current = region;
  for (const stage of func.stages.toReversed()) {
    regions.unshift(current);
    const definitions = definitionsOf(stage);
    const read: Footprints = new Map();
    for (const definition of definitions) {
      recordReads(definition, sweepOver(func, definition, current, simplifier), read);
    }
    const own = isFixed ? undefined : read.get(func.id);
    read.delete(func.id);
    for (const [source, footprint] of read) {
      widen(found, source, footprint, simplifier);
    }
    current = current.map((bounds, dimension) =>
      !own || definitions.every((definition) => isPureIn(func, definition, dimension))
        ? bounds
        : simplifyBounds(union(bounds, nth(own.dims, dimension)), simplifier),
    );
  }
  return regions;
}
