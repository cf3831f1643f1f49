// What the parts of the translator share while they write one shader.

import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";
import type { FunctionDefinition } from "../opencl/tree.ts";
import type { Space } from "../opencl/types.ts";
import type { Shape } from "./abi.ts";
import type { Body, Code } from "./code.ts";
import type { Phases } from "./phases.ts";
import { uint } from "./scalars.ts";
import type { Storage } from "./storage.ts";

/** Loop iterations that one work-item may run before the kernel is stopped. */
export const ITERATION_LIMIT = 1 << 23;
/** What one iteration of a loop with barriers counts as, since it stalls the whole group. */
export const GROUP_ITERATION_COST = 1 << 7;

const FAULT_MESSAGES = {
  "runaway-loop":
    `A work-item was stopped in this loop, after ${ITERATION_LIMIT} iterations of loops ` +
    `(or ${ITERATION_LIMIT / GROUP_ITERATION_COST} with barriers). Does the loop ever end?`,
  "divergent-barrier":
    "Only some work-items of a group reach this barrier. Guard the work, not the barrier.",
};

export interface Shader {
  readonly shape: Shape;
  readonly storage: Storage;
  /** WGSL compilers fuse and reorder float arithmetic, unless each result is hidden from them. */
  readonly isStrict: boolean;
  readonly finished: Phases["finished"];
  /** The WGSL names of the functions that are not inlined. */
  readonly functionNames: ReadonlyMap<FunctionDefinition, string>;
  /** Those that can be called where their result is used: no side effects and no loops. */
  readonly pureFunctions: ReadonlySet<FunctionDefinition>;
  /** Where words must be atomic, because of atomics or of stores to parts of words. */
  readonly atomicSpaces: Set<Space>;
  /** What the shader can report, by the code that it writes. Codes are unique in a program. */
  readonly faults: Map<number, Diagnostic>;
}

/** The shader, and the function that is being written. */
export interface Scope extends Shader {
  readonly body: Body;
}

export function faultCode(shader: Shader, code: keyof typeof FAULT_MESSAGES, span: Span): Code {
  const kinds = Object.keys(FAULT_MESSAGES);
  const number = 1 + span.start * kinds.length + kinds.indexOf(code);
  shader.faults.set(number, { severity: "error", code, message: FAULT_MESSAGES[code], span });
  return uint(number);
}
