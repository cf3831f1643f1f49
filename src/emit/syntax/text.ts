// Puts any text, users' names included, into comments and string literals, where it stays text.

import type { Writer } from "../../ir/listing.ts";
import type { Origin } from "../../ir/stmt.ts";
import { type Doc, fill, wrapWords } from "./doc.ts";

const STRING_PIECE_WIDTH = 68;

/** Text with none of these is safe as it stands, in a comment or in a string. */
const NEEDS_CARE = /[^ -~]|["\\?*]/;

const ESCAPES: ReadonlyMap<string, string> = new Map([
  ["\\", "\\\\"],
  ['"', '\\"'],
  ["\n", "\\n"],
  ["\t", "\\t"],
]);

/** One line that can neither end a comment nor, by a backslash or its trigraph, extend it. */
export function commentText(text: string): string {
  if (!NEEDS_CARE.test(text)) {
    return text.trim();
  }
  return text
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")
    .replace(/\\(?=\s|$)/g, "\\.")
    .replace(/\?(?=\?)/g, "? ")
    .replace(/\*(?=\/)|\/(?=\*)/g, "$& ")
    .trim();
}

export function writeComment(writer: Writer, origin: Origin | undefined, text: string): void {
  for (const line of wrapWords(commentText(text), writer.margin + "// ".length)) {
    writer.line(origin, `// ${line}`.trimEnd());
  }
}

function octalBytes(character: string): string {
  const bytes = [...new TextEncoder().encode(character)];
  return bytes.map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** The inside of a string literal, in ASCII and free of trigraphs. */
export function escapeString(text: string): string {
  if (!NEEDS_CARE.test(text)) {
    return text;
  }
  return text
    .replace(/[^ -~]|["\\]/gu, (character) => ESCAPES.get(character) ?? octalBytes(character))
    .replace(/(?<=\?)\?/g, "\\?");
}

export function stringLiteral(text: string): string {
  return `"${escapeString(text)}"`;
}

/** Cuts an escaped string at spaces into adjacent literals, so that a long one can be wrapped. */
export function wrappableString(escaped: string): Doc {
  const pieces: string[] = [];
  let piece = "";
  for (const word of escaped.split(/(?<= )(?!PRI|")/)) {
    if (piece !== "" && piece.length + word.length > STRING_PIECE_WIDTH) {
      pieces.push(piece);
      piece = "";
    }
    piece += word;
  }
  return fill([...pieces, piece].map((text) => `"${text}"`));
}
