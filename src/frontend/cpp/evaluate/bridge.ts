// The border with the Halide API: values, types and names in both directions.

import {
  type Pointer as ApiPointer,
  type TemplateArgument as ApiTemplateArgument,
  type Value as ApiValue,
  HalideObject,
  hostNumber,
  list,
  type Reference,
} from "../../../halide/value.ts";
import type { NdArray } from "../../../ir/array.ts";
import { unreachable } from "../../../ir/assert.ts";
import { applyConversion, describeValue, typeOf } from "./convert.ts";
import { Closure, callValue } from "./functions.ts";
import { fail, type Site } from "./machine.ts";
import { CArray, Element, NumberStorage, Pointer, textOf } from "./memory.ts";
import { Arguments } from "./native.ts";
import { isArithmetic, makeNumber, scalarOf, scalarTypeOf } from "./numbers.ts";
import type { Entity, Namespace } from "./scope.ts";
import { AUTO, describeType, type TemplateArgument, type Type } from "./types.ts";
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

export function toApi(operand: Operand, site: Site): ApiValue {
  const value = load(operand);
  if (isArithmetic(value)) {
    return hostNumber(scalarTypeOf(value), scalarOf(value));
  }
  if (!(value instanceof Compound)) {
    return value ?? undefined;
  }
  if (value instanceof EnumValue) {
    return value.type.isScoped ? { kind: "foreign", value } : toApi(value.value, site);
  }
  if (value instanceof Instance) {
    return instanceToApi(value, site);
  }
  if (value instanceof Pointer) {
    return pointerToApi(value, site);
  }
  if (value.elements !== undefined) {
    const items = Array.from(value.elements(site), (element) => toApi(element, site));
    site.machine.budget.step(site.span, items.length);
    const first = value instanceof CArray && isGrid(value) ? value.decay() : undefined;
    return first ? { ...list(items), memory: pointerToApi(first, site) } : list(items);
  }
  if (value.call !== undefined) {
    return callbackOf(value, site);
  }
  return value.decay ? toApi(value.decay(), site) : { kind: "foreign", value };
}

/** Whether it is an array of arrays of numbers, which lie side by side. */
function isGrid({ type }: CArray): boolean {
  let { element } = type;
  while (element.kind === "array") {
    element = element.element;
  }
  return type.element.kind === "array" && element.kind === "number";
}

function instanceToApi(instance: Instance, site: Site): ApiValue {
  const converted = applyConversion(instance, undefined, site) ?? instance.base;
  if (converted !== undefined) {
    return site.machine.budget.call(site.span, () => toApi(converted, site));
  }
  const isFunctor = instance.type.scope.find("operator()", site) !== undefined;
  return isFunctor ? callbackOf(instance, site) : { kind: "foreign", value: instance };
}

function pointerToApi(pointer: Pointer, site: Site): ApiValue {
  const { storage, position } = pointer;
  if (storage instanceof NumberStorage) {
    return { kind: "pointer", type: storage.scalar, elements: storage.elements, index: position };
  }
  // The API lets an object stand for its own address, and rows for the numbers in them.
  const target = load(pointer.dereference(site));
  if (target instanceof CArray) {
    return pointerToApi(target.decay(), site);
  }
  if (target instanceof Compound) {
    return target instanceof Instance
      ? instanceToApi(target, site)
      : { kind: "foreign", value: target };
  }
  const what = describeValue(pointer, site);
  return target instanceof HalideObject
    ? target
    : fail(
        site,
        "unsupported",
        `Halide cannot take this ${what}: it does not point into an array.`,
      );
}

function callbackOf(callee: Compound, site: Site): ApiValue {
  const parameters = callee instanceof Closure ? callee.function.syntax.parameters : [];
  return {
    kind: "callback",
    takesPointer: parameters.length === 1 && parameters[0]?.type.kind === "pointer",
    parameterCount: parameters.length,
    call: (args) =>
      toApi(
        callValue(
          callee,
          args.map((arg) => fromApi(arg, site)),
          site,
        ),
        site,
      ),
  };
}

/** An array of numbers is a pointer, unless it has rows and no sizes follow it. */
function argumentsToApi(args: readonly Operand[], site: Site): ApiValue[] {
  return args.map((operand, index) => {
    const value = load(operand);
    if (!(value instanceof CArray)) {
      return toApi(value, site);
    }
    if (value.type.holdsText) {
      return textOf(value, site);
    }
    const isFollowed = index + 1 < args.length && typeof load(args[index + 1]) !== "string";
    const { kind } = value.type.element;
    return toApi(
      kind === "number" || (kind === "array" && isFollowed) ? value.decay() : value,
      site,
    );
  });
}

/** An element of a Tuple. */
class ApiPlace extends Place {
  readonly type = AUTO;

  constructor(
    readonly reference: Reference,
    readonly site: Site,
  ) {
    super();
  }

  get(): Value {
    return load(fromApi(this.reference.get(), this.site));
  }

  set(value: Value): void {
    this.reference.set(toApi(value, this.site));
  }
}

/** A field of one of Halide's objects, such as the `min` of a Range. */
export class ApiField extends Place {
  readonly type = AUTO;

