// Classes, their instances, and modules.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { getAttribute } from "./attributes.ts";
import { raise } from "./errors.ts";
import { call, native, Property } from "./functions.ts";
import { iterate, iterateByIndex } from "./iteration.ts";
import { isTrue, toCount } from "./operators.ts";
import { toText } from "./text.ts";
import { type Keywords, type Operator, PyObject, type PyValue, type Site } from "./values.ts";

const OPERATOR_METHODS: Readonly<Record<Operator, readonly [left: string, right: string]>> = {
  "+": ["add", "radd"],
  "-": ["sub", "rsub"],
  "*": ["mul", "rmul"],
  "@": ["matmul", "rmatmul"],
  "/": ["truediv", "rtruediv"],
  "//": ["floordiv", "rfloordiv"],
  "%": ["mod", "rmod"],
  "**": ["pow", "rpow"],
  "&": ["and", "rand"],
  "|": ["or", "ror"],
  "^": ["xor", "rxor"],
  "<<": ["lshift", "rlshift"],
  ">>": ["rshift", "rrshift"],
  "==": ["eq", "eq"],
  "!=": ["ne", "ne"],
  "<": ["lt", "gt"],
  "<=": ["le", "ge"],
  ">": ["gt", "lt"],
  ">=": ["ge", "le"],
};

export function operatorMethod(operator: Operator, isRight: boolean): string {
  return `__${OPERATOR_METHODS[operator][isRight ? 1 : 0]}__`;
}

const UNARY_METHODS = { "-": "__neg__", "+": "__pos__", "~": "__invert__" } as const;

/** A value that is only itself, such as `...`. */
export class Sentinel extends PyObject {
  constructor(readonly typeName: string) {
    super();
  }

  override repr(): string {
    return this.typeName;
  }
}

export const NOT_IMPLEMENTED = new Sentinel("NotImplemented");
export const ELLIPSIS = new Sentinel("Ellipsis");

interface ClassHooks {
  /** Makes the values of a built-in type, or looks up the members of an enum. */
  readonly construct?: PyValue;
  /** Makes the instances of a Generator, which unlike those types can be derived from. */
  readonly instantiate?: PyValue;
  /** Finishes a class that derives from this one. */
  readonly derive?: (subclass: PyClass, site: Site) => void;
  readonly members?: readonly PyValue[];
}

export class PyClass extends PyObject {
  readonly typeName = "type";
  /** The class itself and then its ancestors, in the order in which attributes are searched. */
  readonly lineage: readonly PyClass[];

  constructor(
    readonly name: string,
    bases: readonly PyClass[],
    readonly attributes: Map<string, PyValue>,
    public hooks: ClassHooks = {},
  ) {
    super();
    const ancestors = bases.flatMap((base) => base.lineage);
    this.lineage = [this, ...[...new Set(ancestors.toReversed())].reverse()];
  }

  find(name: string, start = 0): PyValue | undefined {
    return this.lineage
      .find((one, index) => index >= start && one.attributes.has(name))
      ?.attributes.get(name);
  }

  /** An attribute of the class, as an instance or else the class itself sees it. */
  bound(name: string, instance: PyValue | undefined, site: Site, start = 0): PyValue | undefined {
    const found = this.find(name, start);
    return found instanceof PyObject && found.bind !== undefined
      ? found.bind(instance, this, site)
      : found;
  }

  override attribute(name: string, site: Site): PyValue | undefined {
    return name === "__name__" ? this.name : this.bound(name, undefined, site);
  }

  override attributeNames(): Iterable<string> {
    return this.lineage.flatMap((one) => [...one.attributes.keys()]);
  }

  override setAttribute(name: string, value: PyValue): void {
    this.attributes.set(name, value);
  }

  override call(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue {
    const make = this.hooks.construct ?? this.hooks.instantiate;
    if (make !== undefined) {
      return call(make, args, site, keywords);
    }
    site.runtime.budget.step(site.span, 2 * OBJECT_STEPS);
    const instance = new PyInstance(this);
    const initialize = this.bound("__init__", instance, site);
    if (initialize !== undefined) {
      call(initialize, args, site, keywords);
    } else if (args.length + keywords.size > 0) {
      raise(site, "TypeError", `${this.name}() takes no arguments.`);
    }
    return instance;
  }

  /** `Color["RED"]` finds a member of an enum. For other classes, this is a type hint. */
  override item(index: PyValue, site: Site): PyValue {
    return this.hooks.members === undefined ? this : getAttribute(this, toText(index, site), site);
  }

  override iterate(site: Site): Iterable<PyValue> {
    return (
      this.hooks.members ?? raise(site, "TypeError", `The class ${this.name} has no elements.`)
    );
  }

  override size(site: Site): number {
    return [...this.iterate(site)].length;
  }

  override truth(): boolean {
    return true;
  }

  override repr(): string {
    return `<class '${this.name}'>`;
  }
}

export class PyInstance extends PyObject {
  readonly typeName = "object";
  override readonly class: PyClass;
  readonly attributes = new Map<string, PyValue>();
  /** The value of a member of an IntEnum. */
  counted: PyValue | undefined;
  /** Where the attributes that the class lacks come from, as a Generator's do. */
  inherited: ((name: string, site: Site) => PyValue | undefined) | undefined;

