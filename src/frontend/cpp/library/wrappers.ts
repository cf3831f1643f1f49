// The classes that hold one thing: std::function, std::optional and the smart pointers.

import { HalideObject } from "../../../halide/value.ts";
import { compareScalars } from "../../scalar-operators.ts";
import { construct } from "../evaluate/construct.ts";
import { bind, convert, typeOf } from "../evaluate/convert.ts";
import { Closure, callValue, Functions, methodsNamed } from "../evaluate/functions.ts";
import { fail, type Site } from "../evaluate/machine.ts";
import { CArray, Pointer, pointerToPlace } from "../evaluate/memory.ts";
import { type Arguments, bindMethod, methodTable } from "../evaluate/native.ts";
import { binary, dereference, subscript } from "../evaluate/operators.ts";
import { takesCount } from "../evaluate/overloads.ts";
import { conversionCost } from "../evaluate/ranking.ts";
import {
  AUTO,
  type LibraryClass,
  type LibraryType,
  pointerTo,
  type Type,
  typeArgument,
  VOID,
} from "../evaluate/types.ts";
import {
  Braces,
  Compound,
  Instance,
  type Operand,
  type Place,
  type Value,
  Variable,
} from "../evaluate/values.ts";
import type { Operator } from "../syntax/ast.ts";
import {
  classEntry,
  type Entries,
  findIn,
  functionEntries,
  libraryType,
  typeEntry,
  valueEntry,
} from "./entries.ts";
import { raise } from "./exceptions.ts";

class StdFunction extends Compound {
  constructor(
    readonly type: LibraryType,
    readonly target: Value,
  ) {
    super();
  }

  override copy(copyPart: (part: Value) => Value): StdFunction {
    return new StdFunction(this.type, copyPart(this.target));
  }

  override isTrue(): boolean {
    return this.target !== null;
  }

  override binary(operator: Operator, other: Value): Operand {
    return other === null ? compareScalars(operator, Number(this.isTrue()), 0) : undefined;
  }

  override call(args: readonly Operand[], site: Site): Operand {
    const signature = typeArgument(this.type, 0);
    if (signature.kind !== "signature") {
      return callValue(this.target, args, site);
    }
    const { parameters, result } = signature;
    if (args.length !== parameters.length) {
      fail(
        site,
        "wrong-arguments",
        `This function takes ${parameters.length} arguments, not ${args.length}.`,
      );
    }
    const places = parameters.map((type, index) => bind(args[index], type, site));
    const returned = site.machine.budget.call(site.span, () =>
      callValue(this.target, places, site),
    );
    return result.kind === "reference"
      ? bind(returned, result, site)
      : convert(returned, result, site);
  }
}

const FUNCTION: LibraryClass = {
  name: "std::function",
  construct: (type, args) => new StdFunction(type, args.count === 0 ? null : args.as(0)),
  accepts(type, value, site) {
    const signature = typeArgument(type, 0);
    const overloads =
      value instanceof Closure
        ? [value.function]
        : value instanceof Functions
          ? value.overloads
          : value instanceof Instance
            ? methodsNamed(value.type, "operator()", site)
            : undefined;
    if (overloads !== undefined) {
      return overloads.some(
        (overload) =>
          signature.kind !== "signature" || takesCount(overload, signature.parameters.length),
      );
    }
    if (value instanceof HalideObject) {
      return ["function", "Func"].includes(value.className);
    }
    return (
      value === null ||
      (value instanceof Braces
        ? value.items.length === 0
        : value instanceof Compound && value.call !== undefined)
    );
  },
};

class Optional extends Compound {
  constructor(
    readonly type: LibraryType,
    public place: Place | undefined,
  ) {
    super();
  }

  override copy(copyPart: (part: Value) => Value): Optional {
    return new Optional(
      this.type,
      this.place && new Variable(this.place.type, copyPart(this.place.get())),
    );
  }

  override isTrue(): boolean {
    return this.place !== undefined;
  }

  override dereference(site: Site): Operand {
    return this.place ?? fail(site, "out-of-bounds", "This std::optional has no value.");
  }

  override binary(operator: Operator, other: Value, isLeft: boolean, site: Site): Operand {
    const theirs = other instanceof Optional ? other.place : other;
    const [a, b] = isLeft ? [this.place, theirs] : [theirs, this.place];
    if (compareScalars(operator, 0, 0) === undefined) {
      return undefined;
    }
    return a === undefined || b === undefined
      ? compareScalars(operator, Number(a !== undefined), Number(b !== undefined))
      : binary(operator, a, b, site);
  }

