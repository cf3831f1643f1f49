// Finds the type of an expression without running it, as `?:`, `sizeof` and `decltype` need. The
// answer is a value of that type.

import { HalideObject } from "../../../halide/value.ts";
import type { Expression, ExpressionOf, Name } from "../syntax/ast.ts";
import { typeOf } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import { Functions } from "./functions.ts";
import { fieldType } from "./instances.ts";
import type { Site } from "./machine.ts";
import { memberOf } from "./members.ts";
import { Pointer, Sequence } from "./memory.ts";
import { resolveType } from "./names.ts";
import { calculate, calculateUnary } from "./numbers.ts";
import { followArrow } from "./operators.ts";
import { attempt } from "./overloads.ts";
import { sampleCall } from "./sample-calls.ts";
import {
  balance,
  exprSample,
  funcRefSample,
  isSymbolicSample,
  oneOf,
  sampleOfType,
} from "./sample-values.ts";
import type { Scope } from "./scope.ts";
import { NUMBER_TYPES, type Type, typeArgument } from "./types.ts";
import { load, type Operand, Variable } from "./values.ts";

const TESTS = /^([<>]=?|[=!]=|&&|\|\|)$/;

/** Undefined if the type cannot be told without running the expression. */
export function sampleOf(expression: Expression, scope: Scope): Operand {
  return attempt(() => sample(expression, scope));
}

/** What `[]` or `*` gives. */
function elementType(type: Type): Type | undefined {
  switch (type.kind) {
    case "pointer":
      return type.to;
    case "array":
      return type.element;
    case "string":
      return NUMBER_TYPES.i8;
    case "library":
      return typeArgument(type, type.class.name.endsWith("map") ? 1 : 0);
    default:
      return undefined;
  }
}

export function sampleElement(whole: Operand, site: Site): Operand {
  const [value, type] = [load(whole), typeOf(whole, site)];
  const isMap = type.kind === "library" && type.class.name.endsWith("map");
  if (isMap || !(value instanceof Sequence || value instanceof Pointer)) {
    return sampleOfType(elementType(type));
  }
  const { storage } = value;
  return storage.length > 0 && storage.element.kind !== "number"
    ? new Variable(storage.element, storage.get(0))
    : sampleOfType(storage.element);
}

function sampleIndex({ object, span }: ExpressionOf<"index">, scope: Scope): Operand {
  const site = scope.site(span);
  const whole = sampleOf(object, scope);
  if (isSymbolicSample(whole, site)) {
    return funcRefSample(site);
  }
  const value = load(whole);
  if (value instanceof HalideObject) {
    const [first] = site.machine.halide.elementsOf(value, span) ?? [];
    return first instanceof HalideObject ? first : funcRefSample(site);
  }
  return sampleElement(whole, site);
}

/** For an object that is not there, such as an element of an empty vector. */
function sampleMemberOfType(type: Type, name: string, site: Site): Operand {
  if (type.kind === "library" && type.class.name === "std::pair") {
    return sampleOfType(typeArgument(type, name === "first" ? 0 : 1));
  }
  const member = type.kind === "class" ? type.scope.find(name, site) : undefined;
  if (member?.kind === "functions") {
    return new Functions(member.overloads, {});
  }
  return member?.kind === "field" ? sampleOfType(fieldType(member.field)) : undefined;
}

export function sampleOwner(
  { object, isArrow, span }: ExpressionOf<"member">,
  scope: Scope,
): Operand {
  const site = scope.site(span);
  const given = sample(object, scope);
  return isArrow ? (attempt(() => followArrow(given, site)) ?? sampleElement(given, site)) : given;
}

export function sampleMember(owner: Operand, name: Name, site: Site): Operand {
  return load(owner) === undefined
    ? sampleMemberOfType(typeOf(owner, site), name.text, site)
    : memberOf(owner, name, site);
}

function sampleUnary({ operator, operand, span }: ExpressionOf<"unary">, scope: Scope): Operand {
  const site = scope.site(span);
  const value = sampleOf(operand, scope);
  if (operator === "*" || operator === "&") {
    return operator === "*" ? sampleElement(value, site) : undefined;
  }
  if (isSymbolicSample(value, site)) {
    return exprSample(site);
  }
  const one = operator === "!" ? true : oneOf(value, site);
  return one === undefined ? undefined : calculateUnary(operator, one, site);
}

function sampleBinary(expression: ExpressionOf<"binary">, scope: Scope): Operand {
  const { operator, left, right, span } = expression;
  const site = scope.site(span);
  const sides = [sampleOf(left, scope), sampleOf(right, scope)];
  if (operator === ",") {
    return sides[1];
  }
  if (sides.some((side) => isSymbolicSample(side, site))) {
    return exprSample(site);
  }
  if (TESTS.test(operator)) {
    return sides.includes(undefined) ? undefined : true;
  }
  const [a, b] = sides.map((side) => oneOf(side, site));
  if (a === undefined && b !== undefined && load(sides[0]) instanceof Pointer) {
    return sides[0];
  }
  return a === undefined || b === undefined ? undefined : calculate(operator, a, b, site);
}

function sampleConditional(expression: ExpressionOf<"conditional">, scope: Scope): Operand {
  const site = scope.site(expression.span);
  const sides = [sampleOf(expression.ifTrue, scope), sampleOf(expression.ifFalse, scope)];
  const [a, b] = sides.map((side) => oneOf(side, site));
  if (a !== undefined && b !== undefined) {
    return balance(a, b);
  }
  // A branch of unknown type may be a recursive call, so the other one decides.
  return sides.find((side) => isSymbolicSample(side, site)) ?? a ?? b ?? sides[0];
}

function sample(expression: Expression, scope: Scope): Operand {
  switch (expression.kind) {
    case "number":
    case "string":
    case "name":
    case "this":
    case "sizeof":
      return compileExpression(expression, scope)(scope.routine.frame);
    case "cast":
    case "construct":
      return sampleOfType(resolveType(expression.type, scope, expression.span));
    case "step":
      return sample(expression.operand, scope);
    case "assign":
      return sample(expression.target, scope);
    case "index":
      return sampleIndex(expression, scope);
    case "member":
      return sampleMember(
        sampleOwner(expression, scope),
        expression.name,
        scope.site(expression.span),
      );
    case "unary":
      return sampleUnary(expression, scope);
    case "binary":
      return sampleBinary(expression, scope);
    case "conditional":
      return sampleConditional(expression, scope);
    case "call":
      return sampleCall(expression, scope);
    default:
      return undefined;
  }
}
