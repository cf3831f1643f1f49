// The two macros that depend on where they stand. They are replaced after all the others.

import { defined } from "../ir/assert.ts";
import type { SourceFile } from "../ir/source.ts";
import type { Token } from "./tokens.ts";

/** Replaces `__FILE__` and `__LINE__`. */
export function replacePositions(
  tokens: readonly Token[],
  files: ReadonlyMap<number, SourceFile>,
): Token[] {
  const lineEnds = new Map(
    [...files].map(([file, { text }]) => [
      file,
      Array.from(text.matchAll(/\n/g), ({ index }) => index),
    ]),
  );
  return tokens.map((token) => {
    const { file, start } = token.span;
    if (token.text === "__LINE__") {
      const line = defined(lineEnds.get(file)).findLastIndex((end) => end < start) + 2;
      return { ...token, kind: "number", text: String(line) };
    }
    return token.text === "__FILE__"
      ? { ...token, kind: "string", text: JSON.stringify(defined(files.get(file)).name) }
      : token;
  });
}
