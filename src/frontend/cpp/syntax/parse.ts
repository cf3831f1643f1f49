// From preprocessed tokens to the syntax tree, or to a diagnostic at the first syntax error.

import { nth } from "../../../ir/assert.ts";
import { refuse } from "../../../ir/diagnostic.ts";
import type { Token } from "../../../preprocessor/tokens.ts";
import type { Parse, SyntaxNode, SyntaxTree } from "../../tree.ts";
import type { Statement } from "./ast.ts";
import { type Disguise, disguise } from "./disguise.ts";
import { readBody } from "./read-statements.ts";
import { Reader } from "./reader.ts";
import type { BuiltInTypes } from "./type-names.ts";

export function parseProgram(
  tokens: readonly Token[],
  types: BuiltInTypes,
  parse: Parse,
): Statement[] {
  const source = disguise(tokens, types);
  if (source.tokens.length === 0) {
    return [];
  }
  const reader = new Reader(source);
  const parseText = (text: string): SyntaxTree =>
    parse(text, (offset) => reader.tokenAt(offset).span);
  const { root, error } = parseText(source.text);
  if (error !== undefined) {
    refuseIfUnsupported(source, error);
    const unended = error.isMissing ? undefined : findUnendedLine(source, error, parseText);
    return unended === undefined ? refuseSyntax(reader, error) : refuseMissing(";", unended);
  }
  return readBody(reader, reader.child(nth(root.children, 0), "body"));
}

/** How many characters of the parsed text may lie between a forgotten `;` and the error that it causes. */
const ERROR_DISTANCE = 8;

/** Valid C++ that the grammar, or our spelling of it, lacks. */
const UNPARSED: ReadonlyMap<string, string> = new Map([
  ["typeid", "typeid is not supported. To compare types, use std::is_same or type_of<T>()."],
  [".*", "A pointer to a member is not supported. Use a lambda."],
  ["->*", "A pointer to a member is not supported. Use a lambda."],
]);

function refuseIfUnsupported({ tokens, offsets }: Disguise, error: SyntaxNode): void {
  for (const [index, { text, span }] of tokens.entries()) {
    const offset = nth(offsets, index);
    const isNear = offset >= error.start - ERROR_DISTANCE && offset <= error.end;
    const message = UNPARSED.get(text) ?? UNPARSED.get(text + tokens[index + 1]?.text);
    if (isNear && message !== undefined) {
      refuse("unsupported", span, message);
    }
  }
}

/** The last token of a line near the error, if a `;` after it gets the parser past that error. */
function findUnendedLine(
  { text, tokens, offsets }: Disguise,
  error: SyntaxNode,
  parse: (text: string) => SyntaxTree,
): Token | undefined {
  const index = tokens.findIndex(
    ({ startsLine }, at) =>
      startsLine &&
      nth(offsets, at) >= error.start - ERROR_DISTANCE &&
      !/^[;{}]$/.test(tokens[at - 1]?.text ?? ";"),
  );
  const offset = offsets[index];
  if (offset === undefined || offset > error.end + ERROR_DISTANCE) {
    return undefined;
  }
  const next = parse(`${text.slice(0, offset)};${text.slice(offset)}`).error;
  return next === undefined || next.start > error.end + ERROR_DISTANCE
    ? tokens[index - 1]
    : undefined;
}

function refuseMissing(text: string, previous: Token): never {
  const span = { ...previous.span, start: previous.span.end };
  const fix = { title: `Insert "${text}"`, span, replacement: text };
  return refuse("syntax", previous.span, `Expected "${text}" after "${previous.text}".`, fix);
}

function refuseSyntax(reader: Reader, error: SyntaxNode): never {
  if (error.isMissing) {
    const previous = reader.tokenAt(error.start - 1);
    return error.isNamed || error.type === "::"
      ? refuse("syntax", previous.span, `Something is missing after "${previous.text}".`)
      : refuseMissing(error.type, previous);
  }
  const last = reader.tokenAt(error.end - 1);
  const next = reader.tokenAt(error.end + 1);
  const text = last.text || next.text;
  return refuse("syntax", last.span, `This is not valid C++: there is a mistake near "${text}".`);
}
