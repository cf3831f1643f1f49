// Other spellings of a sum whose terms pull against each other, such as `x - (x / 8) * 8`. Interval
// arithmetic bounds each term alone, and so is tight only once such terms have cancelled.

import { add, binary, div, mod, mul } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Expr } from "../expr.ts";
import type { Facts } from "./facts.ts";
import { addScaled, constantOf, exprOf, type Linear, replaceTerm, type Term } from "./linear.ts";

/** The multiple of `part` that `form` holds, judged by the first varying atom of `part`. */
function multipleIn(form: Linear, part: Linear, varies: (expr: Expr) => boolean): number {
  const lead = part.terms.find(({ atom }) => varies(atom));
  const held = lead && form.terms.find(({ atom }) => equal(atom, lead.atom));
  return lead && held ? held.coefficient / lead.coefficient : 0;
}

function respellAround(
  form: Linear,
  term: Term,
  { op, a, b }: Binary,
  facts: Facts,
  varies: (expr: Expr) => boolean,
): Expr | undefined {
  const opposes = (operand: Expr): boolean =>
    multipleIn(form, facts.linearOf(operand), varies) * term.coefficient < 0;
  if ((op === "min" || op === "max") && (opposes(a) || opposes(b))) {
    const within = (operand: Expr): Expr =>
      exprOf(replaceTerm(form, term, facts.linearOf(operand)));
    return binary((op === "min") === term.coefficient > 0 ? "min" : "max", within(a), within(b));
  }
  const multiple = multipleIn(form, facts.linearOf(a), varies);
  const divides = (op === "div" || op === "mod") && (constantOf(b) ?? 0) > 0;
  if (!divides || !opposes(a) || !Number.isInteger(multiple)) {
    return undefined;
  }
  const digits = facts.linearOf(add(mul(div(a, b), b), mod(a, b)));
  return exprOf(addScaled(addScaled(form, facts.linearOf(a), -multiple), digits, multiple));
}

/** An equal expression in which one more pair of terms has cancelled, if there is such a pair. */
export function respell(
  sum: Expr,
  facts: Facts,
  varies: (expr: Expr) => boolean,
): Expr | undefined {
  const form = facts.linearOf(sum);
  for (const term of form.terms.length > 1 ? form.terms : []) {
    const other =
      term.atom.kind === "binary" ? respellAround(form, term, term.atom, facts, varies) : undefined;
    if (other) {
      return other;
    }
  }
  return undefined;
}
