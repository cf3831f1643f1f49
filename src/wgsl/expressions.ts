// Translates an expression into code for each of its leaves. Whatever has a side effect is written
// to the function's body at once, in order.

import { assert, defined, nth, unreachable } from "../ir/assert.ts";
import { isBig, isFloat, isSigned } from "../ir/type.ts";
import { DeviceError } from "../opencl/device.ts";
import { evaluateConstant } from "../opencl/evaluate.ts";
import type {
  Atomic,
  Binary,
  Call,
  Compare,
  Conditional,
  Convert,
  Expr,
  Logical,
  PrimitiveCall,
  WorkItemQuery,
} from "../opencl/tree.ts";
import { maskType, type NumberType, type PointerType, sizeOf } from "../opencl/types.ts";
import { binaryLane, compareLane, primitiveLane, unaryLane } from "./arithmetic.ts";
import { bare, type Code, call, literalValue } from "./code.ts";
import { convertLane, reinterpret } from "./conversions.ts";
import { load } from "./memory.ts";
import { use } from "./phases.ts";
import { addressOf, assign, locate, perform, pickLanes } from "./places.ts";
import { fromWord, leavesOf, literal, refuseDouble, toWord, uint, wgslType } from "./scalars.ts";
import type { Scope } from "./scope.ts";

export function value(scope: Scope, expr: Expr): Code[] {
  if (scope.finished.has(expr)) {
    const result = scope.finished.get(expr);
    return result === undefined ? [] : value(scope, use(result, expr.span));
  }
  const { scalar } = leavesOf(expr.type);
  if (scalar === "f64") {
    refuseDouble();
  }
  const known = evaluateConstant(expr);
  return known === undefined
    ? translate(scope, expr).map((code) => scope.body.shorten(code))
    : [literal(scalar, known)];
}

export function scalarValue(scope: Scope, expr: Expr): Code {
  return nth(value(scope, expr), 0);
}

function translate(scope: Scope, expr: Expr): Code[] {
  const { body } = scope;
  switch (expr.kind) {
    case "constant":
      return [literal(expr.type.scalar, expr.value)];
    case "variable":
    case "dereference":
    case "member":
    case "aggregate":
      return load(scope, locate(scope, expr), expr.type);
    case "swizzle":
      return pickLanes(value(scope, expr.base), expr.lanes);
    case "address":
    case "offset":
      return [addressOf(scope, expr)];
    case "null":
    case "string":
      return ["0u"];
    case "pointerCast":
      return value(scope, expr.operand);
    case "pointerDifference": {
      const bytes = body.infix(scalarValue(scope, expr.a), "-", scalarValue(scope, expr.b));
      const stride = literal("i32", sizeOf((expr.a.type as PointerType).target));
      return [call("widen_i32", body.infix(call("i32", bytes), "/", stride))];
    }
    case "unary":
      return value(scope, expr.operand).map((a) => unaryLane(body, expr.op, expr.type.scalar, a));
    case "binary":
      return binary(scope, expr);
    case "compare":
      return compare(scope, expr);
    case "logical":
      return [logical(scope, expr)];
    case "conditional":
      return conditional(scope, expr);
    case "convert":
      return convert(scope, expr);
    case "splat":
      return Array(expr.type.lanes).fill(body.share(scalarValue(scope, expr.operand)));
    case "reinterpret":
      return reinterpret(body, expr.type, numberOf(expr.operand), value(scope, expr.operand));
    case "discard":
      perform(scope, expr.operand);
      return [];
    case "vector":
      return expr.parts.flatMap((part) => value(scope, part));
    case "assign":
      return assign(scope, expr, true);
    case "comma":
      perform(scope, expr.a);
      return value(scope, expr.b);
    case "call":
      return callFunction(scope, expr);
    case "primitive":
      return primitive(scope, expr);
    case "workItem":
      return [workItem(scope, expr)];
    case "atomic":
      return [atomic(scope, expr)];
    case "printf":
      for (const arg of expr.args) {
        perform(scope, arg);
      }
      return ["0i"];
    case "barrier":
      throw new Error("a barrier was left inside a phase");
    default:
      return unreachable(expr);
  }
}

