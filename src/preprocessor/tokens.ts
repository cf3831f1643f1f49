// Splits C or C++ text into preprocessing tokens. Comments and line continuations vanish. A
// character that starts no token becomes an `other` token, since a skipped `#if` may hold anything.
// So does a quote that is not closed, with the rest of its line.

import { refuse } from "../ir/diagnostic.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";

export interface Token {
  readonly kind: "string" | "character" | "name" | "number" | "punctuator" | "other";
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

type Lexeme = Token["kind"] | "space" | "newline" | "openComment" | "openRawString";

/** The first that matches wins. The commonest come first, and leave alone what starts a later one. */
const PATTERNS: readonly { readonly kind: Lexeme; readonly pattern: RegExp }[] = [
  { kind: "space", pattern: /[^\S\n]+|\\[ \t]*\r?\n|\/\/(?:\\\r?\n|[^\n])*|\/\*[\s\S]*?\*\//uy },
  { kind: "name", pattern: /(?!R"[^\s()\\]{0,16}\()[\p{ID_Start}_$][\p{ID_Continue}$]*/uy },
  {
    kind: "punctuator",
    pattern:
      /(?!\.\d|\/\*)(?:\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||##|::|[-+*/%&|^!=<>]=?|[~?:;,.#()[\]{}])/uy,
  },
  { kind: "newline", pattern: /\n/uy },
  { kind: "number", pattern: /\.?\d(?:[eEpP][+-]|'?\w|\.)*/uy },
  { kind: "openComment", pattern: /\/\*/uy },
  {
    kind: "string",
    pattern: /R"(?<fence>[^\s()\\]{0,16})\([\s\S]*?\)\k<fence>"|"(?:\\\r?\n|\\.|[^"\\\n])*"/uy,
  },
  { kind: "openRawString", pattern: /R"[^\s()\\]{0,16}\(/uy },
  { kind: "character", pattern: /'(?:\\.|[^'\\\n])+'/uy },
  { kind: "other", pattern: /["'](?:\\\r?\n|[^\r\n])*|[\s\S]/uy },
];

function scan(text: string, start: number): { kind: Lexeme; end: number } {
  for (const { kind, pattern } of PATTERNS) {
    pattern.lastIndex = start;
    if (pattern.test(text)) {
      return { kind, end: pattern.lastIndex };
    }
  }
  throw new Error("no pattern matches, not even the last");
}

export function tokenize({ text, file }: SourceText): Token[] {
  const tokens: Token[] = [];
  let startsLine = true;
  let followsSpace = false;
  for (let start = 0; start < text.length; ) {
    const { kind, end } = scan(text, start);
    const span = { file, start, end };
    start = end;
    if (kind === "openComment") {
      refuse("unterminated-comment", span, "This comment never ends. Close it with */.");
    }
    if (kind === "openRawString") {
      refuse("syntax", span, "This raw string never ends.");
    }
    if (kind === "space" || kind === "newline") {
      startsLine ||= kind === "newline";
      followsSpace = true;
      continue;
    }
    const written = text.slice(span.start, end);
    const spelling = written[0] === '"' ? written.replace(CONTINUATION, "") : written;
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
  const { file, start, end } = first;
  return file === last.file && last.end > end ? { file, start, end: last.end } : first;
}
