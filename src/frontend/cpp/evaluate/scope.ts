// What names mean. A name is looked up once, when the code that uses it is compiled, and a local
// variable becomes a slot of its function's frame.

import type { Span } from "../../../ir/source.ts";
import type { FunctionSyntax, Initializer, TemplateParameter, TypeSyntax } from "../syntax/ast.ts";
import { fail, type Machine, type Site } from "./machine.ts";
import type { TemplateArgument, Type } from "./types.ts";
import type { Instance, Operand, Place } from "./values.ts";

export interface Frame {
  readonly slots: Place[];
  readonly self: Instance | undefined;
  readonly captures: readonly Place[];
  result: Operand;
}

export function newFrame(
  self?: Instance,
  captures: readonly Place[] = [],
  slots: Place[] = [],
): Frame {
  return { slots, self, captures, result: undefined };
}

/** A compiled expression. */
export type Code = (frame: Frame) => Operand;

/** A function with its template arguments, or any other code that has a frame of its own. */
export class Routine {
  slotCount = 0;
  /**
   * A frame of the routine, whose variables give constants and `decltype` their values. Statements
   * are compiled as they are first reached, so that the variables before them exist.
   */
  frame = newFrame();

  /** The result is undefined outside functions. */
  constructor(readonly result?: Type) {}
}

export interface Field {
  readonly name: string;
  readonly type: TypeSyntax;
  readonly initializer: Initializer | undefined;
  readonly scope: Scope;
  readonly span: Span;
  /** Compiled when an object first needs it. */
  initialize?: (frame: Frame) => Place;
}

export interface UserFunction {
  readonly syntax: FunctionSyntax;
  readonly templateParameters: readonly TemplateParameter[] | undefined;
  readonly scope: Scope;
  /** Its instances so far, by their template arguments and `auto` parameters' types. */
  readonly instances: Map<string, FunctionInstance>;
}

export interface FunctionInstance {
  readonly function: UserFunction;
  readonly scope: Scope;
  /** With each pack expanded. */
  readonly parameters: readonly Type[];
  /** Undefined for a constructor. */
  readonly result: Type | undefined;
  /** Compiled at the first call. */
  run?: (frame: Frame) => void;
}

export interface Template {
  readonly kind: "template";
  instantiate(args: readonly TemplateArgument[], site: Site): Entity;
}

export interface ClassType {
  readonly kind: "class";

  readonly name: string;
  readonly scope: Scope;
  readonly bases: ClassType[];
  /** The base that is Halide's or the library's, even if it is inherited through another. */
  foreignBase: Type | undefined;
  readonly fields: Field[];
  readonly constructors: UserFunction[];
  /** Its own `operator T()` methods. */
  readonly conversions: UserFunction[];
  readonly virtualMethods: Set<string>;
  readonly origin:
    | { readonly template: Template; readonly args: readonly TemplateArgument[] }
    | undefined;
  readonly span: Span;
  isComplete: boolean;
  isUnion: boolean;
}

export type Entity =
  | { readonly kind: "local"; readonly routine: Routine; readonly slot: number }
  | { readonly kind: "capture"; readonly index: number }
  /** A global or static variable, a constant, or a function or object of Halide's or the library's. */
  | { readonly kind: "value"; readonly operand: Operand }
  | { readonly kind: "field"; readonly field: Field }
  /** A member of the object's base, where that is Halide's or the library's. */
  | { readonly kind: "inherited"; readonly name: string }
  | { readonly kind: "functions"; readonly overloads: UserFunction[] }
  | { readonly kind: "type"; readonly type: Type }
  | { readonly kind: "namespace"; readonly namespace: Namespace }
  | { readonly kind: "pack"; readonly entities: readonly Entity[] }
  | Template;

export interface Namespace {
  find(name: string, site: Site): Entity | undefined;
  names(): Iterable<string>;
}

/** A namespace with one name in it. */
export function only(name: string, entity: Entity): Namespace {
  return { find: (wanted) => (wanted === name ? entity : undefined), names: () => [name] };
}

interface Declaration {
  /** A function works out the entity when it is first needed. */
  entity: Entity | (() => Entity);
  /** A namespace's variable is visible only after this place in its file. */
  readonly start?: Span;
}

type ScopeKind = "namespace" | "class" | "block" | "continuation";

/** A `continuation` is the rest of a block after a declaration. */
export class Scope implements Namespace {
  readonly machine: Machine;
  readonly routine: Routine;
  /** The class whose member, or whose member's part, this scope is. */
  class: ClassType | undefined;
  /** The targets of `using namespace`, or a class's bases. */
  readonly imports: Namespace[] = [];
  readonly #declarations = new Map<string, Declaration>();
  #isSearching = false;

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | Machine,
    routine?: Routine,
  ) {
    const outer = parent instanceof Scope ? parent : undefined;
    this.machine = parent instanceof Scope ? parent.machine : parent;
    this.routine = routine ?? outer?.routine ?? new Routine();
    this.class = outer?.class;
  }

  get outer(): Scope | undefined {
    return this.parent instanceof Scope ? this.parent : undefined;
  }

  get isLocal(): boolean {
    return this.kind === "block" || this.kind === "continuation";
  }

  site(span: Span): Site {
    return { machine: this.machine, span };
  }

  /** Gives a name a meaning, in place of any that it had. */
  define(name: string, entity: Declaration["entity"], start?: Span): void {
    this.#declarations.set(name, { entity, start });
  }

  /** Refuses a second declaration of a name in one block, class or namespace. */
  checkNew(name: string, span: Span): void {
    for (let scope: Scope | undefined = this; scope; scope = scope.outer) {
      if (scope.#declarations.has(name)) {
        fail(this.site(span), "redeclared", `${name} is already declared in this scope.`);
      }
      if (scope.kind !== "continuation") {
        return;
      }
    }
  }

  /** Gives a name the next slot of the frame. */
  defineLocal(name: string): number {
    const slot = this.routine.slotCount++;
    this.define(name, { kind: "local", routine: this.routine, slot });
    return slot;
  }

  /** What this very scope declares. */
  own(name: string, site: Site): Entity | undefined {
    const declaration = this.#declarations.get(name);
    const start = declaration?.start;
    if (
      declaration === undefined ||
      (start?.file === site.span.file && start.start > site.span.start)
    ) {
      return undefined;
    }
    if (typeof declaration.entity === "function") {
      declaration.entity = this.machine.budget.call(site.span, declaration.entity);
    }
    return declaration.entity;
  }

  find(name: string, site: Site): Entity | undefined {
    return this.own(name, site) ?? this.findImported(name, site)[0];
  }

  findImported(name: string, site: Site): Entity[] {
    // Namespaces may use each other.
    if (this.imports.length === 0 || this.#isSearching) {
      return [];
    }
    this.#isSearching = true;
    try {
      return this.imports
        .map((namespace) => namespace.find(name, site))
        .filter((entity) => entity !== undefined);
    } finally {
      this.#isSearching = false;
    }
  }

  names(): Iterable<string> {
    return this.#declarations.keys();
  }
}
