// Finds the type of an expression without running it, as `?:`, `sizeof` and `decltype` need. The
// answer is a value of that type.

import { HalideObject } from "../../../halide/value.ts";
import type { Expression, ExpressionOf } from "../syntax/ast.ts";
import { hostView } from "./bridge.ts";
import { compileExpression } from "./expressions.ts";
import { Functions } from "./functions.ts";
import { memberOf } from "./members.ts";
import { Pointer, Sequence } from "./memory.ts";
import { resolveName, resolveType } from "./names.ts";
import { Native } from "./native.ts";
import {
  calculate,
  calculateUnary,
  castNumber,
  commonType,
  isArithmetic,
  makeSize,
  scalarTypeOf,
} from "./numbers.ts";
import { followArrow } from "./operators.ts";
import { attempt, chooseOverload } from "./overloads.ts";
import type { Scope } from "./scope.ts";
import { type Type, withoutReference } from "./types.ts";
import { type Arithmetic, load, type Operand, Variable } from "./values.ts";

/** Undefined if the type cannot be told without running the expression. */
export function sampleOf(expression: Expression, scope: Scope): Operand {
  return attempt(() => sample(expression, scope));
}

function ofType(declared: Type | undefined): Operand {
  const type = declared && withoutReference(declared);
  if (type === undefined || type.kind === "auto") {
    return undefined;
  }
  return type.kind === "number" ? castNumber(1, type.scalar) : new Variable(type, undefined);
}

/** A 1 of the expression's type, if that is a number. Any operator can take it. */
function oneOf(expression: Expression, scope: Scope): Arithmetic | undefined {
  const value = hostView(load(sample(expression, scope)), scope.site(expression.span));
  return isArithmetic(value) ? castNumber(1, scalarTypeOf(value)) : undefined;
}

/** The type that `?:` gives to two numbers. */
export function balance(value: Arithmetic, other: Arithmetic): Arithmetic {
  const [a, b] = [scalarTypeOf(value), scalarTypeOf(other)];
  return a === b ? value : castNumber(value, commonType(a, b));
}

function sampleElement(object: Expression, scope: Scope): Operand {
  const value = load(sample(object, scope));
  if (!(value instanceof Sequence || value instanceof Pointer)) {
    return undefined;
  }
  const { storage } = value;
  return storage.length > 0 && storage.element.kind !== "number"
    ? storage.get(0)
    : ofType(storage.element);
}

function sample(expression: Expression, scope: Scope): Operand {
  const site = scope.site(expression.span);
  switch (expression.kind) {
    case "number":
    case "string":
    case "name":
    case "this":
    case "sizeof":
      return compileExpression(expression, scope)(scope.routine.frame);
    case "cast":
    case "construct":
      return ofType(resolveType(expression.type, scope, expression.span));
    case "step":
      return sample(expression.operand, scope);
    case "assign":
      return sample(expression.target, scope);
    case "index":
      return sampleElement(expression.object, scope);
    case "member": {
      const object = sample(expression.object, scope);
      return load(object) === undefined
        ? undefined
        : memberOf(expression.isArrow ? followArrow(object, site) : object, expression.name, site);
    }
    case "unary": {
      const { operator, operand } = expression;
      if (operator === "*" || operator === "&") {
        return operator === "*" ? sampleElement(operand, scope) : undefined;
      }
      const one = oneOf(operand, scope);
      return one === undefined ? undefined : calculateUnary(operator, one, site);
    }
    case "binary": {
      const [a, b] = [oneOf(expression.left, scope), oneOf(expression.right, scope)];
      if (a === undefined || b === undefined) {
        return undefined;
      }
      const { operator } = expression;
      return operator === ","
        ? b
        : operator === "&&" || operator === "||"
          ? true
          : calculate(operator, a, b, site);
    }
    case "conditional": {
      const [a, b] = [oneOf(expression.ifTrue, scope), oneOf(expression.ifFalse, scope)];
      return a === undefined || b === undefined ? (a ?? b) : balance(a, b);
    }
    case "call":
      return sampleCall(expression, scope);
    default:
      return undefined;
  }
}

function sampleCall({ callee, args, span }: ExpressionOf<"call">, scope: Scope): Operand {
  const site = scope.site(span);
  const entity = callee.kind === "name" ? resolveName(callee.name, scope) : undefined;
  if (entity?.kind === "type") {
    return ofType(entity.type);
  }
  const target = load(sample(callee, scope));
  const samples = args.map((argument) =>
    argument.kind === "expansion" ? undefined : (oneOf(argument, scope) ?? sample(argument, scope)),
  );
  if (target instanceof Functions) {
    return ofType(chooseOverload(target.overloads, samples, site, target.context)?.instance.result);
  }
  if (target instanceof Native) {
    return target.name === "size"
      ? makeSize(1)
      : target.isMath
        ? target.call(samples, site)
        : undefined;
  }
  const array =
    target instanceof HalideObject && samples.every(isArithmetic)
      ? site.machine.halide.arrayOf(target)
      : undefined;
  if (array !== undefined) {
    return castNumber(1, array.type);
  }
  // The name may be Halide's and <cmath>'s at once, and numbers choose the second.
  const math =
    callee.kind === "name" ? site.machine.library.globals.find(callee.name.text, site) : undefined;
  const native =
    math?.kind === "value" && math.operand instanceof Native ? math.operand : undefined;
  return native?.isMath && samples.every(isArithmetic) ? native.call(samples, site) : undefined;
}
