// Reads declarations: of variables, functions, classes, enums, aliases, templates and namespaces.

import { childIn, childOfType, childrenIn, namedChildren, type SyntaxNode } from "../../tree.ts";
import type {
  FunctionSyntax,
  Initializer,
  Name,
  Statement,
  TemplateParameter,
  TypeSyntax,
} from "./ast.ts";
import { readExpression, readInitializer } from "./read-expressions.ts";
import { readBody, readStatement, readStatements } from "./read-statements.ts";
import { readDeclarator, readName, readParameter, readTagName, readType } from "./read-types.ts";
import type { Reader } from "./reader.ts";

export function readDeclaration(reader: Reader, node: SyntaxNode): Statement[] {
  const span = reader.span(node);
  switch (node.type) {
    case "declaration":
    case "field_declaration":
    case "function_definition":
    case "type_definition":
      return readDeclarators(reader, node);
    case "class_specifier":
    case "struct_specifier":
    case "union_specifier":
      return [readClass(reader, node)];
    case "enum_specifier":
      return childIn(node, "body") ? [readEnum(reader, node)] : [];
    case "alias_declaration": {
      const name = readName(reader, reader.child(node, "name"));
      return [{ kind: "alias", name, type: readType(reader, reader.child(node, "type")), span }];
    }
    case "template_declaration": {
      const list = namedChildren(reader.child(node, "parameters"));
      const parameters = list.map((parameter) => readTemplateParameter(reader, parameter));
      const declarations = readDeclaration(reader, reader.lastChild(node));
      return declarations.map((declaration) => ({
        kind: "template",
        parameters,
        declaration,
        span,
      }));
    }
    case "namespace_definition": {
      const name = childIn(node, "name");
      const path = name ? reader.text(name).split("::") : [];
      const body = readBody(reader, reader.child(node, "body"));
      const isInline = childOfType(node, "inline") !== undefined;
      return [{ kind: "namespace", path, isInline, body, span }];
    }
    case "linkage_specification": {
      const body = reader.child(node, "body");
      return body.type === "declaration_list"
        ? readBody(reader, body)
        : readStatements(reader, body);
    }
    case "namespace_alias_definition": {
      const as = reader.text(reader.child(node, "name"));
      return [{ kind: "using", as, name: readName(reader, reader.lastChild(node)), span }];
    }
    case "using_declaration": {
      const name = readName(reader, reader.lastChild(node));
      return childOfType(node, "namespace") || childOfType(node, "enum")
        ? [{ kind: "usingNamespace", name, span }]
        : [{ kind: "using", as: name.text, name, span }];
    }
    case "static_assert_declaration": {
      const condition = readExpression(reader, reader.child(node, "condition"));
      const text = childIn(node, "message");
      return [
        { kind: "staticAssert", condition, message: text && readExpression(reader, text), span },
      ];
    }
    case "friend_declaration":
      return readFriend(reader, node);
    // Access is not checked, and templates are instantiated as they are used.
    case "access_specifier":
    case "template_instantiation":
      return [];
    default:
      return reader.unsupported(node);
  }
}

/** Only a friend that is defined on the spot declares anything. */
function readFriend(reader: Reader, node: SyntaxNode): Statement[] {
  const definition = childOfType(node, "function_definition");
  return (definition ? readDeclarators(reader, definition) : []).map((friend) =>
    friend.kind === "function" ? { ...friend, specifiers: new Set(["friend"]) } : friend,
  );
}

export function readTargets(reader: Reader, target: SyntaxNode): Name | Name[] {
  return target.type === "structured_binding_declarator"
    ? namedChildren(target).map((name) => readName(reader, name))
    : readName(reader, target);
}

function readSpecifiers(reader: Reader, node: SyntaxNode): Set<string> {
  const words = node.children.filter(
    ({ type, field }) => field === undefined && /^virtual$|_specifier$|_method_clause$/.test(type),
  );
  return new Set(words.flatMap((word) => reader.names(word)));
}

function readDeclarators(reader: Reader, node: SyntaxNode): Statement[] {
  const bitField = childOfType(node, "bitfield_clause");
  if (bitField !== undefined) {
    reader.unsupported(bitField, "A bit-field");
  }
  const typeNode = childIn(node, "type");
  if (
    typeNode?.type === "union_specifier" &&
    !childIn(typeNode, "name") &&
    !childIn(node, "declarator")
  ) {
    reader.unsupported(typeNode, "An anonymous union");
  }
  const base = typeNode && readType(reader, typeNode);
  const statements = typeNode && childIn(typeNode, "body") ? readDeclaration(reader, typeNode) : [];
  for (const declarator of childrenIn(node, "declarator")) {
    statements.push(...readOneDeclarator(reader, node, base, declarator));
  }
  return statements;
}

/** The initializer that follows a declarator among its parent's children. */
function initializerAfter(
  reader: Reader,
  parent: SyntaxNode,
  declarator: SyntaxNode,
): Initializer | undefined {
  const index = parent.children.indexOf(declarator);
  const [next, value] = parent.children.slice(index + 1, index + 3);
  if (next?.type === "=" && value !== undefined) {
    return { kind: "copy", value: readExpression(reader, value) };
  }
  const isList = next?.type === "argument_list" || next?.type === "initializer_list";
  return isList ? readInitializer(reader, next) : undefined;
}

