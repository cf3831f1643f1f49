// Looks up names, and resolves types and template arguments.

import { HalideObject } from "../../../halide/value.ts";
import { unreachable } from "../../../ir/assert.ts";
import type { Span } from "../../../ir/source.ts";
import type {
  Expression,
  Name,
  NamePart,
  Parameter,
  TemplateArgumentSyntax,
  TypeOrExpression,
  TypeSyntax,
} from "../syntax/ast.ts";
import { halideNamespace, instantiateHalide } from "./bridge.ts";
import { describeValue, toArithmetic, typeOf } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import { expand } from "./initializers.ts";
import { fail, type Site } from "./machine.ts";
import { scalarOf } from "./numbers.ts";
import { sampleOf } from "./samples.ts";
import type { Entity, Namespace, Scope } from "./scope.ts";
import {
  AUTO,
  type Constant,
  NUMBER_TYPES,
  pointerTo,
  type TemplateArgument,
  type Type,
  VOID,
} from "./types.ts";
import { refuseNoMember, refuseUndeclared, type Usage } from "./undeclared.ts";
import { Boxed, EnumValue, load, type Value } from "./values.ts";

/**
 * Each meaning of a plain name, innermost first. The library's and Halide's come last, with or
 * without a `using`: a Generator, a snippet and a call with an Expr all see them.
 */
export function* lookupAll(
  name: string,
  scope: Scope,
  span: Span,
  withHeaders = true,
): Generator<Entity> {
  const site = scope.site(span);
  for (let current: Scope | undefined = scope; current; current = current.outer) {
    const own = current.own(name, site);
    if (own !== undefined) {
      yield own;
    }
    if (withHeaders && current.imports.length > 0) {
      yield* current.findImported(name, site);
    }
  }
  const { library, halide } = scope.machine;
  for (const namespace of withHeaders
    ? [library.globals, halideNamespace(halide.root, site)]
    : []) {
    const entity = namespace.find(name, site);
    if (entity !== undefined) {
      yield entity;
    }
  }
}

/** What `type::name` can find. */
export function membersOfType(type: Type, site: Site): Namespace | undefined {
  const named = (find: Namespace["find"]): Namespace => ({ find, names: () => [] });
  switch (type.kind) {
    case "class":
    case "enum":
      return type.scope;
    case "halide":
      return halideNamespace(type.class, site);
    case "library":
      return named((name, at) => type.class.staticMember?.(type, name, at));
    case "string":
      return named((name) => STRING_MEMBERS.get(name)?.());
    case "generator": {
      const root = halideNamespace(site.machine.halide.root, site);
      return named((name, at) => root.find(name, at) ?? { kind: "inherited", name });
    }
    default:
      return undefined;
  }
}

const STRING_MEMBERS: ReadonlyMap<string, () => Entity> = new Map<string, () => Entity>([
  ["npos", () => ({ kind: "value", operand: new Boxed("u64", 2n ** 64n - 1n) })],
  ["size_type", () => ({ kind: "type", type: NUMBER_TYPES.u64 })],
]);

export function namespaceOf(entity: Entity, part: NamePart, site: Site): Namespace {
  const namespace =
    entity.kind === "namespace"
      ? entity.namespace
      : entity.kind === "type"
        ? membersOfType(entity.type, site)
        : undefined;
  return namespace ?? fail(site, "type-mismatch", `${part.text} is not a namespace or a class.`);
}

function globalScope(scope: Scope): Scope {
  return scope.outer === undefined ? scope : globalScope(scope.outer);
}

/** The namespace or class in which a qualified name's last part lies. */
export function resolveQualifiers(
  qualifiers: readonly NamePart[],
  scope: Scope,
): Namespace | undefined {
  let namespace: Namespace | undefined;
  for (const part of qualifiers) {
    const site = scope.site(part.span);
    if (part.text === "") {
      const root = globalScope(scope);
      namespace = {
        find: (name) => lookupAll(name, root, part.span).next().value,
        names: () => root.names(),
      };
      continue;
    }
    // Only a namespace or a type can stand before `::`, so a variable of that name hides nothing.
    const candidates = namespace
      ? [namespace.find(part.text, site)]
      : lookupAll(part.text, scope, part.span);
    let entity: Entity | undefined;
    for (entity of candidates) {
      if (entity?.kind === "namespace" || entity?.kind === "type" || entity?.kind === "template") {
        break;
      }
    }
    entity ??= namespace
      ? refuseNoMember(part, qualifiers, namespace.names(), site)
      : refuseUndeclared(part, scope);
    namespace = namespaceOf(applyArguments(entity, part, scope), part, site);
  }
  return namespace;
}

