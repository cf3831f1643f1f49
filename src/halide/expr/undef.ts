// `undef` means that nothing is stored, so it has a meaning only in a definition's value.

import type { Expr } from "../../ir/expr.ts";
import { finder } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";

/** `what` starts a sentence. */
export function withoutUndef(expr: Expr, what: string, call: Call): Expr {
  if (finder(({ kind }) => kind === "undef")(expr)) {
    call.refuse("misplaced-undef", `${what} cannot use undef, which has no value.`);
  }
  return expr;
}