function numberOf({ type }: Expr): NumberType {
  assert(type.kind === "number", "an operand is not a number");
  return type;
}

/** Applies `each` to the operands' first lanes, then their second, and so on. */
function lanewise(
  operands: readonly (readonly Code[])[],
  each: (...lanes: Code[]) => Code,
): Code[] {
  return nth(operands, 0).map((_, lane) => each(...operands.map((leaves) => nth(leaves, lane))));
}

function binary(scope: Scope, { op, type, a, b }: Binary): Code[] {
  const isSum = (name: string): boolean => name === "add" || name === "sub";
  const isChain = isSum(op) && a.kind === "binary" && (isSum(a.op) || a.op === "mul");
  const isRounded = scope.isStrict && type.scalar === "f32";
  const needsNoParentheses = isChain && !isRounded && /^[iuf]32$/.test(type.scalar);
  return lanewise([value(scope, a), value(scope, b)], (left, right) => {
    const isCompound = needsNoParentheses && left.includes(" ");
    const code = binaryLane(scope.body, op, type.scalar, isCompound ? bare(left) : left, right);
    return isRounded ? call("rounded", code) : code;
  });
}

function compare(scope: Scope, { op, type, a, b }: Compare): Code[] {
  const { body } = scope;
  return lanewise([value(scope, a), value(scope, b)], (left, right) => {
    const holds = compareLane(body, op, leavesOf(a.type).scalar, left, right);
    return type.lanes === 1
      ? holds
      : body.builtin("select", literal(type.scalar, 0), literal(type.scalar, -1), holds);
  });
}

function logical(scope: Scope, { op, a, b }: Logical): Code {
  const { body } = scope;
  const first = scalarValue(scope, a);
  const second = body.capture(() => scalarValue(scope, b));
  if (second.lines.length === 0) {
    return body.infix(first, op === "and" ? "&&" : "||", second.result);
  }
  const result = body.temporary();
  body.line(`var ${result} = ${bare(first)};`);
  body.block(`if ${op === "and" ? "" : "!"}${result}`, () => {
    body.append(second.lines);
    body.line(`${result} = ${bare(second.result)};`);
  });
  return result;
}

function conditional(scope: Scope, expr: Conditional): Code[] {
  const { body } = scope;
  const condition = scalarValue(scope, expr.condition);
  const ifTrue = body.capture(() => value(scope, expr.ifTrue));
  const ifFalse = body.capture(() => value(scope, expr.ifFalse));
  // Code has no side effects, and a stray load does no harm, so both arms may be evaluated.
  if (ifTrue.lines.length === 0 && ifFalse.lines.length === 0) {
    const test = ifTrue.result.length > 1 ? body.share(condition) : condition;
    return lanewise([ifFalse.result, ifTrue.result], (f, t) => body.builtin("select", f, t, test));
  }
  const results = ifTrue.result.map(() => body.temporary());
  for (const result of results) {
    body.line(`var ${result}: ${wgslType(leavesOf(expr.type).scalar)};`);
  }
  const [first, second] = [ifTrue, ifFalse].map((arm) =>
    body.capture(() => {
      body.append(arm.lines);
      for (const [leaf, result] of results.entries()) {
        body.line(`${result} = ${bare(nth(arm.result, leaf))};`);
      }
    }),
  );
  body.ifElse(condition, defined(first).lines, defined(second).lines);
  return results;
}

function convert(scope: Scope, expr: Convert): Code[] {
  const { body } = scope;
  const [to, from] = [expr.type.scalar, numberOf(expr.operand).scalar];
  if (isBig(from) && !isBig(to) && !isFloat(to) && to !== "bool" && !expr.saturates) {
    return lowWords(scope, expr.operand).map((word) => fromWord(body, to, word));
  }
  return value(scope, expr.operand).map((lane) => convertLane(body, to, from, lane, expr));
}

