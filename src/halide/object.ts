// What the API is made of: instances, and the functions, classes and namespaces that are looked up
// by name. An instance takes part in an operation by having the method for it.

import { assert } from "../ir/assert.ts";
import type { Expr } from "../ir/expr.ts";
import type { Call } from "./call.ts";
import type { FuncObject } from "./func/func.ts";
import type { AssignmentOperator } from "./protocol.ts";
import { HalideObject, type TemplateArgument, type Value } from "./value.ts";

export abstract class Instance extends HalideObject {
  toExpr?(call: Call): Expr;
  /** The values of a Tuple, or of what converts to one. */
  toTuple?(call: Call): readonly Expr[];
  toFunc?(call: Call): FuncObject;
  /** The name of the loop that a Var, RVar or RDom stands for in a directive. */
  toLoopName?(call: Call): string;
  /** What takes the object's place whenever it is passed to the API. */
  unwrap?(): Value;
  toHost?(): Value;
  toText?(): string;
  /** `object(args)` in C++, and `object[args]` in Python. */
  apply?(call: Call): Value;
  /** The keywords that `apply` takes after so many arguments by position, in order. */
  keywordsAfter?(count: number): readonly string[];
  at?(index: number, call: Call): Value;
  elements?(call: Call): readonly Value[];
  /** Returns undefined to leave it to the default, which converts and rebinds. */
  assign?(operator: AssignmentOperator, value: Value, call: Call): Instance | undefined;
  setMember?(name: string, value: Value, call: Call): boolean;
  equals?(other: Value): boolean;
  /** Only values have one. Handles are shared. */
  copy?(): Instance;
  label?(name: string): Instance;
  /** Objects whose members are this one's too, in order. */
  delegates?(): readonly Instance[];
}

export type Constructor<T> = abstract new (...args: never[]) => T;

type Implementation = (call: Call) => Value;
export type Functions = Readonly<Record<string, Implementation>>;
export type Methods<T> = Readonly<Record<string, (self: T, call: Call) => Value>>;

/** What a name gives when it is looked up. */
export type Members = ReadonlyMap<string, Implementation>;
type InstanceMembers = ReadonlyMap<string, (self: Instance, call: Call) => Value>;

export interface ClassSpec {
  readonly name: string;
  readonly construct?: (call: Call) => Instance;
  /** Whether a value of another class converts implicitly. */
  readonly accepts?: (value: Value) => boolean;
  /** Whether an instance of the class also suits the template arguments. */
  readonly fits?: (self: Instance, call: Call) => boolean;
  /** Implicit conversion, where it is more than construction from one argument. */
  readonly convert?: (value: Value, call: Call) => Instance;
  readonly members?: InstanceMembers;
  readonly statics?: Members;
}

export class ApiFunction extends HalideObject {
  readonly className = "function";

  constructor(
    readonly name: string,
    readonly run: Implementation,
    readonly typeArgs: readonly TemplateArgument[] = [],
  ) {
    super();
  }
}

export class ApiClass extends HalideObject {
  readonly className = "class";

  constructor(
    readonly spec: ClassSpec,
    readonly typeArgs: readonly TemplateArgument[] = [],
  ) {
    super();
  }
}

export class Namespace extends HalideObject {
  readonly className = "namespace";

  constructor(
    readonly name: string,
    readonly members: Members,
  ) {
    super();
  }
}

export function functionMembers(functions: Functions): Members {
  const members = new Map<string, Implementation>();
  for (const [name, run] of Object.entries(functions)) {
    const member = new ApiFunction(name, run);
    members.set(name, () => member);
  }
  return members;
}

/** Methods come bound to their object. Properties are evaluated when they are looked up. */
export function instanceMembers<T extends Instance>(
  owner: Constructor<T>,
  methods: Methods<T>,
  properties: Methods<T> = {},
): InstanceMembers {
  const checked = (self: Instance): T => {
    assert(self instanceof owner, "a member was looked up in another class's table");
    return self;
  };
  const members = new Map<string, (self: Instance, call: Call) => Value>();
  for (const [name, method] of Object.entries(methods)) {
    members.set(name, (self) => new ApiFunction(name, (call) => method(checked(self), call)));
  }
  for (const [name, property] of Object.entries(properties)) {
    members.set(name, (self, call) => property(checked(self), call));
  }
  return members;
}

/** A table that gives each of several names the same entry. */
export function sameFor<T>(names: readonly string[], entry: T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, entry]));
}
