// `scatter` and `gather`: a choice among expressions, by an index that the update runs through.

import * as build from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Definition } from "../../ir/pipeline.ts";
import { nodesOf, variablesOf } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";

type Packet = NonNullable<Definition["packet"]>;

/** Packets of one size share their index, so that they combine element by element. */
export function packetIndex(size: number, { session }: Call): Expr {
  const known = [...session.roles].find(([, role]) => role.kind === "packet" && role.size === size);
  const variable = known?.[0] ?? build.newVariable("packet");
  session.roles.set(variable, { kind: "packet", size });
  return build.ref(variable);
}

function packetsIn(exprs: readonly Expr[], { session }: Call): Packet[] {
  return [...variablesOf(exprs)].flatMap((variable) => {
    const role = session.roles.get(variable);
    return role?.kind === "packet" ? [{ variable, size: role.size }] : [];
  });
}

export function packetOf({ args, values, predicates }: Definition, call: Call): Packet | undefined {
  const [packet] = packetsIn(args, call);
  const used = packetsIn([...args, ...values], call);
  if (used.length > (packet ? 1 : 0) || packetsIn(predicates, call).length > 0) {
    call.refuse(
      "unmatched-gather",
      "A gather can stand only in an update that has a scatter of the same size on its left.",
    );
  }
  if (packet && [...nodesOf([...args, ...values])].some(({ kind }) => kind === "undef")) {
    call.refuse("undef-in-scatter", "An update cannot have both a scatter and undef.");
  }
  return packet;
}
