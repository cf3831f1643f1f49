// The names that the directives of one stage use. Every split is guarded, so that a schedule asks
// nothing of any size, and computes nothing that the algorithm would not.

import type { Variable } from "../../ir/expr.ts";
import type { StageFacts } from "../analysis/stage.ts";
import { directive, type ScheduleWriter } from "../source/writer.ts";

/** The loops that directives make, each with the names that it would like. */
const LOOP_NAMES = {
  itemX: ["xi", "tx"],
  itemY: ["yi", "ty"],
  lane: ["u", "xu", "lane"],
  row: ["v", "yv", "row"],
  turn: ["turn", "xt"],
  slice: ["slice", "part"],
  partial: ["item", "ti"],
} as const;

export class StageWriter {
  readonly guard: string;

  constructor(
    readonly writer: ScheduleWriter,
    readonly stage: StageFacts,
  ) {
    this.guard = writer.member("TailStrategy", "GuardWithIf");
  }

  get func(): string {
    return this.writer.func(this.stage.func.id);
  }

  /** The Func, or its update. */
  get subject(): string {
    const { index, func } = this.stage;
    const args = func.stages.length > 2 ? [index - 1] : [];
    return index === 0 ? this.func : this.func + directive("update", ...args);
  }

  loop({ variable }: { readonly variable: Variable }): string {
    return this.writer.loop(this.stage.func, this.stage.index, variable);
  }

  loops(axes: readonly { readonly variable: Variable }[]): string[] {
    return axes.map((axis) => this.loop(axis));
  }

  /** A loop that is split off an RVar must be one too. */
  made(role: keyof typeof LOOP_NAMES, from?: { readonly variable: Variable }): string {
    const names = LOOP_NAMES[role];
    return from && !this.stage.func.variables.includes(from.variable)
      ? this.writer.newLoop("RVar", ...names.map((name) => `r${name}`))
      : this.writer.newLoop("Var", ...names);
  }

  /** Producers are placed at a loop by its name, so each update has RVars of its own. */
  reductionLoop(name: string): string {
    const { index } = this.stage;
    return this.writer.newLoop("RVar", index > 1 ? `${name}${index - 1}` : name);
  }

  split(old: string, outer: string, inner: string, factor: number): string {
    return directive("split", old, outer, inner, factor, this.guard);
  }
}
