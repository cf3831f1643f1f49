// Reads expressions.

import type { AssignmentOperator, UnaryOperator } from "../../../halide/protocol.ts";
import { childIn, childOfType, namedChildren, type SyntaxNode } from "../../tree.ts";
import type {
  Argument,
  Capture,
  Expansion,
  Expression,
  Initializer,
  Operator,
  TypeSyntax,
} from "./ast.ts";
import { readCharacter, readNumber, readString } from "./literals.ts";
import { readStatement } from "./read-statements.ts";
import { readName, readSignature, readType, readTypeOrExpression } from "./read-types.ts";
import type { Reader } from "./reader.ts";

const CASTS = ["static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"];

export function readExpression(reader: Reader, node: SyntaxNode): Expression {
  const span = reader.span(node);
  const read = (field: string): Expression => readExpression(reader, reader.child(node, field));
  const operator = (): string => reader.text(reader.child(node, "operator"));
  switch (node.type) {
    case "number_literal": {
      const token = reader.first(node);
      const literal = token.kind === "number" ? readNumber(token) : readCharacter(token);
      return { kind: "number", ...literal, span };
    }
    case "true":
    case "false":
      return { kind: "number", type: "bool", value: Number(node.type === "true"), span };
    case "string_literal":
    case "concatenated_string":
      return readStrings(reader, node);
    case "null":
      return { kind: "nullptr", span };
    case "this":
      return { kind: "this", span };
    case "identifier":
    case "qualified_identifier":
    case "template_function":
      return { kind: "name", name: readName(reader, node), span };
    case "parenthesized_expression":
      return readExpression(reader, reader.lastChild(node));
    case "unary_expression":
    case "pointer_expression": {
      // An operator with no text is the hint that disguise.ts added.
      const text = operator() as UnaryOperator | "*" | "&" | "";
      const operand = read("argument");
      return text === "" ? operand : { kind: "unary", operator: text, operand, span };
    }
    case "update_expression": {
      const isPrefix = node.children[0]?.field === "operator";
      const text = operator() as "++" | "--";
      return { kind: "step", operator: text, isPrefix, operand: read("argument"), span };
    }
    case "binary_expression":
    case "comma_expression": {
      const text = node.type === "comma_expression" ? "," : (operator() as Operator);
      return { kind: "binary", operator: text, left: read("left"), right: read("right"), span };
    }
    case "assignment_expression": {
      const text = operator() as AssignmentOperator;
      return { kind: "assign", operator: text, target: read("left"), value: read("right"), span };
    }
    case "conditional_expression": {
      const [condition, ifTrue] = [read("condition"), read("consequence")];
      return { kind: "conditional", condition, ifTrue, ifFalse: read("alternative"), span };
    }
    case "call_expression":
      return readCall(reader, node);
    case "subscript_expression": {
      const indices = reader.child(node, "indices");
      if (namedChildren(indices).length !== 1) {
        reader.unsupported(indices, "A subscript without exactly one index");
      }
      const index = readExpression(reader, reader.lastChild(indices));
      return { kind: "index", object: read("argument"), index, span };
    }
    case "field_expression": {
      const name = readName(reader, reader.child(node, "field"));
      return { kind: "member", object: read("argument"), name, isArrow: operator() === "->", span };
    }
    case "cast_expression": {
      const type = readType(reader, reader.child(node, "type"));
      return { kind: "cast", type, operand: read("value"), isDynamic: false, span };
    }
    case "compound_literal_expression": {
      if (reader.first(node).text === "") {
        return readExpression(reader, reader.child(node, "value"));
      }
      const type = readType(reader, reader.child(node, "type"));
      const initializer = readInitializer(reader, reader.child(node, "value"));
      return { kind: "construct", type, initializer, span };
    }
    case "initializer_list":
      return { kind: "braces", items: readArguments(reader, node), span };
    case "initializer_pair":
      return readDesignated(reader, node);
    case "new_expression":
      return readNew(reader, node);
    case "delete_expression": {
      // Memory is collected, and no destructor has a body.
      const operand = readExpression(reader, reader.lastChild(node));
      return { kind: "cast", type: { kind: "void" }, operand, isDynamic: false, span };
    }
    case "sizeof_expression":
      return childOfType(node, "...") === undefined
        ? { kind: "sizeof", operand: readTypeOrExpression(reader, reader.lastChild(node)), span }
        : { kind: "packSize", name: readName(reader, reader.lastChild(node)), span };
    case "fold_expression":
      return readFold(reader, node);
    case "lambda_expression":
      return readLambda(reader, node);
    default:
      return reader.unsupported(node);
  }
}

function readStrings(reader: Reader, node: SyntaxNode): Expression {
  const parts = reader.tokens(node).map((token) => {
    return token.kind === "string"
      ? readString(token)
      : reader.unsupported(node, `The name ${token.text} beside a string`);
  });
  return { kind: "string", value: parts.join(""), span: reader.span(node) };
}

