// Every scalar operation at every type that it takes, and values to try them on.

import fc from "fast-check";
import {
  evaluateBinary,
  evaluateCall,
  evaluateCast,
  evaluateCompare,
  evaluateReinterpret,
  MATH_FUNCTIONS,
  wrap,
} from "../../ir/arithmetic.ts";
import * as build from "../../ir/build.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  isInteger,
  SCALAR_TYPES,
  type ScalarType,
} from "../../ir/type.ts";

export function anyValue(type: ScalarType) {
  if (isFloat(type)) {
    const quarters = fc.integer({ min: -40, max: 40 }).map((count) => count / 4);
    const moderate = fc.integer({ min: -1e9, max: 1e9 }).map((count) => count / 3e8);
    const any = type === "f32" ? fc.float() : fc.double();
    return fc.oneof(quarters, moderate, any).map((value) => wrap(type, value));
  }
  const [min, max] = integerRange(type);
  return fc
    .oneof(fc.bigInt({ min, max }), fc.bigInt(-70n, 70n), fc.constantFrom(min, max, -1n, 0n))
    .map((value) => wrap(type, value));
}

function binaryOps(type: ScalarType) {
  const arithmetic = ["add", "sub", "mul", "div", "mod", "min", "max"];
  const bitwise = ["and", "or", "xor"];
  if (isInteger(type)) {
    return [...arithmetic, ...bitwise, "quot", "rem", "shl", "shr"];
  }
  return isFloat(type) ? arithmetic : [...bitwise, "min", "max"];
}

function intrinsics(type: ScalarType) {
  if (isFloat(type)) {
    return [...Object.keys(MATH_FUNCTIONS), "neg", "abs", "absd", "isNan", "isInf", "isFinite"];
  }
  return isInteger(type) ? ["not", "abs", "absd", "popcount", "clz", "ctz"] : ["not"];
}

const ARITIES = { pow: 2, atan2: 2, absd: 2, fma: 3 };

/** Each has an `expr` over its `variables`, and `apply`, which src/ir/arithmetic.ts defines. */
export function operationsOn(type: ScalarType) {
  const operation = (name, arity, make, apply) => {
    const variables = Array.from({ length: arity }, () => build.newVariable("v", type));
    const expr = make(...variables.map(build.ref));
    return { name: `${name} of ${type}`, type, variables, expr, apply };
  };
  const others = SCALAR_TYPES.filter((other) => other !== type);
  return [
    ...binaryOps(type).map((op) =>
      operation(
        op,
        2,
        (a, b) => build.binary(op, a, b),
        (a, b) => evaluateBinary(op, type, a, b),
      ),
    ),
    ...["eq", "ne", "lt", "le", "gt", "ge"].map((op) =>
      operation(
        op,
        2,
        (a, b) => build.compare(op, a, b),
        (a, b) => Number(evaluateCompare(op, a, b)),
      ),
    ),
    ...intrinsics(type).map((name) =>
      operation(
        name,
        ARITIES[name] ?? 1,
        (...args) => build.call(name, ...args),
        (...args) => evaluateCall(name, type, args),
      ),
    ),
    ...others.map((to) =>
      operation(
        `cast to ${to}`,
        1,
        (a) => build.cast(to, a),
        (a) => evaluateCast(to, type, a),
      ),
    ),
    ...others
      .filter((to) => bitsOf(to) === bitsOf(type))
      .map((to) =>
        operation(
          `bits as ${to}`,
          1,
          (a) => build.reinterpret(to, a),
          (a) => evaluateReinterpret(to, type, a),
        ),
      ),
  ];
}
