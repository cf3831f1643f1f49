// What an evaluated program may use. Each limit lies well above real use, and a program that passes
// one is refused at its line, with the limit named.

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
      // Deep expressions in deep calls can fill JavaScript's stack before the limit is reached.
      return isStackOverflow(error) ? refuseDeepRecursion(span) : rethrow(error);
    } finally {
      this.#depth--;
    }
  }
}

function refuseDeepRecursion(span: Span): never {
  return refuseLimit(span, "The recursion is too deep", LIMITS.callDepth, "nested calls");
}

/** Engines differ in the error's class, but each names the stack or recursion. */
function isStackOverflow(error: unknown): boolean {
  const isEngineError = error instanceof RangeError || (error as Error).name === "InternalError";
  return isEngineError && /call stack|recursion/.test((error as Error).message);
}

function rethrow(error: unknown): never {
  throw error;
}
