// Expressions as the loop nest shows them: in Halide's own notation, with the user's names.

import type { BinaryOp, CompareOp, Expr } from "../ir/expr.ts";
import { operandsOf } from "../ir/traverse.ts";
import { typeName } from "../ir/type.ts";

/** Spelling and precedence. The other operations are written as calls. */
const INFIX = new Map<BinaryOp | CompareOp, readonly [string, number]>([
  ["mul", ["*", 5]],
  ["div", ["/", 5]],
  ["mod", ["%", 5]],
  ["add", ["+", 4]],
  ["sub", ["-", 4]],
  ["lt", ["<", 3]],
  ["le", ["<=", 3]],
  ["gt", [">", 3]],
  ["ge", [">=", 3]],
  ["eq", ["==", 3]],
  ["ne", ["!=", 3]],
  ["and", ["&", 1]],
  ["or", ["|", 1]],
]);

/** A name cannot be allowed to break its line. */
export function plainName(name: string): string {
  return name.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
}

function headOf(expr: Expr): string {
  switch (expr.kind) {
    case "binary":
      return expr.op;
    case "call":
      return expr.name;
    case "read":
      return plainName(expr.source.name);
    case "cast":
      return typeName(expr.type);
    default:
      return expr.kind;
  }
}

/** Undefined if it would be longer than `limit`, which a DAG can be by far. */
export function formatExpr(root: Expr, limit: number): string | undefined {
  let nodesLeft = limit;
  const format = (expr: Expr, context: number): string => {
    if (nodesLeft-- <= 0) {
      return " ";
    }
    if (expr.kind === "const" || expr.kind === "var") {
      return expr.kind === "const" ? String(expr.value) : plainName(expr.variable.name);
    }
    if (expr.kind === "binary" || expr.kind === "compare") {
      const [symbol, precedence = 0] = INFIX.get(expr.op) ?? [];
      if (symbol) {
        const spelt = expr.kind === "binary" && expr.type === "bool" ? symbol.repeat(2) : symbol;
        const text = `${format(expr.a, precedence)} ${spelt} ${format(expr.b, precedence + 1)}`;
        return precedence < context ? `(${text})` : text;
      }
    }
    return `${headOf(expr)}(${operandsOf(expr)
      .map((operand) => format(operand, 0))
      .join(", ")})`;
  };
  const text = format(root, 0);
  return nodesLeft >= 0 && text.length <= limit ? text : undefined;
}