  override member(name: string): Operand {
    return bindMethod(OPTIONAL_METHODS, this, name);
  }

  override memberNames(): Iterable<string> {
    return OPTIONAL_METHODS.keys();
  }
}

const OPTIONAL_METHODS = methodTable<Optional>({
  has_value: (self) => self.isTrue(),
  value: (self, { site }) =>
    self.place ?? raise("bad_optional_access", "bad optional access", site),
  value_or(self, args) {
    const fallback = args.as(0, typeArgument(self.type, 0));
    return self.place ?? fallback;
  },
  reset(self) {
    self.place = undefined;
    return undefined;
  },
  emplace(self, args) {
    const type = typeArgument(self.type, 0);
    self.place = new Variable(type, construct(type, args.rest(), args.site));
    return self.place;
  },
});

const OPTIONAL: LibraryClass = {
  name: "std::optional",
  construct(type, args) {
    const value = args.count === 0 ? undefined : args.value(0);
    const content = value instanceof Optional ? value.place : args.operands[0];
    return new Optional(
      type,
      content === undefined ? undefined : bind(content, typeArgument(type, 0), args.site),
    );
  },
  accepts: (type, value, site) =>
    value instanceof Optional ||
    value instanceof Braces ||
    conversionCost(value, typeArgument(type, 0), site) !== undefined,
  staticMember: (type, name) => findIn({ value_type: typeEntry(typeArgument(type, 0)) }, name),
};

/** Memory is collected and no destructor has a body, so ownership needs no counting. */
export class SmartPointer extends Compound {
  constructor(
    readonly type: LibraryType,
    public pointer: Value,
  ) {
    super();
  }

  override copy(): SmartPointer {
    return new SmartPointer(this.type, this.pointer);
  }

  override isTrue(): boolean {
    return this.pointer !== null;
  }

  override decay(): Value {
    return this.pointer;
  }

  override dereference(site: Site): Operand {
    return dereference(this.pointer, site);
  }

  override index(index: Operand, site: Site): Operand {
    return subscript(this.pointer, index, site);
  }

  release(): Value {
    const { pointer } = this;
    this.pointer = null;
    return pointer;
  }

  override member(name: string): Operand {
    return bindMethod(POINTER_METHODS, this, name);
  }

  override memberNames(): Iterable<string> {
    return POINTER_METHODS.keys();
  }
}

function pointerFrom(type: LibraryType, args: Arguments): Value {
  const pointee = typeArgument(type, 0);
  const given = args.count === 0 ? null : args.value(0);
  return convert(
    given instanceof SmartPointer ? given.pointer : given,
    pointerTo(pointee.kind === "array" ? pointee.element : pointee),
    args.site,
  );
}

const POINTER_METHODS = methodTable<SmartPointer>({
  get: (self) => self.pointer,
  release: (self) => self.release(),
  reset(self, args) {
    self.pointer = pointerFrom(self.type, args);
    return undefined;
  },
});

function pointerClass(name: string): LibraryClass {
  return {
    name,
    construct: (type, args) => new SmartPointer(type, pointerFrom(type, args)),
    accepts: (_, value) =>
      value === null ||
      value instanceof SmartPointer ||
      value instanceof Pointer ||
      (value instanceof Braces && value.items.length === 0),
  };
}

function makePointer(libraryClass: LibraryClass, args: Arguments): SmartPointer {
  const type = args.type(0);
  const made: Type = type.kind === "array" ? { ...type, length: args.size(0) } : type;
  const value = construct(made, type.kind === "array" ? [] : args.rest(), args.site);
  const pointer =
    value instanceof CArray ? value.decay() : pointerToPlace(new Variable(made, value));
  return new SmartPointer(libraryType(libraryClass, type), pointer);
}

const UNIQUE_POINTER = pointerClass("std::unique_ptr");
const SHARED_POINTER = pointerClass("std::shared_ptr");

export const WRAPPERS: Entries = {
  function: classEntry(FUNCTION),
  optional: classEntry(OPTIONAL),
  nullopt: valueEntry(new Optional(libraryType(OPTIONAL, VOID), undefined)),
  unique_ptr: classEntry(UNIQUE_POINTER),
  shared_ptr: classEntry(SHARED_POINTER),
  ...functionEntries({
    make_unique: (args) => makePointer(UNIQUE_POINTER, args),
    make_shared: (args) => makePointer(SHARED_POINTER, args),
    make_optional: (args) =>
      new Optional(
        libraryType(OPTIONAL, typeOf(args.operand(0), args.site)),
        bind(args.operand(0), AUTO, args.site),
      ),
  }),
};
