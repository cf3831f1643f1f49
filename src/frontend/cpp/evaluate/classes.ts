// Declares classes and class templates. Their members' types and bodies are resolved on first use.

import type {
  FunctionSyntax,
  Name,
  Statement,
  StatementOf,
  TemplateParameter,
} from "../syntax/ast.ts";
import { declare, declareFunction, staticVariable } from "./declarations.ts";
import { generatorMembers } from "./generators.ts";
import { derivesFrom } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import { membersOfType, resolveTemplateArguments, resolveType } from "./names.ts";
import { attempt } from "./overloads.ts";
import { type ClassType, type Entity, type Namespace, Scope, type Template } from "./scope.ts";
import { Bindings } from "./templates.ts";
import { describeType, type TemplateArgument, type Type, typeKey } from "./types.ts";

type ClassSyntax = StatementOf<"class">;

function newClass(name: Name, outer: Scope, origin?: ClassType["origin"]): ClassType {
  const scope = new Scope("class", outer);
  const type: ClassType = {
    kind: "class",

    name: name.text,
    scope,
    bases: [],
    foreignBase: undefined,
    fields: [],
    constructors: [],
    conversions: [],
    virtualMethods: new Set(),
    origin,
    span: name.span,
    isComplete: false,
    isUnion: false,
  };
  scope.class = type;
  scope.define(name.text, { kind: "type", type });
  return type;
}

export function declareClass(syntax: ClassSyntax, scope: Scope): void {
  const { name } = syntax;
  const site = scope.site(name.span);
  if (name.args !== undefined || name.qualifiers.length > 0) {
    fail(
      site,
      "unsupported",
      `Defining ${name.text} outside the scope that declares it is not supported.`,
    );
  }
  const known = scope.own(name.text, site);
  const earlier = known?.kind === "type" && known.type.kind === "class" ? known.type : undefined;
  if (earlier === undefined || (earlier.isComplete && syntax.members)) {
    scope.checkNew(name.text, name.span);
  }
  const type = earlier ?? newClass(name, scope);
  scope.define(name.text, { kind: "type", type });
  defineClass(type, syntax);
  if (syntax.members && type.foreignBase?.kind === "generator") {
    scope.machine.generatorClasses.push(type);
  }
}

/** What a class inherits from one of Halide's or the library's. */
function foreignMembers(base: Type, site: Site): Namespace {
  if (base.kind === "generator") {
    return generatorMembers(site);
  }
  const statics = membersOfType(base, site);
  const methods = base.kind === "library" ? base.class.inherited : undefined;
  if (statics === undefined || (methods === undefined && base.kind !== "halide")) {
    fail(site, "unsupported", `Deriving from ${describeType(base, site)} is not supported.`);
  }
  return {
    find: (name, at) =>
      methods?.includes(name) ? { kind: "inherited", name } : statics.find(name, at),
    names: () => methods ?? [],
  };
}

function addBase(type: ClassType, name: Name): void {
  const site = type.scope.site(name.span);
  const base = resolveType({ kind: "named", name }, type.scope, name.span);
  if (base.kind !== "class") {
    type.foreignBase = base;
    type.scope.imports.push(foreignMembers(base, site));
    return;
  }
  if (!base.isComplete) {
    fail(site, "undeclared", `The base class ${base.name} is not yet defined.`);
  }
  if (type.bases.some((other) => sharesBase(other, base))) {
    fail(
      site,
      "unsupported",
      `Inheriting a class twice, as through ${base.name}, is not supported.`,
    );
  }
  type.bases.push(base);
  type.foreignBase ??= base.foreignBase;
  type.scope.imports.push(base.scope);
  for (const method of base.virtualMethods) {
    type.virtualMethods.add(method);
  }
}

function sharesBase(a: ClassType, b: ClassType): boolean {
  return derivesFrom(a, b) || b.bases.some((base) => sharesBase(a, base));
}

/** `using Base::Base;` gives a constructor for each of the base's, which passes its arguments on. */
function inheritConstructors(type: ClassType, { name, span }: StatementOf<"using">): void {
  const base = { ...(name.qualifiers.at(-1) ?? name), qualifiers: name.qualifiers.slice(0, -1) };
  const names = ["args"];
  const pattern = { kind: "name", name: { text: "args", span, qualifiers: [] }, span } as const;
  const forwarding: FunctionSyntax = {
    kind: "function",
    name: { text: type.name, span, qualifiers: [] },
    parameters: [
      {
        name: "args",
        type: { kind: "reference", to: { kind: "auto" }, isRvalue: true },
        packNames: [],
      },
    ],
    initializers: [
      {
        name: base,
        initializer: { kind: "parentheses", args: [{ kind: "expansion", pattern, names, span }] },
      },
    ],
    body: { kind: "block", body: [], span },
    specifiers: new Set(["explicit"]),
    span,
  };
  declareFunction(forwarding, undefined, type.scope);
}

