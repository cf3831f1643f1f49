// Records which statements of a running program define and schedule its Funcs, and what the source
// calls its objects after each of those statements.

import type { Observer, StatementOutline, VisibleObjects } from "../../frontend/frontend.ts";
import { FuncObject } from "../../halide/func/func.ts";
import { OutputObject } from "../../halide/pipeline/generator-io.ts";
import { FUNC_DIRECTIVES } from "../../halide/schedule/func-directives.ts";
import { LOOP_DIRECTIVES } from "../../halide/schedule/loop-directives.ts";
import { StageObject } from "../../halide/schedule/stage.ts";
import type { HalideObject, Value } from "../../halide/value.ts";
import type { Span } from "../../ir/source.ts";
import { keyOf } from "./text.ts";

/** The directives that make a Func. */
export const MAKERS: ReadonlySet<string> = new Set(["in", "in_", "clone_in", "rfactor"]);

const DIRECTIVES: ReadonlySet<string> = new Set([
  ...Object.keys(LOOP_DIRECTIVES),
  ...Object.keys(FUNC_DIRECTIVES),
  ...MAKERS,
  "specialize",
  "update",
]);

/** One run of a statement. Its parent is the statement around it, or the one that called it. */
export interface Execution {
  readonly outline: StatementOutline;
  readonly parent: Execution | undefined;
  isWatched: boolean;
  /** Set if it was watched, and ran to its end. */
  after?: { readonly objects: VisibleObjects; readonly eventCount: number };
}

export interface Event {
  /** A directive's name. A definition has none. */
  readonly directive: string | undefined;
  /** The Func that is defined, scheduled or made. */
  readonly func: FuncObject;
  readonly span: Span;
  readonly execution: Execution | undefined;
}

/** Innermost first. */
export function lineageOf(execution: Execution | undefined): Execution[] {
  return execution === undefined ? [] : [execution, ...lineageOf(execution.parent)];
}

/** A Generator's Output may be given another Func later, so it stands for the one that it has now. */
function settled(objects: VisibleObjects): VisibleObjects {
  return new Map(
    [...objects].map(([text, object]) => [
      text,
      object instanceof OutputObject ? object.func : object,
    ]),
  );
}

export class Trace implements Observer {
  readonly events: Event[] = [];
  /** Those of the last pipeline that was captured. */
  funcs: readonly FuncObject[] = [];
  inputs: readonly object[] = [];
  /** The runs of the statement that starts at the probe. */
  readonly probeRuns: Execution[] = [];
  readonly #runs = new Map<StatementOutline, number>();
  readonly #probe: Span | undefined;
  #current: Execution | undefined;

  constructor(probe: Span | undefined) {
    this.#probe = probe;
  }

  entered(outline: StatementOutline): void {
    // A macro, or a loop with a declaration in its head, is several statements in one place.
    const outer = this.#current?.outline.span;
    const { file, start } = outline.span;
    if (outer?.start === start && outer.file === file) {
      return;
    }
    const isProbe = this.#probe?.start === start && this.#probe.file === file;
    this.#current = { outline, parent: this.#current, isWatched: isProbe };
    this.#runs.set(outline, (this.#runs.get(outline) ?? 0) + 1);
    if (isProbe) {
      this.probeRuns.push(this.#current);
    }
  }

  finished(outline: StatementOutline, objects?: () => VisibleObjects): void {
    let execution = this.#current;
    while (execution !== undefined && execution.outline !== outline) {
      execution = execution.parent;
    }
    if (execution?.isWatched && objects) {
      execution.after = { objects: settled(objects()), eventCount: this.events.length };
    }
    this.#current = execution ? execution.parent : this.#current;
  }

  called(name: string, result: Value, span: Span): void {
    if (DIRECTIVES.has(name)) {
      this.#record(name, result instanceof StageObject ? result.func : result, span);
    }
  }

  defined(func: HalideObject, span: Span): void {
    this.#record(undefined, func, span);
  }

  capturing(funcs: readonly HalideObject[], inputs: readonly object[]): void {
    this.funcs = funcs.filter((func) => func instanceof FuncObject);
    this.inputs = inputs;
  }

  #record(directive: string | undefined, func: Value, span: Span): void {
    if (func instanceof FuncObject) {
      this.events.push({ directive, func, span, execution: this.#current });
      for (const execution of lineageOf(this.#current)) {
        execution.isWatched = true;
      }
    }
  }

  /** Of all the statements that ran. */
  get outlines(): StatementOutline[] {
    return [...this.#runs.keys()];
  }

  ranOnce({ outline }: Execution): boolean {
    const copies = [...this.#runs].filter(([{ span }]) => keyOf(span) === keyOf(outline.span));
    return copies.length === 1 && copies[0]?.[1] === 1;
  }

  firstDefinitionsOf(funcs: readonly FuncObject[]): Event[] {
    const { definitions } = this;
    return funcs.flatMap((func) => definitions.find((one) => one.func === func) ?? []);
  }

  /** The definitions that the program wrote, as opposed to those behind inputs and directives. */
  get definitions(): Event[] {
    const makers = this.events.filter(({ directive }) => MAKERS.has(directive ?? ""));
    const made = new Set(makers.map(({ func }) => func));
    return this.events.filter(
      ({ directive, func }) => directive === undefined && !made.has(func) && !func.image,
    );
  }
}
