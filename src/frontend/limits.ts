// What an evaluated program may use. Each limit lies well above real use, and a program that passes
// one is refused at its line, with the limit named.

import { isStackOverflow, refuseDeepExpr } from "../ir/depth.ts";
import { refuse } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";

export const LIMITS = {
  /** Characters in one source file. */
  sourceLength: 1_000_000,
  /** Levels of the syntax tree. A sum of n terms has n levels. */
  nesting: 600,
  bracketNesting: 200,
  /** Tokens of C++ after preprocessing. */
  tokens: 100_000,
  /** Calls in progress. */
  callDepth: 500,
  /** Elements of one container, or characters of one string. */
  elements: 1 << 24,
} as const;

export function refuseLimit(span: Span, what: string, limit: number, unit: string): never {
  const amount = limit.toLocaleString("en-US");
  return refuse("limit-exceeded", span, `${what}: the limit is ${amount} ${unit}.`);
}

/** A call takes about as long as this many simple operations. */
const CALL_STEPS = 10;
const FEW_CALLS = 40;

/** Counts the work of one evaluation. */
export class Budget {
  readonly #stepLimit: number;
  #steps = 0;
  #depth = 0;

  constructor(stepLimit: number) {
    this.#stepLimit = stepLimit;
  }

  step(span: Span, count = 1): void {
    this.#steps += count;
    if (this.#steps > this.#stepLimit) {
      refuseLimit(span, "The program runs for too long", this.#stepLimit, "evaluation steps");
    }
  }

  /** Charges for a container or string that grows to `length` elements, `added` of them new. */
  allocate(span: Span, length: number, added = length): void {
    if (length > LIMITS.elements) {
      refuseLimit(span, `A size of ${length} is too large`, LIMITS.elements, "elements");
    }
    this.step(span, added);
  }

  /** Runs the body of a call. */
  call<T>(span: Span, body: () => T): T {
    this.step(span, CALL_STEPS);
    if (this.#depth >= LIMITS.callDepth) {
      refuseDeepRecursion(span);
    }
    this.#depth++;
    try {
      return body();
    } catch (error) {
      if (!isStackOverflow(error)) {
        throw error;
      }
      // JavaScript's stack can fill before the limit is reached. With few calls, an Expr filled it.
      return this.#depth > FEW_CALLS ? refuseDeepRecursion(span) : refuseDeepExpr(span);
    } finally {
      this.#depth--;
    }
  }
}

function refuseDeepRecursion(span: Span): never {
  return refuseLimit(span, "The recursion is too deep", LIMITS.callDepth, "nested calls");
}
