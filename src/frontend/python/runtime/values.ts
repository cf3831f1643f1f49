// Python's values. None, bools, ints, floats and strings are JavaScript's primitives; anything else
// is a PyObject, which takes part in an operation by having the method for it, or one of Halide's.
// Attributes live in Maps, so a program can never reach a JavaScript property.

import type { BinaryOperator, Halide } from "../../../halide/protocol.ts";
import type { HalideObject } from "../../../halide/value.ts";
import type { Budget } from "../../../ir/budget.ts";
import type { Diagnostic } from "../../../ir/diagnostic.ts";
import type { Span } from "../../../ir/source.ts";
import type { Environment } from "../../frontend.ts";
import type { PyClass } from "./classes.ts";

/** An int is a bigint, and a float is a number. */
export type PyValue = null | boolean | bigint | number | string | PyObject | HalideObject;

export type Keywords = ReadonlyMap<string, PyValue>;

export const NO_KEYWORDS: Keywords = new Map();

export type Operator = Exclude<BinaryOperator, "&&" | "||"> | "@";

export interface RegisteredGenerator {
  readonly name: string;
  readonly class: PyClass;
  readonly span: Span;
}

/** The state of one evaluation. */
export interface Runtime {
  readonly halide: Halide;
  readonly environment: Environment;
  readonly budget: Budget;
  readonly fileName: string;
  readonly modules: Map<string, PyValue>;
  /** The built-in types, by name. */
  readonly types: Map<string, PyClass>;
  readonly warnings: Diagnostic[];
  readonly generators: RegisteredGenerator[];
  /** Numbers the objects that serve as keys. */
  readonly identities: Map<object, number>;
  /** The exceptions being handled, innermost last. */
  readonly handling: unknown[];
}

/** Where an operation happens. */
export interface Site {
  readonly runtime: Runtime;
  readonly span: Span;
}

export abstract class PyObject {
  readonly kind = "python";
  /** Finds the methods of a built-in type, and names the type in messages. */
  abstract readonly typeName: string;
  /** Set where the program's own class stands behind the object. */
  readonly class: PyClass | undefined = undefined;

  /** The object's own attribute. Those of its class are searched next. */
  attribute?(name: string, site: Site): PyValue | undefined;
  attributeNames?(): Iterable<string>;
  setAttribute?(name: string, value: PyValue, site: Site): void;
  call?(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue;
  /** What the object gives as an attribute of a class, when read from an instance or the class. */
  bind?(instance: PyValue | undefined, owner: PyClass, site: Site): PyValue;
  item?(index: PyValue, site: Site): PyValue;
  setItem?(index: PyValue, value: PyValue, site: Site): void;
  deleteItem?(index: PyValue, site: Site): void;
  iterate?(site: Site): Iterable<PyValue>;
  size?(site: Site): number;
  has?(value: PyValue, site: Site): boolean;
  truth?(site: Site): boolean;
  /** Returns undefined to let the other operand try. */
  binary?(operator: Operator, other: PyValue, isRight: boolean, site: Site): PyValue | undefined;
  /** `+=` and its kind. Returns undefined if they are just the plain operator. */
  inPlace?(operator: Operator, other: PyValue, site: Site): PyValue | undefined;
  unary?(operator: "-" | "+" | "~", site: Site): PyValue;
  /** The plain value that the object counts as, such as the number in a NumPy scalar. */
  primitive?(): PyValue | undefined;
  repr?(site: Site): string;
  text?(site: Site): string;
}

export function isHalide(value: PyValue | undefined): value is HalideObject {
  return typeof value === "object" && value !== null && value.kind === "halide";
}

export function plain(value: PyValue): PyValue {
  return (value instanceof PyObject ? value.primitive?.() : undefined) ?? value;
}

export function typeNameOf(value: PyValue): string {
  if (value === null) {
    return "NoneType";
  }
  switch (typeof value) {
    case "boolean":
      return "bool";
    case "bigint":
      return "int";
    case "number":
      return "float";
    case "string":
      return "str";
    default:
      return isHalide(value) ? value.className : (value.class?.name ?? value.typeName);
  }
}
