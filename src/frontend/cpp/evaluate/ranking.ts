// How well a value fits a type, for choosing among overloads. A lower cost is a better fit.

import { HalideObject } from "../../../halide/value.ts";
import { unreachable } from "../../../ir/assert.ts";
import { isFloat, type ScalarType } from "../../../ir/type.ts";
import { hostView, isApiFunction, toApi } from "./bridge.ts";
import { findConversion, typeOf } from "./convert.ts";
import { derivesFrom } from "./instances.ts";
import type { Site } from "./machine.ts";
import { CArray, Pointer } from "./memory.ts";
import { isArithmetic, promote, scalarTypeOf } from "./numbers.ts";
import { chooseOverload } from "./overloads.ts";
import type { ClassType } from "./scope.ts";
import {
  describeType,
  type HalideType,
  isSameType,
  NUMBER_TYPES,
  type PointerType,
  type Type,
} from "./types.ts";
import {
  Braces,
  Compound,
  EnumValue,
  Instance,
  load,
  type Operand,
  Place,
  type Value,
} from "./values.ts";

export const EXACT = 0;
const PROMOTION = 2;
export const STANDARD = 4;
/** Through a constructor or a conversion operator. */
export const USER_DEFINED = 16;

/** Undefined if the operand does not convert implicitly. */
export function conversionCost(
  operand: Operand,
  to: Type,
  site: Site,
  mayConstruct = true,
): number | undefined {
  const value = load(operand);
  if (to.kind === "reference") {
    const cost = conversionCost(operand, to.to, site, mayConstruct);
    return cost === undefined ? cost : cost + Number(to.isRvalue && operand instanceof Place);
  }
  if (value instanceof Braces) {
    // Braces that are already meant for one constructor cannot go to another, such as the copy's.
    return mayConstruct || to.kind !== "class" ? bracesCost(value, to, site) : undefined;
  }
  const cost = directCost(operand, value, to, site);
  if (cost !== undefined || !mayConstruct) {
    return cost;
  }
  if (to.kind === "halide") {
    return halideCost(value, to, site);
  }
  const host = hostView(value, site);
  const throughHost = host === value ? undefined : directCost(host, host, to, site);
  if (throughHost !== undefined) {
    return USER_DEFINED + throughHost;
  }
  const isConstructed =
    (value instanceof Instance && findConversion(value.type, to, site) !== undefined) ||
    (to.kind === "library" && to.class.accepts?.(to, value, site)) ||
    (to.kind === "class" && hasConvertingConstructor(to, operand, site));
  return isConstructed ? USER_DEFINED : undefined;
}

function hasConvertingConstructor(type: ClassType, operand: Operand, site: Site): boolean {
  const implicit = type.constructors.filter(({ syntax }) => !syntax.specifiers.has("explicit"));
  return chooseOverload(implicit, [operand], site, { mayConstruct: false }) !== undefined;
}

function halideCost(value: Value, to: HalideType, site: Site): number | undefined {
  if (value instanceof Instance) {
    return findConversion(value.type, to, site) || value.base ? USER_DEFINED : undefined;
  }
  const isOpaque = value === undefined || value instanceof Pointer;
  return isOpaque || site.machine.halide.match(toApi(value, site), to.class) === "none"
    ? undefined
    : USER_DEFINED;
}

function numberCost(from: ScalarType, to: ScalarType): number {
  if (from === to) {
    return EXACT;
  }
  return (isFloat(from) ? "f64" : promote(from)) === to ? PROMOTION : STANDARD;
}

