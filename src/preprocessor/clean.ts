// Makes a saved or pasted text fit for a parser. The result is as long as the text, and every
// character that stays keeps its offset.

import { refuse } from "../ir/diagnostic.ts";
import { checkLimit, LIMITS } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";

/** Non-breaking, typographic and zero-width spaces, and the byte-order mark. */
const ODD_SPACE = /[\u00a0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]/g;
const MARKDOWN_FENCE = /^[ \t]*(?:```+|~~~+)[\w+ \t-]*$/gm;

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
  return withPlainSpaces(text).replace(MARKDOWN_FENCE, (fence) => " ".repeat(fence.length));
}

/** For text outside strings and comments: refuses it if it starts with a curly quote. */
export function refuseIfCurlyQuote(text: string, span: Span): void {
  const curly = text.charAt(0);
  const straight = CURLY_QUOTES.get(curly);
  if (straight !== undefined) {
    const quote = { ...span, end: span.start + 1 };
    const message = `${curly} is a curly quote, as word processors write them. Use ${straight} instead.`;
    const fix = { title: `Replace with ${straight}`, span: quote, replacement: straight };
    refuse("curly-quote", quote, message, fix);
  }
}