function addMember(type: ClassType, member: Statement): void {
  const { scope } = type;
  if (member.kind === "variable") {
    const { name, initializer, span } = member;
    if (name.text !== type.name) {
      scope.checkNew(name.text, name.span);
    }
    const field = { name: name.text, type: member.type, initializer, scope, span };
    scope.define(
      name.text,
      member.isStatic ? () => staticVariable(member, scope) : { kind: "field", field },
    );
    type.fields.push(...(member.isStatic ? [] : [field]));
  } else if (member.kind === "using" && member.name.qualifiers.at(-1)?.text === member.as) {
    inheritConstructors(type, member);
  } else {
    declare(member, scope);
  }
}

function defineClass(type: ClassType, { bases, members, isUnion }: ClassSyntax): void {
  if (members === undefined) {
    return;
  }
  for (const base of bases) {
    addBase(type, base);
  }
  for (const member of members) {
    addMember(type, member);
  }
  type.isUnion = isUnion;
  type.isComplete = true;
}

interface Definition<T> {
  readonly parameters: readonly TemplateParameter[];
  readonly syntax: T;
}

export class ClassTemplate implements Template {
  readonly kind = "template";
  readonly #name: string;
  readonly #scope: Scope;
  #primary: Definition<ClassSyntax> | undefined;
  readonly #specializations: Definition<ClassSyntax>[] = [];
  /** The members that are defined outside the class. */
  readonly #members: Definition<Statement>[] = [];
  readonly #instances = new Map<string, ClassType>();

  constructor(name: string, scope: Scope) {
    this.#name = name;
    this.#scope = scope;
  }

  add(parameters: readonly TemplateParameter[], syntax: ClassSyntax): void {
    if (syntax.name.args !== undefined) {
      this.#specializations.push({ parameters, syntax });
    } else if (syntax.members !== undefined || this.#primary === undefined) {
      // An earlier declaration may have given the defaults.
      const earlier = this.#primary?.parameters;
      const merged = parameters.map((parameter, index) => ({
        ...parameter,
        fallback: parameter.fallback ?? earlier?.[index]?.fallback,
      }));
      this.#primary = { parameters: merged, syntax };
    }
  }

  addMember(parameters: readonly TemplateParameter[], syntax: Statement): void {
    this.#members.push({ parameters, syntax });
    for (const type of this.#instances.values()) {
      defineOutside(type, { parameters, syntax });
    }
  }

  instantiate(given: readonly TemplateArgument[], site: Site): Entity {
    const bindings = new Bindings(this.#primary?.parameters ?? []);
    const bound = bindings.give(given) ? bindings.complete(this.#scope, site) : undefined;
    if (this.#primary === undefined || bound === undefined) {
      fail(site, "wrong-arguments", `These arguments do not fit the template ${this.#name}.`);
    }
    const { args } = bound;
    const key = keyOf(args, site);
    let type = this.#instances.get(key);
    if (type === undefined) {
      const { syntax, scope } = this.#specialize(args, site) ?? {
        syntax: this.#primary.syntax,
        scope: bound.scope,
      };
      type = newClass(syntax.name, scope, { template: this, args });
      this.#instances.set(key, type);
      defineClass(type, syntax);
      for (const member of syntax === this.#primary.syntax ? this.#members : []) {
        defineOutside(type, member);
      }
    }
    return { kind: "type", type };
  }

  /** Of the specialisations that match, the one with the fewest parameters is the most special. */
  #specialize(
    args: readonly TemplateArgument[],
    site: Site,
  ): { syntax: ClassSyntax; scope: Scope } | undefined {
    for (const { parameters, syntax } of this.#specializations.toSorted(
      (a, b) => a.parameters.length - b.parameters.length,
    )) {
      const patterns = syntax.name.args ?? [];
      const scope = attempt(() => {
        const bindings = new Bindings(parameters);
        bindings.deduceList(patterns, args, site);
        const inner = bindings.complete(this.#scope, site)?.scope;
        const own = inner && resolveTemplateArguments(patterns, inner, syntax.span);
        const primary = new Bindings(this.#primary?.parameters ?? []);
        const full =
          own && primary.give(own) ? primary.complete(this.#scope, site)?.args : undefined;
        return full && keyOf(full, site) === keyOf(args, site) ? inner : undefined;
      });
      if (scope !== undefined) {
        return { syntax, scope };
      }
    }
    return undefined;
  }
}

function keyOf(args: readonly TemplateArgument[], site: Site): string {
  return args.map((argument) => typeKey(argument, site)).join(",");
}

/** Adds a member whose definition stands outside its class template, with its own parameter names. */
function defineOutside(type: ClassType, { parameters, syntax }: Definition<Statement>): void {
  const site = type.scope.site(syntax.span);
  const bindings = new Bindings(parameters);
  bindings.give(type.origin?.args ?? []);
  const scope = bindings.complete(type.scope, site)?.scope ?? type.scope;
  const member = syntax.kind === "template" ? syntax.declaration : syntax;
  if (member.kind === "function") {
    declareFunction(
      member,
      syntax.kind === "template" ? syntax.parameters : undefined,
      scope,
      type.scope,
    );
  } else if (member.kind === "variable") {
    type.scope.define(member.name.text, () => staticVariable(member, scope));
  } else {
    fail(site, "unsupported", "Defining this member outside its class template is not supported.");
  }
}
