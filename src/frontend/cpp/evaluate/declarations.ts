// Declares what needs no frame: functions, enums, aliases, templates and namespaces.

import type { Span } from "../../../ir/source.ts";
import type { FunctionSyntax, Statement, StatementOf, TemplateParameter } from "../syntax/ast.ts";
import { ClassTemplate, declareClass } from "./classes.ts";
import { convert, isTrue } from "./convert.ts";
import { labelled } from "./labels.ts";
import { fail } from "./machine.ts";
import {
  evaluateConstant,
  findEntity,
  lookupAll,
  namespaceOf,
  resolveName,
  resolveQualifiers,
  resolveType,
} from "./names.ts";
import { calculate, castNumber, isArithmetic } from "./numbers.ts";
import { observed } from "./observed.ts";
import {
  type Entity,
  newFrame,
  only,
  Routine,
  Scope,
  type Template,
  type UserFunction,
} from "./scope.ts";
import { compileStatement, type Jump } from "./statements.ts";
import { Bindings } from "./templates.ts";
import { type EnumType, NUMBER_TYPES } from "./types.ts";
import { type Arithmetic, EnumValue } from "./values.ts";
import { compileVariableInitializer } from "./variables.ts";

export function declare(statement: Statement, scope: Scope): void {
  const site = scope.site(statement.span);
  switch (statement.kind) {
    case "function":
      declareFunction(statement, undefined, scope);
      break;
    case "class":
      declareClass(statement, scope);
      break;
    case "enum":
      declareEnum(statement, scope);
      break;
    case "alias":
      declareAlias(statement, scope);
      break;
    case "template":
      declareTemplate(statement, scope);
      break;
    case "namespace": {
      const inner = openNamespace(statement.path, scope, statement.span);
      if (statement.isInline && inner !== scope) {
        scope.imports.push(inner);
      }
      runDeclarations(statement.body, inner);
      break;
    }
    case "using":
      declareUsing(statement, scope);
      break;
    case "usingNamespace":
      scope.imports.push(namespaceOf(resolveName(statement.name, scope), statement.name, site));
      break;
    case "staticAssert":
      if (!isTrue(evaluateConstant(statement.condition, scope), site)) {
        const reason = statement.message?.kind === "string" ? `: ${statement.message.value}` : ".";
        fail(site, "assertion-failed", `This static_assert fails${reason}`);
      }
      break;
    default:
      fail(site, "syntax", "Only a declaration can stand here.");
  }
}

function isFreeFunction(statement: Statement): boolean {
  return statement.kind === "template"
    ? isFreeFunction(statement.declaration)
    : statement.kind === "function" && statement.name.qualifiers.length === 0;
}

/** Runs the contents of a namespace. Its functions come first, since a snippet may call them early. */
export function runDeclarations(body: readonly Statement[], scope: Scope): Jump {
  for (const statement of body.filter(isFreeFunction)) {
    declare(statement, scope);
  }
  for (const statement of body.filter((candidate) => !isFreeFunction(candidate))) {
    const run = observed(compileStatement(statement, scope), statement, body, scope);
    const jump = run(scope.routine.frame);
    if (jump !== undefined) {
      return jump;
    }
  }
  return undefined;
}

/** The names of an unnamed namespace go into the one around it. */
export function openNamespace(path: readonly string[], outer: Scope, span: Span): Scope {
  let scope = outer;
  for (const name of path) {
    const known = scope.own(name, scope.site(span));
    if (known?.kind === "namespace" && known.namespace instanceof Scope) {
      scope = known.namespace;
      continue;
    }
    // The program may add to `Halide` and `std`.
    const [builtIn] = scope.outer
      ? scope.findImported(name, scope.site(span))
      : lookupAll(name, scope, span);
    const inner = new Scope("namespace", scope);
    inner.imports.push(...(builtIn?.kind === "namespace" ? [builtIn.namespace] : []));
    scope.define(name, { kind: "namespace", namespace: inner });
    scope = inner;
  }
  return scope;
}

function addOverloads(
  scope: Scope,
  name: string,
  overloads: readonly UserFunction[],
  span: Span,
): void {
  const known = scope.own(name, scope.site(span));
  if (known?.kind === "functions") {
    known.overloads.push(...overloads);
  } else {
    scope.define(name, { kind: "functions", overloads: [...overloads] });
  }
}

function declareUsing({ as, name, span }: StatementOf<"using">, scope: Scope): void {
  const entity = findEntity(name, scope);
  if (entity.kind === "functions") {
    addOverloads(scope, as, entity.overloads, span);
    return;
  }
  // As an import it hides no overload that the scope has or gains.
  scope.imports.unshift(only(as, entity));
}

/** `scope` sees the function's names, and `home` is where its own name goes. */
export function declareFunction(
  syntax: FunctionSyntax,
  templateParameters: readonly TemplateParameter[] | undefined,
  scope: Scope,
  home = ownerOf(syntax, scope),
): void {
  const { text, span, qualifiers } = syntax.name;
  const isMethod = home.kind === "class" && home.class !== undefined;
  const declared: UserFunction = {
    syntax,
    templateParameters,
    scope: qualifiers.length > 0 && scope.kind === "namespace" ? home : scope,
    instances: new Map(),
  };
  if (text === "~") {
    return;
  }
  if (isMethod && syntax.specifiers.has("virtual")) {
    home.class?.virtualMethods.add(text);
  }
  // Copying and assigning field by field is what a class does anyway.
  const isImplicit =
    (syntax.specifiers.has("default") || syntax.specifiers.has("delete")) &&
    (syntax.result === undefined ? syntax.parameters.length > 0 : text === "operator=");
  if (isImplicit) {
    return;
  }
  if (syntax.result === undefined) {
    const owner = isMethod ? home.class : undefined;
    const constructors =
      owner?.name === text
        ? owner.constructors
        : fail(scope.site(span), "syntax", `${text} has no result type.`);
    constructors.push(declared);
  } else if (isMethod && text === "operator") {
    home.class?.conversions.unshift(declared);
  } else if (isMethod && !syntax.specifiers.has("friend")) {
    addOverloads(home, text, [declared], span);
  } else {
    const { functions } = scope.machine;
    functions.set(text, [...(functions.get(text) ?? []), declared]);
    if (!isMethod) {
      addOverloads(home, text, [declared], span);
    }
  }
}

