// Which operations of a kernel work on data, rather than on indices. Data is a float, or whatever
// comes from memory.

import { isFloat } from "../ir/type.ts";
import { expressionsIn, operandsOf, reachableFunctions, statementsIn } from "./traverse.ts";
import type { Expr, FunctionDefinition, Variable } from "./tree.ts";
import { lanesOf } from "./types.ts";

/** A value that goes into a variable. */
type Flow = readonly [Variable, Expr];

function variableBehind(place: Expr): Variable | undefined {
  if (place.kind === "member" || place.kind === "swizzle") {
    return variableBehind(place.base);
  }
  return place.kind === "variable" ? place.variable : undefined;
}

function flowsOfExpr(expr: Expr): (readonly [Variable | undefined, Expr])[] {
  if (expr.kind === "call") {
    return expr.args.map((arg, index) => [expr.callee.parameters[index], arg]);
  }
  if (expr.kind !== "assign") {
    return [];
  }
  return [
    [variableBehind(expr.target), expr.value],
    [expr.previous, expr.target],
  ];
}

function flowsIn({ body }: FunctionDefinition): Flow[] {
  const initials = statementsIn(body).flatMap((stmt): Flow[] =>
    stmt.kind === "declare" && stmt.initial ? [[stmt.variable, stmt.initial]] : [],
  );
  const others = expressionsIn(body).flatMap(flowsOfExpr);
  return [...initials, ...others.filter((flow): flow is Flow => flow[0] !== undefined)];
}

function isData(expr: Expr, variables: ReadonlySet<Variable>): boolean {
  if (expr.type.kind === "pointer") {
    return false;
  }
  if (expr.kind === "dereference" || (expr.type.kind === "number" && isFloat(expr.type.scalar))) {
    return true;
  }
  return expr.kind === "variable"
    ? variables.has(expr.variable)
    : operandsOf(expr).some((operand) => isData(operand, variables));
}

function dataVariables(flows: readonly Flow[]): Set<Variable> {
  const variables = new Set<Variable>();
  for (let known = -1; known < variables.size; ) {
    known = variables.size;
    for (const [variable, value] of flows) {
      if (!variables.has(variable) && isData(value, variables)) {
        variables.add(variable);
      }
    }
  }
  return variables;
}

/** An operator, a comparison, an atomic or a built-in function. A conversion is none. */
function isOperation(expr: Expr): boolean {
  const kinds: readonly Expr["kind"][] = ["unary", "binary", "compare", "primitive", "atomic"];
  return kinds.includes(expr.kind) || (expr.kind === "call" && expr.callee.isBuiltin);
}

function weightOf(expr: Expr): number {
  const isFused = expr.kind === "primitive" && expr.name === "fma";
  return lanesOf(expr.type) * (isFused ? 2 : 1);
}

/** Each operation on data in a kernel and its helpers, with how many it counts for. */
export function dataOperationsOf(kernel: FunctionDefinition): Map<Expr, number> {
  const functions = [...reachableFunctions(kernel)].filter(({ isBuiltin }) => !isBuiltin);
  const variables = dataVariables(functions.flatMap(flowsIn));
  const operations = functions
    .flatMap(({ body }) => expressionsIn(body))
    .filter((expr) => isOperation(expr) && (expr.kind === "atomic" || isData(expr, variables)));
  return new Map(operations.map((expr) => [expr, weightOf(expr)]));
}
