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

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
}
