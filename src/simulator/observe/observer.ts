// What watches kernels as they run. Kernels are compiled with these calls only if there is one.

import type { Span } from "../../ir/source.ts";
import type { Expr } from "../../opencl/tree.ts";
import type { WorkItem } from "../findings.ts";
import type { Region } from "../runtime/region.ts";
import type { Action } from "../runtime/reporter.ts";

/** An access in the text, to memory that is not private. A vector is one access. */
export interface AccessSite {
  readonly action: Action;
  readonly span: Span;
  /** In bytes. */
  readonly size: number;
}

/** The condition of an `if`, a loop or a `switch`. */
export interface BranchSite {
  readonly span: Span;
}

export interface Meter {
  count: number;
}

/** Work-items that give the same `path` at a site are in the same iteration and the same call. */
export interface Observer {
  /** `index` is the work-item's place in its group, and `phase` counts the barriers behind it. */
  resume(workItem: WorkItem, index: number, phase: number): void;
  /** Called after the access. */
  access(site: AccessSite, path: number, region: Region, offset: number): void;
  branch(site: BranchSite, path: number, outcome: number): void;
  /** Asked as a kernel is compiled. What it gives is raised at each evaluation of the expression. */
  meterOf?(kernel: string, expr: Expr): Meter | undefined;
  endLaunch(): void;
}
