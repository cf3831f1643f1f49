// `sizeof`. Only numbers, enums, pointers and arrays of them have a size: classes have no layout here.

import { bytesOf } from "../../../ir/type.ts";
import type { ExpressionOf } from "../syntax/ast.ts";
import { typeOf } from "./convert.ts";
import { fail, type Site } from "./machine.ts";
import { disambiguate, evaluateConstant, resolveType } from "./names.ts";
import { makeSize } from "./numbers.ts";
import { sampleOf } from "./samples.ts";
import type { Scope } from "./scope.ts";
import { describeType, isSameType, NUMBER_TYPES, type Type } from "./types.ts";
import type { Value } from "./values.ts";

function sizeOfType(type: Type, site: Site): number {
  switch (type.kind) {
    case "number":
      return bytesOf(type.scalar);
    case "enum":
      return bytesOf(type.underlying);
    case "pointer":
      return 8;
    case "reference":
      return sizeOfType(type.to, site);
    case "array":
      return (type.length ?? 0) * sizeOfType(type.element, site);
    default:
      return fail(site, "unsupported", `The size of ${describeType(type, site)} is not supported.`);
  }
}

function measuredType({ operand, span }: ExpressionOf<"sizeof">, scope: Scope): Type {
  const syntax = disambiguate(operand, scope);
  if (syntax.kind === "type") {
    return resolveType(syntax.type, scope, span);
  }
  const { expression } = syntax;
  return expression.kind === "string"
    ? { kind: "array", element: NUMBER_TYPES.i8, length: expression.value.length + 1 }
    : typeOf(sampleOf(expression, scope) ?? evaluateConstant(expression, scope), scope.site(span));
}

export function sizeOf(expression: ExpressionOf<"sizeof">, scope: Scope): Value {
  return makeSize(sizeOfType(measuredType(expression, scope), scope.site(expression.span)));
}

/** The value of `sizeof(array) / sizeof(array[0])`, which needs no sizes. Undefined for the rest. */
export function arrayLengthOf(
  { operator, left, right, span }: ExpressionOf<"binary">,
  scope: Scope,
): Value {
  if (operator !== "/" || left.kind !== "sizeof" || right.kind !== "sizeof") {
    return undefined;
  }
  const whole = measuredType(left, scope);
  const isElement =
    whole.kind === "array" &&
    isSameType(whole.element, measuredType(right, scope), scope.site(span));
  return isElement ? makeSize(whole.length ?? 0) : undefined;
}
