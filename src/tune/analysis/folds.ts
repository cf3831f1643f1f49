// The updates whose terms Halide lets a schedule take in any order.

import { Accumulation } from "../../ir/accumulation.ts";
import { nth } from "../../ir/assert.ts";
import type { BinaryOp, Expr } from "../../ir/expr.ts";
import type { Definition, Func } from "../../ir/pipeline.ts";
import { memoize, operandsOf } from "../../ir/traverse.ts";

/** Those that every version of Halide knows to be associative. Its `rfactor` of bools is unsound. */
const FOLDS: readonly BinaryOp[] = ["add", "mul", "min", "max"];

function accumulationOf({ id }: Func, definition: Definition): Accumulation {
  return new Accumulation(definition, ({ source }) => source === id);
}

export function foldsOf(func: Func, definition: Definition): BinaryOp[] | undefined {
  const { values, packet } = definition;
  const accumulation = accumulationOf(func, definition);
  const folds = values.flatMap((value, element) => {
    const op = value.kind === "binary" && accumulation.operationOf(value, element);
    return op && FOLDS.includes(op) && value.type !== "bool" ? op : [];
  });
  return folds.length === values.length && accumulation.isSelfContained && !packet
    ? folds
    : undefined;
}

function isConstant(expr: Expr, value: number): boolean {
  return expr.kind === "const" && Number(expr.value) === value;
}

/** Whether Halide's simplifier would move a minus sign to the front of a term. */
function hasSign(expr: Expr, recur: (expr: Expr) => boolean): boolean {
  const operands = operandsOf(expr);
  const operation = expr.kind === "binary" ? expr.op : expr.kind === "call" ? expr.name : expr.kind;
  switch (operation) {
    case "neg":
      return true;
    case "add":
      return operands.every((one) => isConstant(one, 0) || recur(one));
    case "sub":
      return isConstant(nth(operands, 0), 0) || recur(nth(operands, 0));
    case "mul":
    case "div":
      return operands.some((one) => isConstant(one, -1) || recur(one));
    case "select":
    case "min":
    case "max":
      return operands.slice(-2).every((one) => isConstant(one, 0) || recur(one));
    default:
      return false;
  }
}

/** Halide 14 cannot `rfactor` `f -= g`, and makes that of `f += -g`. */
export function subtracts(func: Func, definition: Definition): boolean {
  const { readsSelf } = accumulationOf(func, definition);
  const isNegated = memoize(hasSign);
  const inChain = (link: Expr): boolean =>
    link.kind === "binary" &&
    readsSelf(link) &&
    (link.op === "sub" ||
      [link.a, link.b].some((one) =>
        readsSelf(one) ? inChain(one) : link.op === "add" && isNegated(one),
      ));
  return definition.values.some(inChain);
}
