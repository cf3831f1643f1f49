// Refuses the Params and sizes for which the algorithm's coordinates could overflow an int32. All later
// checks assume that they do not. Only plain arithmetic is followed: data, hashes and remainders are
// left alone, so that a call which is right is not refused.

import { fold } from "../../ir/algebra/fold.ts";
import { neverWraps } from "../../ir/algebra/range.ts";
import { nth } from "../../ir/assert.ts";
import { add, call, cast, constant, div, eq, lt, mul, ref, select } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Binary, Expr, Intrinsic, Source, Variable } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { finder, forEachRead, memoize, rewriter, variablesOf } from "../../ir/traverse.ts";
import { definitionsOf, readsOf, realizationOrder, variantsOf } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { check } from "./arguments.ts";
import { freeVariables } from "./closed.ts";
import {
  atomMagnitude,
  constantMagnitude,
  larger,
  type Magnitude,
  product,
  sum,
} from "./magnitude.ts";

/** Half of an int32's range. The rest is for the buffers' own coordinates, and for extents. */
const ROOM = 2 ** 30;

/** Mirrored edges and downsampling scale a size by no more. That is not worth a check in each host.c. */
const SMALL_SCALE = 16;

const KEEP_MAGNITUDE: readonly Intrinsic[] = [
  "abs",
  "neg",
  "floor",
  "ceil",
  "round",
  "trunc",
  "promiseClamped",
];

const float = (value: number): Expr => constant("f64", value);
const reciprocal = (value: Expr): Expr => select(eq(value, 0), float(0), div(float(1), value));
const powerOfTwo = (count: Expr): Expr => call("pow", float(2), count);

type Measure = (expr: Expr) => Magnitude;

