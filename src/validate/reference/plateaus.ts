// Finds where a Func stops changing, as it does far enough beyond a repeated edge. The reference
// then computes one value for all the coordinates out there, which in a deep pyramid over a small
// image are nearly all that it would visit. This is no bounds inference: it never limits a read.

import { nth } from "../../ir/assert.ts";
import type { Binary, Expr, Source, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import { finder, memoize, operandsOf } from "../../ir/traverse.ts";
import type { Bindings } from "../javascript/evaluate.ts";
import { expressionsOf, pureDimensionsOf } from "./layers.ts";

/** A value is the same at all coordinates up to `first`, and the same at all from `last` on. */
export interface Edges {
  readonly first: number;
  readonly last: number;
}

const ENDLESS: Edges = { first: -Infinity, last: Infinity };
const LEVEL: Edges = { first: Infinity, last: -Infinity };

/** An int32 that lies between `slope * x + low` and `slope * x + high`, for the coordinate x. */
interface Band {
  readonly slope: number;
  readonly low: number;
  readonly high: number;
}

const ANYWHERE: Band = { slope: 0, low: -Infinity, high: Infinity };

/** A steeper line is more likely to be a hash, which overflows, than a coordinate. */
const STEEPEST = 1024;

function flatBand(low: number, high = low): Band {
  return { slope: 0, low, high };
}

function scaledBand({ slope, low, high }: Band, factor: number): Band {
  const ends = [low * factor, high * factor];
  const isUsable = factor !== 0 && Math.abs(slope * factor) <= STEEPEST;
  return isUsable
    ? { slope: slope * factor, low: Math.min(...ends), high: Math.max(...ends) }
    : ANYWHERE;
}

function constantIn({ slope, low, high }: Band): number | undefined {
  return slope === 0 && low === high ? low : undefined;
}

function binaryBand(op: Binary["op"], a: Band, b: Band): Band {
  const right = constantIn(b) ?? 0;
  switch (op) {
    case "add":
      return { slope: a.slope + b.slope, low: a.low + b.low, high: a.high + b.high };
    case "sub":
      return { slope: a.slope - b.slope, low: a.low - b.high, high: a.high - b.low };
    case "mul":
      return right === 0 ? scaledBand(b, constantIn(a) ?? 0) : scaledBand(a, right);
    case "div":
      return right > 0 ? scaledBand({ ...a, low: a.low - (right - 1) }, 1 / right) : ANYWHERE;
    case "mod":
      return right > 0 ? flatBand(0, right - 1) : ANYWHERE;
    case "min":
    case "max":
      return a.slope === b.slope
        ? { slope: a.slope, low: Math[op](a.low, b.low), high: Math[op](a.high, b.high) }
        : ANYWHERE;
    default:
      return ANYWHERE;
  }
}

/** The coordinates beyond which a sloping band has left a window. */
function crossings({ slope, low, high }: Band, { first, last }: Edges): Edges {
  if (high - low === Infinity) {
    return ENDLESS;
  }
  const [below, above] = [(first - high) / slope, (last - low) / slope];
  return slope > 0
    ? { first: Math.floor(below), last: Math.ceil(above) }
    : { first: Math.floor(above), last: Math.ceil(below) };
}

function outermost(all: readonly Edges[]): Edges {
  return all.reduce(
    (a, b) => ({ first: Math.min(a.first, b.first), last: Math.max(a.last, b.last) }),
    LEVEL,
  );
}

/** Follows one coordinate of a Func through its definitions. */
class Coordinate {
  readonly #variable: Variable;
  readonly #bindings: Bindings;
  readonly #windowOf: (source: Source, dimension: number) => Edges;
  readonly #domain = new Map<Variable, Band>();
  readonly #isIn = finder((node) => node.kind === "var" && node.variable === this.#variable);
  /** What may be refused must be evaluated wherever it differs, even if its value is not needed. */
  readonly #canFail = finder(({ kind }) => kind === "read" || kind === "effect" || kind === "call");

  /** `windowOf` gives the edges of what the definitions read. */
  constructor(
    variable: Variable,
    bindings: Bindings,
    windowOf: (source: Source, dimension: number) => Edges,
  ) {
    this.#variable = variable;
    this.#bindings = bindings;
    this.#windowOf = windowOf;
  }

  addLoop(variable: Variable, min: Expr, extent: Expr): void {
    const [start, count] = [this.#bandOf(min), this.#bandOf(extent)];
    this.#domain.set(variable, flatBand(start.low, start.high + Math.max(count.high - 1, 0)));
  }

  readonly edgesOf: (expr: Expr) => Edges = memoize<Edges>((expr, recur) => {
    if (expr.kind === "var" && expr.variable === this.#variable) {
      return ENDLESS;
    }
    if (expr.kind === "read") {
      const { source, args } = expr;
      return outermost(args.map((arg, index) => this.#within(arg, this.#windowOf(source, index))));
    }
    return this.#throughLimit(expr, ENDLESS) ?? outermost(operandsOf(expr).map(recur));
  });

  /** The edges of a value that matters only inside a window. */
  #within(expr: Expr, window: Edges): Edges {
    const band = this.#bandOf(expr);
    if (band.slope !== 0 && !this.#canFail(expr)) {
      return crossings(band, window);
    }
    return this.#throughLimit(expr, window) ?? this.edgesOf(expr);
  }

  /** A min or a max against a fixed limit narrows the window, and a comparison makes one. */
  #throughLimit(expr: Expr, { first, last }: Edges): Edges | undefined {
    if (expr.kind !== "binary" && expr.kind !== "compare") {
      return undefined;
    }
    if (expr.a.type !== "i32" || this.#isIn(expr.a) === this.#isIn(expr.b)) {
      return undefined;
    }
    const [value, limit] = this.#isIn(expr.a) ? [expr.a, expr.b] : [expr.b, expr.a];
    const { low, high } = this.#bandOf(limit);
    if (expr.kind === "compare") {
      return this.#within(value, { first: low - 1, last: high + 1 });
    }
    return expr.op === "min" || expr.op === "max"
      ? this.#within(value, { first: Math[expr.op](first, low), last: Math[expr.op](last, high) })
      : undefined;
  }

  readonly #bandOf = memoize<Band>((expr, recur) => {
    if (expr.type !== "i32") {
      return ANYWHERE;
    }
    switch (expr.kind) {
      case "const":
        return flatBand(Number(expr.value));
      case "var":
        return this.#variableBand(expr.variable);
      case "binary":
        return binaryBand(expr.op, recur(expr.a), recur(expr.b));
      default:
        return ANYWHERE;
    }
  });

  #variableBand(variable: Variable): Band {
    if (variable === this.#variable) {
      return { slope: 1, low: 0, high: 0 };
    }
    const value = this.#bindings.get(variable);
    return value === undefined ? (this.#domain.get(variable) ?? ANYWHERE) : flatBand(Number(value));
  }
}

