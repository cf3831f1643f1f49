// `def`, `lambda` and `class`. Type annotations are never evaluated.

import { nth } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { childIn, type SyntaxNode } from "../../tree.ts";
import { PyClass } from "../runtime/classes.ts";
import { unsupported } from "../runtime/errors.ts";
import { call, type Parameter, PyFunction } from "../runtime/functions.ts";
import { toText } from "../runtime/text.ts";
import type { PyValue, Site } from "../runtime/values.ts";
import { compileExpression, compileRepeated } from "./expressions.ts";
import { Scope } from "./scope.ts";
import { type Evaluate, type Execute, field, hasToken, partsOf, type Source } from "./source.ts";
import { compileBlock } from "./statements.ts";

/** No program can spell these names. They are what a bare `super()` needs. */
const OWN_CLASS = "<class>";
const FIRST_ARGUMENT = "<self>";

export function superArguments(scope: Scope): PyValue[] {
  return [scope.find(OWN_CLASS) ?? null, scope.find(FIRST_ARGUMENT) ?? null];
}

function compileParameters(
  list: SyntaxNode | undefined,
  source: Source,
): (scope: Scope) => Parameter[] {
  const makers: ((scope: Scope) => Parameter)[] = [];
  let kind: Parameter["kind"] = "plain";
  for (const node of list === undefined ? [] : partsOf(list)) {
    const text = source.textOf(
      node.type === "identifier" || node.type.includes("splat") ? node : (partsOf(node)[0] ?? node),
    );
    const name = text.replace(/^\**\s*/, "");
    const value = childIn(node, "value");
    const fallback = value === undefined ? undefined : compileExpression(value, source);
    const starred = text.startsWith("**") ? "keywords" : "rest";
    const own = text.startsWith("*") ? starred : kind;
    if (!node.type.endsWith("separator")) {
      makers.push((scope) => ({ name, kind: own, fallback: fallback?.(scope) }));
    }
    kind = text.startsWith("*") ? "keywordOnly" : kind;
  }
  return (scope) => makers.map((make) => make(scope));
}

function compileBody(node: SyntaxNode, source: Source): Evaluate {
  if (node.type === "lambda") {
    return compileRepeated(field(node, "body"), source);
  }
  const block = compileBlock(field(node, "body"), source);
  return (scope) => {
    const jump = block(scope);
    return typeof jump === "object" ? jump.returned : null;
  };
}

export function compileFunction(node: SyntaxNode, source: Source): Evaluate {
  if (hasToken(node, "async")) {
    return source.refusal(node, "async");
  }
  const name = node.type === "lambda" ? "lambda" : source.textOf(field(node, "name"));
  const makeParameters = compileParameters(childIn(node, "parameters"), source);
  const body = compileBody(node, source);
  return (outer) => {
    const parameters = makeParameters(outer);
    const closure = outer.enclosing;
    return new PyFunction(name, parameters, (values, site) => {
      const scope = new Scope("function", closure);
      for (const [index, parameter] of parameters.entries()) {
        scope.set(parameter.name, values[index] ?? null);
      }
      if (outer.kind === "class") {
        scope.set(FIRST_ARGUMENT, values[0] ?? null);
      }
      return site.runtime.budget.call(site.span, () => body(scope));
    });
  };
}

function toBase(value: PyValue, site: Site): PyClass {
  return value instanceof PyClass && value.hooks.construct === undefined
    ? value
    : unsupported(
        site,
        `Deriving a class from ${toText(value, site)}`,
        "Hold one in an attribute instead.",
      );
}

function compileClass(node: SyntaxNode, source: Source): Evaluate {
  const nameNode = field(node, "name");
  const site = source.site(nameNode);
  const list = childIn(node, "superclasses");
  const bases = (list === undefined ? [] : partsOf(list)).map((base) =>
    compileExpression(base, source),
  );
  const body = compileBlock(field(node, "body"), source);
  return (outer) => {
    const parents = bases.map((base) => toBase(base(outer), site));
    const cell = new Scope("function", outer.enclosing);
    const scope = new Scope("class", cell);
    body(scope);
    const type = new PyClass(source.textOf(nameNode), parents, scope.variables);
    site.runtime.budget.step(site.span, (10 + type.lineage.length) * OBJECT_STEPS);
    cell.set(OWN_CLASS, type);
    type.lineage
      .find((ancestor) => ancestor.hooks.derive !== undefined)
      ?.hooks.derive?.(type, site);
    return type;
  };
}

/** A function or class, with any decorators. */
export function compileDefinition(statement: SyntaxNode, source: Source): Execute {
  const node = childIn(statement, "definition") ?? statement;
  const name = source.textOf(field(node, "name"));
  const make =
    node.type === "class_definition" ? compileClass(node, source) : compileFunction(node, source);
  const decorators = statement.children
    .filter((child) => child.type === "decorator")
    .map((child) => ({
      site: source.site(child),
      value: compileExpression(nth(partsOf(child), 0), source),
    }));
  return (scope) => {
    const wrappers = decorators.map(({ site, value }) => ({ site, wrapper: value(scope) }));
    scope.set(
      name,
      wrappers.reduceRight(
        (wrapped, { site, wrapper }) => call(wrapper, [wrapped], site),
        make(scope),
      ),
    );
    return undefined;
  };
}
