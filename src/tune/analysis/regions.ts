// The region of each Func and input in plain numbers: once with the sizes that are expected, and
// once with no size known, which shows the extents that never change.

import { ANYTHING, nodeRange, type Range, unwrappedRange } from "../../ir/algebra/range.ts";
import { nth } from "../../ir/assert.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Pipeline } from "../../ir/pipeline.ts";
import { memoize } from "../../ir/traverse.ts";
import { isFloat } from "../../ir/type.ts";
import { funcOf, readsOf } from "../../lower/algorithm/graph.ts";

export type Ranges = ReadonlyMap<Variable, Range>;

const ROUNDINGS = ["floor", "ceil", "round", "trunc"];

export function exactly(value: number): Range {
  return { low: value, high: value };
}

export function lengthOf({ low, high }: Range): number {
  return Math.max(1, high - low + 1);
}

function hull(a: Range | undefined, b: Range): Range {
  return a ? { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) } : b;
}

/** Bounds inference follows floats into coordinates, so this does too. */
function floatRange(expr: Expr, recur: (expr: Expr) => Range): Range {
  if (expr.kind === "const") {
    return exactly(Number(expr.value));
  }
  if (expr.kind === "binary" && expr.op === "div") {
    const { low, high } = recur(expr.b);
    const inverse = low > 0 ? { low: 1 / high, high: 1 / low } : ANYTHING;
    return unwrappedRange({ ...expr, op: "mul" }, recur(expr.a), inverse);
  }
  if (expr.kind === "binary") {
    return unwrappedRange(expr, recur(expr.a), recur(expr.b));
  }
  if (expr.kind === "call" && ROUNDINGS.includes(expr.name)) {
    const { low, high } = recur(nth(expr.args, 0));
    return { low: Math.floor(low), high: Math.ceil(high) };
  }
  return expr.kind === "cast" ? recur(expr.value) : ANYTHING;
}

export class Regions {
  readonly #pipeline: Pipeline;
  readonly #known: Ranges;
  readonly #boxes = new Map<Source, Range[]>();
  /** The range of an expression, whatever its loops are at. */
  readonly anywhere: (expr: Expr) => Range;

  /** `known` has the Params and sizes. The Funcs must come after all that they read. */
  constructor(pipeline: Pipeline, funcs: readonly Func[], known: Ranges) {
    this.#pipeline = pipeline;
    this.#known = known;
    this.anywhere = this.#within(new Map());
    for (const { func, buffers } of pipeline.outputs) {
      const box = nth(buffers, 0).buffer.dims.map(({ min, extent }) =>
        this.#span(known.get(min) ?? ANYTHING, known.get(extent) ?? ANYTHING),
      );
      this.#boxes.set(func, box);
    }
    for (const func of funcs.toReversed()) {
      this.#applyBounds(func);
      for (const { definition } of func.stages.toReversed()) {
        this.#sweep(func, definition);
      }
    }
  }

  boxOf(source: Source): readonly Range[] {
    return this.#boxes.get(source) ?? [];
  }

  domainOf({ domain }: Definition): Ranges {
    return new Map(
      domain.map(({ variable, min, extent }) => [
        variable,
        this.#span(this.anywhere(min), this.anywhere(extent)),
      ]),
    );
  }

  #span(min: Range, extent: Range): Range {
    return { low: min.low, high: min.high + extent.high - 1 };
  }

  #applyBounds({ id, schedule }: Func): void {
    for (const { dimension, min, extent } of schedule.bounds) {
      const box = this.#boxes.get(id);
      if (box && min && extent) {
        box[dimension] = this.#span(this.anywhere(min), this.anywhere(extent));
      }
    }
  }

  #sweep(func: Func, definition: Definition): void {
    const box = this.boxOf(func.id);
    const pure = func.variables.map((variable, index): [Variable, Range] => [
      variable,
      box[index] ?? ANYTHING,
    ]);
    const rangeOf = this.#within(new Map([...pure, ...this.domainOf(definition)]));
    for (const { source, args } of [...readsOf(definition), { ...definition, source: func.id }]) {
      const before = this.#boxes.get(source);
      this.#boxes.set(
        source,
        args.map((arg, index) => hull(before?.[index], rangeOf(arg))),
      );
    }
  }

  #within(loops: Ranges): (expr: Expr) => Range {
    return memoize<Range>((expr, recur) => {
      const range = this.#rangeOf(expr, loops, recur);
      return Number.isNaN(range.low) || Number.isNaN(range.high) ? ANYTHING : range;
    });
  }

  #rangeOf(expr: Expr, loops: Ranges, recur: (expr: Expr) => Range): Range {
    if (expr.kind === "var") {
      return loops.get(expr.variable) ?? this.#known.get(expr.variable) ?? nodeRange(expr, recur);
    }
    if (expr.kind === "read" && expr.source.kind === "func") {
      const [pure, update] = funcOf(this.#pipeline, expr.source).stages;
      const value = update ? undefined : pure?.definition.values[expr.element];
      return value ? this.anywhere(value) : nodeRange(expr, recur);
    }
    if (expr.kind === "call" && expr.name === "promiseClamped") {
      return { low: recur(nth(expr.args, 1)).low, high: recur(nth(expr.args, 2)).high };
    }
    if (expr.kind === "cast" && expr.type === "i32" && isFloat(expr.value.type)) {
      const { low, high } = recur(expr.value);
      return { low: Math.trunc(low), high: Math.trunc(high) };
    }
    return isFloat(expr.type) ? floatRange(expr, recur) : nodeRange(expr, recur);
  }
}
