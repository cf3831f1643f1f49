// Applies `in` and `clone_in`: consumers read the wrapper or the clone in place of the original.

import { defined } from "../../ir/assert.ts";
import { read } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { FuncId, Source } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Redirection } from "../../ir/schedule.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import type { Program } from "../program.ts";
import { mapFuncExprs, sourcesOf } from "./graph.ts";

class Redirector {
  readonly funcs: Map<FuncId, Func>;
  readonly #all: readonly Redirection[];
  readonly #sources: Map<FuncId, Set<Source>>;

  constructor({ funcs, redirections }: Pipeline) {
    this.funcs = new Map(funcs);
    this.#all = redirections;
    this.#sources = new Map([...funcs].map(([id, func]) => [id, sourcesOf(func)]));
  }

  apply(redirection: Redirection): void {
    const { from, to } = redirection;
    const change = readRewriter((expr) =>
      expr.kind === "read" && expr.source === from
        ? inheritOrigin(read(to, expr.args, expr.element), expr)
        : expr,
    );
    for (const id of this.#consumersOf(redirection)) {
      const func = mapFuncExprs(defined(this.funcs.get(id)), change);
      this.funcs.set(id, func);
      this.#sources.set(id, sourcesOf(func));
    }
  }

  #consumersOf({ from, consumers, span }: Redirection): FuncId[] {
    if (consumers === "all") {
      const wrappers = this.#all.filter((other) => other.from === from).map(({ to }) => to);
      const readers = [...this.#sources].filter(([, sources]) => sources.has(from));
      return readers.map(([id]) => id).filter((id) => !wrappers.includes(id));
    }
    const present = consumers.filter((consumer) => this.funcs.has(consumer));
    return present.flatMap((consumer) => {
      const readers = this.#directReaders(consumer, from);
      if (readers.length === 0) {
        const message = `${from.name} cannot be wrapped in ${consumer.name}, which does not read it.`;
        refuse("wrapper-unused", span, message);
      }
      return readers;
    });
  }

  /** The Funcs through which a consumer reads a source: itself, if it reads it directly. */
  #directReaders(consumer: FuncId, source: Source): FuncId[] {
    const reached = new Set([consumer]);
    const readers: FuncId[] = [];
    for (const id of reached) {
      const sources = defined(this.#sources.get(id));
      if (sources.has(source)) {
        readers.push(id);
        continue;
      }
      for (const next of sources) {
        if (next.kind === "func") {
          reached.add(next);
        }
      }
    }
    return readers;
  }
}

/** A wrapper of a wrapper has readers only once the first one is in place. */
function depthOf(pipeline: Pipeline, redirection: Redirection): number {
  const parent = pipeline.redirections.find((other) => other.to === redirection.from);
  return parent ? 1 + depthOf(pipeline, parent) : 0;
}

export function withRedirections(pipeline: Pipeline): Pipeline {
  const turnOf = (redirection: Redirection): number =>
    2 * depthOf(pipeline, redirection) + (redirection.consumers === "all" ? 1 : 0);
  const redirector = new Redirector(pipeline);
  for (const redirection of pipeline.redirections.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    redirector.apply(redirection);
  }
  return { ...pipeline, funcs: redirector.funcs };
}

export function applyRedirections(program: Program): Program {
  const { pipeline } = program;
  return pipeline.redirections.length === 0
    ? program
    : { ...program, pipeline: withRedirections(pipeline) };
}
