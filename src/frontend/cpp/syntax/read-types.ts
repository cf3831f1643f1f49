// Reads names, types and declarators.

import type { ScalarType } from "../../../ir/type.ts";
import { childIn, childOfType, namedChildren, type SyntaxNode } from "../../tree.ts";
import type {
  Name,
  Parameter,
  TemplateArgumentSyntax,
  TypeOrExpression,
  TypeSyntax,
} from "./ast.ts";
import { readExpression } from "./read-expressions.ts";
import type { Reader } from "./reader.ts";

export function readName(reader: Reader, node: SyntaxNode): Name {
  const span = reader.span(node);
  switch (node.type) {
    case "identifier":
    case "field_identifier":
    case "type_identifier":
    case "namespace_identifier":
    case "operator_name":
      return { text: reader.text(node), span, qualifiers: [] };
    case "operator_cast":
      return { text: "operator", span, qualifiers: [] };
    case "destructor_name":
      return { text: "~", span, qualifiers: [] };
    case "template_type":
    case "template_function":
    case "template_method": {
      const args = namedChildren(reader.child(node, "arguments"));
      const { text, span, qualifiers } = readName(reader, reader.child(node, "name"));
      return { text, span, qualifiers, args: args.map((arg) => readTemplateArgument(reader, arg)) };
    }
    case "qualified_identifier":
    case "nested_namespace_specifier": {
      const name = readName(reader, reader.lastChild(node));
      const [first, second] = namedChildren(node);
      const scope = first && second ? readName(reader, first) : { text: "", span };
      return { ...name, qualifiers: [scope, ...name.qualifiers] };
    }
    default:
      return reader.unsupported(node, `The name ${reader.text(node)}`);
  }
}

function readTemplateArgument(reader: Reader, node: SyntaxNode): TemplateArgumentSyntax {
  if (node.type !== "parameter_pack_expansion") {
    return readTypeOrExpression(reader, node);
  }
  const pattern = readTypeOrExpression(reader, reader.child(node, "pattern"));
  return { kind: "expansion", pattern, names: reader.names(node), span: reader.span(node) };
}

export function readTypeOrExpression(reader: Reader, node: SyntaxNode): TypeOrExpression {
  if (node.type === "type_descriptor") {
    return { kind: "type", type: readType(reader, node) };
  }
  const expression = readExpression(reader, node);
  return expression.kind === "name"
    ? { kind: "type", type: { kind: "named", name: expression.name } }
    : { kind: "expression", expression };
}

function builtInType(words: readonly string[]): TypeSyntax {
  const number = (scalar: ScalarType): TypeSyntax => ({ kind: "number", scalar });
  const has = (word: string): boolean => words.includes(word);
  if (has("void")) {
    return { kind: "void" };
  }
  if (has("bool") || has("float") || has("double")) {
    return number(has("bool") ? "bool" : has("float") ? "f32" : "f64");
  }
  const bits = has("char") ? 8 : has("short") ? 16 : has("long") ? 64 : 32;
  return number(`${has("unsigned") ? "u" : "i"}${bits}`);
}

/** An unnamed class or enum gets a name that no program can write. */
export function readTagName(reader: Reader, node: SyntaxNode): Name {
  const name = childIn(node, "name");
  return name === undefined
    ? { text: `(unnamed ${node.start})`, span: reader.first(node).span, qualifiers: [] }
    : readName(reader, name);
}

export function readType(reader: Reader, node: SyntaxNode): TypeSyntax {
  switch (node.type) {
    case "type_descriptor":
      return readDeclared(reader, node).type;
    case "primitive_type":
    case "sized_type_specifier":
      return builtInType(reader.names(node));
    case "placeholder_type_specifier":
      return { kind: "auto" };
    case "decltype":
      return { kind: "decltype", expression: readExpression(reader, reader.lastChild(node)) };
    case "dependent_type":
      return readType(reader, reader.lastChild(node));
    case "class_specifier":
    case "struct_specifier":
    case "union_specifier":
    case "enum_specifier":
      return { kind: "named", name: readTagName(reader, node) };
    default:
      return { kind: "named", name: readName(reader, node) };
  }
}

interface Declared {
  readonly type: TypeSyntax;
  /** A name or a structured binding. Undefined if the declarator is abstract. */
  readonly target?: SyntaxNode;
}

/** Reads a node that has a type and at most one declarator. */
function readDeclared(reader: Reader, node: SyntaxNode): Declared {
  const base = readType(reader, reader.child(node, "type"));
  return readDeclarator(reader, base, childIn(node, "declarator"));
}

export function readDeclarator(reader: Reader, base: TypeSyntax, node?: SyntaxNode): Declared {
  if (node === undefined) {
    return { type: base };
  }
  const inner = childIn(node, "declarator");
  switch (node.type.replace("abstract_", "")) {
    case "pointer_declarator":
      return readDeclarator(reader, { kind: "pointer", to: base }, inner);
    case "reference_declarator": {
      const isRvalue = childOfType(node, "&&") !== undefined;
      const type: TypeSyntax = { kind: "reference", to: base, isRvalue };
      return readDeclarator(reader, type, namedChildren(node).at(-1));
    }
    case "array_declarator": {
      const size = childIn(node, "size");
      const length = size && readExpression(reader, size);
      return readDeclarator(reader, { kind: "array", element: base, length }, inner);
    }
    case "function_declarator":
      return readDeclarator(reader, readSignature(reader, base, node), inner);
    case "parenthesized_declarator":
    case "variadic_declarator":
      return readDeclarator(reader, base, namedChildren(node).at(-1));
    default:
      return { type: base, target: node };
  }
}

export function readSignature(
  reader: Reader,
  leading: TypeSyntax,
  node: SyntaxNode,
): TypeSyntax & { kind: "signature" } {
  const trailing = childOfType(node, "trailing_return_type");
  const result = trailing ? readType(reader, reader.lastChild(trailing)) : leading;
  const list = reader.child(node, "parameters");
  if (childOfType(list, "...") !== undefined) {
    reader.unsupported(list, "A C-style variadic function");
  }
  const parameters = namedChildren(list).map((parameter) => readParameter(reader, parameter));
  return {
    kind: "signature",
    // Deducing the result from the body gives the same type.
    result: result.kind === "decltype" ? { kind: "auto" } : result,
    parameters: parameters.filter(({ type }) => type.kind !== "void"),
    isConst: childOfType(node, "type_qualifier") !== undefined,
  };
}

export function readParameter(reader: Reader, node: SyntaxNode): Parameter {
  const { type, target } = readDeclared(reader, node);
  const fallback = childIn(node, "default_value");
  const isPack = node.type === "variadic_parameter_declaration";
  return {
    name: target && reader.text(target),
    type,
    fallback: fallback && readExpression(reader, fallback),
    packNames: isPack ? reader.names(reader.child(node, "type")) : undefined,
  };
}
