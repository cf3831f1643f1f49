// Evaluates index expressions for ordinary work-groups of an ordinary call: large dense images that
// start at 0. The answers only choose which cases get a fast path, so none can make code wrong.

import type { Facts } from "../../ir/algebra/facts.ts";
import { fold } from "../../ir/algebra/fold.ts";
import { constantOf } from "../../ir/algebra/linear.ts";
import { provesAtMost } from "../../ir/algebra/prove.ts";
import { int, mod, ref } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { mapOperands, memoize } from "../../ir/traverse.ts";
import { bufferArguments } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";

const TYPICAL_EXTENT = 4096;
/** Most integer Params that reach an index are a radius or a shift. */
const TYPICAL_PARAM = 4;

/** How far each loop has come. Both are short of a half, where a downsampled input would end. */
const PROGRESS = [1 / 8, 3 / 8];

function typicalLayout({ pipeline, layoutVariables }: Program): Map<Variable, number> {
  const values = new Map<Variable, number>();
  for (const { buffer } of bufferArguments(pipeline)) {
    for (const [dimension, { min, extent, stride }] of buffer.dims.entries()) {
      values.set(min, 0);
      values.set(extent, TYPICAL_EXTENT);
      values.set(stride, dimension === 0 ? 1 : TYPICAL_EXTENT);
    }
  }
  for (const [variable, { hostOffset }] of layoutVariables) {
    if (hostOffset) {
      values.set(variable, 0);
    }
  }
  return values;
}

export class TypicalCall {
  readonly #facts: Facts;
  readonly #layout: ReadonlyMap<Variable, number>;
  readonly #evaluators: readonly ((expr: Expr) => Expr)[];

  constructor(program: Program, facts: Facts) {
    this.#facts = facts;
    this.#layout = typicalLayout(program);
    this.#evaluators = PROGRESS.map((progress) =>
      memoize<Expr>((expr, recur) =>
        expr.kind === "var"
          ? this.#valueOf(expr.variable, progress, recur)
          : fold(mapOperands(expr, recur)),
      ),
    );
  }

  /** Whether a condition holds in ordinary work-groups. */
  suggests(condition: Expr): boolean {
    return this.#commonValue(condition) === 1;
  }

  /** For a let such as the extent of a tile that an edge may cut short: its greatest and usual value. */
  wholeValueOf(variable: Variable): number | undefined {
    if (variable.type !== "i32" || !this.#facts.valueOf(variable)) {
      return undefined;
    }
    const usual = this.#commonValue(ref(variable));
    const isGreatest = usual !== undefined && provesAtMost(ref(variable), int(usual), this.#facts);
    return isGreatest ? usual : undefined;
  }

  /** Undefined unless ordinary work-groups agree on it. */
  remainderOf(index: Expr, divisor: number): number | undefined {
    return this.#commonValue(mod(index, divisor));
  }

  #commonValue(expr: Expr): number | undefined {
    const [first, ...others] = this.#evaluators.map((evaluate) => constantOf(evaluate(expr)));
    return others.every((value) => value === first) ? first : undefined;
  }

  #valueOf(variable: Variable, progress: number, evaluate: (expr: Expr) => Expr): Expr {
    const value = this.#facts.valueOf(variable);
    if (value) {
      return evaluate(value);
    }
    const interval = this.#facts.intervalOf(variable);
    const first = interval && constantOf(evaluate(interval.min));
    const last = interval && constantOf(evaluate(interval.max));
    if (first !== undefined && last !== undefined) {
      return int(first + Math.floor((last - first) * progress));
    }
    if (variable.type !== "i32") {
      return ref(variable);
    }
    const { low, high } = this.#facts.rangeOf(ref(variable));
    return int(Math.min(Math.max(this.#layout.get(variable) ?? TYPICAL_PARAM, low), high));
  }
}
