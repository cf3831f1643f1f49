// `Var`, the placeholder `_`, and the implicit variables `_0`, `_1`, ... that it stands for.

import { ref, withSpan } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { OUTERMOST } from "../../ir/schedule.ts";
import { variablesOf } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import {
  type ClassSpec,
  functionMembers,
  Instance,
  instanceMembers,
  type Members,
} from "../object.ts";
import type { Session } from "../session.ts";
import { hostBool, hostInt, type Value } from "../value.ts";

export const PLACEHOLDER = "_";

export class VarObject extends Instance {
  readonly className = "Var";
  readonly #session: Session;
  #variable: Variable | undefined;
  #label: string | undefined;

  /** An unnamed Var gets its Variable when it is first used, by when it may have a label. */
  constructor(session: Session, variable?: Variable) {
    super();
    this.#session = session;
    this.#variable = variable;
  }

  get variable(): Variable {
    this.#variable ??= this.#session.freshVar(this.#label ?? "v");
    return this.#variable;
  }

  override toExpr(call: Call): Expr {
    return withSpan(ref(this.variable), call.span);
  }

  override toLoopName(): string {
    return this.variable.name;
  }

  override toText(): string {
    return this.variable.name;
  }

  override label(name: string): Instance {
    this.#label ??= name === PLACEHOLDER ? undefined : name;
    return this;
  }
}

function namedVar(name: string, call: Call): VarObject {
  return new VarObject(call.session, call.session.namedVar(name));
}

function isPlaceholder(expr: Expr): boolean {
  return expr.kind === "var" && expr.variable.name === PLACEHOLDER;
}

export function placeholder(call: Call): Expr {
  return namedVar(PLACEHOLDER, call).toExpr(call);
}

/** -1 for any other variable. */
function implicitIndex(variable: Variable): number {
  return /^_\d+$/.test(variable.name) ? Number(variable.name.slice(1)) : -1;
}

export function implicitVariables(count: number, session: Session): Variable[] {
  return Array.from({ length: count }, (_, index) => session.namedVar(`_${index}`));
}

/** How many implicit variables the values need. */
export function countImplicit(values: readonly Expr[]): number {
  return Math.max(-1, ...[...variablesOf(values)].map(implicitIndex)) + 1;
}

/** Puts that many implicit variables in the place of `_`. */
export function expandPlaceholder(args: readonly Expr[], count: number, call: Call): Expr[] {
  if (args.filter(isPlaceholder).length > 1) {
    call.refuse("two-placeholders", "Only one _ may stand among the coordinates.");
  }
  const implicit = implicitVariables(args.some(isPlaceholder) ? count : 0, call.session);
  return args.flatMap((arg) => (isPlaceholder(arg) ? implicit.map(ref) : [arg]));
}

export function toVariable(value: Value, call: Call): Variable {
  return call.to(value, VarObject, "a Var").variable;
}

export const PLACEHOLDERS: Members = new Map(
  [PLACEHOLDER, ...Array.from({ length: 10 }, (_, index) => `_${index}`)].map((name) => [
    name,
    (call: Call) => namedVar(name, call),
  ]),
);

export const VAR_CLASS: ClassSpec = {
  name: "Var",
  construct: (call) => {
    call.expectCount(0, 1);
    return call.args.length === 0 ? new VarObject(call.session) : namedVar(call.string(0), call);
  },
  accepts: (value) => typeof value === "string",
  statics: functionMembers({
    outermost: (call) => namedVar(OUTERMOST, call),
    implicit: (call) => namedVar(`_${call.int(0)}`, call),
  }),
  members: instanceMembers(
    VarObject,
    {
      name: (self) => self.variable.name,
      same_as: (self, call) => hostBool(self.variable === toVariable(call.args[0], call)),
      is_implicit: (self) => hostBool(implicitIndex(self.variable) >= 0),
      implicit_index: (self) => hostInt(implicitIndex(self.variable)),
      is_placeholder: (self) => hostBool(self.variable.name === PLACEHOLDER),
    },
    { is_rvar: () => hostBool(false), var: (self) => self },
  ),
};
