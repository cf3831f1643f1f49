// Implicit conversions and copies: what happens when a value initialises, or is passed or returned
// as, something of a given type.

import { HalideObject } from "../../../halide/value.ts";
import { unreachable } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { callHalide, hostView, isApiFunction, toApi, vectorOf } from "./bridge.ts";
import { construct, makeArray } from "./construct.ts";
import { invoke, resultTypeOf } from "./functions.ts";
import { copyInstance, derivesFrom } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import { CArray, Pointer, pointerToPlace, textOf } from "./memory.ts";
import { Native } from "./native.ts";
import { castNumber, isArithmetic, scalarTypeOf } from "./numbers.ts";
import { conversionCost, EXACT, isRawBufferOf, STANDARD } from "./ranking.ts";
import type { ClassType, UserFunction } from "./scope.ts";
import {
  AUTO,
  CALLABLE,
  describeType,
  isSameType,
  NUMBER_TYPES,
  type PointerType,
  pointerTo,
  STRING,
  type Type,
  VOID,
  withoutReference,
} from "./types.ts";
import {
  type Arithmetic,
  BaseView,
  Braces,
  Compound,
  EnumValue,
  Instance,
  load,
  type Operand,
  Place,
  type Value,
  Variable,
} from "./values.ts";

export function typeOf(operand: Operand, site: Site): Type {
  if (operand instanceof Place && operand.type.kind !== "auto") {
    return operand.type;
  }
  const value = load(operand);
  if (isArithmetic(value)) {
    return NUMBER_TYPES[scalarTypeOf(value)];
  }
  if (isApiFunction(value)) {
    return CALLABLE;
  }
  if (value instanceof HalideObject) {
    return { kind: "halide", class: site.machine.halide.classOf(value) };
  }
  if (value instanceof Compound) {
    return value.type;
  }
  return typeof value === "string" ? STRING : value === null ? pointerTo(VOID) : VOID;
}

export function describeValue(operand: Operand, site: Site): string {
  return describeType(typeOf(operand, site), site);
}

export function copyValue(value: Value, site: Site): Value {
  if (value instanceof HalideObject) {
    return site.machine.halide.copy(value);
  }
  if (value instanceof Instance) {
    return copyInstance(value, value.type, site);
  }
  if (value instanceof Compound && value.copy !== undefined) {
    site.machine.budget.step(site.span, 3 * OBJECT_STEPS);
    const copyPart = (part: Value): Value => copyValue(part, site);
    return site.machine.budget.call(site.span, () => value.copy?.(copyPart, site));
  }
  return value;
}

function conversionsOf(type: ClassType): UserFunction[] {
  return [...type.conversions, ...type.bases.flatMap(conversionsOf)];
}

/** The `operator T()` that best gives a type. With no type, Halide's types come first. */
export function findConversion(
  from: ClassType,
  to: Type | undefined,
  site: Site,
): UserFunction | undefined {
  const conversions = conversionsOf(from);
  const giving = (test: (result: Type) => boolean): UserFunction | undefined =>
    conversions.find((conversion) => test(withoutReference(resultTypeOf(conversion))));
  if (to === undefined) {
    return giving(({ kind }) => kind === "halide") ?? conversions[0];
  }
  const isBuiltIn = to.kind === "number" || to.kind === "halide";
  return (
    giving((result) => isSameType(result, to, site)) ??
    giving(({ kind }) => isBuiltIn && kind === to.kind)
  );
}

/** Undefined if the class has no such conversion. */
export function applyConversion(instance: Instance, to: Type | undefined, site: Site): Operand {
  const conversion = findConversion(instance.type, to, site);
  return conversion && invoke([conversion], [], site, { self: instance });
}

/** The number that a value converts to implicitly, if any. */
export function toArithmetic(value: Value, site: Site): Arithmetic | undefined {
  if (isArithmetic(value)) {
    return value;
  }
  let plain = hostView(value, site);
  if (plain instanceof Instance) {
    plain = load(applyConversion(plain, NUMBER_TYPES.i32, site));
  } else if (plain instanceof Compound) {
    plain = plain.decay?.() ?? plain;
  }
  if (plain instanceof EnumValue) {
    return plain.value;
  }
  return isArithmetic(plain) ? plain : undefined;
}

export function isTrue(operand: Operand, site: Site): boolean {
  const value = load(operand);
  if (typeof value === "boolean") {
    return value;
  }
  if (value === null || typeof value === "string") {
    return value !== null;
  }
  if (value instanceof Compound && value.isTrue !== undefined) {
    return value.isTrue();
  }
  const plain =
    value instanceof Instance ? load(applyConversion(value, NUMBER_TYPES.bool, site)) : value;
  const number = toArithmetic(plain, site);
  if (number !== undefined) {
    return castNumber(number, "bool") === true;
  }
  const advice =
    value instanceof HalideObject
      ? " Its value is known only when the pipeline runs: use select(condition, a, b) instead."
      : "";
  const message = `A condition in C++ must be a bool, not ${describeValue(value, site)}.${advice}`;
  return fail(site, "type-mismatch", message);
}

export function refuseConversion(operand: Operand, to: Type, site: Site): never {
  const isSymbolic = load(operand) instanceof HalideObject && to.kind === "number";
  const name = describeType(to, site);
  const advice = isSymbolic ? ` To change an Expr's type, write cast<${name}>(...).` : "";
  return fail(
    site,
    "type-mismatch",
    `Cannot convert ${describeValue(operand, site)} to ${name}.${advice}`,
  );
}

