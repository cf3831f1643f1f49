// Compiles the declarations of variables: local, static, global, and structured bindings.

import { HalideObject } from "../../../halide/value.ts";
import type { Span } from "../../../ir/source.ts";
import type { Initializer, Name, StatementOf, TypeSyntax } from "../syntax/ast.ts";
import { construct } from "./construct.ts";
import { bind, copyValue } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import { compileBraces, compileInitializer } from "./initializers.ts";
import { labelled } from "./labels.ts";
import { fail, type Site } from "./machine.ts";
import { elementsOf } from "./members.ts";
import { resolveLength, resolveQualifiers, resolveType } from "./names.ts";
import { type Frame, Scope } from "./scope.ts";
import { AUTO, type Type } from "./types.ts";
import { Instance, load, type Operand, Place, placeOf, Variable } from "./values.ts";

interface VariableSyntax {
  readonly type: TypeSyntax;
  readonly initializer?: Initializer;
  readonly span: Span;
}

/** An array's lengths may differ each time, as in `new int[n]` and GCC's `int row[width]`. */
function compileArrayType(syntax: TypeSyntax, scope: Scope, span: Span): (frame: Frame) => Type {
  if (syntax.kind !== "array") {
    const type = resolveType(syntax, scope, span);
    return () => type;
  }
  const { length } = syntax;
  const element = compileArrayType(syntax.element, scope, span);
  const holdsText = syntax.element.kind === "number" && syntax.element.scalar === "i8";
  const code = length && compileExpression(length, scope);
  return (frame) => ({
    kind: "array",
    element: element(frame),
    holdsText,
    length: length && code && resolveLength(length, load(code(frame)), scope),
  });
}

export function compileVariableInitializer(
  { type, initializer, span }: VariableSyntax,
  scope: Scope,
): (frame: Frame) => Place {
  if (type.kind !== "array") {
    return compileInitializer(resolveType(type, scope, span), initializer, scope, span);
  }
  const site = scope.site(span);
  const arrayType = compileArrayType(type, scope, span);
  const source =
    initializer?.kind === "copy"
      ? compileExpression(initializer.value, scope)
      : compileBraces(initializer?.args ?? [], scope);
  return (frame) => bind(source(frame), arrayType(frame), site);
}

/** Declares a name, and returns what gives it its place. */
function declareVariable(name: Name, scope: Scope): (frame: Frame, place: Place) => void {
  if (name.qualifiers.length > 0) {
    // This defines a static member that its class has declared.
    const owner = resolveQualifiers(name.qualifiers, scope);
    return owner instanceof Scope
      ? (_, operand) => owner.define(name.text, { kind: "value", operand })
      : fail(scope.site(name.span), "unsupported", `${name.text} cannot be defined here.`);
  }
  scope.checkNew(name.text, name.span);
  if (!scope.isLocal) {
    return (_, operand) => scope.define(name.text, { kind: "value", operand }, name.span);
  }
  const slot = scope.defineLocal(name.text);
  return (frame, place) => {
    frame.slots[slot] = place;
  };
}

export function compileVariable(
  variable: StatementOf<"variable">,
  scope: Scope,
): (frame: Frame) => void {
  const { name, type, initializer, isStatic } = variable;
  const site = scope.site(variable.span);
  if (
    initializer?.kind === "copy" &&
    initializer.value.kind === "lambda" &&
    type.kind === "named"
  ) {
    return compileRecursive(variable, scope);
  }
  const owner = resolveQualifiers(name.qualifiers, scope);
  const initialize = compileVariableInitializer(variable, owner instanceof Scope ? owner : scope);
  const store = declareVariable(name, scope);
  const make =
    type.kind === "reference" || type.kind === "number"
      ? initialize
      : (frame: Frame): Place => labelled(initialize(frame), name.text, site);
  let kept: Place | undefined;
  return (frame) => {
    const place = kept ?? make(frame);
    kept = isStatic ? place : undefined;
    store(frame, place);
  };
}

/** In `std::function<...> f = [&] { f(); }`, the variable exists before its value does. */
function compileRecursive(variable: StatementOf<"variable">, scope: Scope): (frame: Frame) => void {
  const site = scope.site(variable.span);
  const type = resolveType(variable.type, scope, variable.span);
  const store = declareVariable(variable.name, scope);
  let initialize: ((frame: Frame) => Place) | undefined;
  return (frame) => {
    const place = new Variable(type, type.kind === "library" ? construct(type, [], site) : null);
    store(frame, place);
    initialize ??= compileInitializer(type, variable.initializer, scope, variable.span);
    place.set(initialize(frame).get());
  };
}

function unpack(source: Operand, count: number, site: Site): Operand[] {
  const value = load(source);
  const parts =
    value instanceof Instance ? [...value.fields.values()] : [...elementsOf(source, site)];
  return parts.length === count
    ? parts
    : fail(
        site,
        "wrong-arguments",
        `This has ${parts.length} parts, but ${count} names are given for them.`,
      );
}

/** Declares the variable of a range-for, or the names of a structured binding. */
export function compileTargets(
  names: Name | readonly Name[],
  syntax: TypeSyntax,
  scope: Scope,
  span: Span,
): (frame: Frame, source: Operand) => void {
  const site = scope.site(span);
  const type = resolveType(syntax, scope, span);
  if ("text" in names) {
    const store = declareVariable(names, scope);
    return (frame, source) => store(frame, bind(source, type, site));
  }
  const stores = names.map((name) => ({ text: name.text, store: declareVariable(name, scope) }));
  return (frame, source) => {
    const isShared = type.kind === "reference" || !(source instanceof Place);
    const parts = unpack(isShared ? source : copyValue(source.get(), site), names.length, site);
    for (const [index, { text, store }] of stores.entries()) {
      const part = parts[index];
      const isOwn = type.kind !== "reference" && load(part) instanceof HalideObject;
      store(frame, isOwn ? labelled(bind(part, AUTO, site), text, site) : placeOf(part));
    }
  };
}
