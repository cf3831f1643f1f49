// A program that has been run and traced, and what its text says at a place.

import type { Language, StatementOutline } from "../../frontend/frontend.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import type { Edit, SourceText } from "./text.ts";
import type { Trace } from "./trace.ts";

export interface Program {
  readonly language: Language;
  readonly texts: readonly SourceText[];
  readonly trace: Trace;
  readonly outputs: readonly FuncObject[];
}

/** A variable, a member or an element with a plain index, and then a definition's coordinates. */
const DEFINED_FUNC = {
  cpp: /^(\w+(?:(?:\.|->)\w+|\[(?:[\w\s*]|[-+](?![-+]))+\])*)\s*\([^=;]*\)\s*[-+*/]?=/,
  python: /^(\w+(?:\.\w+|\[[\w\s*+"'-]+\])*)\[[^=]*\]\s*[-+*/]?=/,
} as const;

export function textOf({ texts }: Program, { file }: Span): SourceText {
  return nth(texts, file);
}

export function codeOf(program: Program, span: Span): string {
  return textOf(program, span).code.slice(span.start, span.end);
}

/** The Func that a statement defines, as it is written there. */
export function targetOf({ span }: StatementOutline, program: Program): string | undefined {
  return DEFINED_FUNC[program.language].exec(codeOf(program, span))?.[1];
}

/** Of `self.levels[i]`, it is `levels`. */
export function stemOf(target: string): string {
  return target.replace(/\[.*/s, "").replace(/^.*\W/s, "");
}

/** Whether it is all that follows an `if`, an `else` or a loop's head, in C++ with no braces. */
export function isBareArm(program: Program, span: Span): boolean {
  const head = codeBeforeDirectives(program, span).slice(-8);
  return program.language === "cpp" && /(\)|\belse|\bdo)$/.test(head);
}

/** The edits that make some lines run after a statement. `step` is one level of indentation. */
export function following(
  program: Program,
  span: Span,
  lines: readonly string[],
  step: string,
): Edit[] {
  const text = textOf(program, span);
  if (isBareArm(program, span)) {
    return text.extendArm(span, lines, step);
  }
  const isBesideBrace = !text.startsLine(span) && text.codeBefore(span).endsWith("{");
  const indented = isBesideBrace ? lines.map((line) => line && step + line) : lines;
  return [text.insertAfter(span, indented)];
}

/** The code before a statement, without the preprocessor's lines just above it. */
function codeBeforeDirectives(program: Program, span: Span): string {
  const text = textOf(program, span);
  const code = text.codeBefore(span);
  const start = text.lineStart(code.length);
  return /^\s*#/.test(code.slice(start)) ? codeBeforeDirectives(program, { ...span, start }) : code;
}
