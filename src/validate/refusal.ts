// The two ways in which a run ends early through no fault of ours.

import { DiagnosticError } from "../ir/diagnostic.ts";
import type { Buffer } from "../ir/expr.ts";
import type { Span } from "../ir/source.ts";
import type { Check } from "../ir/stmt.ts";

/** The pipeline cannot run on these arguments. */
export class Refusal extends DiagnosticError {
  constructor(failure: Check["failure"], span: Span, message: string) {
    super({ severity: "error", code: `refused-${failure}`, message, span });
  }
}

/** Generated code indexes with int32. */
export function checkIndexable(buffer: Buffer, length: number, span: Span): void {
  if (length >= 2 ** 31) {
    const message = `${buffer.name} needs ${length} elements, which is too many to index`;
    throw new Refusal("buffer", span, message);
  }
}

/** The reference needs more steps or memory than its caller allows. */
export class BudgetExceeded extends Error {}
