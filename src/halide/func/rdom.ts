// `RDom` and `RVar`. A domain's bounds depend on parameters only, and its predicates are fixed once
// a definition has used it.

import { nth } from "../../ir/assert.ts";
import { newVariable, ref, withSpan } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { ReductionVariable } from "../../ir/pipeline.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { type Call, counted } from "../call.ts";
import { shapeOf } from "../data/shape.ts";
import { ExprObject, toExpr } from "../expr/expr-object.ts";
import { convert, toCondition } from "../expr/promote.ts";
import { toRanges } from "../expr/region.ts";
import { exprText } from "../expr/text.ts";
import { withoutUndef } from "../expr/undef.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import type { Session } from "../session.ts";
import { hostBool, hostInt, list, type Value } from "../value.ts";
import { VarObject } from "./var.ts";

type Bounds = Pick<ReductionVariable, "min" | "extent">;

const AXES = ["x", "y", "z", "w"];

export class RDomObject extends Instance {
  readonly className = "RDom";
  readonly predicates: Expr[] = [];
  isUsed = false;
  #variables: readonly ReductionVariable[] | undefined;
  #name: string | undefined;

  /** `RDom r;` has no bounds. */
  constructor(
    private readonly session: Session,
    readonly bounds: readonly Bounds[],
    name: string | undefined,
  ) {
    super();
    this.#name = name;
  }

  get name(): string {
    return this.#name ?? "r";
  }

  get variables(): readonly ReductionVariable[] {
    this.#variables ??= this.bounds.map((bounds, index) => {
      const variable = newVariable(this.session.reductionName(this.#nameChoices(index)));
      this.session.roles.set(variable, { kind: "rvar", domain: this });
      return { ...bounds, variable };
    });
    return this.#variables;
  }

  #nameChoices(index: number): string[] {
    const qualified = `${this.name}.${AXES[index] ?? index}`;
    return this.bounds.length === 1 ? [this.name, qualified] : [qualified];
  }

  #only(call: Call): RVarObject {
    if (this.bounds.length !== 1) {
      call.refuse(
        "rdom-dimensions",
        `The RDom ${this.name} has ${counted(this.bounds.length, "dimension")}, so it cannot stand for one variable. Write ${this.name}.x, ${this.name}.y and so on.`,
      );
    }
    return this.at(0, call);
  }

  override toExpr(call: Call): Expr {
    return this.#only(call).toExpr(call);
  }

  override toLoopName(call: Call): string {
    return this.#only(call).toLoopName();
  }

  override at(index: number, call: Call): RVarObject {
    const dimension = this.variables[index];
    if (dimension === undefined) {
      return call.refuse(
        "rdom-dimensions",
        `The RDom ${this.name} has ${counted(this.bounds.length, "dimension")}, so there is no ${nth(this.#nameChoices(index), -1)}.`,
      );
    }
    return new RVarObject(dimension);
  }

  override label(name: string): Instance {
    this.#name ??= name;
    return this;
  }

  override toText(): string {
    const ranges = this.bounds.map(({ min, extent }) => `(${exprText(min)}, ${exprText(extent)})`);
    return `RDom(${ranges.join(", ")})`;
  }
}

class RVarObject extends Instance {
  readonly className = "RVar";

  /** One dimension of a domain, or else just a name for a loop that a directive makes. */
  constructor(private readonly meaning: ReductionVariable | VarObject) {
    super();
  }

  dimension(call: Call): ReductionVariable {
    if (this.meaning instanceof VarObject) {
      return call.refuse(
        "rvar-without-domain",
        `The RVar ${this.toLoopName()} belongs to no RDom, so it can only name a loop in a schedule.`,
      );
    }
    return this.meaning;
  }

  override toExpr(call: Call): Expr {
    return withSpan(ref(this.dimension(call).variable), call.span);
  }

  override toLoopName(): string {
    return this.meaning.variable.name;
  }

