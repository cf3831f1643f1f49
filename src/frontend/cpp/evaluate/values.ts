// The values of an evaluated program. None of them leads to a JavaScript object by name: members
// are found in Maps, so a program can reach only what is listed there.

import type { HalideObject } from "../../../halide/value.ts";
import type { Scalar, ScalarType } from "../../../ir/type.ts";
import type { Operator } from "../syntax/ast.ts";
import type { Site } from "./machine.ts";
import type { ClassType, Field } from "./scope.ts";
import { AUTO, CALLABLE, type EnumType, type TemplateArgument, type Type } from "./types.ts";

/** A number of any type but `int` and `bool`, which JavaScript's own numbers and booleans stand for. */
export class Boxed {
  constructor(
    readonly type: ScalarType,
    readonly value: Scalar,
  ) {}
}

export type Arithmetic = number | boolean | Boxed;

/**
 * A string is a `std::string` or a `const char *`, `null` is `nullptr`, and `undefined` is the
 * result of a void function.
 */
export type Value = Arithmetic | string | null | undefined | HalideObject | Compound;

/** An lvalue. Its `set` takes a value that already has the right type. */
export abstract class Place {
  abstract readonly type: Type;
  abstract get(): Value;
  abstract set(value: Value): void;
}

/** What an expression gives. A value that is not in a Place is a temporary that nothing shares. */
export type Operand = Value | Place;

export function load(operand: Operand): Value {
  // Most operands are ints or variables, and these two tests are much quicker than the third.
  if (typeof operand !== "object") {
    return operand;
  }
  return operand instanceof Variable
    ? operand.value
    : operand instanceof Place
      ? operand.get()
      : operand;
}

export class Variable extends Place {
  constructor(
    public type: Type,
    public value: Value,
  ) {
    super();
  }

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
  }
}

/** An object seen as one of its base classes. */
export class BaseView extends Place {
  constructor(
    readonly type: ClassType,
    readonly place: Place,
  ) {
    super();
  }

  get(): Value {
    return this.place.get();
  }

  set(value: Value): void {
    this.place.set(value);
  }
}

/** The operand as an lvalue. A temporary gets a variable of its own. */
export function placeOf(operand: Operand): Place {
  return operand instanceof Place ? operand : new Variable(AUTO, operand);
}

/** Any value with parts or behaviour. It has the optional methods that its C++ type has. */
export abstract class Compound {
  abstract readonly type: Type;
  /** Absent if the value never changes, so that copies can share it. */
  copy?(copyPart: (part: Value) => Value, site: Site): Compound;
  /** A field, or a method bound to this object. */
  member?(name: string): Operand;
  memberNames?(): Iterable<string>;
  index?(index: Operand, site: Site): Operand;
  call?(args: readonly Operand[], site: Site, explicit?: readonly TemplateArgument[]): Operand;
  /** Returns undefined if the operator does not apply. `isLeft` says on which side this object is. */
  binary?(operator: Operator, other: Value, isLeft: boolean, site: Site): Operand;
  dereference?(site: Site): Operand;
  isTrue?(): boolean;
  /** What the object converts to implicitly, if that is a number or a pointer. */
  decay?(): Value;
  /** For loops, structured bindings and comparisons. */
  elements?(site: Site): Iterable<Operand>;
  /** Takes over an assignment to this object, or returns false to be replaced as usual. */
  assign?(value: Operand, site: Site): boolean;
}

export class EnumValue extends Compound {
  constructor(
    readonly type: EnumType,
    readonly value: Arithmetic,
  ) {
    super();
  }
}

/** A braced list, which has no type until it initialises something. */
export class Braces extends Compound {
  readonly type: Type = { kind: "braces" };

  constructor(
    readonly items: readonly Operand[],
    /** For each item, the field that it names, if any. */
    readonly designators: readonly (string | undefined)[] = [],
  ) {
    super();
  }

  override elements(): Iterable<Operand> {
    return this.items;
  }
}

/** An object of one of the program's own classes. */
export class Instance extends Compound {
  /** Those of its bases too, in the order of their declarations. */
  readonly fields = new Map<Field, Place>();
  /** The part that it inherits from a class of Halide's or the library's. */
  base: Value;
  /** The memory that the members of a union share. */
  bytes: Uint8Array | undefined;

  /** The class whose overrides a virtual call finds: a base, while that is being constructed. */
  dynamicType: ClassType;

  constructor(readonly type: ClassType) {
    super();
    this.dynamicType = type;
  }
}

export abstract class Callable extends Compound {
  readonly type: Type = CALLABLE;

  /** An empty `std::function` or function pointer is `null`. */
  override isTrue(): boolean {
    return true;
  }

  abstract override call(
    args: readonly Operand[],
    site: Site,
    explicit?: readonly TemplateArgument[],
  ): Operand;
}
