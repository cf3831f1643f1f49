// A program that has been run and traced, and what its text says at a place.

import type { Language, StatementOutline } from "../../frontend/frontend.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import type { SourceText } from "./text.ts";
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

/** In C++: whether it is all that follows an `if`, an `else` or a loop's head. */
export function isBareArm(program: Program, span: Span): boolean {
  return /(\)|\belse|\bdo)$/.test(textOf(program, span).codeBefore(span).slice(-8));
}
