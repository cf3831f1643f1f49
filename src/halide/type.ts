// Halide's `Type`. Any type can be described and asked about; only the IR's scalar types can be
// given to an expression.

import { constant } from "../ir/build.ts";
import type { Expr } from "../ir/expr.ts";
import {
  bitsOf,
  findType,
  integerRange,
  isFloat,
  isSigned,
  type ScalarType,
  typeName,
} from "../ir/type.ts";
import { type Call, isNumber } from "./call.ts";
import { TYPE_CODE } from "./enums.ts";
import { exprValue } from "./expr/expr-object.ts";
import { canRepresent, holdsValue } from "./expr/promote.ts";
import { type ClassSpec, type Functions, Instance, instanceMembers } from "./object.ts";
import { hostBool, hostInt, type TemplateArgument, type Value } from "./value.ts";

type Code = (typeof TYPE_CODE.names)[number];

export class TypeObject extends Instance {
  readonly className = "Type";

  constructor(
    readonly code: Code,
    readonly bits: number,
    readonly lanes = 1,
  ) {
    super();
  }

  get isBool(): boolean {
    return this.code === "UInt" && this.bits === 1;
  }

  override equals(other: Value): boolean {
    return other instanceof TypeObject && other.toText() === this.toText();
  }

  override toText(): string {
    const element = this.isBool ? "bool" : `${this.code.toLowerCase()}${this.bits}`;
    return this.lanes === 1 ? element : `${element}x${this.lanes}`;
  }

  toScalar(call: Call): ScalarType {
    const codes = { Int: "int", UInt: "uint", Float: "float" } as const;
    if (this.lanes === 1 && this.code !== "Handle" && this.code !== "BFloat") {
      const type = findType(this.isBool ? "bool" : codes[this.code], this.bits);
      if (type !== undefined) {
        return type;
      }
    }
    return call.refuse(
      "unsupported-type",
      `The type ${this.toText()} is not supported. Use bool, an integer of 8, 16, 32 or 64 bits, float32 or float64.`,
    );
  }
}

export function typeValue(type: ScalarType): TypeObject {
  if (isFloat(type)) {
    return new TypeObject("Float", bitsOf(type));
  }
  return new TypeObject(isSigned(type) ? "Int" : "UInt", bitsOf(type));
}

export function toScalarType(value: Value, call: Call): ScalarType {
  return call.to(value, TypeObject, "a Type, such as UInt(8),").toScalar(call);
}

/** The type that a template argument names. `void` names none. */
export function templateType(
  arg: TemplateArgument | undefined,
  call: Call,
): ScalarType | undefined {
  if (arg === undefined || arg.kind === "void") {
    return undefined;
  }
  if (arg.kind === "scalar") {
    return arg.type;
  }
  return call.refuse(
    "unsupported-type",
    `${call.name} needs bool, an integer type, float or double as its template argument. Handles and float16 are not supported.`,
  );
}

/** Reads the type of `f<T>(args)` or of `f(type, args)`, and returns the call without it. */
export function takeType(call: Call): [ScalarType, Call] {
  const type = templateType(call.typeArgs[0], call);
  if (type !== undefined) {
    return [type, call];
  }
  return [toScalarType(call.args[0], call), call.withArgs(call.args.slice(1))];
}

/** For floats these are the infinities. */
export function typeLimit(type: ScalarType, end: "min" | "max"): Expr {
  const [low, high] = isFloat(type) ? [-Infinity, Infinity] : integerRange(type);
  return constant(type, end === "min" ? low : high);
}

function isLimit(self: TypeObject, call: Call, end: 0 | 1): Value {
  const type = self.toScalar(call);
  const [value] = call.args;
  const isWhole = isNumber(value) && !isFloat(value.type) && !isFloat(type);
  return hostBool(isWhole && BigInt(value.value) === integerRange(type)[end]);
}

function represents(self: TypeObject, call: Call): Value {
  const [other] = call.args;
  const type = self.toScalar(call);
  return hostBool(
    isNumber(other) ? holdsValue(type, other.value) : canRepresent(type, toScalarType(other, call)),
  );
}

function typeMaker(code: Code): (call: Call) => TypeObject {
  return (call) => new TypeObject(code, call.int(0), call.int(1, 1));
}

function typeOf(call: Call): Value {
  if (call.typeArgs[0]?.kind === "pointer") {
    return new TypeObject("Handle", 64);
  }
  return typeValue(takeType(call)[0]);
}

export const TYPE_FUNCTIONS: Functions = {
  Int: typeMaker("Int"),
  UInt: typeMaker("UInt"),
  Float: typeMaker("Float"),
  BFloat: typeMaker("BFloat"),
  Bool: (call) => new TypeObject("UInt", 1, call.int(0, 1)),
  Handle: (call) => new TypeObject("Handle", 64, call.int(0, 1)),
  type_of: typeOf,
  halide_type_of: typeOf,
};

export const TYPE_CLASS: ClassSpec = {
  name: "Type",
  construct: (call) =>
    call.args.length === 0
      ? new TypeObject("Handle", 0)
      : new TypeObject(TYPE_CODE.read(call.args[0], call), call.int(1), call.int(2, 1)),
  statics: TYPE_CODE.statics,
  members: instanceMembers(TypeObject, {
    bits: (self) => hostInt(self.bits),
    bytes: (self) => hostInt(Math.ceil(self.bits / 8)),
    lanes: (self) => hostInt(self.lanes),
    code: (self) => TYPE_CODE.member(self.code),
    is_bool: (self) => hostBool(self.isBool),
    is_int: (self) => hostBool(self.code === "Int"),
    is_uint: (self) => hostBool(self.code === "UInt"),
    is_int_or_uint: (self) => hostBool(self.code === "Int" || self.code === "UInt"),
    is_float: (self) => hostBool(self.code === "Float" || self.code === "BFloat"),
    is_bfloat: (self) => hostBool(self.code === "BFloat"),
    is_handle: (self) => hostBool(self.code === "Handle"),
    is_scalar: (self) => hostBool(self.lanes === 1),
    is_vector: (self) => hostBool(self.lanes !== 1),
    is_min: (self, call) => isLimit(self, call, 0),
    is_max: (self, call) => isLimit(self, call, 1),
    can_represent: represents,
    with_bits: (self, call) => new TypeObject(self.code, call.int(0), self.lanes),
    with_lanes: (self, call) => new TypeObject(self.code, self.bits, call.int(0)),
    with_code: (self, call) =>
      new TypeObject(TYPE_CODE.read(call.args[0], call), self.bits, self.lanes),
    widen: (self) => new TypeObject(self.code, self.isBool ? 8 : self.bits * 2, self.lanes),
    narrow: (self) => new TypeObject(self.code, self.bits === 8 ? 1 : self.bits / 2, self.lanes),
    element_of: (self) => new TypeObject(self.code, self.bits),
    min: (self, call) => exprValue(typeLimit(self.toScalar(call), "min"), call),
    max: (self, call) => exprValue(typeLimit(self.toScalar(call), "max"), call),
  }),
};

export function describeTypes(types: readonly ScalarType[]): string {
  const names = types.map(typeName).join(", ");
  return types.length === 1 ? names : `(${names})`;
}
