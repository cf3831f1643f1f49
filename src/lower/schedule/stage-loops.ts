// Turns one stage's splits into loops, with the lets and guards that recover its own variables.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { add, div, eq, int, lt, min, mod, mul, newVariable, ref, sub } from "../../ir/build.ts";
import { mapDefinition } from "../../ir/definition.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Stage } from "../../ir/pipeline.ts";
import type { Loop, Split } from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import { substituter, variablesOf } from "../../ir/traverse.ts";
import { stageName } from "../algorithm/graph.ts";
import { type Banding, inheritBanding } from "./bands.ts";
import { inherit, type Lineage, type PlainSplit, resolveTail, type Tail } from "./tails.ts";

export interface Extent {
  readonly min: Expr;
  readonly extent: Expr;
}

export type Step =
  | {
      readonly kind: "let";
      readonly variable: Variable;
      readonly value: Expr;
      readonly span: Span;
      readonly why?: string;
      readonly isIncidental: boolean;
    }
  | { readonly kind: "guard"; readonly condition: Expr; readonly span: Span };

export interface PlannedLoop extends Extent, Loop {
  readonly name: string;
  readonly isReduction: boolean;
  readonly banding: Banding | undefined;
  /** What follows the loop's header: each step stands as far out as it can. */
  readonly steps: readonly Step[];
}

/** A split whose last tile may leave the region. */
export interface RaggedSplit {
  readonly split: PlainSplit;
  readonly tail: "shift" | "round";
  readonly extent: Expr;
}

export interface StagePlan {
  /** Outermost first. */
  readonly loops: readonly PlannedLoop[];
  /** In terms of the plan's own variables. */
  readonly definition: Definition;
  readonly ragged: readonly RaggedSplit[];
}

export interface StageRequest {
  readonly func: Func;
  readonly index: number;
  readonly stage: Stage;
  readonly region: readonly Extent[];
  /** Dimensions in which nothing outside the region may be written. */
  readonly exactDimensions: ReadonlySet<number>;
}

export function isPureIn(func: Func, definition: Definition, dimension: number): boolean {
  const arg = nth(definition.args, dimension);
  return arg.kind === "var" && arg.variable === func.variables[dimension];
}

class Planner {
  readonly #request: StageRequest;
  readonly #simplifier: Simplifier;
  readonly #extents = new Map<Variable, Extent>();
  readonly #lineages = new Map<Variable, Lineage>();
  readonly #bandings = new Map<Variable, Banding>();
  /** Each use of a stage binds variables of its own, in place of the schedule's. */
  readonly #fresh = new Map<Variable, Variable>();
  readonly #ownNames = new Set<string>();
  readonly #steps: Step[] = [];
  readonly #ragged: RaggedSplit[] = [];

  constructor(request: StageRequest, simplifier: Simplifier) {
    this.#request = request;
    this.#simplifier = simplifier;
  }

