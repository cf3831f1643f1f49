// What follows from branching on an undefined value.
//
// Every variable that either way could assign becomes undefined, and so does all that is stored
// until the ways meet again. A store that is skipped leaves no trace in memory, so the branch is
// reported at once if it decides about a store to an output, or about a barrier.

import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import type { Expr } from "../../opencl/tree.ts";
import { CONTROL, type Scope } from "./scope.ts";
import { assignedIn, globalTargets, parameterBehind } from "./usage.ts";
import { DEFINED, type Slot } from "./value.ts";

/** The text of a test of whether the expressions can change an output or wait at a barrier. */
function spellMatters(scope: Scope, governed: readonly Expr[]): string {
  if (scope.unit.barriers.among(governed)) {
    return "true";
  }
  const tests = globalTargets(governed).map((pointer) => {
    const parameter = parameterBehind(pointer, scope.usage);
    const storage = parameter && scope.storage.get(parameter);
    return storage?.kind === "slots" ? `${nth(storage.slots, 0).text}.isOutput` : "true";
  });
  return [...new Set(tests)].join(" || ");
}

/** `governed` has every expression whose evaluation depends on the condition. */
export function branchOn(
  scope: Scope,
  { taint }: Slot,
  governed: readonly Expr[],
  span: Span,
): void {
  if (taint === DEFINED) {
    return;
  }
  const { script } = scope;
  script.block(`if (${taint} !== 0)`, () => {
    script.line(`${CONTROL} = ${taint};`);
    for (const variable of assignedIn(governed, scope.usage.arrays)) {
      const storage = scope.storage.get(variable);
      for (const slot of storage?.kind === "slots" ? storage.slots : []) {
        script.line(`${slot.taint} = ${CONTROL};`);
      }
    }
    const matters = spellMatters(scope, governed);
    if (matters !== "") {
      const deed = script.capture("branches on it here");
      script.line(
        `if (${matters}) ${scope.reporter}.matters(${CONTROL}, ${scope.site(span)}, ${deed});`,
      );
    }
  });
}

/** Writes code at whose end all the branches in it have met again. */
export function rejoining(scope: Scope, write: () => void): void {
  const outer = scope.temporary(CONTROL);
  write();
  scope.script.line(`${CONTROL} = ${outer};`);
}
