// File scope: functions, their prototypes, and the declarations between them.

import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import { declaredParameters, imageFieldsOf, newImageFields } from "../image.ts";
import type { FunctionDefinition, Variable } from "../tree.ts";
import { imageRankOf, quoteType, sameType } from "../types.ts";
import {
  expectStorable,
  isOpaque,
  type NamedDeclarator,
  parseDeclarator,
  parseNamedDeclarator,
  pointerTo,
} from "./declarators.ts";
import type { Parser } from "./parser.ts";
import { parseAttributes, parseSpecifiers, type Specifiers } from "./specifiers.ts";
import { parseBody } from "./statements.ts";
import { parseDeclarations } from "./variables.ts";

/** Gives the functions that have bodies. Errors are left in the parser. */
export function parseFile(parser: Parser): FunctionDefinition[] {
  const defined: FunctionDefinition[] = [];
  while (!parser.cursor.isAtEnd) {
    defined.push(...parser.recovering(() => parseExternal(parser, defined)));
  }
  return defined;
}

function parseExternal(
  parser: Parser,
  defined: readonly FunctionDefinition[],
): FunctionDefinition[] {
  const { cursor } = parser;
  if (cursor.accept(";")) {
    return [];
  }
  const specifiers = parseSpecifiers(parser);
  if (cursor.accept(";")) {
    return [];
  }
  const declarator = parseNamedDeclarator(parser, specifiers);
  if (specifiers.isTypedef || !cursor.at("(")) {
    parseDeclarations(parser, specifiers, declarator, false);
    return [];
  }
  const { name } = declarator;
  const head = parseSignature(parser, specifiers, declarator);
  const definition = declareFunction(parser, name, head);
  if (cursor.accept(";")) {
    return [];
  }
  if (defined.includes(definition)) {
    refuse("redefinition", name.span, `'${name.text}' is already defined.`);
  }
  definition.parameters = head.parameters;
  definition.span = head.span;
  definition.body = parser.scoped(() => {
    for (const variable of declaredParameters(head).filter((parameter) => parameter.name !== "")) {
      parser.bind({ text: variable.name, span: variable.span }, { kind: "variable", variable });
    }
    return parseBody(parser, definition);
  });
  return [definition];
}

function parseSignature(
  parser: Parser,
  specifiers: Specifiers,
  { name, type: result }: NamedDeclarator,
): FunctionDefinition {
  const { cursor } = parser;
  const { isKernel = false } = specifiers;
  cursor.expect("(");
  if (cursor.peek(1).text === ")") {
    cursor.accept("void");
  }
  const parameters = cursor
    .list(")", () => parseParameter(parser, isKernel))
    .flatMap((parameter) => [parameter, ...imageFieldsOf(parameter)]);
  parseAttributes(parser, specifiers);
  if (result.kind === "array" || isOpaque(result) || (isKernel && result.kind !== "void")) {
    refuse("bad-return", name.span, `'${name.text}' cannot return ${quoteType(result)}.`);
  }
  const { requiredGroupSize } = specifiers;
  const { text, span } = name;
  const isBuiltin = parser.isLibrary;
  return { name: text, result, isBuiltin, isKernel, requiredGroupSize, parameters, body: [], span };
}

function parseParameter(parser: Parser, isOfKernel: boolean): Variable {
  const start = parser.cursor.peek().span;
  const declarator = parseDeclarator(parser, parseSpecifiers(parser));
  const name = declarator.name ?? { text: "", span: start };
  const written = declarator.type;
  const isArray = written.kind === "array";
  const type = isArray ? pointerTo({ ...declarator, type: written.element }) : written;
  const rank = imageRankOf(type);
  if (rank === undefined) {
    expectStorable(type, name);
  }
  if (!isArray && (declarator.space ?? "private") !== "private") {
    const message = `'${name.text}' is not a pointer, so it cannot be __${declarator.space}.`;
    refuse("address-space", name.span, message);
  }
  if (isOfKernel && type.kind === "pointer" && type.space === "private") {
    const message = `The kernel's pointer '${name.text}' must be __global, __local or __constant.`;
    refuse("address-space", name.span, message);
  }
  if (isOfKernel && type.kind === "number" && type.scalar === "bool") {
    refuse("kernel-parameter", name.span, "A kernel cannot take a bool. Use uchar.");
  }
  const isConst = rank !== undefined || (!isArray && declarator.isConst === true);
  const imageFields = rank === undefined ? undefined : newImageFields(name.text, rank, name.span);
  return { name: name.text, type, space: "private", isConst, span: name.span, imageFields };
}

/** The function's one identity, which an earlier prototype may have made. */
function declareFunction(
  parser: Parser,
  name: Token,
  head: FunctionDefinition,
): FunctionDefinition {
  const binding = parser.lookUp(name.text);
  if (binding?.kind !== "function") {
    parser.bind(name, { kind: "function", definition: head });
    return head;
  }
  const earlier = binding.definition;
  const agrees =
    sameType(earlier.result, head.result) &&
    earlier.parameters.length === head.parameters.length &&
    earlier.parameters.every(({ type }, index) => sameType(type, nth(head.parameters, index).type));
  if (!agrees) {
    refuse("redefinition", name.span, `'${name.text}' was declared before with other types.`);
  }
  earlier.isKernel ||= head.isKernel;
  earlier.requiredGroupSize ??= head.requiredGroupSize;
  return earlier;
}
