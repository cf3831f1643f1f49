// Finds the ids that a kernel must not take from a size_t by a plain cast.
//
// NVIDIA's OpenCL compiler computes an index of such ids alone, like `yi * 5 + 1`, in the upper half
// of 64 bits. That is slow, and the assembler of driver 580 merges two of them that differ only in
// their constant, which gives wrong values. convert_int prevents it. It also hides the id's range,
// which slows long loops, so other ids keep the cast.

import type { Expr, Variable } from "../../ir/expr.ts";
import type { Kernel } from "../../ir/module.ts";
import { finder, variablesOf } from "../../ir/traverse.ts";
import { memoryAccessesOf, statementsOf } from "../../ir/traverse-stmt.ts";

export function idsInBareIndices({ body, groupIds, localIds }: Kernel): Set<Variable> {
  const statements = statementsOf(body);
  /** For each variable that is made of ids and constants alone, those ids. */
  const idsBehind = new Map([...groupIds, ...localIds].map((id) => [id, [id]]));
  const hasOtherParts = finder(
    (expr) => expr.kind === "load" || (expr.kind === "var" && !idsBehind.has(expr.variable)),
  );
  const idsIn = (exprs: readonly Expr[]): Set<Variable> =>
    new Set([...variablesOf(exprs)].flatMap((variable) => idsBehind.get(variable) ?? []));

  for (const stmt of statements) {
    if (stmt.kind === "let" && !hasOtherParts(stmt.value)) {
      idsBehind.set(stmt.variable, [...idsIn([stmt.value])]);
    } else if (stmt.kind === "for") {
      // The driver may unroll the loop, which makes a constant of its counter.
      idsBehind.set(stmt.variable, [...idsIn([stmt.min])]);
    }
  }
  const isIdItself = (index: Expr): boolean =>
    index.kind === "var" && localIds.includes(index.variable);
  const indices = memoryAccessesOf(body).flatMap((access) => access.indices);
  return idsIn(indices.filter((index) => !hasOtherParts(index) && !isIdItself(index)));
}
