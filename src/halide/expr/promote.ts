// Halide's rules for mixing types. Nothing widens by itself: uint8 plus uint8 is uint8.

import { evaluateBinary, evaluateCast } from "../../ir/arithmetic.ts";
import { defined } from "../../ir/assert.ts";
import { cast, constant, withSpan } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { memoize } from "../../ir/traverse.ts";
import {
  bitsOf,
  findType,
  integerRange,
  isFloat,
  isSigned,
  type Scalar,
  type ScalarType,
  typeName,
} from "../../ir/type.ts";
import type { Call } from "../call.ts";

export function holdsValue(type: ScalarType, value: Scalar): boolean {
  if (isFloat(type)) {
    return type === "f64" || Math.fround(Number(value)) === Number(value);
  }
  const [low, high] = integerRange(type);
  return Number.isInteger(Number(value)) && value >= low && value <= high;
}

/** Whether every value of `from` is one of `type`. */
export function canRepresent(type: ScalarType, from: ScalarType): boolean {
  if (isFloat(from)) {
    return isFloat(type) && bitsOf(from) <= bitsOf(type);
  }
  if (isFloat(type)) {
    return bitsOf(from) < bitsOf(type);
  }
  return type === from || integerRange(from).every((limit) => holdsValue(type, limit));
}

/** The integer type of a width, signed or not. */
export function integerType(signed: boolean, bits: number): ScalarType {
  return bits === 1 ? "bool" : defined(findType(signed ? "int" : "uint", bits), "an integer type");
}

/** A cast that turns a constant into a constant, as Halide's does. */
export function convert(type: ScalarType, value: Expr): Expr {
  if (value.kind !== "const" || value.type === type) {
    return cast(type, value);
  }
  return withSpan(constant(type, evaluateCast(type, value.type, value.value)), value.span);
}

function commonType(a: ScalarType, b: ScalarType): ScalarType {
  if (isFloat(a) !== isFloat(b)) {
    return isFloat(a) ? a : b;
  }
  if (isFloat(a)) {
    return bitsOf(a) > bitsOf(b) ? a : b;
  }
  return integerType(isSigned(a) || isSigned(b), Math.max(bitsOf(a), bitsOf(b)));
}

export function matchTypes(a: Expr, b: Expr): [Expr, Expr] {
  const type = commonType(a.type, b.type);
  return [convert(type, a), convert(type, b)];
}

/** Integers become float32, as the operands of `sqrt` and its kind do. */
export function toFloat(value: Expr): Expr {
  return isFloat(value.type) ? value : convert("f32", value);
}

export function isIntConstant(expr: Expr): boolean {
  return expr.kind === "const" && isSigned(expr.type);
}

/** Gives values one type by converting the integer constants among them, as `select` does. */
export function unify(values: readonly Expr[], what: string, call: Call): Expr[] {
  const model = values.find((value) => !isIntConstant(value)) ?? defined(values.at(-1));
  return values.map((value) => {
    if (value.type !== model.type && !isIntConstant(value)) {
      call.refuse(
        "type-mismatch",
        `${what} must have one type, but one is ${typeName(model.type)} and another is ${typeName(value.type)}. Cast one of them.`,
      );
    }
    return convert(model.type, value);
  });
}

/** The value in another type, if that is sure to lose nothing. */
export function losslessCast(type: ScalarType, value: Expr): Expr | undefined {
  if (canRepresent(type, value.type) || (value.kind === "const" && holdsValue(type, value.value))) {
    return convert(type, value);
  }
  const isWidened = value.kind === "cast" && canRepresent(value.type, value.value.type);
  return isWidened ? losslessCast(type, value.value) : undefined;
}

export function toCondition(value: Expr, call: Call): Expr {
  if (value.type !== "bool" && !isIntConstant(value)) {
    call.refuse(
      "condition-not-bool",
      `${call.name} needs a bool, but this is ${typeName(value.type)}. Compare it with something, as in e != 0.`,
    );
  }
  return convert("bool", value);
}

/** A coordinate or a size. Narrow integers widen, and anything that int32 cannot hold is refused. */
export function toCoordinate(value: Expr, what: string, call: Call): Expr {
  const fits = !isFloat(value.type) && value.kind === "const" && holdsValue("i32", value.value);
  if (!fits && !canRepresent("i32", value.type)) {
    const example = call.isPython ? "hl.i32(e)" : "cast<int>(e)";
    call.refuse(
      "index-not-int",
      `${what} is ${typeName(value.type)}, which does not convert to int32 by itself. Write ${example}.`,
    );
  }
  return convert("i32", value);
}

/** The value of an expression that is only arithmetic on constants. */
export function constantValue(root: Expr): Scalar | undefined {
  return memoize<Scalar | undefined>((expr, recur) => {
    if (expr.kind === "cast") {
      const value = recur(expr.value);
      return value === undefined ? undefined : evaluateCast(expr.type, expr.value.type, value);
    }
    if (expr.kind === "binary") {
      const [a, b] = [recur(expr.a), recur(expr.b)];
      return a === undefined || b === undefined
        ? undefined
        : evaluateBinary(expr.op, expr.type, a, b);
    }
    return expr.kind === "const" ? expr.value : undefined;
  })(root);
}
