// Source files and positions in them. Offsets count UTF-16 code units.

export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

export interface Span {
  /** Index into the compilation's files. The main file is 0. */
  readonly file: number;
  readonly start: number;
  readonly end: number;
}

/** Both count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function positionAt(text: string, offset: number): Position {
  const lines = linesOf(text.slice(0, offset));
  return { line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
}
