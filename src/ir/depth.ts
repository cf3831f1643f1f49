// Expressions are walked by recursion, so their depth has a limit. Inlining can make one deep enough
// to fill JavaScript's stack all the same. That is the program's limit too, not our bug.

import type { Expr } from "./expr.ts";
import { LIMITS, refuseLimit } from "./limits.ts";
import type { Span } from "./source.ts";
import { operandsOf } from "./traverse.ts";

/** Walks are quickest down the left of a chain such as `a + b + c`. Other nesting counts more. */
const NESTING_LEVELS = 4;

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

/** `nodes` has operands before their users. */
export function checkDepth(nodes: ReadonlySet<Expr>, span: Span): void {
  const { most } = LIMITS.exprDepth;
  const depths = new Map<Expr, number>();
  for (const node of nodes.size * NESTING_LEVELS > most ? nodes : []) {
    const depth = operandsOf(node).reduce((deepest, operand, index) => {
      const levels = node.kind === "binary" && index === 0 ? 1 : NESTING_LEVELS;
      return Math.max(deepest, levels + (depths.get(operand) ?? 0));
    }, 0);
    if (depth > most) {
      refuseDeepExpr(span);
    }
    depths.set(node, depth);
  }
}

/** Runs work on expressions that may be too deep for the stack. */
export function withinStack<T>(span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isStackOverflow(error)) {
      refuseDeepExpr(span);
    }
    throw error;
  }
}