/** The entity that a name stands for, before any template arguments. */
export function findEntity(name: Name, scope: Scope, usage?: Usage): Entity {
  const namespace = resolveQualifiers(name.qualifiers, scope);
  const site = scope.site(name.span);
  const entity = namespace
    ? namespace.find(name.text, site)
    : lookupAll(name.text, scope, name.span).next().value;
  if (entity !== undefined) {
    return entity;
  }
  // Halide's classes list their methods only on their objects.
  if (scope.class?.foreignBase?.kind === "halide") {
    return { kind: "inherited", name: name.text };
  }
  return namespace
    ? refuseNoMember(name, name.qualifiers, namespace.names(), site)
    : refuseUndeclared(name, scope, usage);
}

/** A function's template arguments are left for its call. */
export function applyArguments(entity: Entity, part: NamePart, scope: Scope): Entity {
  const site = scope.site(part.span);
  const args = (): TemplateArgument[] =>
    resolveTemplateArguments(part.args ?? [], scope, part.span);
  if (entity.kind === "template") {
    return scope.machine.budget.call(part.span, () => entity.instantiate(args(), site));
  }
  if (part.args === undefined) {
    return entity;
  }
  if (entity.kind === "value" && entity.operand instanceof HalideObject) {
    return { kind: "value", operand: instantiateHalide(entity.operand, args(), site) };
  }
  if (entity.kind !== "type" || entity.type.kind === "generator") {
    return entity;
  }
  const { type } = entity;
  if (type.kind === "halide") {
    const list = args();
    return {
      kind: "type",
      type: { kind: "halide", class: instantiateHalide(type.class, list, site), args: list },
    };
  }
  // Inside a class template, its name is the instance, and still takes other arguments.
  return type.kind === "class" && type.origin !== undefined
    ? applyArguments(type.origin.template, part, scope)
    : fail(site, "type-mismatch", `${part.text} is not a template.`);
}

export function resolveName(name: Name, scope: Scope, usage?: Usage): Entity {
  return applyArguments(findEntity(name, scope, usage), name, scope);
}

/** Evaluates an expression that C++ would evaluate as it compiles. */
export function evaluateConstant(expression: Expression, scope: Scope): Value {
  return load(compileExpression(expression, scope)(scope.routine.frame));
}

export function constantOf(value: Value, site: Site): Constant {
  if (value === null) {
    return { kind: "constant", value, integer: 0 };
  }
  const number =
    toArithmetic(value, site) ??
    fail(
      site,
      "type-mismatch",
      `This must be an integer constant, not ${describeValue(value, site)}.`,
    );
  return {
    kind: "constant",
    value: value instanceof EnumValue ? value : number,
    integer: Math.trunc(Number(scalarOf(number))),
  };
}

export function resolveLength(length: Expression, value: Value, scope: Scope): number {
  const site = scope.site(length.span);
  const { integer } = constantOf(value, site);
  return integer >= 0
    ? integer
    : fail(site, "out-of-bounds", `An array cannot have ${integer} elements.`);
}

