// Expressions as Halide prints them, for `std::cout << e` and for messages.

import type { BinaryOp, CompareOp, Expr } from "../../ir/expr.ts";
import { memoize, operandsOf } from "../../ir/traverse.ts";
import { isFloat, typeName } from "../../ir/type.ts";

/** A shared node is printed at each use, so the text of a deep DAG has to be cut short. */
const LONGEST_TEXT = 10_000;

const SYMBOLS: Partial<Record<BinaryOp | CompareOp, string>> = {
  add: " + ",
  sub: " - ",
  mul: "*",
  div: "/",
  mod: " % ",
  and: " & ",
  or: " | ",
  xor: " ^ ",
  shl: " << ",
  shr: " >> ",
  eq: " == ",
  ne: " != ",
  lt: " < ",
  le: " <= ",
  gt: " > ",
  ge: " >= ",
};

function nodeText(expr: Expr, operands: readonly string[]): string {
  const applied = (name: string): string => `${name}(${operands.join(", ")})`;
  switch (expr.kind) {
    case "const":
      if (isFloat(expr.type)) {
        return Number(expr.value).toFixed(6) + (expr.type === "f32" ? "f" : "");
      }
      return (expr.type === "i32" ? "" : `(${typeName(expr.type)})`) + expr.value;
    case "var":
      return expr.variable.name;
    case "cast":
      return applied(typeName(expr.type));
    case "binary":
    case "compare": {
      const isLogical = expr.type === "bool" && (expr.op === "and" || expr.op === "or");
      const symbol = SYMBOLS[expr.op]?.replace(/[&|]/, isLogical ? "$&$&" : "$&");
      return symbol === undefined ? applied(expr.op) : `(${operands.join(symbol)})`;
    }
    case "call":
      return applied(expr.name);
    case "read": {
      const isTuple = expr.source.kind === "func" && expr.source.types.length > 1;
      return applied(expr.source.name) + (isTuple ? `[${expr.element}]` : "");
    }
    default:
      return applied(expr.kind);
  }
}

export function exprText(root: Expr): string {
  return memoize<string>((expr, recur) => {
    const text = nodeText(expr, operandsOf(expr).map(recur));
    return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}...` : text;
  })(root);
}
