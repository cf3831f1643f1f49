// `Param`, which also serves as a Generator's scalar `Input`.

import { evaluateCast } from "../../ir/arithmetic.ts";
import { newVariable, ref, withSpan } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { ScalarInput } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import { isFloat, type Scalar, type ScalarType, typeName } from "../../ir/type.ts";
import { type Call, isNumber } from "../call.ts";
import { ExprObject, exactConstant, toExpr, toOptionalExpr } from "../expr/expr-object.ts";
import { constantValue, convert, holdsValue } from "../expr/promote.ts";
import { requireInvariant } from "../func/rdom.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { InputName, type Session } from "../session.ts";
import { takeType, typeValue } from "../type.ts";
import { hostNumber, type Value } from "../value.ts";

export class ParamObject extends Instance {
  readonly className = "Param";
  readonly span: Span;
  value: Scalar | undefined;
  estimate: Scalar | undefined;
  min: Expr | undefined;
  max: Expr | undefined;
  /** What another Generator passed for this Input. */
  argument: Value;
  readonly #session: Session;
  readonly #name: InputName;
  #variable: Variable | undefined;

  constructor(
    readonly type: ScalarType,
    name: string | undefined,
    call: Call,
  ) {
    super();
    this.#session = call.session;
    this.span = call.span;
    this.#name = new InputName(call.session, name, "param");
  }

  get name(): string {
    return this.#name.text;
  }

  get givenName(): string {
    return this.#name.given;
  }

  get variable(): Variable {
    if (this.#variable === undefined) {
      this.#variable = newVariable(this.name, this.type);
      this.#session.roles.set(this.#variable, { kind: "param", param: this });
    }
    return this.#variable;
  }

  toInput(): ScalarInput {
    const { variable, min, max, value, estimate, span } = this;
    return { kind: "scalar", variable, min, max, value, estimate, span };
  }

  toScalar(value: Value, call: Call): Scalar {
    const expr = isNumber(value) ? exactConstant(value, call) : toExpr(value, call);
    const scalar = constantValue(expr) ?? call.expected("a constant", value);
    if (!isFloat(this.type) && !isFloat(expr.type) && !holdsValue(this.type, scalar)) {
      call.refuse(
        "constant-out-of-range",
        `${this.name} is ${typeName(this.type)}, which cannot hold ${scalar}.`,
      );
    }
    return evaluateCast(this.type, expr.type, scalar);
  }

  /** As `toScalar`, for a call in which Halide would not drop a fraction. */
  toArgument(value: Value, call: Call): Scalar {
    const { type } = isNumber(value) ? value : toExpr(value, call);
    if (isFloat(type) && !isFloat(this.type)) {
      this.refuseType(type, call);
    }
    return this.toScalar(value, call);
  }

  refuseType(given: ScalarType, call: Call): never {
    return call.refuse(
      "type-mismatch",
      `${this.name} is ${typeName(this.type)}, but it is given ${typeName(given)}. Cast it.`,
    );
  }

  toLimit(value: Value, call: Call): Expr | undefined {
    const expr = isNumber(value) ? exactConstant(value, call) : toOptionalExpr(value, call);
    return expr && convert(this.type, requireInvariant(expr, `The range of ${this.name}`, call));
  }

  /** Takes a default value, and then a range, as far as they are given. */
  initialize([value, min, max]: readonly Value[], call: Call): this {
    this.value = value === undefined ? undefined : this.toScalar(value, call);
    this.min = this.toLimit(min, call);
    this.max = this.toLimit(max, call);
    return this;
  }

  override unwrap(): Value {
    return this.argument ?? this;
  }

  override toExpr(call: Call): Expr {
    return withSpan(ref(this.variable), call.span);
  }

  override label(name: string): Instance {
    this.#name.label(name);
    return this;
  }

  override toText(): string {
    return this.name;
  }
}

function construct(call: Call): ParamObject {
  const [type, rest] = takeType(call);
  const values = rest.args.filter((arg) => typeof arg !== "string");
  return new ParamObject(type, call.findString(), call).initialize(values, call);
}

export const PARAM_CLASS: ClassSpec = {
  name: "Param",
  construct,
  members: instanceMembers(ParamObject, {
    name: (self) => self.name,
    type: (self) => typeValue(self.type),
    get: (self) => hostNumber(self.type, self.value ?? evaluateCast(self.type, "i32", 0)),
    set: (self, call): undefined => {
      self.value = self.toScalar(call.args[0], call);
    },
    set_estimate: (self, call): undefined => {
      self.estimate = self.toScalar(call.args[0], call);
    },
    set_range: (self, call): undefined => {
      call.expectCount(2);
      self.min = self.toLimit(call.args[0], call);
      self.max = self.toLimit(call.args[1], call);
    },
    set_min_value: (self, call): undefined => {
      self.min = self.toLimit(call.args[0], call);
    },
    set_max_value: (self, call): undefined => {
      self.max = self.toLimit(call.args[0], call);
    },
    min_value: (self) => new ExprObject(self.min),
    max_value: (self) => new ExprObject(self.max),
  }),
};
