// How large a program may be, and how much it may do. Each limit lies well above real use, and counts
// work rather than time, so every machine refuses the same programs. docs/limits.md lists them.

import { type Diagnostic, DiagnosticError } from "./diagnostic.ts";
import type { Span } from "./source.ts";

export const LIMITS = {
  sourceLength: { most: 1_000_000, unit: "characters in a file" },
  tokens: { most: 400_000, unit: "tokens" },
  includes: { most: 1_000, unit: "includes" },
  includeNesting: { most: 64, unit: "nested includes" },
  includedLength: { most: 1_000_000, unit: "included characters" },
  macroNesting: { most: 200, unit: "nested macros" },
  macroExpansion: { most: 500_000, unit: "expanded tokens" },
  conditionLength: { most: 1_000, unit: "tokens in a condition" },

  parserSteps: { most: 400_000, unit: "parser steps" },
  bracketNesting: { most: 200, unit: "nested brackets" },
  nesting: { most: 600, unit: "levels of syntax" },

  steps: { most: 100_000_000, unit: "evaluation steps" },
  callDepth: { most: 500, unit: "nested calls" },
  elements: { most: 2 ** 24, unit: "elements" },
  integerBits: { most: 2 ** 16, unit: "bits" },
  bufferBytes: { most: 2 ** 30, unit: "bytes in a buffer" },
  pipelineWork: { most: 20_000_000_000, unit: "pipeline operations" },
  objectMemory: { most: 2 ** 30, unit: "bytes of objects" },
  arrayMemory: { most: 2 ** 32, unit: "bytes of arrays" },

  stages: { most: 2_000, unit: "stages" },
  splits: { most: 200, unit: "splits, fuses and renames" },
  specializations: { most: 200, unit: "specializations" },
  requirements: { most: 1_000, unit: "requirements" },
  tupleValues: { most: 1_000, unit: "values in a Tuple" },
  exprDepth: { most: 3_000, unit: "levels in an Expr" },
  inlining: { most: 20_000, unit: "inlined copies" },
  unrolling: { most: 200_000, unit: "unrolled operations" },

  kernelNesting: { most: 1_024, unit: "levels in a kernel" },
  kernelCallDepth: { most: 100, unit: "nested functions" },
  kernelObjectBytes: { most: 2 ** 24, unit: "bytes in an array or struct" },
} as const;

export type LimitName = keyof typeof LIMITS;

interface Wording {
  /** Says what has grown too large, as the start of a sentence. */
  readonly what: string;
  readonly advice?: string;
  /** For a limit that the user has changed. */
  readonly most?: number;
}

/** These stop a program that may have nothing wrong with it but its length. */
const RUNNING_LIMITS: readonly LimitName[] = ["steps", "pipelineWork"];

export function describeLimit(name: LimitName, most: number = LIMITS[name].most): string {
  return `${most.toLocaleString("en-US")} ${LIMITS[name].unit}`;
}

export function refuseLimit(name: LimitName, span: Span, { what, advice, most }: Wording): never {
  throw new DiagnosticError({
    severity: "error",
    code: RUNNING_LIMITS.includes(name) ? "running-limit" : "limit-exceeded",
    message: `${what}: the limit is ${describeLimit(name, most)}. ${advice ?? ""}`.trimEnd(),
    span,
  });
}

export function checkLimit(name: LimitName, amount: number, span: Span, what: string): void {
  if (amount > LIMITS[name].most) {
    refuseLimit(name, span, { what });
  }
}

/** No program can catch such an error, and no search for an overload may pass over it. */
export function isLimit({ code }: Diagnostic): boolean {
  return code === "limit-exceeded" || code === "running-limit";
}
