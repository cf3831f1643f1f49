// From preprocessed tokens to the syntax tree, or to a diagnostic at the first syntax error.

import { nth } from "../../../ir/assert.ts";
import { refuse } from "../../../ir/diagnostic.ts";
import type { Token } from "../../../preprocessor/tokens.ts";
import { LIMITS, refuseLimit } from "../../limits.ts";
import type { Parse, SyntaxNode } from "../../tree.ts";
import type { Statement } from "./ast.ts";
import { disguise } from "./disguise.ts";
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
  const { root, error, tooDeep } = parse(source.text, LIMITS.nesting);
  if (tooDeep !== undefined) {
    refuseLimit(
      reader.first(tooDeep).span,
      "The code is nested too deeply",
      LIMITS.nesting,
      "levels",
    );
  }
  if (error !== undefined) {
    refuseSyntax(reader, error);
  }
  return readBody(reader, reader.child(nth(root.children, 0), "body"));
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
  const endsOperand = last.kind !== "punctuator" || [")", "]", "}"].includes(last.text);
  if (endsOperand && next !== last && next.startsLine && next.kind === "name") {
    refuseMissing(";", last);
  }
  const text = last.text || next.text;
  return refuse("syntax", last.span, `This is not valid C++: there is a mistake near "${text}".`);
}
