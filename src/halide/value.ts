// The values that pass between a front end and the Halide API. They belong to neither language: a
// front end converts its own values at the border, and holds Halide's objects without looking in.

import type { Elements } from "../ir/array.ts";
import type { Scalar, ScalarType } from "../ir/type.ts";

/**
 * A number or bool of the host language. A Python int is the first of i32, i64 and u64 that holds
 * it, and a Python float is f64.
 */
export interface HostNumber {
  readonly kind: "number";
  readonly type: ScalarType;
  readonly value: Scalar;
}

/** A braced list, vector, array, pair, tuple or Python list. A map is a list of pairs. */
export interface List {
  readonly kind: "list";
  readonly items: readonly Value[];
  /** For the rows of a C array, a pointer to their first number. */
  readonly memory?: Value;
}

/** A function of the program's, which the API calls back. */
export interface Callback {
  readonly kind: "callback";
  /** Whether it takes one pointer, as `for_each_element` allows, rather than numbers. */
  readonly takesPointer: boolean;
  readonly parameterCount: number;
  call(args: readonly Value[]): Value;
}

/** The address of an element of an array of numbers. */
export interface Pointer {
  readonly kind: "pointer";
  readonly type: ScalarType;
  readonly elements: Elements;
  readonly index: number;
}

/** A place that can be read and written: an element of a Buffer or of a Tuple. */
export interface Reference {
  readonly kind: "reference";
  get(): Value;
  /** Converts the value to the type of the place. */
  set(value: Value): void;
  /** Elements of Buffers have one. */
  address(): Pointer | undefined;
}

/** A value that only the front end understands, such as a member of the program's own enum. */
export interface Foreign {
  readonly kind: "foreign";
  readonly value: unknown;
}

/** Anything of Halide's: an instance, an enum member, a function, a class or a namespace. */
export abstract class HalideObject {
  get kind(): "halide" {
    return "halide";
  }
  /** Such as `Func` or `Expr`; for the rest `function`, `class` or `namespace`. */
  abstract readonly className: string;
}

/** `undefined` is `void`, `nullptr` and `None`. */
export type Value =
  undefined | string | HostNumber | List | Callback | Pointer | Reference | Foreign | HalideObject;

/** What stands between `<` and `>` in C++. */
export type TemplateArgument =
  | { readonly kind: "scalar"; readonly type: ScalarType }
  | { readonly kind: "integer"; readonly value: number }
  /** A class as `lookup` or `instantiate` gave it. */
  | { readonly kind: "class"; readonly class: HalideObject }
  | { readonly kind: "array"; readonly element: TemplateArgument; readonly length?: number }
  | { readonly kind: "void" | "string" | "pointer" }
  /** A type of the program's own, such as an enum. */
  | { readonly kind: "foreign"; readonly name: string };

export function hostNumber(type: ScalarType, value: Scalar): HostNumber {
  return { kind: "number", type, value };
}

export function hostInt(value: number): HostNumber {
  return hostNumber("i32", value);
}

export function hostBool(value: boolean): HostNumber {
  return hostNumber("bool", Number(value));
}

export function list(items: readonly Value[]): List {
  return { kind: "list", items };
}

/** `nullptr` as a result. As an argument, it is `undefined`. */
export const NULL_POINTER: Value = { kind: "foreign", value: null };