/** A value of the type that shares nothing with the operand, unless that is a temporary. */
export function convert(operand: Operand, to: Type, site: Site): Value {
  const value = load(operand);
  if (to.kind === "number" && isArithmetic(value)) {
    return castNumber(value, to.scalar);
  }
  if (value === undefined && to.kind !== "void") {
    fail(
      site,
      "type-mismatch",
      "This has no value: it is void, or is used in its own declaration.",
    );
  }
  if (value instanceof Braces && to.kind !== "halide") {
    return to.kind === "auto" ? vectorOf(value.items, site) : construct(to, value, site);
  }
  const converted = convertDirectly(operand, value, to, site);
  if (converted !== undefined || to.kind === "void") {
    return converted;
  }
  const plain =
    value instanceof Instance ? applyConversion(value, to, site) : hostView(value, site);
  return plain === undefined || plain === value
    ? refuseConversion(operand, to, site)
    : convert(plain, to, site);
}

/** Undefined if there is no conversion, or if it goes through another type. */
function convertDirectly(operand: Operand, value: Value, to: Type, site: Site): Value {
  const own = (): Value => (operand instanceof Place ? copyValue(value, site) : value);
  switch (to.kind) {
    case "auto":
      return value instanceof CArray ? value.decay() : own();
    case "void":
    case "braces":
    case "generator":
      return undefined;
    case "reference":
      return convert(operand, to.to, site);
    case "number": {
      const hasTruth = value === null || (value instanceof Compound && value.isTrue !== undefined);
      if (to.scalar === "bool" && (hasTruth || value instanceof Instance)) {
        return isTrue(value, site);
      }
      const number = value instanceof Instance ? undefined : toArithmetic(value, site);
      return number === undefined ? undefined : castNumber(number, to.scalar);
    }
    case "enum": {
      const isSame = value instanceof EnumValue && value.type === to;
      return isSame
        ? value
        : isArithmetic(value)
          ? new EnumValue(to, castNumber(value, to.underlying))
          : undefined;
    }
    case "string":
      return textOf(value, site);
    case "callable":
    case "signature":
      if (isApiFunction(value)) {
        return new Native("function", (args) => callHalide(value, args.rest(), args.site));
      }
      return value === null || (value instanceof Compound && value.call) ? own() : undefined;
    case "pointer":
      return convertToPointer(value, to, site);
    case "array":
      return typeof value === "string" || value instanceof CArray
        ? makeArray(to, value, site)
        : undefined;
    case "halide":
      return convertToHalide(operand, value, to.class, site);
    case "class":
      if (value instanceof Instance && derivesFrom(value.type, to)) {
        return value.type === to ? own() : copyInstance(value, to, site);
      }
      return value instanceof Instance && findConversion(value.type, to, site)
        ? undefined
        : constructFrom(operand, to, site);
    case "library":
      return value instanceof Compound && isSameType(value.type, to, site)
        ? own()
        : constructFrom(operand, to, site);
    default:
      return unreachable(to);
  }
}

function constructFrom(operand: Operand, to: Type, site: Site): Value {
  const value = load(operand);
  const isOwnConversion = value instanceof Instance && findConversion(value.type, to, site);
  return isOwnConversion || conversionCost(operand, to, site) === undefined
    ? undefined
    : construct(to, [operand], site);
}

function convertToHalide(operand: Operand, value: Value, to: HalideObject, site: Site): Value {
  const { halide } = site.machine;
  const own =
    value instanceof Instance
      ? applyConversion(value, { kind: "halide", class: to }, site)
      : undefined;
  const converted = halide.convert(toApi(own ?? value, site), to, site.span);
  return operand instanceof Place && converted === value ? halide.copy(converted) : converted;
}

function convertToPointer(value: Value, to: PointerType, site: Site): Value {
  if (value === null || value === 0) {
    return null;
  }
  const isGeneric = to.to.kind === "auto" || to.to.kind === "void";
  if (typeof value === "string") {
    return isGeneric || to.to === NUMBER_TYPES.i8 ? value : undefined;
  }
  if (to.to.kind === "signature") {
    return convertDirectly(value, value, to.to, site);
  }
  if (value instanceof HalideObject) {
    // The API hands out an object in place of its address, as `add_input` does.
    const target = isRawBufferOf(value, to.to, site) ? convert(value, to.to, site) : value;
    return isGeneric || to.to.kind === "halide"
      ? pointerToPlace(new Variable(AUTO, target))
      : undefined;
  }
  const pointer = value instanceof CArray ? value.decay() : value;
  if (!(pointer instanceof Pointer) || conversionCost(pointer, to, site) === undefined) {
    return undefined;
  }
  return isGeneric || isSameType(pointer.type, to, site)
    ? pointer
    : new Pointer(pointer.storage, pointer.position, to, pointer.direction);
}

/** The place that a variable, parameter or field of a type gets when the operand initialises it. */
export function bind(operand: Operand, type: Type, site: Site): Place {
  if (type.kind !== "reference") {
    const value = convert(operand, type, site);
    return new Variable(variableType(type, value, site), value);
  }
  const to = withoutReference(type);
  const value = load(operand);
  const isBase = to.kind === "class" && value instanceof Instance && derivesFrom(value.type, to);
  if (isBase) {
    const place = operand instanceof Place ? operand : new Variable(value.type, value);
    return place.type === to ? place : new BaseView(to, place);
  }
  const cost =
    operand instanceof Place && !(value instanceof Braces)
      ? conversionCost(operand, to, site)
      : STANDARD;
  return cost === EXACT && operand instanceof Place ? operand : bind(operand, to, site);
}

/** What later assignments convert to. Halide's objects convert what they are given themselves. */
function variableType(declared: Type, value: Value, site: Site): Type {
  if (declared.kind === "auto") {
    return value instanceof HalideObject ? AUTO : typeOf(value, site);
  }
  return declared.kind === "array" || declared.kind === "library" ? typeOf(value, site) : declared;
}
