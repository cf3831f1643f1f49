// Tells whether two pipelines have the same algorithm, whatever their schedules. The names of Funcs
// and Vars do not count; those of inputs and outputs do.

import { defined } from "../../ir/assert.ts";
import type { Expr, FuncId, Source, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Pipeline } from "../../ir/pipeline.ts";
import { memoize, operandsOf } from "../../ir/traverse.ts";
import { algorithmFuncs } from "../../validate/reference/layers.ts";

/** Gives equal numbers to equal descriptions, so that describing a DAG takes linear space. */
type Numberer = (...description: readonly unknown[]) => number;

function newNumberer(): Numberer {
  const numbers = new Map<string, number>();
  return (...description) => {
    const key = JSON.stringify(description);
    const number = numbers.get(key) ?? numbers.size;
    numbers.set(key, number);
    return number;
  };
}

/** Numbers the Funcs of one pipeline by what they compute. */
class Fingerprints {
  /** Each Func comes after those that it reads. */
  readonly funcs = new Map<FuncId, number>();
  readonly #pipeline: Pipeline;
  readonly #number: Numberer;

  constructor(pipeline: Pipeline, number: Numberer) {
    this.#pipeline = pipeline;
    this.#number = number;
    for (const func of algorithmFuncs(pipeline)) {
      const stages = func.stages.map(({ definition }) => this.#ofDefinition(func, definition));
      this.funcs.set(func.id, number("func", stages));
    }
  }

  get outputs(): number {
    const outputs = this.#pipeline.outputs.map(({ func, buffers }) => [
      defined(this.funcs.get(func)),
      buffers.map(({ buffer }) => buffer.name),
    ]);
    return this.#number("outputs", outputs);
  }

  #ofDefinition(func: Func, definition: Definition): number {
    const { args, values, predicates, domain, packet } = definition;
    const bound = [...func.variables, ...domain.map(({ variable }) => variable)];
    const ofExpr = memoize<number>((expr, recur) => {
      const operands = operandsOf(expr).map((operand) => recur(operand));
      return this.#number(expr.kind, expr.type, this.#detailOf(expr, bound), operands);
    });
    const ranges = domain.flatMap(({ min, extent }) => [min, extent]);
    const parts = [args, values, predicates, ranges].map((exprs) => exprs.map(ofExpr));
    return this.#number("definition", parts, packet?.size);
  }

  #detailOf(expr: Expr, bound: readonly Variable[]): unknown {
    switch (expr.kind) {
      case "const":
        return String(expr.value);
      case "var":
        return bound.includes(expr.variable) ? bound.indexOf(expr.variable) : expr.variable.name;
      case "binary":
      case "compare":
        return expr.op;
      case "call":
        return expr.name;
      case "effect":
        return expr.effect;
      case "read":
        return [this.#ofSource(expr.source), expr.element];
      default:
        return undefined;
    }
  }

  #ofSource(source: Source): unknown {
    if (source.kind === "func") {
      return this.funcs.get(source) ?? "itself";
    }
    const table = this.#pipeline.tables.find(({ buffer }) => buffer === source);
    return table ? [table.array.dims, table.array.elements.join()] : source.name;
  }
}

/** The name of the first Func of `original` that `attempt` defines otherwise, if there is one. */
export function firstChangedFunc(original: Pipeline, attempt: Pipeline): string | undefined {
  const number = newNumberer();
  const expected = new Fingerprints(original, number);
  const actual = new Fingerprints(attempt, number);
  if (expected.outputs === actual.outputs) {
    return undefined;
  }
  const kept = new Set(actual.funcs.values());
  const changed = [...expected.funcs].find(([, fingerprint]) => !kept.has(fingerprint));
  return (changed?.[0] ?? defined(original.outputs[0]).func).name;
}
