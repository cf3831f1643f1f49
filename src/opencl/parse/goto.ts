// Turns `goto` into structured statements, so that no device needs to know of it.
//
// The statements that a jump leaves are wrapped in a `switch`, and that in a loop if the jump goes
// back. The jump notes its label in a variable, and breaks out of every loop and switch on its way.
// A jump into a branch or a loop has no such form, and is refused.

import { defined, nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import { constant } from "../check/convert.ts";
import { partsOf, withBlocks } from "../traverse.ts";
import type { Block, Expr, Stmt, Variable, VariableUse } from "../tree.ts";
import { BOOL, INT } from "../types.ts";

/** The statements of a block from `start` to before `end`, which hold all the jumps to one side. */
interface Range {
  readonly label: number;
  readonly isLoop: boolean;
  start: number;
  end: number;
}

/** Grows the ranges until any two are apart or nested. A label must stay at its end of its range. */
function nest(ranges: readonly Range[], refuseLabel: (label: number) => never): void {
  for (const first of ranges) {
    for (const second of ranges) {
      if (first.start < second.start && second.start < first.end && first.end < second.end) {
        if (!second.isLoop) {
          second.start = first.start;
        } else if (first.isLoop) {
          first.end = second.end;
        } else {
          refuseLabel(first.label);
        }
        nest(ranges, refuseLabel);
      }
    }
  }
}

/** The labels and jumps of one function. Until `resolve`, placeholders stand for both. */
export class Gotos {
  readonly #pending: Variable;
  readonly #numbers = new Map<string, number>();
  readonly #labels = new Map<Stmt, number>();
  readonly #jumps = new Map<Stmt, number>();
  /** The labels that are reached by leaving each wrapper. */
  readonly #caught = new Map<Expr, readonly number[]>();
  #count = 0;

  constructor(span: Span) {
    this.#pending = { name: "pending_goto", type: INT, space: "private", isConst: false, span };
  }

  label({ text, span }: Token): Stmt {
    const label = this.#numberOf(text);
    if ([...this.#labels.values()].includes(label)) {
      refuse("redefinition", span, `This function already has the label '${text}'.`);
    }
    const placeholder: Stmt = { kind: "evaluate", expr: constant(INT, 0, span), span };
    this.#labels.set(placeholder, label);
    return placeholder;
  }

  jump({ text, span }: Token): Stmt {
    return this.#jumpTo(this.#numberOf(text), span);
  }

  resolve(body: Block): Block {
    if (this.#count === 0) {
      return body;
    }
    const structured = this.#structure(body);
    const [stray] = this.#escaping(structured);
    if (stray !== undefined) {
      this.#refuseLabel(stray);
    }
    const { span } = this.#pending;
    const initial = constant(INT, 0, span);
    return [
      { kind: "declare", variable: this.#pending, initial, span },
      ...this.#lower(structured),
    ];
  }

  #numberOf(name: string): number {
    const label = this.#numbers.get(name) ?? ++this.#count;
    this.#numbers.set(name, label);
    return label;
  }

  #jumpTo(label: number, span: Span): Stmt {
    const placeholder: Stmt = { kind: "break", span };
    this.#jumps.set(placeholder, label);
    return placeholder;
  }

  #refuseLabel(label: number): never {
    const [name] = defined([...this.#numbers].find(([, number]) => number === label));
    const [{ span }] = defined([...this.#jumps].find(([, number]) => number === label));
    return [...this.#labels.values()].includes(label)
      ? refuse(
          "unsupported",
          span,
          `A goto into a branch or a loop, as to '${name}', is not supported.`,
        )
      : refuse("undeclared", span, `This function has no label '${name}'.`);
  }

  /** The labels of the jumps that leave a block. */
  #escaping(block: Block): number[] {
    return block.flatMap((stmt) => {
      const caught = stmt.kind === "switch" ? this.#caught.get(stmt.selector) : undefined;
      const inner = partsOf(stmt).blocks.flatMap((each) => this.#escaping(each));
      return this.#jumps.get(stmt) ?? inner.filter((label) => !caught?.includes(label));
    });
  }

  #structure(original: Block): Block {
    const block = original.map((stmt) => withBlocks(stmt, (inner) => this.#structure(inner)));
    const ranges = this.#rangesIn(block);
    nest(ranges, (label) => this.#refuseLabel(label));
    // A variable whose declaration is skipped exists all the same.
    const blanks = block.flatMap((stmt, index): Block => {
      const isWrapped = ranges.some(({ start, end }) => start <= index && index < end);
      return stmt.kind === "declare" && isWrapped ? [{ ...stmt, initial: undefined }] : [];
    });
    const outermostFirst = ranges.toSorted((a, b) => a.start - b.start || b.end - a.end);
    return [...blanks, ...this.#wrapAll(block, 0, block.length, outermostFirst)];
  }

  #rangesIn(block: Block): Range[] {
    const leaving = block.map((stmt) => this.#escaping([stmt]));
    return block.flatMap((stmt, at): Range[] => {
      const label = this.#labels.get(stmt);
      if (label === undefined) {
        return [];
      }
      const first = leaving.findIndex((labels) => labels.includes(label));
      const last = leaving.findLastIndex((labels) => labels.includes(label));
      return [
        ...(first >= 0 && first < at ? [{ label, isLoop: false, start: first, end: at }] : []),
        ...(last > at ? [{ label, isLoop: true, start: at, end: last + 1 }] : []),
      ];
    });
  }

  #wrapAll(block: Block, start: number, end: number, [range, ...rest]: readonly Range[]): Block {
    if (range === undefined) {
      return block.slice(start, end);
    }
    const inside = rest.filter((other) => other.start < range.end);
    return [
      ...block.slice(start, range.start),
      ...this.#wrap(range, this.#wrapAll(block, range.start, range.end, inside)),
      ...this.#wrapAll(block, range.end, end, rest.slice(inside.length)),
    ];
  }

  /** A `break` or `continue` that meant a loop further out jumps to a copy after the wrapper. */
  #wrap({ label, isLoop }: Range, block: Block): Block {
    const { span } = nth(block, 0);
    const detours = new Map<number, Stmt>();
    const body = this.#divert(block, ["break", "continue"], detours);
    const selector = constant(INT, 0, span);
    this.#caught.set(selector, [label, ...detours.keys()]);
    const clauses = [{ values: [], isDefault: true, body }];
    const once: Stmt = { kind: "switch", selector, clauses, span };
    const arrive = this.#set(0, span);
    const repeat: Stmt = {
      kind: "loop",
      start: [],
      condition: this.#isPending([label], span),
      testsFirst: false,
      step: undefined,
      body: [arrive, once],
      span,
    };
    return [
      ...(isLoop ? [repeat] : [once, this.#ifPending([label], [arrive], span)]),
      ...[...detours].map(([detour, stmt]) => this.#ifPending([detour], [arrive, stmt], span)),
    ];
  }

  #divert(block: Block, kinds: readonly string[], detours: Map<number, Stmt>): Block {
    return block.map((stmt) => {
      if (kinds.includes(stmt.kind) && !this.#jumps.has(stmt)) {
        detours.set(++this.#count, stmt);
        return this.#jumpTo(this.#count, stmt.span);
      }
      const free = stmt.kind === "switch" ? kinds.filter((kind) => kind !== "break") : kinds;
      return stmt.kind === "loop"
        ? stmt
        : withBlocks(stmt, (inner) => this.#divert(inner, free, detours));
    });
  }

  #lower(block: Block): Block {
    return block.flatMap((stmt): Block => {
      const { kind, span } = stmt;
      const label = this.#jumps.get(stmt);
      if (label !== undefined || this.#labels.has(stmt)) {
        return label === undefined ? [] : [this.#set(label, span), stmt];
      }
      const passing = kind === "loop" || kind === "switch" ? this.#escaping([stmt]) : [];
      const lowered = withBlocks(stmt, (inner) => this.#lower(inner));
      return passing.length === 0
        ? [lowered]
        : [lowered, this.#ifPending(passing, [{ kind: "break", span }], span)];
    });
  }

  #use(span: Span): VariableUse {
    return { kind: "variable", type: INT, variable: this.#pending, span };
  }

  #set(label: number, span: Span): Stmt {
    const [target, value] = [this.#use(span), constant(INT, label, span)];
    return { kind: "evaluate", expr: { kind: "assign", type: INT, target, value, span }, span };
  }

  #isPending(labels: readonly number[], span: Span): Expr {
    return [...new Set(labels)]
      .map((label): Expr => {
        const [a, b] = [this.#use(span), constant(INT, label, span)];
        return { kind: "compare", type: BOOL, op: "eq", a, b, span };
      })
      .reduce((a, b) => ({ kind: "logical", type: BOOL, op: "or", a, b, span }));
  }

  #ifPending(labels: readonly number[], ifTrue: Block, span: Span): Stmt {
    return { kind: "if", condition: this.#isPending(labels, span), ifTrue, ifFalse: [], span };
  }
}
