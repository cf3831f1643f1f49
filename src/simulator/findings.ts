// The faults that the simulator finds in kernels, as plain data. Spans are in the kernels' text.

import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";

export interface WorkItem {
  readonly kernel: string;
  /** Counts the device's launches from 0. */
  readonly launch: number;
  /** How many dimensions the launch uses. */
  readonly rank: number;
  /** Both have three dimensions. */
  readonly group: readonly number[];
  readonly local: readonly number[];
}

/** Who did something, and where. */
export interface Access {
  readonly workItem: WorkItem;
  readonly span: Span;
}

export interface Element {
  /** The kernel's name for the array or the parameter. */
  readonly memory: string;
  /** Counts through all dimensions. */
  readonly index: number;
}

export interface Finding extends Access {
  readonly code:
    | "out-of-bounds"
    | "misaligned-access"
    | "uninitialized-read"
    | "division-by-zero"
    | "image-misuse"
    | "data-race"
    | "divergent-barrier"
    | "runaway-loop";
  readonly message: string;
  readonly element?: Element;
  /** The other side of a race or a divergence, or the place where an undefined value mattered. */
  readonly other?: Access & { readonly message: string };
}

/** A fault after which a kernel cannot go on. It is among the findings too. */
export class Halted extends DiagnosticError {}

/** Such as `work-item (3, 1) of group (2, 0)`. */
export function describeWorkItem({ rank, group, local }: WorkItem): string {
  const list = (ids: readonly number[]): string =>
    rank === 1 ? String(ids[0]) : `(${ids.slice(0, rank).join(", ")})`;
  return `work-item ${list(local)} of group ${list(group)}`;
}

const TITLES: Readonly<Record<Finding["code"], string>> = {
  "out-of-bounds": "Out of bounds",
  "misaligned-access": "Misaligned access",
  "uninitialized-read": "Uninitialised read",
  "division-by-zero": "Division by zero",
  "image-misuse": "Misused image",
  "data-race": "Data race",
  "divergent-barrier": "Divergent barrier",
  "runaway-loop": "Runaway loop",
};

/** The finding, with a message that opens with its kind. */
export function withTitle(finding: Finding): Finding {
  return { ...finding, message: `${TITLES[finding.code]}. ${finding.message}` };
}

export function errorOf({ code, message, span }: Finding): Diagnostic {
  return { severity: "error", code, message, span };
}

/** An error, and a note if there is a second place to look. */
export function diagnosticsOf(finding: Finding): Diagnostic[] {
  const { code, other } = finding;
  return other === undefined
    ? [errorOf(finding)]
    : [errorOf(finding), { severity: "note", code, message: other.message, span: other.span }];
}
