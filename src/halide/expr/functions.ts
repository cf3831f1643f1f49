// The free functions on Exprs, and the classes `Expr` and `Tuple`.

import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import type { BinaryOp, Expr, Intrinsic, Message } from "../../ir/expr.ts";
import { isFloat, typeName } from "../../ir/type.ts";
import { type Call, isList, isNumber } from "../call.ts";
import { packetIndex } from "../func/packet.ts";
import { type ClassSpec, type Functions, Instance, instanceMembers, sameFor } from "../object.ts";
import { typeLimit, typeValue } from "../type.ts";
import { hostBool, hostInt, list, type Value } from "../value.ts";
import { CASTS, CONCISE_CASTS } from "./casts.ts";
import {
  convertsToExpr,
  ExprObject,
  exactConstant,
  exprArguments,
  exprValue,
  TupleObject,
  toExpr,
  toOptionalExpr,
  toTuple,
  tupleValue,
} from "./expr-object.ts";
import { FIXED_POINT, lerp } from "./fixed-point.ts";
import { type ExprFunctions, MATH } from "./math.ts";
import { absolute, arithmetic, operands, requireInteger } from "./operators.ts";
import { convert, losslessCast, matchTypes, toCondition, unify } from "./promote.ts";
import { RANDOM } from "./random.ts";
import { exprText } from "./text.ts";
import { withoutUndef } from "./undef.ts";

/** In Python a literal is an int32 here, where in C++ it takes the other operand's type. */
function extremum(op: "min" | "max", call: Call): Expr {
  call.expectCount(2, Infinity);
  const values = call.isPython
    ? call.args.map((arg) => exprValue(toExpr(arg, call), call))
    : call.args;
  const result = values.reduceRight(
    (b, a) => new ExprObject(arithmetic(op, ...operands(a, b, call))),
  );
  return toExpr(result, call);
}

/** The value, then two bounds in its type. */
function boundedArguments(call: Call): [Expr, Expr, Expr] {
  const [value, low, high] = exprArguments(call, 3);
  const fit = (bound: Expr): Expr =>
    (isFloat(value.type) ? convert(value.type, bound) : losslessCast(value.type, bound)) ??
    call.refuse(
      "type-mismatch",
      `${call.name} keeps the type of its first argument, ${typeName(value.type)}, which cannot hold the ${typeName(bound.type)} bound ${exprText(bound)}. Cast the value or the bound.`,
    );
  return [value, fit(low), fit(high)];
}

/** A bound that is left undefined is the limit of the value's type. */
function withLimits(call: Call): Call {
  call.expectCount(3);
  const value = toExpr(call.args[0], call);
  const bounds = (["min", "max"] as const).map(
    (end, index) => toOptionalExpr(call.args[index + 1], call) ?? typeLimit(value.type, end),
  );
  return call.withArgs([value, ...bounds].map((expr) => new ExprObject(expr)));
}

/** Chooses element by element. A single condition serves for all elements. */
function choose(
  conditions: readonly (readonly Expr[])[],
  choices: readonly (readonly Expr[])[],
  call: Call,
): Value {
  const size = nth(choices, 0).length;
  const fits = (tuple: readonly Expr[]): boolean => tuple.length === size;
  if (!choices.every(fits) || !conditions.every((tuple) => fits(tuple) || tuple.length === 1)) {
    call.refuse("tuple-size", `The Tuples in ${call.name} must all have the same size.`);
  }
  const values = nth(choices, 0).map((_, element) => {
    const arms = choices.map((choice) => nth(choice, element));
    return unify(arms, `The values of ${call.name}`, call).reduceRight((otherwise, arm, index) => {
      const tuple = nth(conditions, index);
      const condition = toCondition(tuple[element] ?? nth(tuple, 0), call);
      return build.withSpan(build.select(condition, arm, otherwise), call.span);
    });
  });
  return tupleValue(values, call);
}

function select(call: Call): Value {
  const tuples = call.args.map((arg) => toTuple(arg, call));
  if (tuples.length < 3 || tuples.length % 2 === 0) {
    call.usage("condition, value, otherwise", "condition, value, condition, value, ..., otherwise");
  }
  const isCondition = (index: number): boolean => index % 2 === 0 && index < tuples.length - 1;
  const conditions = tuples.filter((_, index) => isCondition(index));
  const choices = tuples.filter((_, index) => !isCondition(index));
  return choose(conditions, choices, call);
}

/** An index out of range gives the last value. */
function mux(call: Call): Value {
  call.expectCount(2);
  const index = toExpr(call.args[0], call);
  const choices = call.itemsOf(call.args[1]).map((item) => toTuple(item, call));
  if (choices.length === 0) {
    call.usage("index, {first, second, ...}");
  }
  const conditions = choices
    .slice(1)
    .map((_, place) => [build.eq(...operands(new ExprObject(index), hostInt(place), call))]);
  return choose(conditions, choices, call);
}

function gather(call: Call): Value {
  const items = call.args.length === 1 ? call.itemsOf(call.args[0]) : call.args;
  const choices = items.map((item) => toTuple(item, call));
  if (choices.length === 0) {
    call.usage("first, second, ...");
  }
  const index = packetIndex(choices.length, call);
  return choose(
    choices.slice(1).map((_, place) => [build.eq(index, place)]),
    choices,
    call,
  );
}

/** Halide puts a space between the parts of a message. */
export function toMessage(parts: readonly Value[], call: Call): Message {
  return parts.flatMap((part, index) => [
    ...(index === 0 ? [] : [" "]),
    typeof part === "string" ? part : withoutUndef(toExpr(part, call), "A message", call),
  ]);
}

