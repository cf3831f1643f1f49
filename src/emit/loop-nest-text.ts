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

/** A node that is no operator, with the texts of its operands. */
function applied(expr: Expr, operands: readonly string[]): string {
  if (expr.kind === "load") {
    const element = plainName(expr.buffer.name) + operands.map((index) => `[${index}]`).join("");
    return expr.lanes > 1 ? `load${expr.lanes}(${element})` : element;
  }
  const call = `${headOf(expr)}(${operands.join(", ")})`;
  if (expr.kind === "read" && expr.source.kind === "func" && expr.source.types.length > 1) {
    return `${call}[${expr.element}]`;
  }
  return expr.kind === "lane" ? `${operands.join("")}.s${expr.index}` : call;
}

interface Formatted {
  readonly text: string;
  readonly isWhole: boolean;
}

function formatWithin(root: Expr, nodeLimit: number): Formatted {
  let nodesLeft = nodeLimit;
  const format = (expr: Expr, context: number): string => {
    if (nodesLeft-- <= 0) {
      return "...";
    }
    if (expr.kind === "const") {
      return String(expr.type === "f32" ? +Number(expr.value).toPrecision(7) : expr.value);
    }
    if (expr.kind === "var") {
      return plainName(expr.variable.name);
    }
    if (expr.kind === "binary" || expr.kind === "compare") {
      const [symbol, precedence = 0] = INFIX.get(expr.op) ?? [];
      if (symbol) {
        const spelt = expr.kind === "binary" && expr.type === "bool" ? symbol.repeat(2) : symbol;
        const text = `${format(expr.a, precedence)} ${spelt} ${format(expr.b, precedence + 1)}`;
        return precedence < context ? `(${text})` : text;
      }
    }
    return applied(
      expr,
      operandsOf(expr).map((operand) => format(operand, 0)),
    );
  };
  const text = format(root, 0);
  return { text, isWhole: nodesLeft >= 0 };
}

/** Undefined if it would be longer than `limit`, which a DAG can be by far. */
export function formatExpr(root: Expr, limit: number): string | undefined {
  const { text, isWhole } = formatWithin(root, limit);
  return isWhole && text.length <= limit ? text : undefined;
}

/** Has dots in place of all nodes past the limit. */
export function sketchExpr(root: Expr, nodeLimit: number): string {
  return formatWithin(root, nodeLimit).text;
}
