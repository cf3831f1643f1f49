// Names for values that the source did not name, from what they are and where they are used.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { BinaryOp, Buffer, Expr } from "../../ir/expr.ts";
import { operandsOf } from "../../ir/traverse.ts";

const NOUNS: Readonly<Record<BinaryOp, string>> = {
  add: "sum",
  sub: "difference",
  mul: "product",
  div: "quotient",
  quot: "quotient",
  mod: "remainder",
  rem: "remainder",
  min: "least",
  max: "greatest",
  and: "masked",
  or: "merged",
  xor: "toggled",
  shl: "shifted",
  shr: "shifted",
};

function isSum(expr: Expr): expr is Expr & { kind: "binary" } {
  return expr.kind === "binary" && (expr.op === "add" || expr.op === "sub");
}

/** `_plus_1` for what is chiefly made from `y + 1`. */
function offsetOf(expr: Expr): string {
  const offset = isSum(expr) && expr.a.kind === "var" ? constantOf(expr.b) : undefined;
  if (isSum(expr) && offset) {
    return `_${expr.op === "add" ? "plus" : "minus"}_${offset}`;
  }
  const operand = chiefOperand(expr);
  return operand ? offsetOf(operand) : "";
}

function chiefOperand(expr: Expr): Expr | undefined {
  return expr.kind === "load" ? undefined : operandsOf(expr).find(({ kind }) => kind !== "const");
}

/** The offsets in all the terms of an index, as in `_plus_1` for `offset + (y + 1) * stride + x`. */
function termOffsets(index: Expr): string {
  return isSum(index) ? termOffsets(index.a) + offsetOf(index.b) : "";
}

/** Names an index and its leading parts: the element, its row, its plane. */
export function indexNames(buffer: Buffer, index: Expr): [Expr, string][] {
  const names: [Expr, string][] = [];
  let part = index;
  let role = "index";
  while (isSum(part)) {
    names.push([part, `${buffer.name}_${role}${termOffsets(part)}`]);
    if (constantOf(part.b) === undefined) {
      role = role === "index" ? "row" : "plane";
    }
    part = part.a;
  }
  return names;
}

function subjectOf(expr: Expr): string | undefined {
  if (expr.kind === "var" || expr.kind === "load") {
    return expr.kind === "var" ? expr.variable.name : expr.buffer.name;
  }
  const operand = chiefOperand(expr);
  return operand && subjectOf(operand);
}

function nounOf(expr: Expr): string {
  switch (expr.kind) {
    case "binary": {
      const isClamp =
        expr.a.kind === "binary" && [expr.op, expr.a.op].toSorted().join() === "max,min";
      return expr.type === "bool" ? "test" : isClamp ? "clamped" : NOUNS[expr.op];
    }
    case "compare":
      return "test";
    case "select":
      return "choice";
    case "call":
      return expr.name;
    case "cast":
    case "reinterpret":
      return expr.type;
    default:
      return expr.lanes > 1 ? "lanes" : "value";
  }
}

export function describeValue(expr: Expr): string {
  const noun = nounOf(expr);
  const subject = subjectOf(expr);
  // A name that was itself made up says too little to be worth building on.
  return subject && subject.length <= 16 ? `${subject}${offsetOf(expr)}_${noun}` : noun;
}
