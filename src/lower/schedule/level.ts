// Works out, for one level of the loop nest, which Funcs are stored and computed there, and over
// which regions. It walks from consumers to producers, through all that is computed further in.

import { constantOf } from "../../ir/algebra/linear.ts";
import { lowerBound, upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { and, ge, int, le, newVariable, ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, FuncId } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { LoopLevel } from "../../ir/schedule.ts";
import type { Block, Box, Check, Stmt } from "../../ir/stmt.ts";
import { outputOf, spanOf } from "../algorithm/graph.ts";
import { check, shapeOf } from "../bounds/arguments.ts";
import { boxOf, type Footprint, type Footprints } from "../bounds/sweep.ts";
import { isTrivial } from "../finish/simplify-block.ts";
import { extentOf, intervalFrom, letStmt } from "../statements.ts";
import { boundedRegion, propagate, type Region } from "./regions.ts";
import type { Site } from "./site.ts";
import { slideWindow, type Window } from "./sliding.ts";
import type { Extent } from "./stage-loops.ts";

export type Relation = "here" | "inside" | "outside";

export interface Level {
  readonly site: Site;
  /** What the loops inside this level read directly. */
  readonly required: Footprints;
  /** Undefined for a loop of some other Func than the one whose loops these are. */
  readonly relationTo: (level: LoopLevel) => Relation | undefined;
  /** Where an unscheduled Func with updates goes if it is read directly. */
  readonly isInnermost: boolean;
}

export interface Production {
  readonly func: Func;
  /** For each stage. */
  readonly regions: readonly (readonly Extent[])[];
  readonly window: Window;
}

export interface LevelPlan {
  /** The lets that hold the regions, and the checks on them. */
  readonly opening: Block;
  /** Stored here, and computed further in. */
  readonly stored: readonly Func[];
  /** Producers first. */
  readonly productions: readonly Production[];
}

class LevelPlanner {
  readonly #pipeline: Pipeline;
  readonly #level: Level;
  readonly #simplifier: Simplifier;
  readonly #opening: Stmt[] = [];
  readonly #named = new ExprMap<Expr>();
  /** What this iteration needs, and what it would need if no window slid. */
  readonly #needed: Footprints;
  #whole: Footprints;

  constructor(pipeline: Pipeline, level: Level, simplifier: Simplifier) {
    this.#pipeline = pipeline;
    this.#level = level;
    this.#simplifier = simplifier;
    this.#needed = new Map(level.required);
    this.#whole = this.#needed;
  }

  plan(): LevelPlan {
    const inside = new Set<FuncId>();
    const stored: Func[] = [];
    const productions: Production[] = [];
    for (const func of [...this.#pipeline.funcs.values()].toReversed()) {
      const relation = this.#relationOf(func, inside);
      if (relation === "outside") {
        continue;
      }
      inside.add(func.id);
      const { storeAt } = func.schedule;
      if (relation === "here") {
        productions.unshift(this.#produce(func));
        continue;
      }
      if (storeAt && this.#level.relationTo(storeAt) === "here") {
        stored.unshift(func);
      }
      this.#passThrough(func);
    }
    return { opening: this.#opening, stored, productions };
  }

  #relationOf({ id, schedule: { computeAt } }: Func, inside: ReadonlySet<FuncId>): Relation {
    const { site, required, relationTo, isInnermost } = this.#level;
    if (outputOf(this.#pipeline, id)) {
      return site.loops.length === 0 ? "here" : "outside";
    }
    if (!this.#needed.has(id) || site.produced.has(id)) {
      return "outside";
    }
    if (!computeAt) {
      return isInnermost && required.has(id) ? "here" : "inside";
    }
    const isNested = computeAt.kind === "loop" && inside.has(computeAt.func);
    return relationTo(computeAt) ?? (isNested ? "inside" : "outside");
  }

  #regionIn(footprints: Footprints, func: Func, isProduced: boolean): Footprint {
    const { dims = [], span = spanOf(func) } = footprints.get(func.id) ?? {};
    return { dims: boundedRegion(func, dims, isProduced, this.#simplifier), span };
  }

  #passThrough(func: Func): void {
    this.#opening.push(...this.#boundChecks(func, false));
    for (const footprints of new Set([this.#needed, this.#whole])) {
      propagate(
        func,
        this.#regionIn(footprints, func, false).dims,
        false,
        footprints,
        this.#simplifier,
      );
    }
  }

  #produce(func: Func): Production {
    const simplifier = this.#simplifier;
    const output = outputOf(this.#pipeline, func.id);
    const boxIn = (footprints: Footprints): Box =>
      output
        ? shapeOf(nth(output.buffers, 0).buffer)
        : boxOf(func.id, this.#regionIn(footprints, func, true));
    const whole = boxIn(this.#whole);
    const window = slideWindow(func, whole, this.#level.site, simplifier);
    const slides = window.exactDimensions.size > 0;
    const box = slides ? window.box : boxIn(this.#needed);
    if (!output) {
      this.#opening.push(...this.#boundChecks(func, true), ...this.#foldChecks(func, whole));
    }
    if (slides && this.#whole === this.#needed) {
      this.#whole = new Map(this.#needed);
    }
    if (this.#whole !== this.#needed) {
      propagate(func, whole, false, this.#whole, simplifier);
    }
    const named = this.#name(func, box).map(({ min, extent }) => intervalFrom(min, extent));
    const regions = propagate(func, named, output !== undefined, this.#needed, simplifier);
    return { func, window, regions: regions.map((region) => this.#name(func, region)) };
  }

  /** Binds a region to variables, which keeps what is derived from it small. */
  #name(func: Func, region: Region): Extent[] {
    const { facts } = this.#simplifier;
    const span = spanOf(func);
    const bind = (role: string, value: Expr): Expr => {
      const simple = this.#simplifier.simplify(value);
      const known = isTrivial(simple) ? simple : this.#named.get(simple);
      if (known) {
        return known;
      }
      const variable = newVariable(`${func.id.name}_${role}`);
      this.#opening.push(letStmt({ span, func: func.id }, variable, simple));
      facts.define(variable, simple);
      this.#named.set(simple, ref(variable));
      return ref(variable);
    };
    return boxOf(func.id, { dims: region, span }).map((interval, dimension) => {
      const { name } = nth(func.variables, dimension);
      const min = bind(`min_${name}`, interval.min);
      const extent = extentOf({ min, max: interval.max });
      const most = upperBound(extent, facts);
      const isFixed = Number.isFinite(most) && most === lowerBound(extent, facts);
      return { min, extent: isFixed ? int(most) : bind(`extent_${name}`, extent) };
    });
  }

  /** Fixed bounds are checked once, at the root. A fixed extent is checked where it applies. */
  #boundChecks(func: Func, isProduced: boolean): Check[] {
    const isRoot = this.#level.site.loops.length === 0;
    return func.schedule.bounds.flatMap(({ dimension, min, extent, span }) => {
      const needed = this.#needed.get(func.id)?.dims[dimension];
      if (!extent || !needed?.min || !needed.max || !(min ? isRoot : isProduced)) {
        return [];
      }
      const given = intervalFrom(min ?? needed.min, extent);
      const condition = this.#simplifier.simplify(
        and(ge(needed.min, given.min), le(needed.max, given.max)),
      );
      const subject = `The bounds of ${func.id.name} in ${nth(func.variables, dimension).name} are `;
      const message = [
        subject,
        given.min,
        " to ",
        given.max,
        ", but its consumers need ",
        needed.min,
        " to ",
        needed.max,
        ".",
      ];
      return constantOf(condition) === 1 ? [] : [check("requirement", span, condition, ...message)];
    });
  }

  #foldChecks(func: Func, box: Box): Check[] {
    return func.schedule.storage.flatMap(({ dimension, fold }) => {
      const extent = extentOf(nth(box, dimension));
      const subject = `${func.id.name} is folded in ${nth(func.variables, dimension).name} to `;
      return fold
        ? [
            check(
              "requirement",
              fold.span,
              le(extent, fold.factor),
              subject,
              fold.factor,
              " coordinates, but needs ",
              extent,
              " at once.",
            ),
          ]
        : [];
    });
  }
}

export function planLevel(pipeline: Pipeline, level: Level, simplifier: Simplifier): LevelPlan {
  return new LevelPlanner(pipeline, level, simplifier).plan();
}
