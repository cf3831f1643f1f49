// Applies `in` and `clone_in`: consumers read the wrapper or the clone in place of the original.

import { read } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { FuncId, Source } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Redirection } from "../../ir/schedule.ts";
import { inheritOrigin, rewriter } from "../../ir/traverse.ts";
import type { Program } from "../program.ts";
import { funcOf, mapFuncExprs, sourcesOf, withFuncs } from "./graph.ts";

/** The Funcs through which a consumer reads a source: itself, if it reads it directly. */
function directReaders(pipeline: Pipeline, consumer: FuncId, source: Source): FuncId[] {
  const reached = new Set([consumer]);
  const readers: FuncId[] = [];
  for (const id of reached) {
    const sources = sourcesOf(funcOf(pipeline, id));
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

function consumersOf(pipeline: Pipeline, { from, consumers, span }: Redirection): Set<FuncId> {
  if (consumers === "all") {
    const wrappers = pipeline.redirections.filter((other) => other.from === from);
    const exempt = new Set<Source>([from, ...wrappers.map((wrapper) => wrapper.to)]);
    return new Set([...pipeline.funcs.keys()].filter((id) => !exempt.has(id)));
  }
  const present = consumers.filter((consumer) => pipeline.funcs.has(consumer));
  return new Set(
    present.flatMap((consumer) => {
      const readers = directReaders(pipeline, consumer, from);
      if (readers.length === 0) {
        const message = `${from.name} cannot be wrapped in ${consumer.name}, which does not read it.`;
        refuse("wrapper-unused", span, message);
      }
      return readers;
    }),
  );
}

function redirect(pipeline: Pipeline, redirection: Redirection): Pipeline {
  const { from, to } = redirection;
  const consumers = consumersOf(pipeline, redirection);
  const change = rewriter((expr) =>
    expr.kind === "read" && expr.source === from
      ? inheritOrigin(read(to, expr.args, expr.element), expr)
      : expr,
  );
  const funcs = [...pipeline.funcs.values()];
  return withFuncs(
    pipeline,
    funcs.map((func) => (consumers.has(func.id) ? mapFuncExprs(func, change) : func)),
  );
}

/** A wrapper of a wrapper has readers only once the first one is in place. */
function depthOf(pipeline: Pipeline, redirection: Redirection): number {
  const parent = pipeline.redirections.find((other) => other.to === redirection.from);
  return parent ? 1 + depthOf(pipeline, parent) : 0;
}

export function applyRedirections(program: Program): Program {
  const { pipeline } = program;
  const turnOf = (redirection: Redirection): number =>
    2 * depthOf(pipeline, redirection) + (redirection.consumers === "all" ? 1 : 0);
  const ordered = pipeline.redirections.toSorted((a, b) => turnOf(a) - turnOf(b));
  return { ...program, pipeline: ordered.reduce(redirect, pipeline) };
}
