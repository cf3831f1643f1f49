// The few helpers of `Halide::Internal` that pipelines use with no interest in Halide's compiler.

import * as build from "../ir/build.ts";
import type { Expr } from "../ir/expr.ts";
import type { Call } from "./call.ts";
import { toElement } from "./data/buffer.ts";
import { exprArguments, exprValue } from "./expr/expr-object.ts";
import { FIXED_POINT_FUNCTIONS } from "./expr/functions.ts";
import type { Functions } from "./object.ts";
import { toScalarType } from "./type.ts";
import { hostBool, hostInt, type Value } from "./value.ts";

function constantIn(expr: Expr): number | undefined {
  if (expr.kind === "cast") {
    return constantIn(expr.value);
  }
  return expr.kind === "const" ? Number(expr.value) : undefined;
}

function isConstant(call: Call, wanted?: number): Value {
  const value = constantIn(exprArguments(call.withArgs(call.args.slice(0, 1)), 1)[0]);
  return hostBool(value !== undefined && value === (wanted ?? value));
}

function makeConstant(value: Value, call: Call): Value {
  const type = toScalarType(call.args[0], call);
  return exprValue(build.constant(type, toElement(type, value, call)), call);
}

/** C++ finds these through their argument, so programs call them with no namespace. */
export const CONSTANT_TESTS: Functions = {
  is_const: (call) => isConstant(call, call.args.length > 1 ? call.int(1) : undefined),
  is_const_zero: (call) => isConstant(call, 0),
  is_const_one: (call) => isConstant(call, 1),
};

export const INTERNAL_FUNCTIONS: Functions = {
  ...CONSTANT_TESTS,
  // Halide 14 keeps these here.
  ...FIXED_POINT_FUNCTIONS,
  make_const: (call) => makeConstant(call.args[1], call),
  make_zero: (call) => makeConstant(hostInt(0), call),
  make_one: (call) => makeConstant(hostInt(1), call),
  const_true: (call) => exprValue(build.bool(true), call),
  const_false: (call) => exprValue(build.bool(false), call),
  unique_name: (call) =>
    call.session.uniqueNames.claim(call.findString() ?? String.fromCharCode(call.int(0))),
};
