// A small builder for the statements of a math function, and the arithmetic that the functions
// share. Each is written once, for both float types. No operation is fused unless it says `fma`.

import type { Elements } from "../../../ir/array.ts";
import { nth } from "../../../ir/assert.ts";
import * as b from "../../../ir/build.ts";
import type { Buffer, Expr } from "../../../ir/expr.ts";
import type { Block, Origin, Stmt } from "../../../ir/stmt.ts";
import type { ScalarType } from "../../../ir/type.ts";
import { countingLoop, ifStmt, letStmt, newBuffer } from "../../../lower/statements.ts";

/** The layout of a float type. */
export interface Format {
  /** The signed integer type of the same width. */
  readonly bits: ScalarType;
  readonly fractionBits: number;
  readonly bias: number;
}

export function formatOf({ type }: Expr): Format {
  return type === "f32"
    ? { bits: "i32", fractionBits: 23, bias: 127 }
    : { bits: "i64", fractionBits: 52, bias: 1023 };
}

/** A value that can be set again. */
export interface Cell {
  readonly value: Expr;
  set(value: Expr): void;
}

export class Recipe {
  readonly #origin: Origin;
  #statements: Stmt[] = [];

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  get body(): Block {
    return this.#statements;
  }

  let(name: string, value: Expr, why?: string): Expr {
    const variable = b.newVariable(name, value.type);
    this.#statements.push({ ...letStmt(this.#origin, variable, value), why });
    return b.ref(variable);
  }

  cell(name: string, initial: Expr): Cell {
    const buffer = this.#allocate(name, initial.type);
    const set = (value: Expr): void => {
      this.#statements.push({ kind: "store", origin: this.#origin, buffer, indices: [], value });
    };
    set(initial);
    return { value: b.load(buffer, []), set };
  }

  table(name: string, type: ScalarType, contents: Elements): (index: Expr) => Expr {
    const buffer = this.#allocate(name, type, contents);
    return (index) => b.load(buffer, [index]);
  }

  when(condition: Expr, body: () => void): void {
    const block = this.#nested(body);
    this.#statements.push(ifStmt(this.#origin, condition, block));
  }

  repeat(name: string, count: number, body: (index: Expr) => void): void {
    const variable = b.newVariable(name);
    const block = this.#nested(() => body(b.ref(variable)));
    this.#statements.push(countingLoop(this.#origin, "serial", variable, b.int(count), block));
  }

  #allocate(name: string, type: ScalarType, contents?: Elements): Buffer {
    const buffer = newBuffer(name, type);
    const extents = contents ? [b.int(contents.length)] : [];
    const origin = this.#origin;
    this.#statements.push({
      kind: "allocate",
      origin,
      buffer,
      memory: "private",
      extents,
      contents,
    });
    return buffer;
  }

  #nested(body: () => void): Block {
    const outer = this.#statements;
    const inner: Stmt[] = [];
    this.#statements = inner;
    body();
    this.#statements = outer;
    return inner;
  }
}

/** A number in the type of `model`. */
export function like(model: Expr, value: Expr | number): Expr {
  return typeof value === "number" ? b.constant(model.type, value) : value;
}

export function fma(x: Expr, factor: Expr | number, addend: Expr | number): Expr {
  return b.call("fma", x, like(x, factor), like(x, addend));
}

export function neg(x: Expr): Expr {
  return b.call("neg", x);
}

export function abs(x: Expr): Expr {
  return b.call("abs", x);
}

/** Zeroes have a sign too. */
export function hasSignBit(x: Expr): Expr {
  return b.lt(b.reinterpret(formatOf(x).bits, x), 0);
}

export function withSignOf(x: Expr, magnitude: Expr): Expr {
  return b.select(hasSignBit(x), neg(magnitude), magnitude);
}

/** 2 to an int32 power, in the type of `model`, which must hold it as a normal number. */
export function powerOfTwo(model: Expr, exponent: Expr): Expr {
  const { bits, fractionBits, bias } = formatOf(model);
  const field = b.cast(bits, b.add(exponent, bias));
  return b.reinterpret(model.type, b.binary("shl", field, b.constant(bits, fractionBits)));
}

/** How many terms of a series reach each type's precision. */
export interface Terms {
  readonly f32: number;
  readonly f64: number;
}

/** The sum of `coefficient(k) * x^k` for k from 0, by Horner's rule. */
export function series(x: Expr, terms: Terms, coefficient: (k: number) => number): Expr {
  const length = x.type === "f32" ? terms.f32 : terms.f64;
  const coefficients = Array.from({ length }, (_, k) => like(x, coefficient(k)));
  return coefficients.reduceRight((sum, next) => fma(sum, x, next));
}

export function factorial(n: number): number {
  return n === 0 ? 1 : n * factorial(n - 1);
}

/** A constant that is given as a sum of doubles, as a sum of as many numbers of `model`'s type. */
export function partsOf(model: Expr, doubles: readonly number[]): number[] {
  if (model.type === "f64") {
    return [...doubles];
  }
  let rest = nth(doubles, 0);
  return doubles.map(() => {
    const part = Math.fround(rest + nth(doubles, 1));
    rest -= part;
    return part;
  });
}

/** What rounding took from `sum`, which is `x + y`. It is exact. */
export function errorOfSum(recipe: Recipe, x: Expr, y: Expr, sum: Expr): Expr {
  const taken = recipe.let("taken", b.sub(sum, x));
  return b.add(b.sub(x, b.sub(sum, taken)), b.sub(y, taken));
}
