// The Provides of one iteration. With `scatter` there are several, and what any of them reads of
// the Func itself is read before the first is stored.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { sitesOf } from "../../ir/definition.ts";
import type { Definition } from "../../ir/pipeline.ts";
import type { Block, Provide } from "../../ir/stmt.ts";
import { Settler } from "../statements.ts";

export function provideAll(
  provide: Provide,
  definition: Definition,
  { simplify }: Simplifier,
): Block {
  if (!definition.packet) {
    return [provide];
  }
  const { origin, func } = provide;
  const { lets, settle } = new Settler(
    origin,
    (expr) => expr.kind === "read" && expr.source === func,
  );
  const provides = sitesOf(definition).map(({ args, values }, index) => ({
    ...provide,
    args: args.map((arg) => settle(`${func.name}_place_${index}`, simplify(arg))),
    values: values.map((value) => settle(`${func.name}_value_${index}`, simplify(value))),
  }));
  return [...lets, ...provides];
}