  plan(): StagePlan {
    const { func, stage, region, exactDimensions } = this.#request;
    for (const [dimension, variable] of func.variables.entries()) {
      if (isPureIn(func, stage.definition, dimension)) {
        this.#start(variable, nth(region, dimension), exactDimensions.has(dimension), false);
        this.#bandings.set(variable, { dimension, ...this.#extentOf(variable), scales: [] });
      }
    }
    for (const { variable, ...extent } of stage.definition.domain) {
      this.#start(variable, extent, true, true);
    }
    for (const split of stage.schedule.splits) {
      this.#apply(split);
      inheritBanding(this.#bandings, split, (variable) => this.#extentOf(variable).extent);
    }
    const renaming = new Map([...this.#fresh].map(([old, fresh]) => [old, ref(fresh)]));
    const definition = mapDefinition(stage.definition, substituter(renaming));
    return { loops: this.#loops(), definition, ragged: this.#ragged };
  }

  #start(
    variable: Variable,
    { min, extent }: Extent,
    isExact: boolean,
    isReduction: boolean,
  ): void {
    const { simplify } = this.#simplifier;
    this.#extents.set(variable, { min: simplify(min), extent: simplify(extent) });
    this.#lineages.set(variable, { isExact, isReduction, isInner: false });
    this.#fresh.set(variable, newVariable(variable.name));
    this.#ownNames.add(variable.name);
  }

  /** A variable that neither the definition nor a split made is the outermost, which runs once. */
  #extentOf(variable: Variable): Extent {
    return this.#extents.get(variable) ?? { min: int(0), extent: int(1) };
  }

  readonly #lineageOf = (variable: Variable): Lineage =>
    this.#lineages.get(variable) ?? { isExact: true, isReduction: false, isInner: false };

  #variableFor(variable: Variable, role = "outer"): Variable {
    const { name } = variable;
    const fresh =
      this.#fresh.get(variable) ?? newVariable(this.#ownNames.has(name) ? `${name}_${role}` : name);
    this.#fresh.set(variable, fresh);
    return fresh;
  }

  #count(variable: Variable, extent: Expr, role: string): Expr {
    this.#extents.set(variable, { min: int(0), extent: this.#simplifier.simplify(extent) });
    return ref(this.#variableFor(variable, role));
  }

  #let(old: Variable, value: Expr, span: Span): Step {
    const variable = this.#variableFor(old);
    return { kind: "let", variable, value, span, isIncidental: !this.#ownNames.has(variable.name) };
  }

  /** A later directive refines an earlier one's variables, so its steps come first. */
  #apply(split: Split): void {
    if (split.kind === "rename") {
      this.#extents.set(split.renamed, this.#extentOf(split.old));
      this.#fresh.set(split.renamed, this.#variableFor(split.old));
      inherit(this.#lineages, split, this.#lineageOf);
    } else if (split.kind === "fuse") {
      const [inner, outer] = [this.#extentOf(split.inner), this.#extentOf(split.outer)];
      const fused = this.#count(split.fused, mul(inner.extent, outer.extent), "fused");
      this.#steps.unshift(
        this.#let(split.outer, add(outer.min, div(fused, inner.extent)), split.span),
        this.#let(split.inner, add(inner.min, mod(fused, inner.extent)), split.span),
      );
      inherit(this.#lineages, split, this.#lineageOf);
    } else {
      const { func, index } = this.#request;
      const context = {
        stageName: stageName(func.id, index),
        isUpdate: index > 0,
        simplifier: this.#simplifier,
      };
      const tail = resolveTail(split, this.#lineageOf(split.old), context);
      this.#steps.unshift(...this.#splitSteps(split, tail));
      inherit(this.#lineages, split, this.#lineageOf, tail);
    }
  }

  #splitSteps(split: PlainSplit, wantedTail: Tail): Step[] {
    const { old, span } = split;
    const { min: first, extent } = this.#extentOf(old);
    const factor = this.#simplifier.simplify(split.factor);
    const outer = this.#count(split.outer, div(sub(add(extent, factor), 1), factor), "outer");
    const inner = this.#count(split.inner, factor, "inner");
    const divides = constantOf(factor) === 1 || this.#simplifier.proves(eq(mod(extent, factor), 0));
    const tail = divides ? undefined : wantedTail;
    if (tail === "shift" || tail === "round") {
      this.#ragged.push({ split, tail, extent });
    }

    const variable = this.#variableFor(old);
    const base = newVariable(`${variable.name}_base`);
    const start =
      tail === "shift" ? min(mul(outer, factor), sub(extent, factor)) : mul(outer, factor);
    const why = `The last tile shifts inwards, to stay inside ${this.#request.func.id.name}.`;
    const steps: Step[] = [
      {
        kind: "let",
        variable: base,
        value: add(first, start),
        span,
        why: tail === "shift" ? why : undefined,
        isIncidental: tail !== "shift",
      },
      this.#let(old, add(ref(base), inner), span),
    ];
    const guard: Step = { kind: "guard", condition: lt(ref(variable), add(first, extent)), span };
    return tail === "guard" ? [...steps, guard] : steps;
  }

  #loops(): PlannedLoop[] {
    const loops = this.#request.stage.schedule.loops.toReversed().map((loop) => {
      const { variable, mode, span, earlier } = loop;
      const { min, extent } = this.#extentOf(variable);
      return {
        variable: this.#variableFor(variable),
        mode,
        span,
        earlier,
        min,
        extent,
        name: variable.name,
        isReduction: this.#lineageOf(variable).isReduction,
        banding: this.#bandings.get(variable),
        steps: [] as Step[],
      };
    });
    const depths = new Map(loops.map((loop, depth) => [loop.variable, depth]));
    for (const step of this.#steps) {
      const used = [...variablesOf([step.kind === "let" ? step.value : step.condition])];
      const depth = Math.max(0, ...used.map((variable) => depths.get(variable) ?? 0));
      if (step.kind === "let") {
        depths.set(step.variable, depth);
      }
      defined(loops[depth], "a loop").steps.push(step);
    }
    return loops;
  }
}

export function planStage(request: StageRequest, simplifier: Simplifier): StagePlan {
  return new Planner(request, simplifier).plan();
}
