// A GPU and a CPU schedule often share some directives, which stand outside the `if` that picks one.
// When those are erased, the arms that did not run get a copy, and so mean what they did before.
// What cannot be kept for them gets a warning.

import { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import type { Diagnostic } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { Erasure } from "./erase.ts";
import { codeOf, following, isBareArm, type Program, stemOf, textOf } from "./program.ts";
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

function unrunArmsOf(branch: Execution, anchor: Execution, program: Program): (readonly Span[])[] {
  const ran = new Set(program.trace.outlines.map(({ span }) => keyOf(span)));
  return (branch.outline.kind === "control" ? branch.outline.arms : [])
    .filter((arm) => !arm.some((statement) => ran.has(keyOf(statement))))
    .filter((arm) => schedulesAnything(arm, anchor, program));
}

/** The erased directives that ran outside a branch, and in none of the statements given. */
function callsOutside(covered: readonly Span[], erasure: Erasure, program: Program): Span[] {
  const isCovered = ({ outline }: Execution): boolean =>
    covered.some((span) => contains(span, outline.span));
  return program.trace.events
    .filter(({ directive }) => directive !== undefined && directive !== "update")
    .filter(({ span }) => erasure.edits.some((edit) => contains(edit, span)))
    .filter(({ execution }) => !lineageOf(execution).some(isCovered))
    .map(({ span }) => span);
}

function lossWarning(span: Span, program: Program): Diagnostic {
  const call = codeOf(program, span).replace(/\s+/g, " ");
  const message = `${call} is taken out, so a branch that did not run loses it too. If that branch needs it, write it there.`;
  return { severity: "warning", code: "shared-directive-lost", message, span };
}

/** A CPU schedule in an arm that did not run, where the new schedule stands in no arm itself. */
function overriddenCpuSchedule(program: Program, anchor: Execution): Diagnostic[] {
  const { events, outlines } = program.trace;
  const around = lineageOf(anchor.parent).map(({ outline }) => outline);
  if (around.some((outline) => outline.kind === "control" && outline.arms.length > 0)) {
    return [];
  }
  const beside = outlines.filter((one) => one.kind !== "other" && !around.includes(one));
  const span = program.texts
    .flatMap((text) => text.usesOf("parallel"))
    .filter((use) => textOf(program, use).codeBefore(use).endsWith("."))
    .filter((use) => !events.some((event) => contains(event.span, use)))
    .find((use) => beside.some((outline) => contains(outline.span, use)));
  const message =
    "This CPU schedule did not run, and the new schedule applies whether it does or not. To keep both, put the new one behind a test of has_gpu_feature().";
  return span ? [{ severity: "warning", code: "cpu-schedule-overridden", message, span }] : [];
}

/** `step` is one level of indentation. */
export function keepForOtherArms(
  program: Program,
  anchor: Execution,
  erasure: Erasure,
  step: string,
): { copies: Edit[]; warnings: Diagnostic[] } {
  const erased = new Set(erasure.statements.map(keyOf));
  const copies: Edit[] = [];
  const lost = new Map<string, Span>();
  for (const branch of lineageOf(anchor.parent)) {
    const shared = sharedWith(branch, erased);
    for (const arm of unrunArmsOf(branch, anchor, program)) {
      const edits = surround(arm, shared, program, step);
      copies.push(...edits);
      const covered = [branch.outline.span, ...(edits.length > 0 ? shared.flat() : [])];
      for (const call of callsOutside(covered, erasure, program)) {
        lost.set(keyOf(call), call);
      }
    }
  }
  const losses = [...lost.values()].map((call) => lossWarning(call, program));
  return { copies, warnings: [...losses, ...overriddenCpuSchedule(program, anchor)] };
}
