// A GPU and a CPU schedule often share some directives, which stand outside the `if` that picks one.
// When those are erased, the arms that did not run get a copy, and so mean what they did before.

import { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import { following, isBareArm, type Program, stemOf, textOf } from "./program.ts";
import { contains, type Edit, keyOf } from "./text.ts";
import { type Execution, lineageOf } from "./trace.ts";

/** With its comment, and without the indent of its first line. */
function linesOf(span: Span, program: Program): string[] {
  const source = textOf(program, span);
  const end = source.endsLine(span) ? source.nextLine(span.end) : span.end;
  const indent = source.indentOf(span);
  const lines = source.text.slice(span.start, end).trimEnd().split(/\r?\n/);
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}

function schedulesAnything(arm: readonly Span[], anchor: Execution, program: Program): boolean {
  const funcs = [...(anchor.after?.objects ?? [])].filter(([, one]) => one instanceof FuncObject);
  const uses = funcs.flatMap(([text]) => textOf(program, anchor.outline.span).usesOf(stemOf(text)));
  return uses.some((use) => arm.some((statement) => contains(statement, use)));
}

/** The erased statements before a branch, in the blocks around it, and those directly after it. */
function sharedWith(branch: Execution, erased: ReadonlySet<string>): [Span[], Span[]] {
  const { span, block } = branch.outline;
  const isErased = (statement: Span): boolean => erased.has(keyOf(statement));
  const around = lineageOf(branch).filter(({ outline }) => contains(outline.span, span));
  const before = around
    .toReversed()
    .flatMap(({ outline }) => outline.block)
    .filter((statement) => statement.end <= span.start && isErased(statement));
  const later = block.filter(({ start }) => start >= span.end);
  const firstKept = later.findIndex((statement) => !isErased(statement));
  return [before, firstKept < 0 ? later : later.slice(0, firstKept)];
}

function surround(
  arm: readonly Span[],
  [before, after]: readonly [Span[], Span[]],
  program: Program,
  step: string,
): Edit[] {
  const [first, last] = [nth(arm, 0), nth(arm, arm.length - 1)];
  const source = textOf(program, first);
  const isOnHeadLine = !source.startsLine(first);
  if (before.length + after.length === 0 || (isOnHeadLine && program.language === "python")) {
    return [];
  }
  const opening = before.flatMap((span) => linesOf(span, program));
  const closing = after.flatMap((span) => linesOf(span, program));
  const needsEnd = closing.length > 0 || isBareArm(program, last);
  return [
    ...(needsEnd ? following(program, last, closing, step) : []),
    isOnHeadLine
      ? source.insertAt(first.start, opening, source.indentOf(first) + step)
      : source.insertBefore(first, opening),
  ];
}

/** `step` is one level of indentation. */
export function copiesForOtherArms(
  program: Program,
  anchor: Execution,
  erased: readonly Span[],
  step: string,
): Edit[] {
  const ran = new Set(program.trace.outlines.map(({ span }) => keyOf(span)));
  const erasedKeys = new Set(erased.map(keyOf));
  return lineageOf(anchor.parent).flatMap((branch) => {
    const arms = branch.outline.kind === "control" ? branch.outline.arms : [];
    return arms
      .filter((arm) => !arm.some((statement) => ran.has(keyOf(statement))))
      .filter((arm) => schedulesAnything(arm, anchor, program))
      .flatMap((arm) => surround(arm, sharedWith(branch, erasedKeys), program, step));
  });
}