function expansionOf(reader: Reader, node: SyntaxNode): Expansion<Expression> {
  const pattern = readExpression(reader, node);
  return { kind: "expansion", pattern, names: reader.names(node), span: pattern.span };
}

function readArguments(reader: Reader, list: SyntaxNode): Argument[] {
  return namedChildren(list).map((node) =>
    node.type === "parameter_pack_expansion"
      ? expansionOf(reader, reader.child(node, "pattern"))
      : readExpression(reader, node),
  );
}

/** Reads a list in parentheses or braces. */
export function readInitializer(reader: Reader, list: SyntaxNode): Initializer {
  const kind = list.type === "argument_list" ? "parentheses" : "braces";
  return { kind, args: readArguments(reader, list) };
}

function readCall(reader: Reader, node: SyntaxNode): Expression {
  const span = reader.span(node);
  const target = reader.child(node, "function");
  const args = readArguments(reader, reader.child(node, "arguments"));
  if (["primitive_type", "sized_type_specifier", "decltype"].includes(target.type)) {
    const type = readType(reader, target);
    return { kind: "construct", type, initializer: { kind: "parentheses", args }, span };
  }
  const callee = readExpression(reader, target);
  if (callee.kind !== "name" || !CASTS.includes(callee.name.text)) {
    return { kind: "call", callee, args, span };
  }
  const [to] = callee.name.args ?? [];
  const [operand] = args;
  if (to?.kind !== "type" || operand === undefined || operand.kind === "expansion" || args[1]) {
    return reader.unsupported(node, `A ${callee.name.text} without one type and one value`);
  }
  return {
    kind: "cast",
    type: to.type,
    operand,
    isDynamic: callee.name.text === "dynamic_cast",
    span,
  };
}

function readDesignated(reader: Reader, node: SyntaxNode): Expression {
  const designator = reader.child(node, "designator");
  if (designator.type !== "field_designator" || namedChildren(node).length !== 2) {
    reader.unsupported(node, "This designator");
  }
  const name = reader.text(reader.lastChild(designator));
  const value = readExpression(reader, reader.child(node, "value"));
  return { kind: "designated", name, value, span: reader.span(node) };
}

function readNew(reader: Reader, node: SyntaxNode): Expression {
  const declarator = childIn(node, "declarator");
  if (childIn(node, "placement") || (declarator && childOfType(declarator, "new_declarator"))) {
    reader.unsupported(node, "This form of new");
  }
  const element = readType(reader, reader.child(node, "type"));
  const length = declarator && readExpression(reader, reader.child(declarator, "length"));
  const type: TypeSyntax = length ? { kind: "array", element, length } : element;
  const args = childIn(node, "arguments");
  const initializer = args && readInitializer(reader, args);
  return { kind: "new", type, initializer, span: reader.span(node) };
}

function readFold(reader: Reader, node: SyntaxNode): Expression {
  const operator = reader.text(reader.child(node, "operator"));
  if (/^(?:[-+*/%&|^]|<<|>>)?=$/.test(operator)) {
    reader.unsupported(node, `A fold over ${operator}`);
  }
  return {
    kind: "fold",
    operator: operator as Operator | ",",
    isLeftFold: reader.child(node, "left").type === "...",
    sides: namedChildren(node).map((side) => expansionOf(reader, side)),
    span: reader.span(node),
  };
}

function readCaptures(reader: Reader, list: SyntaxNode): Capture[] {
  const captures: Capture[] = [];
  for (const [index, node] of list.children.entries()) {
    if (node.type === "identifier") {
      const isReference = list.children[index - 1]?.type === "&";
      captures.push({ name: reader.text(node), isReference });
    } else if (node.type === "lambda_capture_initializer") {
      captures.push({
        name: reader.text(reader.child(node, "left")),
        isReference: childOfType(node, "&") !== undefined,
        value: readExpression(reader, reader.child(node, "right")),
      });
    } else if (node.type === "*") {
      reader.unsupported(list, "Capturing *this");
    }
  }
  return captures;
}

function readLambda(reader: Reader, node: SyntaxNode): Expression {
  if (childIn(node, "template_parameters") !== undefined) {
    reader.unsupported(node, "A lambda with template parameters");
  }
  const span = reader.span(node);
  const list = reader.child(node, "captures");
  const body = reader.child(node, "body");
  const declarator = childIn(node, "declarator");
  const signature = declarator && readSignature(reader, { kind: "auto" }, declarator);
  const byDefault = childOfType(list, "lambda_default_capture");
  return {
    kind: "lambda",
    function: {
      kind: "function",
      name: { text: "the lambda", span, qualifiers: [] },
      result: signature?.result ?? { kind: "auto" },
      parameters: signature?.parameters ?? [],
      initializers: [],
      body: readStatement(reader, body),
      specifiers: new Set(),
      span,
    },
    captures: readCaptures(reader, list),
    copiesByDefault: byDefault !== undefined && reader.text(byDefault) === "=",
    names: reader.names(body),
    span,
  };
}
