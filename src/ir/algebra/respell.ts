// Other spellings of a sum whose terms pull against each other, such as `x - (x / 8) * 8`. Interval
// arithmetic bounds each term alone, and so is tight only once such terms have cancelled.

import { add, binary, div, mod, mul } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Expr } from "../expr.ts";
import {
  addScaled,
  constantOf,
  exprOf,
  type Linear,
  linearOf,
  replaceTerm,
  type Term,
} from "./linear.ts";

/** A sum as the least or the greatest of two others. */
interface Choice {
  readonly op: "min" | "max";
  readonly a: Linear;
  readonly b: Linear;
}

/** `s - min(a, b)` is `max(s - a, s - b)`. Undefined if the term is no min or max. */
export function openChoice(form: Linear, term: Term): Choice | undefined {
  const { atom, coefficient } = term;
  if (atom.kind !== "binary" || (atom.op !== "min" && atom.op !== "max")) {
    return undefined;
  }
  return {
    op: (atom.op === "min") === coefficient > 0 ? "min" : "max",
    a: replaceTerm(form, term, linearOf(atom.a)),
    b: replaceTerm(form, term, linearOf(atom.b)),
  };
}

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
  varies: (expr: Expr) => boolean,
): Expr | undefined {
  const opposes = (operand: Expr): boolean =>
    multipleIn(form, linearOf(operand), varies) * term.coefficient < 0;
  const choice = opposes(a) || opposes(b) ? openChoice(form, term) : undefined;
  if (choice) {
    return binary(choice.op, exprOf(choice.a), exprOf(choice.b));
  }
  const multiple = multipleIn(form, linearOf(a), varies);
  const divides = (op === "div" || op === "mod") && (constantOf(b) ?? 0) > 0;
  if (!divides || !opposes(a) || !Number.isInteger(multiple)) {
    return undefined;
  }
  const digits = linearOf(add(mul(div(a, b), b), mod(a, b)));
  return exprOf(addScaled(addScaled(form, linearOf(a), -multiple), digits, multiple));
}

/** An equal expression in which one more pair of terms has cancelled, if there is such a pair. */
export function respell(sum: Expr, varies: (expr: Expr) => boolean): Expr | undefined {
  const form = linearOf(sum);
  for (const term of form.terms.length > 1 ? form.terms : []) {
    const other =
      term.atom.kind === "binary" ? respellAround(form, term, term.atom, varies) : undefined;
    if (other) {
      return other;
    }
  }
  return undefined;
}
