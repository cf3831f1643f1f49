// Picks the cheapest spelling in C of each operation whose operands' signs or order are known.

import { isIndex } from "../../ir/algebra/linear.ts";
import { provesAtMost } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { binary, constant, int, max, min, vector } from "../../ir/build.ts";
import type { Binary, Expr } from "../../ir/expr.ts";
import type { Block } from "../../ir/stmt.ts";
import { finder, inheritOrigin, mapOperands, memoize } from "../../ir/traverse.ts";
import { exprsOf, mapExprs } from "../../ir/traverse-stmt.ts";
import { isInteger } from "../../ir/type.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";

type Recur = (expr: Expr) => Expr;

/** The scalar that all lanes of a vector share, or else the expression itself. */
function scalarOf(expr: Expr): Expr {
  const [only, ...others] = expr.kind === "vector" ? expr.elements : [];
  return only && others.length === 0 ? only : expr;
}

function isAtMost(left: Expr, right: Expr, { facts }: Simplifier): boolean {
  const [a, b] = [scalarOf(left), scalarOf(right)];
  if (a.kind === "const" && b.kind === "const") {
    return a.value <= b.value;
  }
  if (isIndex(a) && isIndex(b) && !a.readsMemory && !b.readsMemory) {
    return provesAtMost(a, b, facts);
  }
  return facts.rangeOf(a).high <= facts.rangeOf(b).low;
}

/** C's division rounds towards zero, which is Halide's wherever nothing is negative. */
function legalDivision(expr: Binary, recur: Recur, simplifier: Simplifier): Expr | undefined {
  const { op, a, b, type, lanes } = expr;
  if (isAtMost(int(0), a, simplifier) && isAtMost(int(0), b, simplifier)) {
    return binary(op === "div" ? "quot" : "rem", recur(a), recur(b));
  }
  const { low, high } = simplifier.facts.rangeOf(b);
  const exponent = Math.log2(low);
  if (low !== high || !Number.isInteger(exponent)) {
    return undefined;
  }
  const operand = constant(type, op === "div" ? exponent : low - 1);
  return binary(
    op === "div" ? "shr" : "and",
    recur(a),
    lanes > 1 ? vector([operand], lanes) : operand,
  );
}

/** Only `min(max(value, low), high)` prints as the built-in clamp, which needs `low <= high`. */
function legalClamp({ op, a, b }: Binary, recur: Recur, simplifier: Simplifier): Expr | undefined {
  if (a.kind !== "binary") {
    return undefined;
  }
  if (op === "max" && a.op === "min" && isInteger(a.type) && isAtMost(b, a.b, simplifier)) {
    return min(max(recur(a.a), recur(b)), recur(a.b));
  }
  return op === "min" && a.op === "max" && !isAtMost(a.b, b, simplifier)
    ? min(recur(b), recur(a))
    : undefined;
}

/** Whether it is a min of a max, or a max of a min. */
export function isClamp(expr: Expr): boolean {
  const inner = expr.kind === "binary" && expr.a.kind === "binary" ? expr.a.op : undefined;
  return (
    expr.kind === "binary" &&
    ((expr.op === "min" && inner === "max") || (expr.op === "max" && inner === "min"))
  );
}

function isIntegerDivision(expr: Expr): boolean {
  return expr.kind === "binary" && (expr.op === "div" || expr.op === "mod") && isInteger(expr.type);
}

function legalizer(simplifier: Simplifier): Recur {
  return memoize<Expr>((expr, recur) => {
    if (expr.kind !== "binary") {
      return mapOperands(expr, recur);
    }
    const legal = isIntegerDivision(expr)
      ? legalDivision(expr, recur, simplifier)
      : legalClamp(expr, recur, simplifier);
    return legal ? inheritOrigin(legal, expr) : mapOperands(expr, recur);
  });
}

export function legalize(program: Program): Program {
  const simplifier = simplifierFor(program.pipeline);
  const mayChange = finder((expr) => isIntegerDivision(expr) || isClamp(expr));
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (original) => {
      const stmt = descend(simplifier, original, visit);
      return exprsOf(stmt).some(mayChange) ? mapExprs(stmt, legalizer(simplifier)) : stmt;
    });
  return { ...program, body: visit(program.body) };
}
