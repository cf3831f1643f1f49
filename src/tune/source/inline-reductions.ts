// Reads the source around a call of `sum`, `maximum` or their kind, whose Func has no variable.

import type { Span } from "../../ir/source.ts";
import { codeOf, type Program, stemOf, targetOf, textOf } from "./program.ts";
import type { Edit } from "./text.ts";
import type { Event } from "./trace.ts";

const CALL = /^(?:\w+(?:::|\.))?(sum|product|minimum|maximum|argmin|argmax)\s*\(.*\)$/s;

/** Which inline reduction made the definition, if one did. */
export function operationOf({ span }: Event, program: Program): string | undefined {
  return CALL.exec(codeOf(program, span))?.[1];
}

/** Whether it is an inline reduction that has been given neither a name nor a Func. */
export function isNameless(definition: Event, program: Program): boolean {
  const endsInString = /["']\s*,?\s*\)$/.test(codeOf(program, definition.span));
  return operationOf(definition, program) === definition.func.givenName && !endsInString;
}

/** The span of a plain name in quotes that is the call's last argument, if there is one. */
export function quotedNameOf({ span }: Event, program: Program): Span | undefined {
  const match = /(?<=,\s*)("\w+")\s*\)$/.exec(codeOf(program, span));
  const start = span.start + (match?.index ?? 0);
  return match?.[1] ? { ...span, start, end: start + match[1].length } : undefined;
}

/** A name for the Func or variable whose value the reduction is part of. */
export function ownerOf({ execution }: Event, program: Program): string {
  const outline = execution?.outline;
  const owner = outline?.kind === "binding" ? outline.name : outline && targetOf(outline, program);
  return stemOf(owner ?? "") || "inline";
}

/** Adds an argument to a call, whose list may end with a comma in Python. */
export function lastArgument(call: Span, argument: string, program: Program): Edit {
  const before = textOf(program, call).codeBefore({ ...call, start: call.end - 1 });
  const text = `${before.endsWith(",") ? "" : ","} ${argument}`;
  return { ...call, start: before.length, end: before.length, text };
}
