// The Provides of one iteration. With `scatter` there are several, and what any of them reads of
// the Func itself is read before the first is stored.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { newVariable, ref } from "../../ir/build.ts";
import { sitesOf } from "../../ir/definition.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Definition } from "../../ir/pipeline.ts";
import type { Block, Provide, Stmt } from "../../ir/stmt.ts";
import { finder } from "../../ir/traverse.ts";
import { letStmt } from "../statements.ts";

export function provideAll(
  provide: Provide,
  definition: Definition,
  { simplify }: Simplifier,
): Block {
  if (!definition.packet) {
    return [provide];
  }
  const { origin, func } = provide;
  const readsItself = finder((expr) => expr.kind === "read" && expr.source === func);
  const lets: Stmt[] = [];
  const settle = (role: string, original: Expr): Expr => {
    const expr = simplify(original);
    if (!readsItself(expr)) {
      return expr;
    }
    const variable = newVariable(`${func.name}_${role}`, expr.type);
    lets.push(letStmt(origin, variable, expr));
    return ref(variable);
  };
  const provides = sitesOf(definition).map(({ args, values }, index) => ({
    ...provide,
    args: args.map((arg) => settle(`place_${index}`, arg)),
    values: values.map((value) => settle(`value_${index}`, value)),
  }));
  return [...lets, ...provides];
}
