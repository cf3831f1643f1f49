// Finds the private arrays whose every subscript is a constant within its bounds, as unrolling
// leaves them. Each element of one is then a variable, which needs no check of its address.

import { defined } from "../../ir/assert.ts";
import { evaluateConstant } from "../../opencl/evaluate.ts";
import type { Declare, Expr, Variable } from "../../opencl/tree.ts";

export interface SplitArrays {
  /** The elements that are used of each array. */
  readonly elements: ReadonlyMap<Variable, readonly Variable[]>;
  readonly elementAt: ReadonlyMap<Expr, Variable>;
}

/** What a member or some lanes are part of. */
export function wholeOf(place: Expr): Expr {
  return place.kind === "member" || place.kind === "swizzle" ? wholeOf(place.base) : place;
}

/** The array, and a name such as `sums[2][0]`. */
function constantElement(expr: Expr): { array: Variable; name: string } | undefined {
  if (expr.kind === "variable") {
    return { array: expr.variable, name: expr.variable.name };
  }
  const offset = expr.kind === "dereference" ? expr.pointer : undefined;
  if (offset?.kind !== "offset" || offset.direction !== 1 || offset.pointer.kind !== "address") {
    return undefined;
  }
  const { place } = offset.pointer;
  const index = Number(evaluateConstant(offset.index));
  const isRow = place.type.kind === "array" && place.type.element === expr.type;
  const outer = isRow && index >= 0 && index < place.type.length && constantElement(place);
  return outer ? { ...outer, name: `${outer.name}[${index}]` } : undefined;
}

/** Both lists are those of a whole function. */
export function splitArrays(declarations: readonly Declare[], exprs: readonly Expr[]): SplitArrays {
  const addressed = new Set(exprs.flatMap((e) => (e.kind === "address" ? wholeOf(e.place) : [])));
  const uses = exprs
    .filter((expr) => expr.type.kind === "number" && !addressed.has(expr))
    .flatMap((expr) => {
      const element = expr.kind === "dereference" ? constantElement(expr) : undefined;
      return element ? [{ ...element, expr }] : [];
    });
  const elements = new Map<Variable, Variable[]>();
  const elementAt = new Map<Expr, Variable>();
  for (const { variable } of declarations.filter((each) => each.variable.type.kind === "array")) {
    const own = uses.filter(({ array }) => array === variable);
    const mentions = exprs.filter((expr) => expr.kind === "variable" && expr.variable === variable);
    const isSet = declarations.some((each) => each.variable === variable && each.initial);
    if (variable.space !== "private" || isSet || own.length !== mentions.length) {
      continue;
    }
    const named = new Map(
      own.map(({ name, expr }) => [name, { ...variable, name, type: expr.type }]),
    );
    elements.set(variable, [...named.values()]);
    for (const { name, expr } of own) {
      elementAt.set(expr, defined(named.get(name)));
    }
  }
  return { elements, elementAt };
}
