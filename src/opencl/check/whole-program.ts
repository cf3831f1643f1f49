// The checks that need every function: each callee has a body, none calls itself, and strings
// occur only where printf takes them.

import { refuse } from "../../ir/diagnostic.ts";
import { expressionsIn } from "../traverse.ts";
import type { Expr, FunctionDefinition } from "../tree.ts";

export function checkWholeProgram(functions: readonly FunctionDefinition[]): void {
  const checked = new Set<FunctionDefinition>();

  function visit(caller: FunctionDefinition, active: readonly FunctionDefinition[]): void {
    const exprs = expressionsIn(caller.body);
    checkStrings(exprs);
    for (const { callee, span } of exprs.filter((expr) => expr.kind === "call")) {
      if (callee.isBuiltin || checked.has(callee)) {
        continue;
      }
      if (!functions.includes(callee)) {
        refuse("undefined-function", span, `'${callee.name}' is declared but never defined.`);
      }
      if (active.includes(callee)) {
        refuse("recursion", span, `'${callee.name}' calls itself, which OpenCL C forbids.`);
      }
      visit(callee, [...active, callee]);
    }
    checked.add(caller);
  }

  for (const definition of functions) {
    visit(definition, [definition]);
  }
}

function checkStrings(exprs: readonly Expr[]): void {
  const printed = new Set(exprs.flatMap((e) => (e.kind === "printf" ? e.args.flatMap(arms) : [])));
  const stray = exprs.find((expr) => expr.kind === "string" && !printed.has(expr));
  if (stray !== undefined) {
    refuse("unsupported", stray.span, "Strings are supported only as arguments of printf.");
  }
}

function arms(expr: Expr): Expr[] {
  return expr.kind === "conditional" ? [expr.ifTrue, expr.ifFalse].flatMap(arms) : [expr];
}
