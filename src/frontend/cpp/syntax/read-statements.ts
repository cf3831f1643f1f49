// Reads statements. What a statement's head declares goes into a block around it.

import { childIn, childOfType, namedChildren, type SyntaxNode } from "../../tree.ts";
import type { Expression, Handler, Statement } from "./ast.ts";
import { readDeclaration, readTargets } from "./read-declarations.ts";
import { readExpression } from "./read-expressions.ts";
import { readDeclarator, readParameter, readType } from "./read-types.ts";
import type { Reader } from "./reader.ts";

/** Reads the children of a block, namespace or class. */
export function readBody(reader: Reader, node: SyntaxNode): Statement[] {
  return namedChildren(node).flatMap((child) => readStatements(reader, child));
}

/** Reads a statement that has a scope of its own. */
export function readStatement(reader: Reader, node: SyntaxNode): Statement {
  const isBlock = node.type === "compound_statement";
  const body = isBlock ? readBody(reader, node) : readStatements(reader, node);
  return { kind: "block", body, span: reader.span(node) };
}

/** A declaration gives one statement for each name that it declares. */
export function readStatements(reader: Reader, node: SyntaxNode): Statement[] {
  const span = reader.span(node);
  const optional = (child: SyntaxNode | undefined): Expression | undefined =>
    child && readExpression(reader, child);
  switch (node.type) {
    case "compound_statement":
      return [readStatement(reader, node)];
    case "expression_statement": {
      const expression = optional(namedChildren(node)[0]);
      return expression ? [{ kind: "expression", expression, span }] : [];
    }
    case "init_statement":
      return readBody(reader, node);
    case "if_statement":
      return [readIf(reader, node)];
    case "switch_statement":
      return [readSwitch(reader, node)];
    case "while_statement":
    case "do_statement":
    case "for_statement":
      return [readLoop(reader, node)];
    case "for_range_loop":
      return [readRangeFor(reader, node)];
    case "return_statement":
      return [{ kind: "return", value: optional(namedChildren(node)[0]), span }];
    case "throw_statement":
      return [{ kind: "throw", value: optional(namedChildren(node)[0]), span }];
    case "break_statement":
      return [{ kind: "break", span }];
    case "continue_statement":
      return [{ kind: "continue", span }];
    case "try_statement": {
      const body = readStatement(reader, reader.child(node, "body"));
      const clauses = node.children.filter((child) => child.type === "catch_clause");
      const handlers = clauses.map((clause) => readHandler(reader, clause));
      return [{ kind: "try", body, handlers, span }];
    }
    case "goto_statement":
    case "labeled_statement":
      return reader.unsupported(node, "goto, with its labels,");
    default:
      return readDeclaration(reader, node);
  }
}

function after(setup: readonly Statement[], statement: Statement): Statement {
  return setup.length === 0
    ? statement
    : { kind: "block", body: [...setup, statement], span: statement.span };
}

/** Reads `(setup; value)`, where the value may itself be a declaration. */
function readHead(reader: Reader, node: SyntaxNode): { setup: Statement[]; value: Expression } {
  const clause = reader.child(node, "condition");
  const initializer = childIn(clause, "initializer");
  const setup = initializer ? readStatements(reader, initializer) : [];
  const value = reader.child(clause, "value");
  if (value.type !== "declaration") {
    return { setup, value: readExpression(reader, value) };
  }
  const [variable] = readDeclaration(reader, value);
  if (variable?.kind !== "variable") {
    return reader.unsupported(value, "This condition");
  }
  const { name, span } = variable;
  return { setup: [...setup, variable], value: { kind: "name", name, span } };
}

function readIf(reader: Reader, node: SyntaxNode): Statement {
  const { setup, value } = readHead(reader, node);
  const alternative = childIn(node, "alternative");
  return after(setup, {
    kind: "if",
    condition: value,
    ifTrue: readStatement(reader, reader.child(node, "consequence")),
    ifFalse: alternative && readStatement(reader, reader.lastChild(alternative)),
    span: reader.span(node),
  });
}

function readSwitch(reader: Reader, node: SyntaxNode): Statement {
  const { setup, value } = readHead(reader, node);
  const cases: { value?: Expression; start: number }[] = [];
  const body: Statement[] = [];
  for (const child of namedChildren(reader.child(node, "body"))) {
    const isCase = child.type === "case_statement";
    if (isCase) {
      const label = childIn(child, "value");
      cases.push({ value: label && readExpression(reader, label), start: body.length });
    }
    for (const part of isCase ? namedChildren(child) : [child]) {
      body.push(...(part.field === "value" ? [] : readStatements(reader, part)));
    }
  }
  return after(setup, { kind: "switch", value, cases, body, span: reader.span(node) });
}

function readSetup(reader: Reader, node: SyntaxNode): Statement[] {
  const setup = childIn(node, "initializer");
  if (setup === undefined) {
    return [];
  }
  return setup.type === "declaration" || setup.type === "init_statement"
    ? readStatements(reader, setup)
    : [{ kind: "expression", expression: readExpression(reader, setup), span: reader.span(setup) }];
}

function readLoop(reader: Reader, node: SyntaxNode): Statement {
  const head = childIn(node, "condition");
  const condition = head?.type === "condition_clause" ? reader.child(head, "value") : head;
  const step = childIn(node, "update");
  return after(readSetup(reader, node), {
    kind: "loop",
    condition: condition && readExpression(reader, condition),
    step: step && readExpression(reader, step),
    body: readStatement(reader, reader.child(node, "body")),
    testsFirst: node.type !== "do_statement",
    span: reader.span(node),
  });
}

function readRangeFor(reader: Reader, node: SyntaxNode): Statement {
  const base = readType(reader, reader.child(node, "type"));
  const { type, target } = readDeclarator(reader, base, reader.child(node, "declarator"));
  return after(readSetup(reader, node), {
    kind: "rangeFor",
    names: readTargets(reader, target ?? node),
    type,
    range: readExpression(reader, reader.child(node, "right")),
    body: readStatement(reader, reader.child(node, "body")),
    span: reader.span(node),
  });
}

function readHandler(reader: Reader, clause: SyntaxNode): Handler {
  const parameter = childOfType(reader.child(clause, "parameters"), "parameter_declaration");
  return {
    parameter: parameter && readParameter(reader, parameter),
    body: readStatement(reader, reader.child(clause, "body")),
  };
}
