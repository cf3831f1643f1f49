// Messages about the user's program.

import { linesOf, positionAt, type SourceFile, type Span } from "./source.ts";

/** An edit that resolves a diagnostic. */
export interface Fix {
  readonly title: string;
  readonly span: Span;
  readonly replacement: string;
}

export interface Diagnostic {
  readonly severity: "error" | "warning" | "note";
  /** Stable and in kebab case, such as `threads-without-blocks`. */
  readonly code: string;
  /** Uses the user's names, says why, and says what to write instead. */
  readonly message: string;
  readonly span: Span;
  readonly fix?: Fix;
}

/** Carries an error diagnostic out of a phase. Any other exception is our bug. */
export class DiagnosticError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

export function refuse(code: string, span: Span, message: string, fix?: Fix): never {
  throw new DiagnosticError({ severity: "error", code, message, span, fix });
}

/** Formats as a C compiler does: position and message, then the source line and a caret. */
export function formatDiagnostic(diagnostic: Diagnostic, files: readonly SourceFile[]): string {
  const { severity, message, span } = diagnostic;
  const { name, text } = files[span.file] ?? { name: "<input>", text: "" };
  const { line, column } = positionAt(text, span.start);
  const sourceLine = (linesOf(text)[line - 1] ?? "").trimEnd();
  const indent = sourceLine.slice(0, column - 1).replace(/[^\t]/g, " ");
  return `${name}:${line}:${column}: ${severity}: ${message}\n${sourceLine}\n${indent}^`;
}