class Coordinates {
  readonly #params: ReadonlySet<Variable>;
  readonly #free: ReadonlySet<Variable>;
  readonly #varies = finder((node) =>
    node.kind === "var"
      ? !this.#free.has(node.variable)
      : node.readsMemory || node.kind === "effect",
  );
  /** An atom's code is the character of its position. */
  readonly #atoms: Expr[] = [];
  readonly #codes = new ExprMap<Magnitude>();
  readonly #regions = new Map<Source, readonly Magnitude[]>();
  /** Covers each step of int32 arithmetic. */
  #peak: Magnitude = null;

  constructor(pipeline: Pipeline, params: ReadonlySet<Variable>) {
    this.#params = params;
    this.#free = freeVariables(pipeline);
    for (const { func, buffers } of pipeline.outputs) {
      const region = nth(buffers, 0).buffer.dims.map(({ min, extent }) =>
        sum(this.#atom(ref(min)), this.#atom(ref(extent))),
      );
      this.#regions.set(func, region);
    }
    for (const func of realizationOrder(pipeline).reverse()) {
      this.#visit(func);
    }
  }

  /** The terms of the peak, but for constants and small multiples of a size. */
  terms(): Expr[] {
    return [...(this.#peak ?? [])].flatMap(([codes, coefficient]) => {
      const atoms = [...codes].map((code) => nth(this.#atoms, code.charCodeAt(0)));
      const [first] = atoms;
      const isSize = atoms.length === 1 && first?.kind === "var" && !this.#isParam(first);
      if (!first || coefficient === 0 || (isSize && coefficient <= SMALL_SCALE)) {
        return [];
      }
      const factors = atoms.map((atom) => call("abs", cast("f64", atom)));
      return [...factors, ...(coefficient === 1 ? [] : [float(coefficient)])].reduce((a, b) =>
        mul(a, b),
      );
    });
  }

  #isParam(expr: Expr): boolean {
    return expr.kind === "var" && this.#params.has(expr.variable);
  }

  #atom(expr: Expr): Magnitude {
    const magnitude =
      this.#codes.get(expr) ?? atomMagnitude(String.fromCharCode(this.#atoms.push(expr) - 1));
    this.#codes.set(expr, magnitude);
    return magnitude;
  }

  #reach(magnitude: Magnitude): Magnitude {
    this.#peak = larger(this.#peak, magnitude);
    return magnitude;
  }

  #visit({ variables, stages, schedule, id }: Func): void {
    const region = this.#regions.get(id) ?? [];
    const scope = new Map(variables.map((variable, dimension) => [variable, region[dimension]]));
    const measure = memoize<Magnitude>((expr, recur) => {
      const magnitude =
        (expr.kind === "var" && scope.get(expr.variable)) || this.#measure(expr, recur);
      const isStep = expr.type === "i32" && expr.kind !== "var";
      return isStep ? this.#reach(magnitude) : magnitude;
    });
    const reachAll = (exprs: readonly (Expr | undefined)[]): Magnitude =>
      this.#reach(exprs.map((expr) => (expr ? measure(expr) : constantMagnitude(0))).reduce(sum));
    for (const { min, extent } of schedule.bounds) {
      reachAll([min, extent]);
    }
    for (const { definition, schedule } of stages.flatMap(variantsOf)) {
      for (const { variable, min, extent } of definition.domain) {
        scope.set(variable, reachAll([min, extent]));
      }
      for (const split of schedule.splits) {
        reachAll([split.kind === "split" ? split.factor : undefined]);
      }
      for (const arg of definition.args) {
        measure(arg);
      }
      for (const { source, args } of readsOf(definition)) {
        const before = this.#regions.get(source);
        const after = args.map((arg, dimension) =>
          larger(measure(arg), before?.[dimension] ?? null),
        );
        this.#regions.set(source, after);
      }
    }
  }

  #measure(expr: Expr, recur: Measure): Magnitude {
    if (expr.kind === "var") {
      return this.#free.has(expr.variable) ? this.#atom(expr) : null;
    }
    if (!neverWraps(expr.type)) {
      return null;
    }
    switch (expr.kind) {
      case "const":
        // A larger one stands for "no limit", or is part of a hash.
        return Math.abs(Number(expr.value)) < ROOM ? constantMagnitude(Number(expr.value)) : null;
      case "cast":
      case "effect":
        return recur(expr.value);
      case "select":
        return larger(recur(expr.ifTrue), recur(expr.ifFalse));
      case "call":
        return KEEP_MAGNITUDE.includes(expr.name) ? recur(nth(expr.args, 0)) : null;
      case "binary":
        return this.#measureBinary(expr, recur);
      default:
        return null;
    }
  }

  #measureBinary({ op, a, b }: Binary, recur: Measure): Magnitude {
    switch (op) {
      case "add":
      case "sub":
        return sum(recur(a), recur(b));
      case "mul":
        return product(recur(a), recur(b));
      case "div":
        return product(recur(a), this.#factor(b, reciprocal));
      case "shl":
        return product(recur(a), this.#factor(b, powerOfTwo));
      case "shr":
        return product(
          recur(a),
          this.#factor(b, (count) => reciprocal(powerOfTwo(count))),
        );
      case "mod":
        return recur(b);
      case "min":
      case "max":
        return this.#measureLimit(op, a, b, recur);
      default:
        return null;
    }
  }

  /** A Param that only limits a coordinate may be as large as it likes. */
  #measureLimit(op: "min" | "max", a: Expr, b: Expr, recur: Measure): Magnitude {
    const [first, second] = [recur(a), recur(b)];
    if (first && this.#isParam(b) && this.#varies(a)) {
      return first;
    }
    if (second && this.#isParam(a) && this.#varies(b)) {
      return second;
    }
    if (op === "max") {
      return first && second && larger(first, second);
    }
    return first && (!second || first.size < second.size) ? first : second;
  }

  /** A function of a value that holds for the whole call. */
  #factor(expr: Expr, of: (value: Expr) => Expr): Magnitude {
    if (this.#varies(expr)) {
      return null;
    }
    const factor = rewriter(fold)(of(cast("f64", expr)));
    return factor.kind === "const" ? constantMagnitude(Number(factor.value)) : this.#atom(factor);
  }
}

/** Spares most pipelines the whole analysis. */
function scalesCoordinates({ funcs }: Pipeline): boolean {
  const scales = finder(
    (expr) => expr.kind === "binary" && (expr.op === "mul" || expr.op === "shl"),
  );
  let isScaled = false;
  for (const { args, values, domain } of [...funcs.values()].flatMap(({ stages }) =>
    stages.flatMap(definitionsOf),
  )) {
    isScaled ||= args.some(scales) || domain.some(({ extent }) => scales(extent));
    forEachRead(values, (read) => {
      isScaled ||= read.operands.some(scales);
    });
  }
  return isScaled;
}

export function checkOverflow(program: Program): Program {
  const { pipeline } = program;
  const params = new Set(
    pipeline.inputs.flatMap((input) => (input.kind === "scalar" ? [input.variable] : [])),
  );
  const isAtRisk = params.size > 0 || scalesCoordinates(pipeline);
  const terms = isAtRisk ? new Coordinates(pipeline, params).terms() : [];
  if (terms.length === 0) {
    return program;
  }
  const variables = [...variablesOf(terms)];
  const culprits = variables.filter((variable) => params.has(variable));
  const values = [...new Set([...culprits, ...variables])].flatMap((variable, index) => [
    `${index === 0 ? "Coordinates could overflow a 32-bit index with" : ","} ${variable.name} = `,
    ref(variable),
  ]);
  const total = terms.reduce((a, b) => add(a, b));
  const failure = culprits.length > 0 ? "parameter" : "buffer";
  const guard = check(failure, pipeline.span, lt(total, float(ROOM)), ...values, ".");
  return { ...program, body: [...program.body, guard] };
}
