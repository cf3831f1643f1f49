// The checks that need every function: each callee has a body, none calls itself, and strings
// occur only where printf takes them.

import { refuse } from "../../ir/diagnostic.ts";
import { checkLimit } from "../../ir/limits.ts";
import { expressionsIn } from "../traverse.ts";
import type { Expr, FunctionDefinition } from "../tree.ts";

export function checkWholeProgram(functions: readonly FunctionDefinition[]): void {
  const defined = new Set(functions);
  /** For each function that has been checked, the length of the longest chain of calls from it. */
  const depths = new Map<FunctionDefinition, number>();

  function visit(caller: FunctionDefinition, active: readonly FunctionDefinition[]): number {
    const exprs = expressionsIn(caller.body);
    checkStrings(exprs);
    let deepest = 0;
    for (const { callee, span } of exprs.filter((expr) => expr.kind === "call")) {
      if (callee.isBuiltin) {
        continue;
      }
      if (!defined.has(callee)) {
        refuse("undefined-function", span, `'${callee.name}' is declared but never defined.`);
      }
      if (active.includes(callee)) {
        refuse("recursion", span, `'${callee.name}' calls itself, which OpenCL C forbids.`);
      }
      const known = depths.get(callee);
      const depth = active.length + (known ?? 1);
      checkLimit("kernelCallDepth", depth, span, "Calls are nested too deeply");
      deepest = Math.max(deepest, known ?? visit(callee, [...active, callee]));
    }
    depths.set(caller, deepest + 1);
    return deepest + 1;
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
