// Constant expressions: array sizes, case labels and the contents of `__constant` variables.

import { evaluateBinary, evaluateCast, evaluateCompare, wrap } from "../ir/arithmetic.ts";
import { allocateElements } from "../ir/array.ts";
import { nth } from "../ir/assert.ts";
import { refuse } from "../ir/diagnostic.ts";
import { isFloat, type Scalar, type ScalarType } from "../ir/type.ts";
import type { Binary, Expr, Unary, Variable } from "./tree.ts";
import { sizeOf } from "./types.ts";

/** The values of `const` scalars, which compilers let constant expressions use. */
export type KnownValues = ReadonlyMap<Variable, Scalar>;

/** The value of a scalar expression, if it is constant and well defined. */
export function evaluateConstant(expr: Expr, known?: KnownValues): Scalar | undefined {
  if (expr.type.kind !== "number" || expr.type.lanes > 1) {
    return undefined;
  }
  const map = (operand: Expr, next: (value: Scalar) => Scalar | undefined): Scalar | undefined => {
    const value = evaluateConstant(operand, known);
    return value === undefined ? undefined : next(value);
  };
  switch (expr.kind) {
    case "constant":
      return expr.value;
    case "variable":
      return known?.get(expr.variable);
    case "convert": {
      const from = expr.operand.type;
      const isPlain = from.kind === "number" && !expr.saturates && expr.rounding === undefined;
      return isPlain
        ? map(expr.operand, (value) => evaluateCast(expr.type.scalar, from.scalar, value))
        : undefined;
    }
    case "unary":
      return map(expr.operand, (value) => unary(expr, value));
    case "binary":
      return map(expr.a, (a) => map(expr.b, (b) => binary(expr, a, b)));
    case "compare":
      return map(expr.a, (a) => map(expr.b, (b) => Number(evaluateCompare(expr.op, a, b))));
    case "logical":
      return map(expr.a, (a) => (a === Number(expr.op === "or") ? a : map(expr.b, (b) => b)));
    case "conditional":
      return map(expr.condition, (c) => evaluateConstant(c ? expr.ifTrue : expr.ifFalse, known));
    default:
      return undefined;
  }
}

function unary({ op, type }: Unary, value: Scalar): Scalar {
  return wrap(type.scalar, op === "neg" ? -value : ~BigInt(value));
}

function binary({ op, type }: Binary, a: Scalar, b: Scalar): Scalar | undefined {
  if (isFloat(type.scalar)) {
    return evaluateBinary(op, type.scalar, a, b);
  }
  if ((op === "div" || op === "rem") && Number(b) === 0) {
    return undefined;
  }
  return evaluateBinary(op === "div" ? "quot" : op, type.scalar, a, b);
}

export function scalarBytes(type: ScalarType, value: Scalar): Uint8Array {
  const elements = allocateElements(type, 1);
  elements[0] = value;
  return new Uint8Array(elements.buffer);
}

/** What a constant initialiser puts in memory. */
export function constantBytes(expr: Expr, known: KnownValues): Uint8Array {
  const bytes = new Uint8Array(sizeOf(expr.type));
  if (expr.kind === "aggregate") {
    for (const { offset, value } of expr.parts) {
      bytes.set(constantBytes(value, known), offset);
    }
  } else if (expr.type.kind === "number") {
    const { scalar } = expr.type;
    bytes.set(constantLanes(expr, known).flatMap((lane) => [...scalarBytes(scalar, lane)]));
  } else {
    refuseVarying(expr);
  }
  return bytes;
}

function constantLanes(expr: Expr, known: KnownValues): Scalar[] {
  if (expr.kind === "vector") {
    return expr.parts.flatMap((part) => constantLanes(part, known));
  }
  if (expr.kind === "splat") {
    return Array(expr.type.lanes).fill(constantLanes(expr.operand, known)).flat();
  }
  if (expr.kind === "unary") {
    return constantLanes(expr.operand, known).map((lane) => unary(expr, lane));
  }
  if (expr.kind === "binary") {
    const right = constantLanes(expr.b, known);
    return constantLanes(expr.a, known).map(
      (lane, index) => binary(expr, lane, nth(right, index)) ?? refuseVarying(expr),
    );
  }
  return [evaluateConstant(expr, known) ?? refuseVarying(expr)];
}

function refuseVarying(expr: Expr): never {
  const message = "A __constant variable must be initialised with constant numbers.";
  return refuse("not-constant", expr.span, message);
}
