// The two macros that depend on where they stand. They are replaced after all the others.

import { defined } from "../ir/assert.ts";
import type { SourceFile, Span } from "../ir/source.ts";
import { withPlainSpaces } from "./clean.ts";
import type { Token } from "./tokens.ts";

/** The line of each offset. */
function lineNumbers(text: string): Uint32Array {
  let line = 1;
  return new Uint32Array(text.length).map((_, offset) => (text[offset] === "\n" ? line++ : line));
}

/** Replaces `__FILE__` and `__LINE__`. */
export function replacePositions(
  tokens: readonly Token[],
  files: ReadonlyMap<number, SourceFile>,
): Token[] {
  const lines = new Map<number, Uint32Array>();
  function lineAt({ file, start }: Span): number | undefined {
    const known = lines.get(file) ?? lineNumbers(withPlainSpaces(defined(files.get(file)).text));
    lines.set(file, known);
    return known[start];
  }
  return tokens.map((token) => {
    const { file } = token.span;
    if (token.text === "__LINE__") {
      return { ...token, kind: "number", text: String(lineAt(token.span)) };
    }
    return token.text === "__FILE__"
      ? { ...token, kind: "string", text: JSON.stringify(defined(files.get(file)).name) }
      : token;
  });
}
