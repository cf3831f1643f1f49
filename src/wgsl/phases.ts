// Cuts a kernel at its barriers, so that every barrier is reached by all invocations, as WGSL
// demands, and so that one invocation can run several work-items between two barriers.
//
// The whole group walks through each branch and loop that holds a barrier. A work-item that should
// not be there sets `waiting` to a label, and does nothing until the group reaches that label. Such
// a loop repeats while any work-item is still in it. Functions with barriers are inlined.

import { nth } from "../ir/assert.ts";
import type { Span } from "../ir/source.ts";
import { constant } from "../opencl/check/convert.ts";
import { DeviceError } from "../opencl/device.ts";
import { expressionsIn, operandsOf, partsOf, subexpressions } from "../opencl/traverse.ts";
import type {
  Barrier,
  Block,
  Call,
  Expr,
  FunctionDefinition,
  If,
  Loop,
  Stmt,
  Switch,
  Variable,
} from "../opencl/tree.ts";
import { BOOL, type NumberType, type Type, UINT } from "../opencl/types.ts";

export type Step =
  /** Each work-item runs it, in any order. It has no barrier, and `return` only ends the phase. */
  | { readonly kind: "phase"; readonly body: Block }
  /** If it is conditional, some work-items may be waiting instead of arriving. */
  | { readonly kind: "barrier"; readonly barrier: Barrier; readonly isConditional: boolean }
  /** Runs `test`, leaves if every work-item is waiting, runs `body`, and starts again. */
  | {
      readonly kind: "repeat";
      readonly test: readonly Step[];
      readonly body: readonly Step[];
      readonly span: Span;
    };

export interface Phases {
  readonly steps: readonly Step[];
  /** 0 while the work-item is active. */
  readonly waiting: Variable;
  /** The barriers and inlined calls that have already run, with the variable that has any result. */
  readonly finished: ReadonlyMap<Expr, Variable | undefined>;
}

/** The labels that jumps go to. A jump with none stays within its phase. */
interface Exits {
  readonly break?: number;
  readonly continue?: number;
  readonly return: number;
  readonly result?: Variable;
}

const MAX_BARRIERS = 2000;

export function splitAtBarriers(body: Block, span: Span): Phases {
  return new Splitter(span).split(body);
}

function privateVariable(name: string, type: Type, span: Span): Variable {
  return { name, type, space: "private", isConst: false, span };
}

export function use(variable: Variable, span: Span): Expr & { kind: "variable" } {
  return { kind: "variable", type: variable.type, variable, span };
}

function assign(variable: Variable, value: Expr, span: Span): Stmt {
  const expr: Expr = { kind: "assign", type: value.type, target: use(variable, span), value, span };
  return { kind: "evaluate", expr, span };
}

function when(condition: Expr, ifTrue: Block): Stmt {
  return { kind: "if", condition, ifTrue, ifFalse: [], span: condition.span };
}

function not(operand: Expr): Expr {
  return { kind: "unary", type: BOOL, op: "not", operand, span: operand.span };
}

function compare(a: Expr, op: "eq" | "ne", value: number | bigint): Expr {
  const b = constant(a.type as NumberType, value, a.span);
  return { kind: "compare", type: BOOL, op, a, b, span: a.span };
}

class Splitter {
  readonly #waiting: Variable;
  readonly #finished = new Map<Expr, Variable | undefined>();
  readonly #hasBarrier = new Map<FunctionDefinition, boolean>();
  /** The labels for which some work-item may be waiting. */
  readonly #awaited = new Set<number>();
  #labels = 0;
  #barriers = 0;
  #steps: Step[] = [];
  #phase: Stmt[] = [];
  #isPhaseGuarded = false;

  constructor(span: Span) {
    this.#waiting = privateVariable("waiting", UINT, span);
  }

