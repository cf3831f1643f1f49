// Substitutes unscheduled pure Funcs into their consumers. Afterwards every Func of the pipeline
// has storage, and the map of Funcs is in realization order.

import { constantOf } from "../../ir/algebra/linear.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { withLabel } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, FuncId, Read } from "../../ir/expr.ts";
import { LIMITS, refuseLimit } from "../../ir/limits.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { mapOperands, memoize, readRewriter } from "../../ir/traverse.ts";
import type { PassContext, Program } from "../program.ts";
import { axisName, isOrdered } from "../statements.ts";
import { mapFuncExprs, outputOf, realizationOrder, spanOf, withFuncs } from "./graph.ts";

function isInlined(pipeline: Pipeline, func: Func): boolean {
  return func.stages.length === 1 && !func.schedule.computeAt && !outputOf(pipeline, func.id);
}

function checkUnscheduled(func: Func, { report }: PassContext): void {
  const { name } = func.id;
  const { loops, splits, specializations } = nth(func.stages, 0).schedule;
  const advice = `Add ${name}.compute_root(), or a compute_at().`;
  const marked = loops.find((loop) => !isOrdered(loop.mode));
  const storage = func.schedule.storeAt;
  if (marked) {
    const message = `${name} is inlined into its consumers, so it has no loop over ${marked.variable.name} to run in parallel. ${advice}`;
    refuse("inlined-func-scheduled", marked.span, message);
  }
  if (storage) {
    const message = `${name} is inlined into its consumers, so it has nothing to store. ${advice}`;
    refuse("inlined-func-scheduled", storage.span, message);
  }
  const ignored = splits[0] ?? specializations[0];
  if (ignored) {
    const message = `This has no effect, because ${name} is inlined into its consumers. ${advice}`;
    report({ severity: "warning", code: "inlined-func-scheduled", span: ignored.span, message });
  }
}

/** Tells a stencil's copies of a value apart: `_xm1` for one made at x - 1. */
function offsetSuffix(args: readonly Expr[]): string {
  const parts = args.map((arg, dimension) => {
    const isSum = arg.kind === "binary" && (arg.op === "add" || arg.op === "sub");
    const offset = isSum ? constantOf(arg.b) : undefined;
    const name = axisName(dimension);
    return isSum && offset ? `_${name}${arg.op === "add" ? "p" : "m"}${offset}` : "";
  });
  return parts.join("");
}

class Inliner {
  readonly #inlined: ReadonlyMap<FuncId, Func>;
  readonly #simplifier = new Simplifier({ keepsClamps: true });
  /** Reads at equal coordinates share one copy, which keeps chains of stencils polynomial. */
  readonly #copies = new ExprMap<Expr>();
  #count = 0;

  constructor(inlined: readonly Func[]) {
    this.#inlined = new Map(inlined.map((func) => [func.id, func]));
  }

  readonly inline = readRewriter((expr) => (expr.kind === "read" ? this.#resolve(expr) : expr));

  /** A definition's coordinates must stay equal to those of its reads of itself. */
  readonly inlineArg = (arg: Expr): Expr => this.#simplifier.simplify(this.inline(arg));

  #resolve(original: Read): Expr {
    const read = mapOperands(original, this.#simplifier.simplify);
    const func = original.source.kind === "func" ? this.#inlined.get(original.source) : undefined;
    if (!func || read.kind !== "read") {
      return read;
    }
    const copy = this.#copies.get(read) ?? this.#instantiate(func, read);
    this.#copies.set(read, copy);
    return copy;
  }

  #instantiate(func: Func, { args, element }: Read): Expr {
    const { name } = func.id;
    if (++this.#count > LIMITS.inlining.most) {
      refuseLimit("inlining", spanOf(func), {
        what: `Inlining ${name} makes the pipeline too large`,
        advice: "Give it, or a Func that reads it, a compute_root() or a compute_at().",
      });
    }
    const suffix = offsetSuffix(args);
    const copy = memoize<Expr>((expr, recur) => {
      if (expr.kind === "var") {
        return args[func.variables.indexOf(expr.variable)] ?? expr;
      }
      const node = mapOperands(expr, recur);
      const resolved = node.kind === "read" ? this.#resolve(node) : node;
      return expr.label && node !== expr ? withLabel(resolved, expr.label + suffix) : resolved;
    });
    const value = copy(nth(nth(func.stages, 0).definition.values, element));
    return value.kind === "var" || value.kind === "const" ? value : withLabel(value, name + suffix);
  }
}

export function inlineFuncs(program: Program, context: PassContext): Program {
  const { pipeline } = program;
  const order = realizationOrder(pipeline);
  const inlined = order.filter((func) => isInlined(pipeline, func));
  const stored = order.filter((func) => !isInlined(pipeline, func));
  for (const func of inlined) {
    checkUnscheduled(func, context);
  }
  const { inline, inlineArg } = new Inliner(inlined);
  return {
    ...program,
    pipeline: withFuncs(
      pipeline,
      stored.map((func) => mapFuncExprs(func, inline, inlineArg)),
    ),
  };
}
