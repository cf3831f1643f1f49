// Samples: values that stand for their type. One of a class may be a variable that holds nothing.

import { HalideObject } from "../../../halide/value.ts";
import { hostView } from "./bridge.ts";
import type { Site } from "./machine.ts";
import { castNumber, commonType, isArithmetic, scalarTypeOf } from "./numbers.ts";
import { type Type, withoutReference } from "./types.ts";
import { type Arithmetic, EnumValue, load, type Operand, Place, Variable } from "./values.ts";

export function sampleOfType(declared: Type | undefined): Operand {
  const type = declared && withoutReference(declared);
  if (type === undefined || type.kind === "auto") {
    return undefined;
  }
  return type.kind === "number" ? castNumber(1, type.scalar) : new Variable(type, undefined);
}

/** The number that an operand is, or converts to in arithmetic. */
export function numberIn(operand: Operand, site: Site): Arithmetic | undefined {
  const held = hostView(load(operand), site);
  const value = held instanceof EnumValue && !held.type.isScoped ? held.value : held;
  return isArithmetic(value) ? value : undefined;
}

/** A 1 of the sample's type, if that is a number. Any operator can take it. */
export function oneOf(sample: Operand, site: Site): Arithmetic | undefined {
  const value = numberIn(sample, site);
  return value === undefined ? undefined : castNumber(1, scalarTypeOf(value));
}

/** The type that `?:` gives to two numbers. */
export function balance(value: Arithmetic, other: Arithmetic): Arithmetic {
  const [a, b] = [scalarTypeOf(value), scalarTypeOf(other)];
  return a === b ? value : castNumber(value, commonType(a, b));
}

export function apiObject(name: string, { machine: { halide }, span }: Site): HalideObject {
  return halide.lookup(halide.root, name, span) as HalideObject;
}

/** It converts to an Expr, but can also be assigned to, which defines its Func. */
export function funcRefSample(site: Site): Operand {
  return sampleOfType({ kind: "halide", class: apiObject("FuncRef", site) });
}

export function exprSample(site: Site): Operand {
  return sampleOfType({ kind: "halide", class: apiObject("Expr", site) });
}

/** Whether it is an Expr, or converts to one and is no number. */
export function isSymbolicSample(sample: Operand, site: Site): boolean {
  const { halide } = site.machine;
  const value = hostView(load(sample), site);
  if (value instanceof HalideObject) {
    return halide.match(value, apiObject("Expr", site)) !== "none";
  }
  const type = value === undefined && sample instanceof Place ? sample.type : undefined;
  return type?.kind === "halide" && /^(Expr|R?Var|FuncRef)$/.test(halide.toText(type.class));
}
