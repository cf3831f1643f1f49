// Takes the written schedule out of a source. A statement that did nothing else goes whole, and so
// do the sizes that only it used, and an `if` or a loop that is left idle. From any other statement
// only the directives go.

import type { StatementOutline } from "../../frontend/frontend.ts";
import type { Span } from "../../ir/source.ts";
import { bindsNumber, variablesSetBy } from "./idle.ts";
import { codeOf, isBareArm, type Program, textOf } from "./program.ts";
import { contains, type Edit, keyOf } from "./text.ts";
import { type Event, type Execution, lineageOf, MAKERS } from "./trace.ts";

type Binding = Extract<StatementOutline, { kind: "binding" }>;

export interface Erasure {
  readonly edits: readonly Edit[];
  /** Those that go whole. */
  readonly statements: readonly Span[];
}

/** Estimates, and the bounds of an output, describe the problem and not a schedule. */
function describesProblem({ directive = "", func }: Event, { outputs }: Program): boolean {
  return directive.startsWith("set_estimate") || (directive === "bound" && outputs.includes(func));
}

class Eraser {
  readonly #program: Program;
  /** The statement after which the new schedule will stand. */
  readonly #anchor: Span;
  readonly #directives: readonly Event[];
  readonly #erased = new Map<string, StatementOutline>();

  constructor(program: Program, anchor: Span) {
    this.#program = program;
    this.#anchor = anchor;
    const { events, funcs } = program.trace;
    const calls = events.filter(({ directive, func }) => directive && funcs.includes(func));
    const kept = calls.filter((call) => describesProblem(call, program));
    const keptSpans = new Set(kept.map(({ span }) => keyOf(span)));
    this.#directives = calls.filter(({ span }) => !keptSpans.has(keyOf(span)));

    const needed = [...kept, ...program.trace.definitions].flatMap(({ execution }) =>
      lineageOf(execution).map(({ outline }) => keyOf(outline.span)),
    );
    this.#chooseStatements(new Set(needed));
  }

