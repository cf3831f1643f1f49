// Operations on a Func's definitions.

import { int } from "./build.ts";
import type { Expr } from "./expr.ts";
import type { Definition } from "./pipeline.ts";
import { substituter } from "./traverse.ts";

export type Change = (expr: Expr) => Expr;

export function mapDefinition(
  definition: Definition,
  change: Change,
  changeArg = change,
): Definition {
  return {
    ...definition,
    args: definition.args.map((arg) => changeArg(arg)),
    values: definition.values.map((value) => change(value)),
    predicates: definition.predicates.map((predicate) => change(predicate)),
  };
}

/** The places that one iteration writes: several with `scatter`, and otherwise one. */
export function sitesOf({
  args,
  values,
  packet,
}: Definition): Pick<Definition, "args" | "values">[] {
  if (!packet) {
    return [{ args, values }];
  }
  return Array.from({ length: packet.size }, (_, index) => {
    const atIndex = substituter(new Map([[packet.variable, int(index)]]));
    return { args: args.map(atIndex), values: values.map(atIndex) };
  });
}
