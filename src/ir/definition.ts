// Operations on a Func's definitions.

import { int } from "./build.ts";
import type { Expr } from "./expr.ts";
import type { Definition } from "./pipeline.ts";
import { mapAll, substituter } from "./traverse.ts";

export type Change = (expr: Expr) => Expr;

export function mapDefinition(
  definition: Definition,
  change: Change,
  changeArg = change,
): Definition {
  const args = mapAll(definition.args, changeArg);
  const values = mapAll(definition.values, change);
  const predicates = mapAll(definition.predicates, change);
  const isSame =
    args === definition.args &&
    values === definition.values &&
    predicates === definition.predicates;
  return isSame ? definition : { ...definition, args, values, predicates };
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
