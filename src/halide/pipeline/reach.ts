// Finds everything that a pipeline's outputs depend on, through their definitions or their
// schedules, and works out who reads each wrapper and clone.

import { refuse } from "../../ir/diagnostic.ts";
import type { Buffer, Expr, Source, Variable } from "../../ir/expr.ts";
import { checkLimit } from "../../ir/limits.ts";
import type { Redirection } from "../../ir/schedule.ts";
import { finder, operandsOf } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { expressionsOf } from "../func/define.ts";
import type { FuncObject, StandIn } from "../func/func.ts";
import type { StageObject } from "../schedule/stage.ts";

const NODE_STEPS = 200;

/** A specialization is compiled as a stage of its own. */
function countStages(stages: readonly StageObject[]): number {
  const special = stages.flatMap(({ specializations }) =>
    specializations.map(({ stage }) => stage),
  );
  return stages.length + (special.length > 0 ? countStages(special) : 0);
}

function stageExpressions(stage: StageObject): Expr[] {
  const { factored } = stage.options;
  return [
    ...expressionsOf(stage.definition),
    ...(factored === undefined ? [] : expressionsOf(factored)),
    ...stage.splits.flatMap((split) => (split.kind === "split" ? [split.factor] : [])),
    ...stage.specializations.flatMap((one) => [one.condition, ...stageExpressions(one.stage)]),
  ];
}

function funcExpressions({ stages, schedule }: FuncObject): Expr[] {
  const sizes = [
    ...schedule.bounds.flatMap((bound) => [
      bound.min,
      bound.extent,
      bound.modulus,
      bound.remainder,
    ]),
    ...schedule.storage.flatMap((dim) => [dim.alignment, dim.extent, dim.fold?.factor]),
  ];
  return [...stages.flatMap(stageExpressions), ...sizes.filter((size) => size !== undefined)];
}

/** The source that consumers name in their definitions, however often it has been wrapped. */
function originOf(func: FuncObject): Source {
  return func.original === undefined ? func.source : originOf(func.original);
}

export class Reach {
  /** Producers come before their consumers. Each has the sources that it reads directly. */
  readonly funcs = new Map<FuncObject, ReadonlySet<Source>>();
  readonly buffers = new Set<Buffer>();
  readonly variables = new Set<Variable>();
  readonly #open = new Set<FuncObject>();
  #stages = 0;

  constructor(private readonly call: Call) {}

  /** Returns the sources that the expressions read. */
  addExpressions(exprs: readonly Expr[], reader?: FuncObject): Set<Source> {
    const sources = new Set<Source>();
    // A Set visits what is added to it while it is iterated, so deep expressions need no recursion.
    const nodes = new Set(exprs);
    for (const node of nodes) {
      if (node.kind === "var") {
        this.variables.add(node.variable);
      } else if (node.kind === "read") {
        sources.add(node.source);
      }
      for (const operand of operandsOf(node)) {
        nodes.add(operand);
      }
    }
    this.call.spend(nodes.size * NODE_STEPS);
    for (const source of sources) {
      if (source.kind === "buffer") {
        this.buffers.add(source);
      } else if (source !== reader?.id) {
        this.addFunc(this.call.session.funcOf(source));
      }
    }
    return sources;
  }

  addFunc(func: FuncObject): void {
    if (this.funcs.has(func)) {
      return;
    }
    if (!func.isDefined) {
      refuse(
        "undefined-func",
        func.span,
        `The pipeline needs ${func.givenName}, but it is never defined.`,
      );
    }
    const readsItself = func.stages[0]?.definition.values.some(
      finder((expr) => func.isReadBy(expr)),
    );
    if (this.#open.has(func) || readsItself) {
      refuse(
        "recursive-func",
        func.span,
        `${func.givenName} depends on itself. Only an update may read its own Func.`,
      );
    }
    const stages = countStages(func.stages);
    const isInlined = stages === 1 && func.schedule.computeAt === undefined;
    this.#stages += isInlined ? 0 : stages;
    checkLimit("stages", this.#stages, func.span, "The pipeline is too long");
    this.#open.add(func);
    const sources = this.addExpressions(funcExpressions(func), func);
    this.#open.delete(func);
    this.funcs.set(func, sources);
  }

  /** The Funcs of the inputs that are read, where the program has asked for them. */
  imageFuncs(): FuncObject[] {
    return [...this.buffers].flatMap((buffer) => {
      const owner = this.call.session.buffers.get(buffer);
      return (owner instanceof ImageParamObject ? owner.existingFunc : undefined) ?? [];
    });
  }

  /** The consumer itself if it reads the Func, and otherwise its producers that do. */
  #readersUnder(consumer: FuncObject, func: FuncObject): FuncObject[] {
    const readers: FuncObject[] = [];
    const queue = new Set([consumer]);
    for (const candidate of queue) {
      const sources = this.funcs.get(candidate) ?? new Set<Source>();
      if (sources.has(func.source) || sources.has(originOf(func))) {
        readers.push(candidate);
        continue;
      }
      for (const source of sources) {
        if (source.kind === "func") {
          queue.add(this.call.session.funcOf(source));
        }
      }
    }
    return readers.filter((reader) => reader !== func);
  }

  #redirect(func: FuncObject, { func: standIn, consumers, span }: StandIn): Redirection {
    this.addFunc(standIn);
    if (consumers === "all") {
      return { from: func.source, to: standIn.id, consumers, span };
    }
    const readers = consumers
      .filter((consumer) => this.funcs.has(consumer))
      .flatMap((consumer) => {
        const found = this.#readersUnder(consumer, func);
        return found.length > 0
          ? found
          : refuse(
              "wrapper-unused",
              span,
              `${consumer.givenName} does not read ${func.source.name}, so it has no use for ${standIn.givenName}.`,
            );
      });
    return {
      from: func.source,
      to: standIn.id,
      consumers: [...new Set(readers)].map((one) => one.id),
      span,
    };
  }

  /** Adds the wrappers and clones that something reads, with a wrapper after what it wraps. */
  addStandIns(): Redirection[] {
    const done = new Map<StandIn, Redirection>();
    const isWanted = (func: FuncObject, standIn: StandIn): boolean =>
      standIn.consumers === "all"
        ? [...this.funcs].some(
            ([reader, sources]) => reader !== func && sources.has(originOf(func)),
          )
        : standIn.consumers.some((consumer) => this.funcs.has(consumer));
    for (let count = -1; count !== done.size; ) {
      count = done.size;
      // Each wrapper of a wrapper takes another round.
      this.call.spend(300 * this.funcs.size);
      for (const func of [...this.imageFuncs(), ...this.funcs.keys()]) {
        for (const standIn of func.standIns.filter(
          (one) => !done.has(one) && isWanted(func, one),
        )) {
          done.set(standIn, this.#redirect(func, standIn));
        }
      }
    }
    return [...done.values()];
  }

  /** An input's Func takes part only if the program has scheduled it. Then all read it instead. */
  addScheduledImages(): Redirection[] {
    return this.imageFuncs().flatMap((func): Redirection[] => {
      const { computeAt } = func.schedule;
      if (computeAt === undefined || this.funcs.has(func)) {
        return [];
      }
      this.addFunc(func);
      return [{ from: func.source, to: func.id, consumers: "all", span: computeAt.span }];
    });
  }
}