export function resolveType(syntax: TypeSyntax, scope: Scope, span: Span): Type {
  const resolve = (inner: TypeSyntax): Type => resolveType(inner, scope, span);
  switch (syntax.kind) {
    case "auto":
      return AUTO;
    case "void":
      return VOID;
    case "number":
      return NUMBER_TYPES[syntax.scalar];
    case "named": {
      const { name } = syntax;
      const entity = resolveTypeName(name, scope);
      return entity.kind === "type"
        ? entity.type
        : fail(scope.site(name.span), "type-mismatch", `${name.text} is not a type.`);
    }
    case "decltype": {
      const { expression } = syntax;
      return typeOf(
        sampleOf(expression, scope) ?? evaluateConstant(expression, scope),
        scope.site(span),
      );
    }
    case "pointer":
      return pointerTo(resolve(syntax.to));
    case "reference":
      return { kind: "reference", to: resolve(syntax.to), isRvalue: syntax.isRvalue };
    case "array": {
      const length =
        syntax.length &&
        resolveLength(syntax.length, evaluateConstant(syntax.length, scope), scope);
      return { kind: "array", element: resolve(syntax.element), length };
    }
    case "signature":
      return {
        kind: "signature",
        result: resolve(syntax.result),
        parameters: syntax.parameters.flatMap((parameter) =>
          resolveParameter(parameter, scope, span),
        ),
      };
    default:
      return unreachable(syntax);
  }
}

/** A member may have its type's name, as in `Type Type;`, and the type is then the outer meaning. */
function resolveTypeName(name: Name, scope: Scope): Entity {
  for (const entity of name.qualifiers.length === 0 ? lookupAll(name.text, scope, name.span) : []) {
    if (entity.kind === "type" || entity.kind === "template") {
      return applyArguments(entity, name, scope);
    }
  }
  return resolveName(name, scope);
}

/** One type, or several for a pack. An array parameter is a pointer. */
export function resolveParameter({ type, packNames }: Parameter, scope: Scope, span: Span): Type[] {
  const resolve = (syntax: TypeSyntax, inner: Scope): Type => {
    const adjusted: TypeSyntax =
      syntax.kind === "array" ? { kind: "pointer", to: syntax.element } : syntax;
    const resolved = resolveType(adjusted, inner, span);
    return resolved.kind === "array" ? pointerTo(resolved.element) : resolved;
  };
  return packNames
    ? expand({ kind: "expansion", pattern: type, names: packNames, span }, scope, resolve)
    : [resolve(type, scope)];
}

/** `N`, `N[1]` and `f(N)` read as types, though they may be values. */
function asExpression(type: TypeSyntax, scope: Scope): Expression | undefined {
  if (type.kind === "named") {
    const { name } = type;
    return resolveName(name, scope).kind === "type"
      ? undefined
      : { kind: "name", name, span: name.span };
  }
  const inner =
    type.kind === "array" ? type.element : type.kind === "signature" ? type.result : undefined;
  const head = inner && asExpression(inner, scope);
  if (head === undefined) {
    return undefined;
  }
  if (type.kind === "array") {
    return type.length && { kind: "index", object: head, index: type.length, span: head.span };
  }
  const parameters = type.kind === "signature" ? type.parameters : [];
  const args = parameters.flatMap((parameter) => asExpression(parameter.type, scope) ?? []);
  return args.length === parameters.length
    ? { kind: "call", callee: head, args, span: head.span }
    : undefined;
}

/** Says whether syntax that could be either is a type or an expression. */
export function disambiguate(syntax: TypeOrExpression, scope: Scope): TypeOrExpression {
  const expression = syntax.kind === "type" ? asExpression(syntax.type, scope) : undefined;
  return expression === undefined ? syntax : { kind: "expression", expression };
}

export function resolveTemplateArguments(
  args: readonly TemplateArgumentSyntax[],
  scope: Scope,
  span: Span,
): TemplateArgument[] {
  const resolve = (syntax: TypeOrExpression, inner: Scope): TemplateArgument => {
    // Resolving a name twice would double the work at each level of nested templates.
    const entity =
      syntax.kind === "type" && syntax.type.kind === "named"
        ? resolveName(syntax.type.name, inner)
        : undefined;
    if (entity?.kind === "type") {
      return entity.type;
    }
    const argument = disambiguate(syntax, inner);
    return argument.kind === "type"
      ? resolveType(argument.type, inner, span)
      : constantOf(
          evaluateConstant(argument.expression, inner),
          inner.site(argument.expression.span),
        );
  };
  return args.flatMap((argument) =>
    argument.kind === "expansion" ? expand(argument, scope, resolve) : resolve(argument, scope),
  );
}