export class Plateaus {
  readonly #bindings: Bindings;
  readonly #edges = new Map<Source, readonly Edges[]>();

  constructor(bindings: Bindings) {
    this.#bindings = bindings;
  }

  /** For each dimension. The Funcs that it reads must have been added. */
  add(func: Func): readonly Edges[] {
    const edges = func.variables.map((_, dimension) => this.#find(func, dimension));
    this.#edges.set(func.id, edges);
    return edges;
  }

  #find(func: Func, dimension: number): Edges {
    const definitions = func.stages.map(({ definition }) => definition);
    if (!definitions.every((each) => pureDimensionsOf(func, each).includes(dimension))) {
      return ENDLESS;
    }
    const windowOf = (source: Source, index: number): Edges =>
      // An update reads its own Func only in the slice that it writes.
      source === func.id && index === dimension
        ? LEVEL
        : (this.#edges.get(source)?.[index] ?? ENDLESS);
    return outermost(
      definitions.flatMap((definition) => {
        const variable = nth(func.variables, dimension);
        const coordinate = new Coordinate(variable, this.#bindings, windowOf);
        for (const loop of definition.domain) {
          coordinate.addLoop(loop.variable, loop.min, loop.extent);
        }
        const args = definition.args.toSpliced(dimension, 1);
        return expressionsOf({ ...definition, args }).map(coordinate.edgesOf);
      }),
    );
  }
}
