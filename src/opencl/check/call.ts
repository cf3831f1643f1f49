// A call whose arguments have been read, as the checkers of built-ins get it.

import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { Expr, FunctionDefinition } from "../tree.ts";

export interface BuiltinCall {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly span: Span;
}

/** Compiles the text of some library functions, and gives the last. */
export type CompileFunction = (text: string, span: Span) => FunctionDefinition;

export function expectArgumentCount({ name, args, span }: BuiltinCall, count: number): void {
  if (args.length !== count) {
    const noun = count === 1 ? "argument" : "arguments";
    refuse("argument-count", span, `'${name}' takes ${count} ${noun}, not ${args.length}.`);
  }
}