  split(body: Block): Phases {
    const steps: Step[] = this.#synchronizes(body)
      ? this.#collect(() => this.#block(body, { return: ++this.#labels }))
      : [{ kind: "phase", body }];
    return { steps, waiting: this.#waiting, finished: this.#finished };
  }

  #synchronizes(block: Block): boolean {
    return expressionsIn(block).some((expr) => this.#isSynchronizing(expr));
  }

  #isSynchronizing(expr: Expr): boolean {
    if (expr.kind !== "call") {
      return expr.kind === "barrier";
    }
    const answer = this.#hasBarrier.get(expr.callee) ?? this.#synchronizes(expr.callee.body);
    this.#hasBarrier.set(expr.callee, answer);
    return answer;
  }

  #collect(build: () => void): Step[] {
    this.#endPhase();
    const outer = this.#steps;
    const inner: Step[] = [];
    this.#steps = inner;
    build();
    this.#endPhase();
    this.#steps = outer;
    return inner;
  }

  #endPhase(): void {
    if (this.#phase.length > 0) {
      this.#steps.push({ kind: "phase", body: this.#phase });
    }
    this.#phase = [];
    this.#isPhaseGuarded = false;
  }

  /** Adds statements for the active work-items. */
  #add(block: Block): void {
    const span = block[0]?.span;
    if (span !== undefined && !this.#isPhaseGuarded && this.#awaited.size > 0) {
      const isWaiting = compare(use(this.#waiting, span), "ne", 0);
      this.#phase.push(when(isWaiting, [{ kind: "return", value: undefined, span }]));
    }
    this.#isPhaseGuarded ||= span !== undefined;
    this.#phase.push(...block);
  }

  #waitFor(label: number, span: Span): Block {
    this.#awaited.add(label);
    const wait = assign(this.#waiting, constant(UINT, label, span), span);
    return [wait, { kind: "return", value: undefined, span }];
  }

  #reach(label: number, span: Span): void {
    if (this.#awaited.delete(label)) {
      if (this.#isPhaseGuarded) {
        this.#endPhase();
      }
      const resume = assign(this.#waiting, constant(UINT, 0, span), span);
      this.#phase.push(when(compare(use(this.#waiting, span), "eq", label), [resume]));
    }
  }

  #block(block: Block, exits: Exits): void {
    for (const stmt of block) {
      if (!this.#synchronizes([stmt])) {
        this.#add(this.#redirect([stmt], exits));
      } else if (stmt.kind === "if") {
        this.#if(stmt, exits);
      } else if (stmt.kind === "loop") {
        this.#loop(stmt, exits);
      } else if (stmt.kind === "switch") {
        this.#switch(stmt, exits);
      } else {
        this.#finishCalls(nth(partsOf(stmt).exprs, 0));
        const isDone = stmt.kind === "evaluate" && this.#finished.has(stmt.expr);
        this.#add(isDone ? [] : this.#redirect([stmt], exits));
      }
    }
  }

  /** Turns the jumps that leave a barrier-free block into waits. */
  #redirect(block: Block, exits: Exits): Block {
    return block.flatMap((stmt): Block => {
      switch (stmt.kind) {
        case "if": {
          const ifTrue = this.#redirect(stmt.ifTrue, exits);
          return [{ ...stmt, ifTrue, ifFalse: this.#redirect(stmt.ifFalse, exits) }];
        }
        case "loop": {
          const inner = { ...exits, break: undefined, continue: undefined };
          return [{ ...stmt, body: this.#redirect(stmt.body, inner) }];
        }
        case "switch": {
          const inner = { ...exits, break: undefined };
          const clauses = stmt.clauses.map((c) => ({ ...c, body: this.#redirect(c.body, inner) }));
          return [{ ...stmt, clauses }];
        }
        case "break":
        case "continue": {
          const label = exits[stmt.kind];
          return label === undefined ? [stmt] : this.#waitFor(label, stmt.span);
        }
        case "return": {
          const { value, span } = stmt;
          const store = value && exits.result ? [assign(exits.result, value, span)] : [];
          return [...store, ...this.#waitFor(exits.return, span)];
        }
        default:
          return [stmt];
      }
    });
  }

  #waitUnless(condition: Expr, label: number): void {
    this.#finishCalls(condition);
    this.#add([when(not(condition), this.#waitFor(label, condition.span))]);
  }

  #if({ condition, ifTrue, ifFalse, span }: If, exits: Exits): void {
    const [otherwise, end] = [++this.#labels, ++this.#labels];
    this.#waitUnless(condition, otherwise);
    this.#block(ifTrue, exits);
    if (ifFalse.length > 0) {
      this.#add(this.#waitFor(end, span));
    }
    this.#reach(otherwise, span);
    this.#block(ifFalse, exits);
    this.#reach(end, span);
  }

  #loop(loop: Loop, outer: Exits): void {
    const { condition, step, span } = loop;
    const exits = { ...outer, break: ++this.#labels, continue: ++this.#labels };
    const check = (isHere: boolean): void => {
      if (isHere && condition !== undefined) {
        this.#waitUnless(condition, exits.break);
      }
    };
    this.#block(loop.start, outer);
    this.#awaited.add(exits.break);
    const test = this.#collect(() => check(loop.testsFirst));
    const body = this.#collect(() => {
      this.#block(loop.body, exits);
      this.#reach(exits.continue, span);
      this.#block(step ? [{ kind: "evaluate", expr: step, span }] : [], exits);
      check(!loop.testsFirst);
    });
    this.#steps.push({ kind: "repeat", test, body, span });
    this.#reach(exits.break, span);
  }

  #switch({ selector, clauses, span }: Switch, outer: Exits): void {
    const exits = { ...outer, break: ++this.#labels };
    const labelled = clauses.map((clause) => ({ ...clause, label: ++this.#labels }));
    const variable = privateVariable("selector", selector.type, span);
    this.#finishCalls(selector);
    this.#add([{ kind: "declare", variable, initial: selector, span }]);
    for (const { values, label } of labelled) {
      const tests = values.map((value) => compare(use(variable, span), "eq", value));
      this.#add(tests.map((test) => when(test, this.#waitFor(label, span))));
    }
    this.#add(this.#waitFor(labelled.find((c) => c.isDefault)?.label ?? exits.break, span));
    for (const { body, label } of labelled) {
      this.#reach(label, span);
      this.#block(body, exits);
    }
    this.#reach(exits.break, span);
  }

  /** Runs the barriers in an expression, and the calls that hold any, before the rest of it. */
  #finishCalls(root: Expr): void {
    for (const expr of subexpressions(root)) {
      const isOrdered = ["conditional", "logical", "comma"].includes(expr.kind);
      const later = isOrdered ? operandsOf(expr).slice(1) : [];
      if (later.flatMap((e) => subexpressions(e)).some((e) => this.#isSynchronizing(e))) {
        throw new DeviceError("It reaches a barrier from the right of ?:, &&, || or a comma.");
      }
      if (expr.kind === "barrier") {
        this.#barrier(expr);
      } else if (expr.kind === "call" && this.#isSynchronizing(expr)) {
        this.#inline(expr);
      }
    }
  }

  #barrier(barrier: Barrier): void {
    if (++this.#barriers > MAX_BARRIERS) {
      throw new DeviceError(
        `It has more than ${MAX_BARRIERS} barriers once its calls are inlined.`,
      );
    }
    this.#endPhase();
    this.#steps.push({ kind: "barrier", barrier, isConditional: this.#awaited.size > 0 });
    this.#finished.set(barrier, undefined);
  }

  #inline(call: Call): void {
    const { callee, args, type, span } = call;
    const fresh = type.kind === "void" ? undefined : privateVariable(callee.name, type, span);
    const exits = { return: ++this.#labels, result: this.#finished.get(call) ?? fresh };
    this.#add(
      callee.parameters.map((variable, index) => {
        return { kind: "declare", variable, initial: nth(args, index), span };
      }),
    );
    this.#block(callee.body, exits);
    this.#reach(exits.return, span);
    this.#finished.set(call, exits.result);
  }
}

/** Every step at any depth. */
export function allSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) =>
    step.kind === "repeat" ? [step, ...allSteps(step.test), ...allSteps(step.body)] : [step],
  );
}