function directCost(operand: Operand, value: Value, to: Type, site: Site): number | undefined {
  const exactIf = (holds: boolean): number | undefined => (holds ? EXACT : undefined);
  switch (to.kind) {
    case "auto":
      return EXACT;
    case "void":
    case "braces":
    case "generator":
    case "reference":
      return undefined;
    case "number":
      if (isArithmetic(value)) {
        return numberCost(scalarTypeOf(value), to.scalar);
      }
      if (value instanceof EnumValue) {
        return value.type.isScoped ? undefined : to.scalar === "i32" ? PROMOTION : STANDARD;
      }
      return to.scalar === "bool" && value instanceof Pointer ? STANDARD : undefined;
    case "enum":
      // An unscoped enum's value comes back from Halide as a plain int.
      return (
        exactIf(value instanceof EnumValue && value.type === to) ??
        (typeof value === "number" && !to.isScoped ? USER_DEFINED : undefined)
      );
    case "string":
      if (typeof value === "string") {
        return typeOf(operand, site).kind === "string" ? EXACT : USER_DEFINED;
      }
      return pointerCost(value, { kind: "pointer", to: NUMBER_TYPES.i8 }, site) === EXACT
        ? USER_DEFINED
        : undefined;
    case "callable":
    case "signature":
      return exactIf(
        isApiFunction(value) || (value instanceof Compound && value.call !== undefined),
      );
    case "pointer":
      return to.to.kind === "signature" && value !== null
        ? directCost(operand, value, to.to, site)
        : pointerCost(value, to, site, operand instanceof Place && operand.type.kind === "string");
    case "array":
      return exactIf(
        value instanceof CArray && (to.length === undefined || isSameType(value.type, to, site)),
      );
    case "halide":
      return exactIf(
        value instanceof HalideObject && site.machine.halide.match(value, to.class) === "exact",
      );
    case "class":
      return value instanceof Instance ? classCost(typeOf(operand, site), to) : undefined;
    case "library":
      return exactIf(value instanceof Compound && isSameType(value.type, to, site));
    default:
      return unreachable(to);
  }
}

function classCost(from: Type, to: ClassType): number | undefined {
  if (from.kind !== "class" || !derivesFrom(from, to)) {
    return undefined;
  }
  // The nearer base is the better one.
  const base = from.bases.find((candidate) => derivesFrom(candidate, to));
  return from === to || base === undefined
    ? EXACT
    : Math.max(STANDARD, 1 + (classCost(base, to) ?? 0));
}

/** A Buffer converts to a pointer to its `halide_buffer_t`. */
export function isRawBufferOf(value: HalideObject, pointee: Type, site: Site): boolean {
  return value.className === "Buffer" && describeType(pointee, site) === "halide_buffer_t";
}

function pointerCost(
  value: Value,
  { to }: PointerType,
  site: Site,
  isStdString = false,
): number | undefined {
  if (value === null || value === 0) {
    return STANDARD;
  }
  if (typeof value === "string") {
    const fits = to === NUMBER_TYPES.i8 || to.kind === "auto";
    return fits ? (isStdString ? USER_DEFINED : EXACT) : undefined;
  }
  if (value instanceof HalideObject) {
    const isSame = to.kind === "halide" && site.machine.halide.match(value, to.class) === "exact";
    return isSame || isRawBufferOf(value, to, site) ? USER_DEFINED : undefined;
  }
  const pointer = value instanceof CArray ? value.decay() : value;
  if (!(pointer instanceof Pointer)) {
    return undefined;
  }
  const from = pointer.type.to;
  if (to.kind === "auto" || from.kind === "auto" || isSameType(from, to, site)) {
    return EXACT;
  }
  return to.kind === "class"
    ? classCost(from, to)
    : to.kind === "void" || to.kind === "halide"
      ? STANDARD
      : undefined;
}

function bracesCost(braces: Braces, to: Type, site: Site): number | undefined {
  const { items } = braces;
  switch (to.kind) {
    case "auto":
    case "array":
      return STANDARD;
    case "halide":
      return halideCost(braces, to, site);
    case "library":
      return to.class.accepts?.(to, braces, site) === false ? undefined : USER_DEFINED;
    case "class": {
      const fits =
        to.constructors.length === 0
          ? items.length <= to.fields.length + to.bases.length
          : (chooseOverload(to.constructors, items, site) ??
            chooseOverload(to.constructors, [braces], site, { mayConstruct: false }));
      return fits ? USER_DEFINED : undefined;
    }
    default:
      return items.length === 0
        ? STANDARD
        : items.length === 1
          ? conversionCost(items[0], to, site)
          : undefined;
  }
}
