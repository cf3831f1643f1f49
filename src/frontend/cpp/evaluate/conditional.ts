// Compiles `?:`. Its result has the type that both branches share, though only one of them runs.

import { HalideObject } from "../../../halide/value.ts";
import type { Expression, ExpressionOf } from "../syntax/ast.ts";
import { cast } from "./construct.ts";
import { isTrue, typeOf } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import type { Site } from "./machine.ts";
import { balance, exprSample, isSymbolicSample, numberIn } from "./sample-values.ts";
import { sampleOf } from "./samples.ts";
import type { Code, Scope } from "./scope.ts";
import { type Arithmetic, load, type Operand } from "./values.ts";

function warnOfUnknownType({ machine, span }: Site): void {
  const code = "unknown-branch-type";
  const message =
    "The type of this branch cannot be told without running it, so the other branch keeps its own. If the two differ, cast this one to its type.";
  if (!machine.notes.some((note) => note.code === code && note.span === span)) {
    machine.notes.push({ severity: "warning", code, message, span });
  }
}

/** Gives a function that converts a result of one branch, once it has seen the other's type. */
function converterFor(other: Expression, scope: Scope): (result: Operand) => Operand {
  const site = scope.site(other.span);
  const sample = sampleOf(other, scope);
  if (isSymbolicSample(sample, site)) {
    const expr = typeOf(exprSample(site), site);
    const type = typeOf(sample, site);
    // `f(x)` beside an Expr becomes one, and so can no longer define an update.
    const isExpr = type.kind === "halide" && site.machine.halide.toText(type.class) === "Expr";
    return (result) =>
      numberIn(result, site) !== undefined || (isExpr && isFuncReference(result))
        ? cast(load(result), expr, site)
        : result;
  }
  const number = numberIn(sample, site);
  return (result) => {
    const value = numberIn(result, site);
    if (sample === undefined && value !== undefined && typeof value !== "boolean") {
      warnOfUnknownType(site);
    }
    return value === undefined || number === undefined ? result : balanced(result, value, number);
  };
}

function isFuncReference(operand: Operand): boolean {
  const value = load(operand);
  return value instanceof HalideObject && value.className.endsWith("Ref");
}

/** A variable of the right type stays one, so that the result can be assigned to. */
function balanced(result: Operand, value: Arithmetic, other: Arithmetic): Operand {
  const converted = balance(value, other);
  return converted === value ? result : converted;
}

function compileBranch(taken: Expression, other: Expression, scope: Scope): Code {
  const code = compileExpression(taken, scope);
  let convert: ((result: Operand) => Operand) | undefined;
  return (frame) => {
    const result = code(frame);
    if (convert === undefined) {
      scope.routine.frame = frame;
      convert = converterFor(other, scope);
    }
    return convert(result);
  };
}

export function compileConditional(expression: ExpressionOf<"conditional">, scope: Scope): Code {
  const site = scope.site(expression.condition.span);
  const condition = compileExpression(expression.condition, scope);
  const ifTrue = compileBranch(expression.ifTrue, expression.ifFalse, scope);
  const ifFalse = compileBranch(expression.ifFalse, expression.ifTrue, scope);
  return (frame) => (isTrue(condition(frame), site) ? ifTrue(frame) : ifFalse(frame));
}
