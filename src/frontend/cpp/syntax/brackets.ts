// Checks what the parser would report badly: stray characters, and brackets that do not pair up.

import { refuse } from "../../../ir/diagnostic.ts";
import { checkLimit } from "../../../ir/limits.ts";
import { codePointName, refuseIfMiscopied } from "../../../preprocessor/clean.ts";
import type { Token } from "../../../preprocessor/tokens.ts";

const CLOSERS: ReadonlyMap<string, string> = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

export function isCloser(token: Token): boolean {
  return token.text === ")" || token.text === "]" || token.text === "}";
}

function refuseInvalid({ text, span }: Token): never {
  refuseIfMiscopied(text, span);
  if (/^["']/.test(text)) {
    refuse("syntax", span, `This literal has no closing ${text.charAt(0)}.`);
  }
  const code = codePointName(text);
  return refuse("syntax", span, `The character ${text} (${code}) has no meaning in C++.`);
}

/** Maps the index of each opening bracket to that of its closing one. */
export function pairBrackets(tokens: readonly Token[]): Map<number, number> {
  const invalid = tokens.find((token) => token.kind === "other" || token.text.startsWith("#"));
  if (invalid !== undefined) {
    refuseInvalid(invalid);
  }
  const pairs = new Map<number, number>();
  const open: (readonly [number, Token])[] = [];
  for (const [index, token] of tokens.entries()) {
    if (CLOSERS.has(token.text)) {
      open.push([index, token]);
      checkLimit("bracketNesting", open.length, token.span, "Brackets are nested too deeply");
    }
    if (isCloser(token)) {
      const [start, opener] = open.pop() ?? [];
      if (
        start === undefined ||
        opener === undefined ||
        (opener.text === "{" && token.text !== "}")
      ) {
        refuse("syntax", token.span, `This "${token.text}" closes nothing.`);
      }
      if (CLOSERS.get(opener.text) !== token.text) {
        refuseUnclosed(opener);
      }
      pairs.set(start, index);
    }
  }
  const unclosed = open.at(-1);
  return unclosed === undefined ? pairs : refuseUnclosed(unclosed[1]);
}

function refuseUnclosed({ text, span }: Token): never {
  return refuse("syntax", span, `This "${text}" has no closing "${CLOSERS.get(text)}".`);
}