  override toText(): string {
    return this.toLoopName();
  }

  override label(name: string): Instance {
    if (this.meaning instanceof VarObject) {
      this.meaning.label(name);
    }
    return this;
  }
}

/** Refuses an expression that varies within the pipeline. */
export function requireInvariant(expr: Expr, what: string, call: Call): Expr {
  for (const node of nodesOf([expr])) {
    const role = node.kind === "var" ? call.session.roles.get(node.variable)?.kind : undefined;
    if (node.kind === "read" || (role !== undefined && role !== "param" && role !== "shape")) {
      call.refuse(
        "not-invariant",
        `${what} may depend only on constants, Params and the sizes of buffers, but it uses ${exprText(node)}.`,
      );
    }
  }
  return withoutUndef(expr, what, call);
}

function constructRDom(call: Call): RDomObject {
  const args = call.args.filter((arg) => typeof arg !== "string");
  const ranges = (args.length === 1 ? shapeOf(args[0], call) : undefined) ?? toRanges(args, call);
  const bound = (expr: Expr | undefined): Expr => {
    const value = new ExprObject(expr).toExpr(call);
    return convert("i32", requireInvariant(value, "A bound of an RDom", call));
  };
  const bounds = ranges.map(({ min, extent }) => ({ min: bound(min), extent: bound(extent) }));
  return new RDomObject(call.session, bounds, call.findString() || undefined);
}

function where(self: RDomObject, call: Call): undefined {
  call.expectCount(1);
  if (self.isUsed) {
    call.refuse(
      "rdom-in-use",
      `The RDom ${self.name} is already used by a definition, so it cannot be restricted now. Call where first, or make another RDom.`,
    );
  }
  const condition = toCondition(toExpr(call.args[0], call), call);
  self.predicates.push(withoutUndef(condition, "The condition of where", call));
}

export const RDOM_CLASS: ClassSpec = {
  name: "RDom",
  construct: constructRDom,
  members: instanceMembers(
    RDomObject,
    {
      where,
      defined: (self) => hostBool(self.bounds.length > 0),
      dimensions: (self) => hostInt(self.bounds.length),
      same_as: (self, call) => hostBool(self === call.args[0]),
    },
    Object.fromEntries(
      AXES.map((axis, index) => [axis, (self: RDomObject, call: Call) => self.at(index, call)]),
    ),
  ),
};

function constructRVar(call: Call): RVarObject {
  call.expectCount(0, 1);
  const [first] = call.args;
  if (first instanceof RDomObject) {
    first.toExpr(call);
    return first.at(0, call);
  }
  const variable = first === undefined ? undefined : call.session.namedVar(call.string(0));
  return new RVarObject(new VarObject(call.session, variable));
}

export function rvarList(domain: readonly ReductionVariable[]): Value {
  return list(domain.map((dimension) => new RVarObject(dimension)));
}

export const RVAR_CLASS: ClassSpec = {
  name: "RVar",
  construct: constructRVar,
  accepts: (value) => value instanceof RDomObject,
  members: instanceMembers(RVarObject, {
    name: (self) => self.toLoopName(),
    min: (self, call) => new ExprObject(self.dimension(call).min),
    extent: (self, call) => new ExprObject(self.dimension(call).extent),
  }),
};

export function namesLoop(
  value: Value,
): value is Instance & Required<Pick<Instance, "toLoopName">> {
  return value instanceof Instance && value.toLoopName !== undefined;
}

/** Holds whichever of the two it was given. */
export const VAR_OR_RVAR_CLASS: ClassSpec = {
  name: "VarOrRVar",
  construct: (call) => {
    const [first] = call.args;
    if (typeof first === "string") {
      return new VarObject(call.session, call.session.namedVar(first));
    }
    return namesLoop(first) ? first : call.expected("a Var or an RVar", first);
  },
  accepts: namesLoop,
};
