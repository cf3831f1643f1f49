// Expressions are walked by recursion, so one that is about a thousand operations deep fills
// JavaScript's stack. That is the program's limit, not our bug.

import { refuseLimit } from "./limits.ts";
import type { Span } from "./source.ts";

/** Engines differ in the error's class, but each names the stack or recursion. */
export function isStackOverflow(error: unknown): boolean {
  const isEngineError = error instanceof RangeError || (error as Error).name === "InternalError";
  return isEngineError && /call stack|recursion/.test((error as Error).message);
}

export function refuseDeepExpr(span: Span): never {
  return refuseLimit("exprDepth", span, {
    what: "An Expr is nested too deeply, counting the Funcs that are inlined",
    advice:
      "Write a long sum as a reduction over an RDom, or give some Funcs of a long chain compute_root().",
  });
}
