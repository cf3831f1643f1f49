// Edits to a source's text that keep its lines, indentation and line endings.

import type { Language } from "../../frontend/frontend.ts";
import type { SourceFile, Span } from "../../ir/source.ts";

export interface Edit extends Span {
  readonly text: string;
}

const COMMENTS_AND_STRINGS: Readonly<Record<Language, RegExp>> = {
  cpp: /\/\/[^\r\n]*|\/\*.*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\[^\n][^'\n]*|[^'\\\n])'/gs,
  python: /#[^\r\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/gs,
};

export function contains(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

export function keyOf({ file, start, end }: Span): string {
  return `${file}:${start}:${end}`;
}

export class SourceText {
  readonly text: string;
  /** The text at the same offsets, with spaces in place of comments. */
  readonly code: string;
  readonly #newline: string;
  readonly #uses = new Map<string, Span[]>();

  constructor(
    { text }: SourceFile,
    readonly file: number,
    language: Language,
  ) {
    this.text = text;
    this.code = text.replace(COMMENTS_AND_STRINGS[language], (match) =>
      /^["']/.test(match) ? match : match.replace(/[^\r\n]/g, " "),
    );
    this.#newline = text.includes("\r\n") ? "\r\n" : "\n";
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  /** Where the line after that of the offset starts, or else the end of the text. */
  nextLine(offset: number): number {
    return this.text.indexOf("\n", offset) + 1 || this.text.length;
  }

  indentOf({ start }: Span): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(start), start))?.[0] ?? "";
  }

  startsLine({ start }: Span): boolean {
    return this.text.slice(this.lineStart(start), start).trim() === "";
  }

  /** Whether at most a comment follows on its last line, and that comment ends there. */
  endsLine({ end }: Span): boolean {
    const next = this.nextLine(end);
    const opensComment = /\/\*(?!.*\*\/)/.test(this.text.slice(end, next));
    return this.code.slice(end, next).trim() === "" && !opensComment;
  }

  ownsLines(span: Span): boolean {
    return this.startsLine(span) && this.endsLine(span);
  }

  /** The code that comes before a span, up to its last token. */
  codeBefore({ start }: Span): string {
    return this.code.slice(0, start).trimEnd();
  }

  insertAt(offset: number, lines: readonly string[], indent: string): Edit {
    const joined = lines.map((line) => (line && indent + line) + this.#newline).join("");
    const rest = offset < this.text.length ? indent : "";
    const text = offset === this.lineStart(offset) ? joined : this.#newline + joined + rest;
    return { file: this.file, start: offset, end: offset, text };
  }

  insertBefore(span: Span, lines: readonly string[]): Edit {
    const offset = this.startsLine(span) ? this.lineStart(span.start) : span.start;
    return this.insertAt(offset, lines, this.indentOf(span));
  }

  insertAfter(span: Span, lines: readonly string[]): Edit {
    const offset = this.endsLine(span) ? this.nextLine(span.end) : span.end;
    return this.insertAt(offset, lines, this.indentOf(span));
  }

  /** Puts braces around the one statement of an `if` or a loop, and more lines inside them. */
  extendArm(span: Span, lines: readonly string[], step: string): Edit[] {
    const head = this.codeBefore(span).length;
    const indent = this.indentOf({ ...span, start: head });
    // Nothing may be added to a line of the preprocessor's.
    const opening =
      this.code[this.lineStart(head) + indent.length] === "#" ? this.nextLine(head) : head;
    const inside = lines.map((line) => line && step + line);
    const offset = this.endsLine(span) ? this.nextLine(span.end) : span.end;
    return [
      {
        file: this.file,
        start: opening,
        end: opening,
        text: opening === head ? " {" : `${indent}{${this.#newline}`,
      },
      this.insertAt(offset, [...inside, "}"], indent),
    ];
  }

  /** Where a name stands as a word of the code, outside a string that it fills. */
  usesOf(name: string): Span[] {
    const uses =
      this.#uses.get(name) ??
      [...this.code.matchAll(/[\p{ID_Continue}"']+/gu)]
        .filter(([word]) => word === name)
        .map(({ index }) => ({ file: this.file, start: index, end: index + name.length }));
    this.#uses.set(name, uses);
    return uses;
  }

  /** A span that owns its lines goes with them, and with the line comments just above. */
  remove(span: Span): Edit {
    if (!this.ownsLines(span)) {
      const kept = this.startsLine(span)
        ? span.start
        : this.text.slice(0, span.start).trimEnd().length;
      return { ...span, start: kept, text: "" };
    }
    let start = this.lineStart(span.start);
    while (start > 0 && this.#isCommentLine(this.lineStart(start - 1), start)) {
      start = this.lineStart(start - 1);
    }
    return { file: this.file, start, end: this.nextLine(span.end), text: "" };
  }

  #isCommentLine(start: number, end: number): boolean {
    return /^\s*(\/\/|#)/.test(this.text.slice(start, end)) && !this.code.slice(start, end).trim();
  }
}

function inOrder(edits: readonly Edit[], file: number): Edit[] {
  return edits
    .filter((edit) => edit.file === file)
    .sort((a, b) => a.start - b.start || a.end - b.end);
}

/** The edits must not overlap. Insertions at one place keep their order. */
export function applyEdits(files: readonly SourceFile[], edits: readonly Edit[]): SourceFile[] {
  return files.map(({ name, text }, file) => {
    let [result, position] = ["", 0];
    for (const edit of inOrder(edits, file)) {
      result += text.slice(position, edit.start) + edit.text;
      position = edit.end;
    }
    return { name, text: result + text.slice(position) };
  });
}

/** Where a span of the edited text was before. What an edit wrote was at that edit's place. */
export function spanBefore(edits: readonly Edit[], span: Span): Span {
  const before = (offset: number): number => {
    let growth = 0;
    for (const { start, end, text } of inOrder(edits, span.file)) {
      if (offset < start + growth + text.length) {
        return Math.min(offset - growth, start);
      }
      growth += text.length - (end - start);
    }
    return offset - growth;
  };
  return { file: span.file, start: before(span.start), end: before(span.end) };
}