function print(condition: Expr, parts: readonly Value[], call: Call): Expr {
  const message = [...toMessage(parts, call), "\n"];
  return build.effect("print", condition, message, toExpr(parts[0], call));
}

function conditionArgument(call: Call): Expr {
  return toCondition(toExpr(call.args[0], call), call);
}

function require(call: Call): Expr {
  const condition = conditionArgument(call);
  const [, value, ...parts] = call.flatArgs();
  const message = toMessage([`Requirement failed: ${exprText(condition)}`, ...parts], call);
  return build.effect("require", condition, message, toExpr(value, call));
}

function bitCount(name: Intrinsic): (call: Call) => Expr {
  return (call) => build.call(name, requireInteger(exprArguments(call, 1)[0], call));
}

function integerDivision(op: BinaryOp): (call: Call) => Expr {
  return (call) => {
    const [a, b] = matchTypes(...exprArguments(call, 2));
    return build.binary(op, requireInteger(a, call), b);
  };
}

/** The divisor is a uint8, and the result has the numerator's type. */
function byteDivision(op: BinaryOp): (call: Call) => Expr {
  return (call) => {
    const [a, b] = exprArguments(call, 2);
    const type = requireInteger(a, call).type === "i8" ? "i16" : a.type;
    return convert(a.type, build.binary(op, convert(type, a), convert(type, convert("u8", b))));
  };
}

function absoluteDifference(call: Call): Expr {
  const [a, b] = matchTypes(...exprArguments(call, 2));
  return a.type === "bool" ? build.ne(a, b) : build.call("absd", a, b);
}

const GENERAL: ExprFunctions = {
  min: (call) => extremum("min", call),
  max: (call) => extremum("max", call),
  clamp: (call) => {
    const [value, low, high] = boundedArguments(call);
    return arithmetic("max", arithmetic("min", value, high), low);
  },
  unsafe_promise_clamped: (call) =>
    build.call("promiseClamped", ...boundedArguments(withLimits(call))),
  abs: (call) => absolute(exprArguments(call, 1)[0]),
  absd: absoluteDifference,
  popcount: bitCount("popcount"),
  count_leading_zeros: bitCount("clz"),
  count_trailing_zeros: bitCount("ctz"),
  div_round_to_zero: integerDivision("quot"),
  mod_round_to_zero: integerDivision("rem"),
  fast_integer_divide: byteDivision("div"),
  fast_integer_divide_round_to_zero: byteDivision("quot"),
  fast_integer_modulo: byteDivision("mod"),
  logical_not: (call) => build.not(conditionArgument(call)),
  ...sameFor(["likely", "likely_if_innermost", "memoize_tag"], (call: Call) =>
    toExpr(call.args[0], call),
  ),
  strict_float: (call) => {
    call.session.strictFloat = true;
    return exprArguments(call, 1)[0];
  },
  print: (call) => print(build.bool(true), call.flatArgs(), call),
  print_when: (call) => print(conditionArgument(call), call.flatArgs().slice(1), call),
  require,
};

function returningExprs(functions: ExprFunctions): Functions {
  return Object.fromEntries(
    Object.entries(functions).map(([name, make]) => [
      name,
      (call: Call) => exprValue(make(call), call),
    ]),
  );
}

export const FIXED_POINT_FUNCTIONS: Functions = returningExprs(FIXED_POINT);

export const EXPR_FUNCTIONS: Functions = {
  ...returningExprs({ ...GENERAL, ...MATH, ...CASTS, ...RANDOM, lerp }),
  ...FIXED_POINT_FUNCTIONS,
  select,
  tuple_select: select,
  mux,
  gather,
  scatter: gather,
};

export const CONCISE_CAST_FUNCTIONS: Functions = returningExprs(CONCISE_CASTS);

function constructExpr(call: Call): Instance {
  call.expectCount(0, 1);
  const [value] = call.args;
  const isExact = isNumber(value) && !call.isPython;
  return new ExprObject(isExact ? exactConstant(value, call) : toOptionalExpr(value, call));
}

export const EXPR_CLASS: ClassSpec = {
  name: "Expr",
  construct: constructExpr,
  accepts: convertsToExpr,
  convert: (value, call) => new ExprObject(toOptionalExpr(value, call)),
  members: instanceMembers(ExprObject, {
    type: (self, call) => typeValue(self.toExpr(call).type),
    defined: (self) => hostBool(self.expr !== undefined),
    same_as: (self, call) => hostBool(self.expr === toOptionalExpr(call.args[0], call)),
    logical_not: (self, call) => exprValue(build.not(toCondition(self.toExpr(call), call)), call),
  }),
};

function constructTuple(call: Call): Instance {
  const [only] = call.args;
  if (call.args.length === 1 && !isList(only)) {
    return new TupleObject(toTuple(only, call));
  }
  call.expectCount(1, Infinity);
  return new TupleObject(call.flatArgs().map((arg) => toOptionalExpr(arg, call)));
}

export const TUPLE_CLASS: ClassSpec = {
  name: "Tuple",
  construct: constructTuple,
  accepts: (value) =>
    isList(value)
      ? value.items.every(convertsToExpr)
      : value instanceof Instance && value.toTuple !== undefined,
  members: instanceMembers(TupleObject, {
    size: (self) => hostInt(self.values.length),
    as_vector: (self) => list(self.elements()),
  }),
};
