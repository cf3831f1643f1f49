// Compiles argument lists, pack expansions and the initialisers of variables.

import type { Span } from "../../../ir/source.ts";
import type { Argument, Expansion, Initializer } from "../syntax/ast.ts";
import { construct } from "./construct.ts";
import { bind } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import { fail } from "./machine.ts";
import { lookupAll } from "./names.ts";
import { type Frame, Scope } from "./scope.ts";
import type { Type } from "./types.ts";
import type { Usage } from "./undeclared.ts";
import { Braces, Compound, type Operand, type Place, Variable } from "./values.ts";

/** One scope for each element of the packs among `names`. Undefined if none is a pack. */
export function packScopes(
  names: readonly string[],
  scope: Scope,
  span: Span,
): Scope[] | undefined {
  let scopes: Scope[] | undefined;
  for (const name of names) {
    const [entity] = lookupAll(name, scope, span, false);
    if (entity?.kind !== "pack") {
      continue;
    }
    scopes ??= entity.entities.map(() => new Scope("block", scope));
    if (scopes.length !== entity.entities.length) {
      fail(scope.site(span), "wrong-arguments", "The packs in this expansion differ in length.");
    }
    for (const [index, element] of entity.entities.entries()) {
      scopes[index]?.define(name, element);
    }
  }
  return scopes;
}

export function expand<T, R>(
  { pattern, names, span }: Expansion<T>,
  scope: Scope,
  each: (pattern: T, scope: Scope) => R,
): R[] {
  const scopes =
    packScopes(names, scope, span) ??
    fail(scope.site(span), "syntax", "No pack stands before this `...`.");
  return scopes.map((inner) => each(pattern, inner));
}

export function compileArguments(
  args: readonly Argument[],
  scope: Scope,
  usage?: Usage,
): (frame: Frame) => Operand[] {
  const codes = args.flatMap((argument) =>
    argument.kind === "expansion"
      ? expand(argument, scope, compileExpression)
      : compileExpression(argument, scope, usage),
  );
  return (frame) => codes.map((code) => code(frame));
}

export function compileBraces(items: readonly Argument[], scope: Scope): (frame: Frame) => Braces {
  const designators = items.map((item) => (item.kind === "designated" ? item.name : undefined));
  const values = compileArguments(
    items.map((item) => (item.kind === "designated" ? item.value : item)),
    scope,
  );
  return (frame) => new Braces(values(frame), designators);
}

/** The result makes the place of a variable or field. */
export function compileInitializer(
  type: Type,
  initializer: Initializer | undefined,
  scope: Scope,
  span: Span,
): (frame: Frame) => Place {
  const site = scope.site(span);
  if (initializer?.kind === "copy") {
    const value = compileExpression(initializer.value, scope);
    return (frame) => bind(value(frame), type, site);
  }
  const args = initializer?.args ?? [];
  if ((type.kind === "auto" || type.kind === "reference") && args.length === 1) {
    const values = compileArguments(args, scope);
    return (frame) => bind(values(frame)[0], type, site);
  }
  const given =
    initializer?.kind === "braces" ? compileBraces(args, scope) : compileArguments(args, scope);
  return (frame) => {
    const value = construct(type, given(frame), site);
    return new Variable(
      value instanceof Compound && type.kind !== "pointer" ? value.type : type,
      value,
    );
  };
}