/** The low 32 bits of an integer. Arithmetic on size_t mostly needs no more, and is cheap so. */
export function lowWords(scope: Scope, expr: Expr): Code[] {
  const { body } = scope;
  const { scalar } = numberOf(expr);
  if (isBig(scalar) && expr.kind === "convert" && !expr.saturates) {
    if (!isFloat(numberOf(expr.operand).scalar)) {
      return lowWords(scope, expr.operand);
    }
  }
  if (isBig(scalar) && expr.kind === "binary" && /^(add|sub|mul|and|or|xor)$/.test(expr.op)) {
    const operands = [lowWords(scope, expr.a), lowWords(scope, expr.b)];
    return lanewise(operands, (a, b) => body.shorten(binaryLane(body, expr.op, "u32", a, b)));
  }
  return value(scope, expr).map((lane) => toWord(body, scalar, lane));
}

function callFunction(scope: Scope, { callee, args, type, isPerLane }: Call): Code[] {
  const { body } = scope;
  const name = defined(scope.functionNames.get(callee));
  const operands = args.map((arg) => value(scope, arg));
  const run = (...leaves: Code[]): Code => {
    const code = call(name, ...leaves);
    return scope.pureFunctions.has(callee) ? code : body.let(code);
  };
  if (isPerLane) {
    return lanewise(operands, run);
  }
  const leaves = operands.flat();
  const { count } = leavesOf(type);
  if (count === 0) {
    body.line(`${call(name, ...leaves)};`);
    return [];
  }
  if (count === 1) {
    return [run(...leaves)];
  }
  const array = body.freeze(run(...leaves));
  return Array.from({ length: count }, (_, leaf) => `${array}[${leaf}]`);
}

function primitive(scope: Scope, { name, args, type }: PrimitiveCall): Code[] {
  const { body } = scope;
  const operands = args.map((arg) => value(scope, arg));
  if (name !== "select") {
    const { scalar } = numberOf(nth(args, 0));
    return lanewise(operands, (...lanes) => primitiveLane(body, name, scalar, lanes));
  }
  const { scalar } = numberOf(nth(args, 2));
  const signed = maskType(type).scalar;
  return lanewise(operands, (ifFalse, ifTrue, mask) => {
    const bits = isSigned(scalar) ? mask : convertLane(body, signed, scalar, mask);
    const isSet = compareLane(body, type.lanes > 1 ? "lt" : "ne", signed, bits, literal(signed, 0));
    return body.builtin("select", ifFalse, ifTrue, isSet);
  });
}

function workItem(scope: Scope, { name, dimension }: WorkItemQuery): Code {
  const { body, shape } = scope;
  const along = (axis: number): Code => {
    const [letter, size] = ["xyz"[axis], uint(nth(shape.groupSize, axis))];
    switch (name) {
      case "get_local_size":
        return size;
      case "get_num_groups":
        return `args.groups_${letter}`;
      case "get_global_size":
        return `(args.groups_${letter} * ${size})`;
      default:
        return `${name.slice("get_".length)}.${letter}`;
    }
  };
  const beyond = name.endsWith("_id") ? "0u" : "1u";
  const axis = scalarValue(scope, dimension);
  const known = literalValue(axis);
  if (known !== undefined) {
    return known < 3 ? along(known) : beyond;
  }
  return `${call("vec4u", along(0), along(1), along(2), beyond)}[${body.builtin("min", axis, "3u")}]`;
}

function atomic(scope: Scope, { op, type, pointer, args }: Atomic): Code {
  const { body } = scope;
  const { scalar } = type;
  if (isBig(scalar)) {
    throw new DeviceError("It uses 64-bit atomics, which WGSL lacks.");
  }
  const { space } = pointer.type as PointerType;
  scope.atomicSpaces.add(space);
  const address = scalarValue(scope, pointer);
  const words = args.map((arg) => toWord(body, scalar, scalarValue(scope, arg)));
  const sign = isSigned(scalar) && (op === "min" || op === "max") ? "_signed" : "";
  return fromWord(body, scalar, body.let(call(`atomic_${op}${sign}_${space}`, address, ...words)));
}
