// Builds the loop nest: each stage's loops, with its producers placed where the schedule says.
// A Realize gets its box later, from what the finished loops touch.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { allOf, bool, gt, not, or } from "../../ir/build.ts";
import { mapDefinition } from "../../ir/definition.ts";
import type { Expr, FuncId, Variable } from "../../ir/expr.ts";
import { checkLimit } from "../../ir/limits.ts";
import { withRelated } from "../../ir/origin.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { LoopLevel, StageSchedule } from "../../ir/schedule.ts";
import type { Block, Check, Origin, Realize, Stmt } from "../../ir/stmt.ts";
import { outputOf, readsIn, spanOf } from "../algorithm/graph.ts";
import { check } from "../bounds/arguments.ts";
import { type Footprints, Sweep } from "../bounds/sweep.ts";
import { assuming, learn, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { extentOf, ifStmt, isOrdered } from "../statements.ts";
import type { Banding } from "./bands.ts";
import { type Level, type LevelPlan, type Production, planLevel, type Relation } from "./level.ts";
import { checkPlacement, checkReachable } from "./placement.ts";
import { provideAll } from "./provide.ts";
import { recordReads } from "./regions.ts";
import { loopName, namesLoop, type Site } from "./site.ts";
import { askedFolds } from "./sliding.ts";
import { type PlannedLoop, planStage, type StagePlan, type Step } from "./stage-loops.ts";
import { tileChecks } from "./tile-checks.ts";

/** One stage under one of its schedules. */
interface Owner {
  readonly func: Func;
  readonly stage: number;
  readonly schedule: StageSchedule;
  readonly plan: StagePlan;
}

type Folds = Realize["folds"];

function originOf({ func, stage, plan }: Owner, span = plan.definition.span): Origin {
  return { span, func: func.id, stage };
}

function storageOrigin(func: Func): Origin {
  const { storeAt, computeAt, hoistStorageAt, memory, bounds, storage } = func.schedule;
  const shaping = [hoistStorageAt, memory, ...bounds, ...storage.map(({ fold }) => fold)];
  return withRelated(
    { span: (storeAt ?? computeAt)?.span ?? spanOf(func), func: func.id },
    shaping.map((directive) => directive?.span),
  );
}

/** The values that a stage's variables take inside some of its loops. */
function sweepOf(loops: readonly PlannedLoop[], simplifier: Simplifier): Sweep {
  let sweep = new Sweep(simplifier);
  for (const { variable, min, extent, steps } of loops) {
    sweep.addLoop(variable, min, extent);
    for (const step of steps) {
      if (step.kind === "let") {
        sweep.addLet(step.variable, step.value);
      } else {
        sweep = sweep.where(step.condition);
      }
    }
  }
  return sweep;
}

class NestBuilder {
  readonly tileChecks: Check[] = [];
  readonly bandings = new Map<Variable, Banding>();
  readonly #pipeline: Pipeline;
  readonly #simplifier: Simplifier;
  readonly #scheduledLevels: readonly LoopLevel[];
  /** How each place that computes a Func would fold the storage that they share. */
  readonly #foldWishes = new Map<FuncId, Folds[]>();
  #specializations = 0;
  /** What sliding windows need before a loop starts, by the loop's variable. */
  readonly #warmUps = new Map<Variable, Production[]>();

  constructor(pipeline: Pipeline, simplifier: Simplifier) {
    this.#pipeline = pipeline;
    this.#simplifier = simplifier;
    this.#scheduledLevels = [...pipeline.funcs.values()].flatMap(({ schedule }) =>
      [schedule.computeAt, schedule.storeAt].filter((level) => level !== undefined),
    );
  }

  root(): Block {
    const level: Level = {
      site: { loops: [], produced: new Set() },
      required: new Map(),
      relationTo: ({ kind }) => (kind === "root" ? "here" : undefined),
      isInnermost: false,
    };
    return this.#level(level, () => []);
  }

  #level(level: Level, rest: (site: Site, plan: LevelPlan) => Block): Block {
    const plan = planLevel(this.#pipeline, level, this.#simplifier);
    const produced = new Set(level.site.produced);
    const work: Stmt[] = [];
    for (const production of plan.productions) {
      const { func, window } = production;
      const { storeAt } = func.schedule;
      this.#foldWishes.set(func.id, [...(this.#foldWishes.get(func.id) ?? []), window.folds]);
      if (
        !outputOf(this.#pipeline, func.id) &&
        (!storeAt || level.relationTo(storeAt) === "here")
      ) {
        work.push(this.#realize(func));
      }
      if (window.warmUp) {
        const { loop, box } = window.warmUp;
        const regions = [
          box.map((interval) => ({ min: interval.min, extent: extentOf(interval) })),
        ];
        this.#warmUps.set(loop, [...(this.#warmUps.get(loop) ?? []), { ...production, regions }]);
      }
      produced.add(func.id);
      work.push(this.#produce(production, { ...level.site, produced: new Set(produced) }));
    }
    const inner = rest({ ...level.site, produced }, plan);
    return [...plan.opening, ...plan.stored.map((func) => this.#realize(func)), ...work, ...inner];
  }

  #realize(func: Func): Realize {
    const wishes = this.#foldWishes.get(func.id) ?? [];
    this.#foldWishes.delete(func.id);
    const folds = wishes.length === 1 ? nth(wishes, 0) : askedFolds(func);
    return { kind: "realize", origin: storageOrigin(func), func: func.id, box: [], folds };
  }

  #produce(production: Production, site: Site): Stmt {
    const { func } = production;
    const body = func.stages.flatMap(({ schedule }, stage) =>
      this.#specialize(production, stage, schedule, site, []),
    );
    const origin = withRelated({ span: spanOf(func), func: func.id }, [
      func.schedule.computeAt?.span,
    ]);
    return { kind: "produce", origin, func: func.id, body };
  }

  /** `path` holds the conditions under which this schedule is chosen. */
  #specialize(
    production: Production,
    stage: number,
    schedule: StageSchedule,
    site: Site,
    path: readonly Expr[],
  ): Block {
    const [first, ...specializations] = schedule.specializations;
    if (!first) {
      return this.#stage(production, stage, schedule, site, path);
    }
    // Each holds a copy of every stage that is computed inside it.
    checkLimit("stages", ++this.#specializations, first.span, "The specializations multiply");
    const simplifier = this.#simplifier;
    const condition = simplifier.simplify(first.condition);
    const branch = (holds: boolean, chosen: StageSchedule): Block =>
      assuming(simplifier, condition, holds, () =>
        this.#specialize(production, stage, chosen, site, [
          ...path,
          holds ? condition : not(condition),
        ]),
      );
    const others = { ...schedule, specializations };
    // Where a consumer's specialization has decided, the other schedule need not even be legal.
    if (condition.kind === "const") {
      return condition.value ? branch(true, first.schedule) : branch(false, others);
    }
    const origin = { span: first.span, func: production.func.id, stage };
    return [ifStmt(origin, condition, branch(true, first.schedule), branch(false, others))];
  }

  #stage(
    { func, regions, window }: Production,
    stage: number,
    schedule: StageSchedule,
    site: Site,
    path: readonly Expr[],
  ): Block {
    const definition = schedule.factored ?? nth(func.stages, stage).definition;
    if (schedule.failure !== undefined) {
      return [check("requirement", definition.span, bool(false), schedule.failure)];
    }
    const folded = window.folds.flatMap((fold, dimension) => (fold ? [dimension] : []));
    const request = {
      func,
      index: stage,
      stage: { definition, schedule },
      region: nth(regions, stage),
      exactDimensions: new Set([...window.exactDimensions, ...folded]),
    };
    const general = planStage(request, this.#simplifier);
    // What a specialization's condition rules out is not read, and so must not count in bounds.
    const plan =
      path.length === 0
        ? general
        : { ...general, definition: mapDefinition(general.definition, this.#simplifier.simplify) };
    const output = outputOf(this.#pipeline, func.id)?.buffers[0];
    const demands = output ? tileChecks(func, output.buffer, schedule.splits, plan.ragged) : [];
    for (const demand of demands.filter(({ condition }) => !this.#simplifier.proves(condition))) {
      this.tileChecks.push({ ...demand, condition: or(not(allOf(path)), demand.condition) });
    }
    return this.#loop({ func, stage, schedule, plan }, 0, site);
  }

  #loop(owner: Owner, depth: number, outer: Site): Block {
    const loop = owner.plan.loops[depth];
    if (!loop) {
      return this.#innermost(owner, outer);
    }
    const { variable, min, extent, mode, name, banding } = loop;
    if (banding) {
      this.bandings.set(variable, banding);
    }
    const isGuarded = owner.plan.loops.some(({ steps }) =>
      steps.some((step) => step.kind === "guard"),
    );
    const isUnbroken = !isGuarded || owner.schedule.splits.every((split) => split.kind !== "fuse");
    const func = owner.func.id;
    const { owners } = loopName(this.#pipeline, { func, stage: owner.stage }, name);
    const enclosing = {
      owners,
      name,
      func,
      mode,
      variable,
      min,
      extent,
      isUnbroken,
      isGuarded,
      produced: outer.produced,
    };
    const site = { loops: [...outer.loops, enclosing], produced: outer.produced };
    this.#simplifier.facts.enterLoop(variable, min, extent);

    const body = this.#steps(owner, loop.steps, () => {
      if (!this.#scheduledLevels.some((level) => namesLoop(level, enclosing))) {
        return this.#loop(owner, depth + 1, site);
      }
      return this.#level(this.#levelAt(owner, depth, site), (inner, { productions }) => {
        const comment: Stmt = {
          kind: "comment",
          origin: originOf(owner),
          text: `Compute ${owner.func.id.name}.`,
        };
        return [
          ...(productions.length > 0 ? [comment] : []),
          ...this.#loop(owner, depth + 1, inner),
        ];
      });
    });
    const origin = withRelated(originOf(owner, loop.span), loop.earlier ?? []);
    const warmUps = (this.#warmUps.get(variable) ?? []).map((warmUp) =>
      this.#produce(warmUp, { ...outer, produced: new Set([...outer.produced, warmUp.func.id]) }),
    );
    const opening = warmUps.length > 0 ? [ifStmt(origin, gt(extent, 0), warmUps)] : [];
    return [...opening, { kind: "for", origin, name, variable, min, extent, step: 1, mode, body }];
  }

  #steps(owner: Owner, [step, ...later]: readonly Step[], rest: () => Block): Block {
    if (!step) {
      return rest();
    }
    const origin = originOf(owner, step.span);
    if (step.kind === "guard") {
      return [ifStmt(origin, step.condition, this.#steps(owner, later, rest))];
    }
    const value = this.#simplifier.simplify(step.value);
    this.#simplifier.facts.define(step.variable, value);
    const { variable, why, isIncidental } = step;
    const binding: Stmt = { kind: "let", origin, variable, value, why, isIncidental };
    return [binding, ...this.#steps(owner, later, rest)];
  }

  /** A depth past the last loop stands for the place of the definition itself. */
  #levelAt({ func, stage, plan }: Owner, depth: number, site: Site): Level {
    const required: Footprints = new Map();
    recordReads(plan.definition, sweepOf(plan.loops.slice(depth + 1), this.#simplifier), required);
    const names = plan.loops.map(({ name }) =>
      loopName(this.#pipeline, { func: func.id, stage }, name),
    );
    const relationTo = (level: LoopLevel): Relation | undefined => {
      const found = names.findIndex((name) => namesLoop(level, name));
      if (found < 0 && level.kind === "loop" && level.func !== func.id) {
        return undefined;
      }
      if (found === depth) {
        return "here";
      }
      return found > depth ? "inside" : "outside";
    };
    return { site, required, relationTo, isInnermost: depth === plan.loops.length };
  }

  #innermost(owner: Owner, site: Site): Block {
    const { func, schedule, plan } = owner;
    const { args, values, predicates } = plan.definition;
    const origin = withRelated(originOf(owner), [schedule.atomic, schedule.allowRaceConditions]);
    const atomic =
      !!schedule.atomic && plan.loops.some((loop) => loop.isReduction && !isOrdered(loop.mode));
    const provide = provideAll(
      { kind: "provide", origin, func: func.id, args, values, atomic },
      plan.definition,
      this.#simplifier,
    );
    const guard = (body: Block): Block =>
      predicates.reduceRight<Block>((inner, predicate) => [ifStmt(origin, predicate, inner)], body);
    const needsProducer = (exprs: readonly Expr[]): boolean =>
      readsIn(exprs).some(({ source }) => source.kind === "func" && !site.produced.has(source));
    const withProducers = (body: Block): Block =>
      this.#level(this.#levelAt(owner, plan.loops.length, site), () => body);
    if (needsProducer(predicates)) {
      return withProducers(guard(provide));
    }
    return guard(needsProducer([...args, ...values]) ? withProducers(provide) : provide);
  }
}

export function buildLoopNest(program: Program): Program {
  const { pipeline } = program;
  checkReachable(pipeline);
  const simplifier = simplifierFor(pipeline);
  for (const stmt of program.body) {
    learn(simplifier, stmt);
  }
  const builder = new NestBuilder(pipeline, simplifier);
  const nest = builder.root();
  checkPlacement(pipeline, nest);
  const { tileChecks, bandings } = builder;
  return { ...program, body: [...program.body, ...nest], tileChecks, bandings };
}
