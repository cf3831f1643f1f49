// Finds syntax errors, among them the faults of indentation that the parser lets pass.

import { refuse } from "../../../ir/diagnostic.ts";
import type { Span } from "../../../ir/source.ts";
import { refuseIfMiscopied, withPlainSpaces } from "../../../preprocessor/clean.ts";
import type { SyntaxNode, SyntaxTree } from "../../tree.ts";
import { partsOf } from "./source.ts";

function spanOf({ start, end }: SyntaxNode): Span {
  return { file: 0, start, end };
}

function refuseIfSpaceAfterBackslash(error: SyntaxNode, text: string): void {
  const [ending] = /^\\[ \t]+(?=\r?\n)/.exec(withPlainSpaces(text.slice(error.start))) ?? [];
  if (ending !== undefined) {
    const span = { file: 0, start: error.start, end: error.start + ending.length };
    const message = "A space follows this backslash, so it does not continue the line.";
    refuse("syntax", span, message, { title: "Delete the space", span, replacement: "\\" });
  }
}

function refuseError(error: SyntaxNode, text: string): never {
  const rest = text.slice(error.start, error.end);
  // A string that a curly quote was meant to close fails at its start.
  const line = text.slice(error.start).split("\n", 1).join("");
  refuseIfMiscopied(/^["']/.test(rest) ? line : rest, spanOf(error));
  refuseIfSpaceAfterBackslash(error, text);
  if (error.isMissing) {
    refuse(
      "syntax",
      spanOf(error),
      error.isNamed ? "Something is missing here." : `Expected "${error.type}" here.`,
    );
  }
  const near = rest.split(/\r?\n/, 1).join("").slice(0, 40);
  return refuse(
    "syntax",
    spanOf(error),
    `This is not valid Python: there is a mistake in or after "${near}".`,
  );
}

/** The width of the space before a statement that starts its line. */
function indentOf(node: SyntaxNode, text: string): number | undefined {
  let start = node.start;
  while (/[^\S\r\n]|[\u200b\u200e\u200f\u2060]/.test(text.charAt(start - 1))) {
    start--;
  }
  const space = text.slice(start, node.start).replace(/[\ufeff\u200b\u200e\u200f\u2060]/g, "");
  const startsLine = /^[\r\n]?$/.test(text.charAt(start - 1));
  return startsLine ? space.replaceAll("\t", " ".repeat(8)).length : undefined;
}

/** A selection of indented code often starts at its first word, and not at the margin. */
function hasLostFirstIndent([first, ...others]: readonly SyntaxNode[], text: string): boolean {
  return (
    first !== undefined &&
    indentOf(first, text) === 0 &&
    !text.slice(first.start, first.end).includes("\n") &&
    others.length > 1 &&
    others.every((other) => indentOf(other, text) !== 0)
  );
}

function checkBlocks(node: SyntaxNode, text: string): void {
  if (node.type === "block" || node.type === "module") {
    const statements = partsOf(node);
    if (statements.length === 0 && node.type === "block") {
      refuse("syntax", spanOf(node), "An indented block must follow this line.");
    }
    const all = statements.filter((statement) => indentOf(statement, text) !== undefined);
    const leading = node.type === "module" && hasLostFirstIndent(all, text) ? all.slice(1) : all;
    const indent = leading[0] && indentOf(leading[0], text);
    const stray = leading.find((statement) => indentOf(statement, text) !== indent);
    if (stray !== undefined) {
      const isAfterFirst = node.type === "module" && stray === all[1];
      const advice = isAfterFirst
        ? " If the first line lost its indent in a paste, put it back."
        : "";
      const message = `This line is not indented like the others of its block.${advice}`;
      refuse("syntax", spanOf(stray), message);
    }
  }
  for (const child of node.children) {
    checkBlocks(child, text);
  }
}

export function checkSyntax({ root, error }: SyntaxTree, text: string): void {
  if (error !== undefined) {
    refuseError(error, text);
  }
  checkBlocks(root, text);
}
