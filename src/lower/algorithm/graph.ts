// The pipeline as a graph: which definitions run, what they read, and in which order.

import { defined, nth } from "../../ir/assert.ts";
import { type Change, mapDefinition } from "../../ir/definition.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, FuncId, Read, Source } from "../../ir/expr.ts";
import type {
  BufferArgument,
  Definition,
  Func,
  Output,
  Pipeline,
  Stage,
} from "../../ir/pipeline.ts";
import type { StageSchedule } from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import { forEachRead, memoryReadsOf, sourceOf } from "../../ir/traverse.ts";

export function funcOf(pipeline: Pipeline, id: FuncId): Func {
  return defined(pipeline.funcs.get(id), "a Func");
}

export function outputOf(pipeline: Pipeline, id: Source): Output | undefined {
  return pipeline.outputs.find((output) => output.func === id);
}

/** Input buffers, then output buffers. */
export function bufferArguments(pipeline: Pipeline): BufferArgument[] {
  const buffers = pipeline.inputs.filter((input) => input.kind === "buffer");
  for (const output of pipeline.outputs) {
    buffers.push(...output.buffers);
  }
  return buffers;
}

export function spanOf(func: Func): Span {
  return nth(func.stages, 0).definition.span;
}

/** As the source would name the stage: `f` or `f.update(0)`. */
export function stageName(func: FuncId, stage = 0): string {
  return stage === 0 ? func.name : `${func.name}.update(${stage - 1})`;
}

/** A stage as it runs under each of its specializations, and under none. */
export function variantsOf({ definition, schedule }: Stage): Stage[] {
  const special = schedule.specializations.flatMap((specialization) =>
    variantsOf({ definition, schedule: specialization.schedule }),
  );
  return [...special, { definition: schedule.factored ?? definition, schedule }];
}

export function definitionsOf(stage: Stage): Definition[] {
  if (stage.schedule.specializations.length === 0) {
    return [stage.schedule.factored ?? stage.definition];
  }
  return [...new Set(variantsOf(stage).map((variant) => variant.definition))];
}

export function readsIn(exprs: readonly Expr[]): Read[] {
  return memoryReadsOf(exprs).filter((node) => node.kind === "read");
}

export function readsOf({ args, values, predicates }: Definition): Read[] {
  return readsIn([...predicates, ...args, ...values]);
}

/** What a Func reads, itself aside. */
export function sourcesOf(func: Func): Set<Source> {
  const sources = new Set<Source>();
  for (const { args, values, predicates } of func.stages.flatMap(definitionsOf)) {
    forEachRead([...predicates, ...args, ...values], (read) => sources.add(sourceOf(read)));
  }
  sources.delete(func.id);
  return sources;
}

export function mapFuncExprs(func: Func, change: Change, changeArg = change): Func {
  const mapSchedule = (schedule: StageSchedule): StageSchedule =>
    !schedule.factored && schedule.specializations.length === 0
      ? schedule
      : {
          ...schedule,
          factored: schedule.factored && mapDefinition(schedule.factored, change, changeArg),
          specializations: schedule.specializations.map((specialization) => ({
            ...specialization,
            schedule: mapSchedule(specialization.schedule),
          })),
        };
  const stages = func.stages.map(({ definition, schedule }) => ({
    definition: mapDefinition(definition, change, changeArg),
    schedule: mapSchedule(schedule),
  }));
  return { ...func, stages };
}

/** The Funcs that `compute_with` ties to one, directly or not, and the Func itself. */
export function companionsOf(funcs: readonly Func[], func: Func): Set<Func> {
  const names = (a: Func, b: Func): boolean =>
    a.stages.some(({ schedule }) => schedule.computeWith?.func === b.id);
  const group = new Set([func]);
  for (const member of group) {
    for (const other of funcs.filter((other) => names(member, other) || names(other, member))) {
      group.add(other);
    }
  }
  return group;
}

function orderFuncs(pipeline: Pipeline, groupOf: (func: Func) => Set<Func>): Func[] {
  const order: Func[] = [];
  const isDone = new Map<FuncId, boolean>();
  const visit = (id: FuncId): void => {
    if (isDone.get(id)) {
      return;
    }
    const group = [...groupOf(funcOf(pipeline, id))];
    if (isDone.has(id)) {
      refuseCycle(group);
    }
    for (const member of group) {
      isDone.set(member.id, false);
    }
    for (const source of group.flatMap((member) => [...sourcesOf(member)])) {
      if (source.kind === "func") {
        visit(source);
      }
    }
    for (const member of group) {
      isDone.set(member.id, true);
      order.push(member);
    }
  };
  for (const output of pipeline.outputs) {
    visit(output.func);
  }
  return order;
}

function refuseCycle(group: readonly Func[]): never {
  const names = group.map(({ id }) => id.name).join(" and ");
  const tie = group.flatMap(({ stages }) => stages).find(({ schedule }) => schedule.computeWith);
  if (tie?.schedule.computeWith) {
    const message = `${names} cannot be computed with each other, because one needs another's values.`;
    refuse("compute-with-dependence", tie.schedule.computeWith.span, message);
  }
  return refuse(
    "cyclic-funcs",
    spanOf(nth(group, 0)),
    `${names} depends on itself through another Func.`,
  );
}

/** The Funcs that the outputs need, each after all that it reads. Companions are neighbours. */
export function realizationOrder(pipeline: Pipeline): Func[] {
  const needed = orderFuncs(pipeline, (func) => new Set([func]));
  const isTied = needed.some(({ stages }) => stages.some(({ schedule }) => schedule.computeWith));
  return isTied ? orderFuncs(pipeline, (func) => companionsOf(needed, func)) : needed;
}

export function withFuncs(pipeline: Pipeline, funcs: Iterable<Func>): Pipeline {
  return { ...pipeline, funcs: new Map([...funcs].map((func) => [func.id, func])) };
}
