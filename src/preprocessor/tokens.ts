// Splits C or C++ text into preprocessing tokens. Comments and line continuations vanish. A
// character that starts no token becomes an `other` token, since a skipped `#if` may hold anything.
// So does a quote that is not closed, with the rest of its line.

import { refuse } from "../ir/diagnostic.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";

const KINDS = ["string", "character", "name", "number", "punctuator", "other"] as const;

export interface Token {
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
  readonly span: Span;
  readonly startsLine: boolean;
  readonly followsSpace: boolean;
}

export interface SourceText {
  readonly text: string;
  readonly file: number;
}

const CONTINUATION = /\\[ \t]*\r?\n/g;

const PATTERNS = {
  newline: /\n/,
  space: /[^\S\n]+|\\[ \t]*\r?\n|\/\/(?:\\\r?\n|[^\n])*|\/\*[\s\S]*?\*\//,
  openComment: /\/\*/,
  string: /R"(?<fence>[^\s()\\]{0,16})\([\s\S]*?\)\k<fence>"|"(?:\\\r?\n|\\.|[^"\\\n])*"/,
  openRawString: /R"[^\s()\\]{0,16}\(/,
  character: /'(?:\\.|[^'\\\n])+'/,
  name: /[\p{ID_Start}_$][\p{ID_Continue}$]*/u,
  number: /\.?\d(?:[eEpP][+-]|'?\w|\.)*/,
  punctuator: /\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||##|::|[-+*/%&|^!=<>]=?|[~?:;,.#()[\]{}]/,
  other: /["'](?:\\\r?\n|[^\r\n])*|[\s\S]/,
};

const TOKEN_PATTERN = Object.entries(PATTERNS)
  .map(([name, pattern]) => `(?<${name}>${pattern.source})`)
  .join("|");

export function tokenize({ text, file }: SourceText): Token[] {
  const tokens: Token[] = [];
  let startsLine = true;
  let followsSpace = false;
  for (const match of text.matchAll(new RegExp(TOKEN_PATTERN, "gu"))) {
    const span = { file, start: match.index, end: match.index + match[0].length };
    if (match.groups?.openComment !== undefined) {
      refuse("unterminated-comment", span, "This comment never ends. Close it with */.");
    }
    if (match.groups?.openRawString !== undefined) {
      refuse("syntax", span, "This raw string never ends.");
    }
    const kind = KINDS.find((name) => match.groups?.[name] !== undefined);
    if (kind === undefined) {
      startsLine ||= match[0] === "\n";
      followsSpace = true;
      continue;
    }
    const spelling = match[0].startsWith('"') ? match[0].replace(CONTINUATION, "") : match[0];
    tokens.push({ kind, text: spelling, span, startsLine, followsSpace });
    checkLimit("tokens", tokens.length, span, "The file is too long");
    startsLine = false;
    followsSpace = false;
  }
  return tokens;
}

/** The tokens as text, with one space wherever there was any. */
export function spell(tokens: readonly Token[]): string {
  return tokens
    .map((token, index) => (index > 0 && token.followsSpace ? ` ${token.text}` : token.text))
    .join("");
}

/** From the start of one span to the end of another, if they lie that way round in one file. */
export function joinSpans(first: Span, last: Span): Span {
  return first.file === last.file && last.end > first.end ? { ...first, end: last.end } : first;
}