  constructor(owner: PyClass) {
    super();
    this.class = owner;
  }

  /** Calls a special method, if the class has it. */
  special(
    name: string,
    args: readonly PyValue[],
    site: Site,
    keywords?: Keywords,
  ): PyValue | undefined {
    const method = this.class.bound(name, this, site);
    return method === undefined ? undefined : call(method, args, site, keywords);
  }

  #required(name: string, args: readonly PyValue[], site: Site, keywords?: Keywords): PyValue {
    const result = this.special(name, args, site, keywords);
    return result === undefined
      ? raise(
          site,
          "TypeError",
          `This needs the class ${this.class.name} to have a method ${name}.`,
        )
      : result;
  }

  override attribute(name: string, site: Site): PyValue | undefined {
    if (this.attributes.has(name)) {
      return this.attributes.get(name);
    }
    if (this.class.find(name) !== undefined || name === "__class__") {
      return undefined;
    }
    return this.inherited?.(name, site) ?? this.special("__getattr__", [name], site);
  }

  override attributeNames(): Iterable<string> {
    return this.attributes.keys();
  }

  override setAttribute(name: string, value: PyValue, site: Site): void {
    const declared = this.class.find(name);
    if (!(declared instanceof Property)) {
      this.attributes.set(name, value);
    } else if (declared.setter === null) {
      raise(site, "AttributeError", `The property ${name} has no setter.`);
    } else {
      call(declared.setter, [this, value], site);
    }
  }

  override call(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue {
    return this.#required("__call__", args, site, keywords);
  }

  override item(index: PyValue, site: Site): PyValue {
    return this.#required("__getitem__", [index], site);
  }

  override setItem(index: PyValue, value: PyValue, site: Site): void {
    this.#required("__setitem__", [index, value], site);
  }

  get isIterable(): boolean {
    return (this.class.find("__iter__") ?? this.class.find("__getitem__")) !== undefined;
  }

  override iterate(site: Site): Iterable<PyValue> {
    if (this.class.find("__iter__") === undefined && this.isIterable) {
      return iterateByIndex((index) => this.item(index, site), "IndexError");
    }
    const iterator = this.#required("__iter__", [], site);
    return iterator instanceof PyInstance
      ? iterateByIndex(() => iterator.#required("__next__", [], site), "StopIteration")
      : iterate(iterator, site);
  }

  override size(site: Site): number {
    return toCount(this.#required("__len__", [], site), site);
  }

  override truth(site: Site): boolean {
    return isTrue(
      this.counted ??
        this.special("__bool__", [], site) ??
        this.special("__len__", [], site) ??
        true,
      site,
    );
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    const result = this.special(operatorMethod(operator, isRight), [other], site);
    if (result === undefined && operator === "!=") {
      const equal = this.binary("==", other, isRight, site);
      return equal === undefined ? undefined : !isTrue(equal, site);
    }
    return result === NOT_IMPLEMENTED ? undefined : result;
  }

  override inPlace(operator: Operator, other: PyValue, site: Site): PyValue | undefined {
    return this.special(`__i${OPERATOR_METHODS[operator][0]}__`, [other], site);
  }

  override unary(operator: "-" | "+" | "~", site: Site): PyValue {
    return this.#required(UNARY_METHODS[operator], [], site);
  }

  override primitive(): PyValue | undefined {
    return this.counted;
  }

  override repr(site: Site): string {
    return toText(this.special("__repr__", [], site) ?? `<${this.class.name} object>`, site);
  }

  override text(site: Site): string {
    return toText(this.special("__str__", [], site) ?? this.repr(site), site);
  }
}

/** What `super()` gives: the instance, seen from just after one class in its lineage. */
export class Super extends PyObject {
  readonly typeName = "super";

  constructor(
    private readonly after: PyClass,
    private readonly self: PyValue,
  ) {
    super();
  }

  override attribute(name: string, site: Site): PyValue | undefined {
    const { self } = this;
    const owner =
      self instanceof PyClass ? self : (self instanceof PyObject && self.class) || this.after;
    const found = owner.bound(
      name,
      self === owner ? undefined : self,
      site,
      owner.lineage.indexOf(this.after) + 1,
    );
    return found === undefined && name === "__init__" ? native("__init__()", () => null) : found;
  }
}

export class PyModule extends PyObject {
  readonly typeName = "module";

  constructor(
    readonly name: string,
    readonly members: Map<string, PyValue>,
  ) {
    super();
  }

  override attribute(name: string, _site: Site): PyValue | undefined {
    return this.members.get(name);
  }

  override attributeNames(): Iterable<string> {
    return this.members.keys();
  }

  override repr(): string {
    return `<module '${this.name}'>`;
  }
}
