// Makes a saved or pasted text fit for a parser. The result is as long as the text, and every
// character that stays keeps its offset.

import { refuse } from "../ir/diagnostic.ts";
import { checkLimit, LIMITS } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";

/** Non-breaking, typographic and zero-width spaces, marks of direction, and the byte-order mark. */
const ODD_SPACE = /[\u00a0\u1680\u2000-\u200b\u200e\u200f\u202f\u205f\u2060\u3000\ufeff]/g;
/** On a line of its own, with a language and its attributes, or at the very end of the text. */
const MARKDOWN_FENCE = /^[ \t]*(?:```[^\r\n]*|~~~+[\w+ \t-]*)$|```(?=\s*(?![\s\S]))/gm;
const MISREAD_UTF16_MARK = "\ufffd\ufffd";

const CURLY_QUOTES: ReadonlyMap<string, string> = new Map([
  ["\u201c", '"'],
  ["\u201d", '"'],
  ["\u201e", '"'],
  ["\u2018", "'"],
  ["\u2019", "'"],
]);

/** A carriage return stays only where a line feed follows it. */
export function withPlainSpaces(text: string): string {
  return text.replace(ODD_SPACE, " ").replace(/\r(?!\n)/g, "\n");
}

/** Turns odd spaces and Markdown fences into plain spaces. */
export function cleanSource(text: string, file: number): string {
  const { most } = LIMITS.sourceLength;
  checkLimit("sourceLength", text.length, { file, start: most, end: most }, "The file is too long");
  if (text.startsWith(MISREAD_UTF16_MARK) || text.slice(0, 2).includes("\0")) {
    refuse("syntax", { file, start: 0, end: 1 }, "This file seems to be UTF-16. Save it as UTF-8.");
  }
  return withPlainSpaces(text).replace(MARKDOWN_FENCE, (fence) => " ".repeat(fence.length));
}

function refuseIfCurlyQuote(text: string, span: Span): void {
  const offset = text.search(/[\u2018\u2019\u201c-\u201e]/);
  const curly = text.charAt(offset);
  const straight = CURLY_QUOTES.get(curly);
  if (straight !== undefined) {
    const quote = { ...span, start: span.start + offset, end: span.start + offset + 1 };
    const message = `${curly} is a curly quote, as word processors write them. Use ${straight} instead.`;
    const fix = { title: `Replace with ${straight}`, span: quote, replacement: straight };
    refuse("curly-quote", quote, message, fix);
  }
}

/** Of the text's first character, as in `U+001B`. */
export function codePointName(text: string): string {
  return `U+${(text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

function refuseIfControl(text: string, span: Span): void {
  const offset = text.search(/(?!\s)\p{Cc}/u);
  if (offset >= 0) {
    const code = codePointName(text.charAt(offset));
    refuse(
      "control-character",
      { ...span, start: span.start + offset, end: span.start + offset + 1 },
      `${code} is a control character, as text copied from a terminal may have. Delete it.`,
    );
  }
}

/** For text that does not parse: blames a curly quote or a control character, if it has one. */
export function refuseIfMiscopied(text: string, span: Span): void {
  refuseIfCurlyQuote(text, span);
  refuseIfControl(text, span);
}