  constructor(
    private readonly owner: HalideObject,
    private readonly name: string,
    private value: Value,
    private readonly site: Site,
  ) {
    super();
  }

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    const { owner, name, site } = this;
    const { halide } = site.machine;
    halide.setMember(owner, name, toApi(value, site), site.span);
    this.value = load(fromApi(halide.lookup(owner, name, site.span), site));
  }
}

function pointerFromApi({ type, elements, index }: ApiPointer): Pointer {
  return new Pointer(new NumberStorage(type, elements), index);
}

export function fromApi(value: ApiValue, site: Site): Operand {
  if (value === undefined || typeof value === "string") {
    return value;
  }
  switch (value.kind) {
    case "halide":
      return value;
    case "number":
      return makeNumber(value.type, value.value);
    case "list":
      return vectorOf(
        value.items.map((item) => load(fromApi(item, site))),
        site,
      );
    case "reference": {
      const address = value.address();
      return address ? pointerFromApi(address).dereference(site) : new ApiPlace(value, site);
    }
    case "pointer":
      return pointerFromApi(value);
    case "foreign":
      return value.value as Value;
    case "callback":
      return fail(site, "unsupported", "A function cannot be read back from Halide.");
    default:
      return unreachable(value);
  }
}

/** A `std::vector` whose type follows from its elements. */
export function vectorOf(items: readonly Operand[], site: Site): Value {
  const first = load(items[0]);
  const { vector } = site.machine.library;
  const args = [isArithmetic(first) ? typeOf(first, site) : AUTO];
  const elements = new Arguments(vector.name, [new Braces(items)], site);
  return vector.construct({ kind: "library", class: vector, args }, elements);
}

/** What a value stands for in host code: a GeneratorParam gives its value. */
export function hostView(value: Value, site: Site): Value {
  if (!(value instanceof HalideObject)) {
    return value;
  }
  const host = site.machine.halide.toHost(value);
  return host === undefined ? value : load(fromApi(host, site));
}

/** The element of a Buffer at plain, valid coordinates. Host loops read millions of these. */
function elementAt({ type, dims, elements }: NdArray, args: readonly Operand[]): Place | undefined {
  if (args.length !== dims.length) {
    return undefined;
  }
  let offset = 0;
  for (let index = 0; index < dims.length; index++) {
    const coordinate = load(args[index]);
    const dim = dims[index];
    if (
      typeof coordinate !== "number" ||
      !dim ||
      coordinate < dim.min ||
      coordinate >= dim.min + dim.extent
    ) {
      return undefined;
    }
    offset += (coordinate - dim.min) * dim.stride;
  }
  return new Element(new NumberStorage(type, elements), offset);
}

/** One of Halide's functions, or a method bound to its object. */
export function isApiFunction(
  operand: Operand,
): operand is HalideObject & { className: "function" } {
  return operand instanceof HalideObject && operand.className === "function";
}

export function callHalide(callee: HalideObject, args: readonly Operand[], site: Site): Operand {
  const { halide } = site.machine;
  const array = halide.arrayOf(callee);
  const element = array && elementAt(array, args);
  if (element !== undefined) {
    return element;
  }
  return fromApi(halide.call(callee, argumentsToApi(args, site), site.span), site);
}

function templateArgumentToApi(argument: TemplateArgument, site: Site): ApiTemplateArgument {
  switch (argument.kind) {
    case "number":
      return { kind: "scalar", type: argument.scalar };
    case "constant":
      return { kind: "integer", value: argument.integer };
    case "halide":
      return { kind: "class", class: argument.class };
    case "array": {
      const element = templateArgumentToApi(argument.element, site);
      return { kind: "array", element, length: argument.length };
    }
    case "void":
    case "string":
    case "pointer":
      return { kind: argument.kind };
    case "reference":
      return templateArgumentToApi(argument.to, site);
    default:
      return { kind: "foreign", name: describeType(argument, site) };
  }
}

export function instantiateHalide(
  generic: HalideObject,
  args: readonly TemplateArgument[],
  site: Site,
): HalideObject {
  const converted = args.map((argument) => templateArgumentToApi(argument, site));
  return site.machine.halide.instantiate(generic, converted, site.span);
}

/** The members of one of Halide's namespaces, classes or enums. */
export function halideNamespace(owner: HalideObject, { machine }: Site): Namespace {
  const { halide } = machine;
  return {
    find(name, site) {
      const member = halide.lookup(owner, name, site.span);
      return member === undefined ? undefined : entityOf(name, fromApi(member, site), site);
    },
    names: () => halide.namesIn(owner),
  };
}

function entityOf(name: string, operand: Operand, site: Site): Entity {
  if (operand instanceof HalideObject && operand.className === "namespace") {
    return { kind: "namespace", namespace: halideNamespace(operand, site) };
  }
  if (operand instanceof HalideObject && operand.className === "class") {
    const type: Type =
      name === "Generator" ? { kind: "generator" } : { kind: "halide", class: operand };
    return { kind: "type", type };
  }
  return { kind: "value", operand };
}