function readOneDeclarator(
  reader: Reader,
  node: SyntaxNode,
  base: TypeSyntax | undefined,
  outer: SyntaxNode,
): Statement[] {
  const isInitialized = outer.type === "init_declarator";
  const declarator = isInitialized ? reader.child(outer, "declarator") : outer;
  const { type, target = outer } = readDeclarator(reader, base ?? { kind: "void" }, declarator);
  const names = readTargets(reader, target);
  const initializer = initializerAfter(reader, isInitialized ? outer : node, declarator);
  const span = reader.span(childrenIn(node, "declarator").length === 1 ? node : outer);
  if (Array.isArray(names)) {
    return initializer?.kind === "copy"
      ? [{ kind: "bindings", names, type, value: initializer.value, span }]
      : reader.unsupported(node, "A structured binding without =");
  }
  if (node.type === "type_definition") {
    return [{ kind: "alias", name: names, type, span }];
  }
  if (names.text === "operator") {
    return [readFunction(reader, node, names, readConversionType(reader, target), [])];
  }
  if (type.kind === "signature") {
    const { result, parameters, isConst } = type;
    return [{ ...readFunction(reader, node, names, base && result, parameters), isConst }];
  }
  if (node.type === "function_definition") {
    reader.unsupported(node, "A body after something that is not a function");
  }
  const specifiers = readSpecifiers(reader, node);
  return specifiers.has("extern") && initializer === undefined
    ? []
    : [
        {
          kind: "variable",
          name: names,
          type,
          initializer,
          isStatic: specifiers.has("static"),
          span,
        },
      ];
}

function readConversionType(reader: Reader, node: SyntaxNode): TypeSyntax {
  if (node.type !== "operator_cast") {
    return readConversionType(reader, reader.lastChild(node));
  }
  const base = readType(reader, reader.child(node, "type"));
  const { type } = readDeclarator(reader, base, reader.child(node, "declarator"));
  return type.kind === "signature" ? type.result : reader.unsupported(node);
}

function readFunction(
  reader: Reader,
  node: SyntaxNode,
  name: Name,
  result: TypeSyntax | undefined,
  parameters: FunctionSyntax["parameters"],
): FunctionSyntax {
  if (childOfType(node, "try_statement") !== undefined) {
    reader.unsupported(node, "A function-try-block");
  }
  const body = childIn(node, "body");
  if (name.text === "~" && body !== undefined && readBody(reader, body).length > 0) {
    reader.unsupported(reader.child(node, "declarator"), "A destructor that does something");
  }
  const list = childOfType(node, "field_initializer_list");
  const initializers = (list ? namedChildren(list) : []).map((entry) => ({
    name: readName(reader, namedChildren(entry)[0] ?? entry),
    initializer: readInitializer(reader, reader.lastChild(entry)),
  }));
  return {
    kind: "function",
    name,
    result,
    parameters,
    initializers,
    body: body && readStatement(reader, body),
    specifiers: readSpecifiers(reader, node),
    span: reader.span(node),
  };
}

function readClass(reader: Reader, node: SyntaxNode): Statement {
  const clause = childOfType(node, "base_class_clause");
  if (clause && (childOfType(clause, "virtual") || childOfType(clause, "..."))) {
    reader.unsupported(clause, "Virtual or variadic inheritance");
  }
  const bases = (clause ? namedChildren(clause) : []).filter(
    ({ type }) => type !== "access_specifier",
  );
  const body = childIn(node, "body");
  return {
    kind: "class",
    isUnion: node.type === "union_specifier",
    name: readTagName(reader, node),
    bases: bases.map((base) => readName(reader, base)),
    members: body && readBody(reader, body),
    span: reader.span(node),
  };
}

function readEnum(reader: Reader, node: SyntaxNode): Statement {
  const underlying = childIn(node, "base");
  const members = namedChildren(reader.child(node, "body")).map((member) => {
    const value = childIn(member, "value");
    const name = readName(reader, reader.child(member, "name"));
    return { name, value: value && readExpression(reader, value) };
  });
  return {
    kind: "enum",
    name: readTagName(reader, node),
    isScoped: node.children.some(({ type }) => type === "class" || type === "struct"),
    underlying: underlying && readType(reader, underlying),
    members,
    span: reader.span(node),
  };
}

function readTemplateParameter(reader: Reader, node: SyntaxNode): TemplateParameter {
  const isPack = node.type.startsWith("variadic");
  if (node.type === "template_template_parameter_declaration") {
    reader.unsupported(node, "A template template parameter");
  }
  if (!node.type.includes("type_parameter")) {
    const { name, type, fallback } = readParameter(reader, node);
    return {
      name,
      type,
      isPack,
      fallback: fallback && { kind: "expression", expression: fallback },
    };
  }
  const name = namedChildren(node).find(({ field }) => field !== "default_type");
  const fallback = childIn(node, "default_type");
  return {
    name: name && reader.text(name),
    fallback: fallback && { kind: "type", type: readType(reader, fallback) },
    isPack,
  };
}