function ownerOf({ name }: FunctionSyntax, scope: Scope): Scope {
  const owner = resolveQualifiers(name.qualifiers, scope) ?? scope;
  return owner instanceof Scope
    ? owner
    : fail(
        scope.site(name.span),
        "unsupported",
        `${name.text} cannot be added to this class or namespace.`,
      );
}

function declareEnum(
  { name, isScoped, underlying, members, span }: StatementOf<"enum">,
  outer: Scope,
): void {
  const base = underlying ? resolveType(underlying, outer, span) : NUMBER_TYPES.i32;
  if (base.kind !== "number") {
    fail(outer.site(span), "type-mismatch", "An enum's underlying type must be an integer.");
  }
  const scope = new Scope("block", outer);
  const type: EnumType = {
    kind: "enum",

    name: name.text,
    isScoped,
    underlying: base.scalar,
    scope,
  };
  outer.define(name.text, { kind: "type", type });
  let next: Arithmetic = 0;
  for (const member of members) {
    const site = scope.site(member.name.span);
    const given = member.value ? convert(evaluateConstant(member.value, scope), base, site) : next;
    const value = castNumber(isArithmetic(given) ? given : next, base.scalar);
    const entity: Entity = { kind: "value", operand: new EnumValue(type, value) };
    for (const home of isScoped ? [scope] : [scope, outer]) {
      home.define(member.name.text, entity);
    }
    next = calculate("+", value, 1, site);
  }
}

function declareAlias({ name, type, span }: StatementOf<"alias">, scope: Scope): void {
  // `typedef struct A A;` and `using Func = Halide::Func;` add no meaning of their own.
  if (
    type.kind === "named" &&
    type.name.text === name.text &&
    type.name.qualifiers.length === 0 &&
    !type.name.args
  ) {
    return;
  }
  const resolve = (): Entity => ({ kind: "type", type: resolveType(type, scope, span) });
  // In a class, an alias may name a type that is not complete yet.
  scope.define(name.text, scope.kind === "class" ? resolve : resolve());
}

/** An alias template or variable template. */
function simpleTemplate(
  name: string,
  parameters: readonly TemplateParameter[],
  outer: Scope,
  make: (scope: Scope) => Entity,
): Template {
  return {
    kind: "template",
    instantiate(args, site) {
      const bindings = new Bindings(parameters);
      const bound = bindings.give(args) ? bindings.complete(outer, site) : undefined;
      return bound
        ? make(bound.scope)
        : fail(site, "wrong-arguments", `These arguments do not fit the template ${name}.`);
    },
  };
}

function declareTemplate(
  { parameters, declaration, span }: StatementOf<"template">,
  scope: Scope,
): void {
  const site = scope.site(span);
  const inner = declaration.kind === "template" ? declaration.declaration : declaration;
  const qualifier = "name" in inner ? inner.name.qualifiers.at(-1) : undefined;
  if (qualifier?.args !== undefined && parameters.length > 0 && "name" in inner) {
    const owner = findEntity(
      { ...qualifier, qualifiers: inner.name.qualifiers.slice(0, -1) },
      scope,
    );
    if (owner instanceof ClassTemplate) {
      owner.addMember(parameters, declaration);
      return;
    }
  }
  if (declaration.kind === "function") {
    declareFunction(
      declaration,
      qualifier?.args && parameters.length === 0 ? undefined : parameters,
      scope,
    );
  } else if (declaration.kind === "class") {
    const known = scope.own(declaration.name.text, site);
    const template =
      known instanceof ClassTemplate ? known : new ClassTemplate(declaration.name.text, scope);
    template.add(parameters, declaration);
    scope.define(declaration.name.text, template);
  } else if (declaration.kind === "alias") {
    const make = (bound: Scope): Entity => ({
      kind: "type",
      type: resolveType(declaration.type, bound, span),
    });
    scope.define(
      declaration.name.text,
      simpleTemplate(declaration.name.text, parameters, scope, make),
    );
  } else if (
    declaration.kind === "variable" &&
    declaration.name.args === undefined &&
    qualifier === undefined
  ) {
    const make = (bound: Scope): Entity => staticVariable(declaration, bound);
    scope.define(
      declaration.name.text,
      simpleTemplate(declaration.name.text, parameters, scope, make),
    );
  } else {
    fail(site, "unsupported", "This kind of template is not supported.");
  }
}

/** Initialises a variable that belongs to no frame. */
export function staticVariable(variable: StatementOf<"variable">, outer: Scope): Entity {
  const scope = new Scope("block", outer, new Routine());
  const place = compileVariableInitializer(variable, scope)(newFrame());
  return { kind: "value", operand: labelled(place, variable.name.text, scope.site(variable.span)) };
}