  #chooseStatements(needed: ReadonlySet<string>): void {
    const lastCalls = this.#directives.filter(
      ({ execution, span }) => execution && this.#endsWith(execution.outline, span),
    );
    const outlinesOf = (executions: readonly (Execution | undefined)[]): StatementOutline[] =>
      executions.flatMap((one) => (one && !needed.has(keyOf(one.outline.span)) ? one.outline : []));
    const direct = new Set(outlinesOf(lastCalls.map(({ execution }) => execution)));
    const around = new Set(outlinesOf(lastCalls.flatMap(({ execution }) => lineageOf(execution))));
    const sizes = this.#program.trace.outlines
      .filter((outline) => outline.kind === "binding")
      .filter((binding) => this.#isSize(binding));
    // Each statement that goes may free a variable, or empty a loop.
    for (let count = -1; count !== this.#erased.size; ) {
      count = this.#erased.size;
      for (const outline of around) {
        if (direct.has(outline) ? this.#isOnlyDirectives(outline) : this.#isLeftEmpty(outline)) {
          this.#erased.set(keyOf(outline.span), outline);
        }
      }
      for (const outline of sizes.filter(({ span, name }) => this.#isNeededOnlyIn([span], name))) {
        this.#erased.set(keyOf(outline.span), outline);
      }
    }
  }

  /** Python writes a chain of several lines in parentheses. */
  #endsWith({ span }: StatementOutline, call: Span): boolean {
    const isWrapped = /^(\w+\s*=\s*)?\(/.test(codeOf(this.#program, span));
    const rest = codeOf(this.#program, { ...span, start: call.end });
    return contains(span, call) && (isWrapped ? /^\s*\)?\s*;?$/ : /^\s*;?$/).test(rest);
  }

  #isOnlyDirectives(outline: StatementOutline): boolean {
    if (outline.kind !== "binding") {
      return outline.kind === "call" || outline.kind === "control";
    }
    const isWhole =
      this.#program.language === "python" || codeOf(this.#program, outline.span).endsWith(";");
    return isWhole && this.#isNeededOnlyIn([outline.span], outline.name);
  }

  #usesOutside(spans: readonly Span[], name: string): Span[] {
    const uses = this.#program.texts.flatMap((text) => text.usesOf(name));
    return uses.filter((use) => !spans.some((span) => contains(span, use)));
  }

  #isNeededOnlyIn(spans: readonly Span[], name: string): boolean {
    const gone = [...this.#erased.values()].map(({ span }) => span);
    return this.#usesOutside([...spans, ...gone], name).length === 0;
  }

  /** A header's constants stay, since other programs may include it. */
  #isSize({ span, name }: Binding): boolean {
    return (
      span.file === 0 &&
      bindsNumber(codeOf(this.#program, span)) &&
      textOf(this.#program, span).ownsLines(span) &&
      this.#usesOutside([span], name).length > 0
    );
  }

  #isLeftEmpty(outline: StatementOutline): boolean {
    const holdsAnchor =
      contains(outline.span, this.#anchor) && !contains(this.#anchor, outline.span);
    return (
      outline.kind === "control" &&
      !holdsAnchor &&
      outline.parts.every(
        (part) => this.#erased.has(keyOf(part)) || this.#isIdle(part, outline.parts),
      )
    );
  }

  #isIdle(part: Span, parts: readonly Span[]): boolean {
    const variables = variablesSetBy(codeOf(this.#program, part));
    return variables?.every((name) => this.#isNeededOnlyIn(parts, name)) === true;
  }

  /** Neighbours on one line go as one, so that the line can go with them. */
  #joined(outlines: readonly StatementOutline[]): StatementOutline[] {
    const runs: StatementOutline[] = [];
    for (const outline of outlines.toSorted((a, b) => a.span.start - b.span.start)) {
      const [last, { file, start, end }] = [runs.at(-1), outline.span];
      const follows =
        last?.span.file === file &&
        outline.block.some((other) => other.start === last.span.start) &&
        /^[ \t;]*$/.test(codeOf(this.#program, { file, start: last.span.end, end: start }));
      if (follows) {
        runs.splice(-1, 1, { ...last, span: { ...last.span, end } });
      } else {
        runs.push(outline);
      }
    }
    return runs;
  }

  /** What must stand in a statement's place, for the code around it to stay legal. */
  #placeholderFor({ span, block }: StatementOutline): string {
    const text = textOf(this.#program, span);
    if (this.#program.language === "cpp") {
      return isBareArm(this.#program, span) && keyOf(span) !== keyOf(this.#anchor) ? "{}" : "";
    }
    const isEmptied = block.every(
      (other) => this.#erased.has(keyOf(other)) && keyOf(other) !== keyOf(this.#anchor),
    );
    return !text.ownsLines(span) || (isEmptied && block[0]?.start === span.start) ? "pass" : "";
  }

  #removeStatement(outline: StatementOutline): Edit {
    const { span } = outline;
    const text = this.#placeholderFor(outline);
    const source = textOf(this.#program, span);
    return text === "" ? source.remove(span) : { ...span, text };
  }

  /** A wrapper that stays is inlined, and so changes nothing. A call from a macro has no dot. */
  #removeCall({ directive, span, execution }: Event): Edit[] {
    const isFactored = this.#directives.some(
      (other) => other.directive === "rfactor" && other.execution === execution,
    );
    const stays = directive === "update" ? !isFactored : MAKERS.has(directive ?? "");
    const before = textOf(this.#program, span).codeBefore(span);
    if ((stays && directive !== "rfactor") || !before.endsWith(".")) {
      return [];
    }
    const start = before.slice(0, -1).replace(/[\s\\]{1,200}$/, "").length;
    return [{ ...span, start, text: "" }];
  }

  erasure(): Erasure {
    const erased = [...this.#erased.values()];
    const outermost = erased.filter(
      (outline) => !erased.some((other) => other !== outline && contains(other.span, outline.span)),
    );
    const calls = new Map(this.#directives.map((call) => [keyOf(call.span), call]));
    const trimmed = [...calls.values()]
      .filter((call) => !erased.some(({ span }) => contains(span, call.span)))
      .flatMap((call) => this.#removeCall(call));
    const edits = [
      ...this.#joined(outermost).map((outline) => this.#removeStatement(outline)),
      ...trimmed.filter(
        (edit) => !trimmed.some((other) => other !== edit && contains(other, edit)),
      ),
    ];
    return { edits, statements: outermost.map(({ span }) => span) };
  }
}

export function eraseSchedule(program: Program, anchor: Span): Erasure {
  return new Eraser(program, anchor).erasure();
}
