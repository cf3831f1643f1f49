// Binds a template's parameters: to explicit arguments, to defaults, and by deduction.

import { HalideObject } from "../../../halide/value.ts";
import type {
  TemplateArgumentSyntax,
  TemplateParameter,
  TypeOrExpression,
  TypeSyntax,
} from "../syntax/ast.ts";
import { convert, typeOf } from "./convert.ts";
import type { Site } from "./machine.ts";
import { CArray } from "./memory.ts";
import { constantOf, resolveTemplateArguments, resolveType } from "./names.ts";
import { type Entity, Scope } from "./scope.ts";
import { NUMBER_TYPES, pointerTo, type TemplateArgument } from "./types.ts";
import { Braces, load, type Operand } from "./values.ts";

/** The arguments that a template's parameters have so far. A pack has any number, and others one. */
export class Bindings {
  readonly #args = new Map<TemplateParameter, TemplateArgument[]>();
  readonly #explicit = new Set<TemplateParameter>();

  constructor(readonly parameters: readonly TemplateParameter[]) {}

  /** Returns false if there are too many. */
  give(args: readonly TemplateArgument[]): boolean {
    const pending = [...args];
    for (const parameter of this.parameters) {
      if (pending.length > 0) {
        this.#args.set(parameter, pending.splice(0, parameter.isPack ? pending.length : 1));
        this.#explicit.add(parameter);
      }
    }
    return pending.length === 0;
  }

  /** Matches a function's parameter against an argument. What does not match is left for ranking to reject. */
  deduceFromArgument(pattern: TypeSyntax, argument: Operand, site: Site): void {
    const value = load(argument);
    const isReference = pattern.kind === "reference";
    const type =
      value instanceof CArray && !isReference
        ? pointerTo(value.type.element)
        : typeOf(argument, site);
    if (type.kind === "braces") {
      this.#deduceFromBraces(isReference ? pattern.to : pattern, argument, site);
      return;
    }
    const array = value instanceof HalideObject ? site.machine.halide.arrayOf(value) : undefined;
    const isUnspelt = type.kind === "halide" && type.args === undefined && array !== undefined;
    const known = isUnspelt
      ? { ...type, args: [NUMBER_TYPES[array.type], constantOf(array.dims.length, site)] }
      : type;
    this.deduce(isReference ? pattern.to : pattern, known, site);
  }

  #deduceFromBraces(pattern: TypeSyntax, braces: Operand, site: Site): void {
    const [element] = pattern.kind === "named" ? (pattern.name.args ?? []) : [];
    const items = braces instanceof Braces ? braces.items : [];
    if (element?.kind === "type" && items.length > 0) {
      this.deduceFromArgument(element.type, items[0], site);
    }
  }

  deduce(pattern: TypeSyntax, actual: TemplateArgument, site: Site): void {
    if (pattern.kind === "named") {
      const { text, qualifiers, args } = pattern.name;
      if (args !== undefined) {
        this.deduceList(args, argumentsOf(actual, text), site);
      } else if (qualifiers.length === 0) {
        this.#set(text, actual);
      }
    } else if (pattern.kind === "pointer" && actual.kind === "string") {
      this.deduce(pattern.to, NUMBER_TYPES.i8, site);
    } else if ("to" in pattern && "to" in actual && actual.kind === pattern.kind) {
      this.deduce(pattern.to, actual.to, site);
    } else if (pattern.kind === "array" && (actual.kind === "array" || actual.kind === "pointer")) {
      this.deduce(pattern.element, actual.kind === "array" ? actual.element : actual.to, site);
      if (pattern.length?.kind === "name" && actual.kind === "array") {
        this.#set(pattern.length.name.text, constantOf(actual.length, site));
      }
    } else if (pattern.kind === "signature" && actual.kind === "signature") {
      this.deduce(pattern.result, actual.result, site);
      for (const [index, { type, packNames }] of pattern.parameters.entries()) {
        for (const parameter of actual.parameters.slice(index, packNames ? undefined : index + 1)) {
          this.deduce(type, parameter, site);
        }
      }
    }
  }

  deduceList(
    patterns: readonly TemplateArgumentSyntax[],
    actuals: readonly TemplateArgument[],
    site: Site,
  ): void {
    for (const [index, pattern] of patterns.entries()) {
      const isPack = pattern.kind === "expansion";
      const single: TypeOrExpression = isPack ? pattern.pattern : pattern;
      for (const actual of actuals.slice(index, isPack ? undefined : index + 1)) {
        if (single.kind === "type") {
          this.deduce(single.type, actual, site);
        }
      }
    }
  }

  #set(name: string, actual: TemplateArgument): void {
    const parameter = this.parameters.find((candidate) => candidate.name === name);
    if (parameter === undefined || this.#explicit.has(parameter)) {
      return;
    }
    const earlier = this.#args.get(parameter) ?? [];
    this.#args.set(
      parameter,
      parameter.isPack || earlier.length === 0 ? [...earlier, actual] : earlier,
    );
  }

  /** A scope in which the parameters have their arguments, or undefined if one has none. */
  complete(outer: Scope, site: Site): { scope: Scope; args: TemplateArgument[] } | undefined {
    const scope = new Scope("block", outer);
    const all: TemplateArgument[] = [];
    for (const parameter of this.parameters) {
      const { name, fallback, isPack } = parameter;
      const args =
        this.#args.get(parameter) ??
        resolveTemplateArguments(fallback ? [fallback] : [], scope, site.span);
      const fits = args.every(
        (argument) => (argument.kind === "constant") === (parameter.type !== undefined),
      );
      const entities = fits
        ? args.map((argument) => entityFor(parameter, argument, scope, site))
        : undefined;
      const entity: Entity | undefined = isPack
        ? entities && { kind: "pack", entities }
        : entities?.[0];
      if (entity === undefined) {
        return undefined;
      }
      scope.define(name ?? "", entity);
      all.push(...args);
    }
    return { scope, args: all };
  }
}

function entityFor(
  { type }: TemplateParameter,
  argument: TemplateArgument,
  scope: Scope,
  site: Site,
): Entity {
  if (argument.kind !== "constant") {
    return { kind: "type", type: argument };
  }
  const declared = resolveType(type ?? { kind: "auto" }, scope, site.span);
  return { kind: "value", operand: convert(argument.value, declared, site) };
}

/** The template arguments of a type, or of its base that has the template's name. */
function argumentsOf(type: TemplateArgument, templateName: string): readonly TemplateArgument[] {
  if (type.kind === "class") {
    const inherited = type.bases
      .map((base) => argumentsOf(base, templateName))
      .find((args) => args.length > 0);
    return (type.name === templateName ? undefined : inherited) ?? type.origin?.args ?? [];
  }
  return type.kind === "library" || type.kind === "halide" ? (type.args ?? []) : [];
}
