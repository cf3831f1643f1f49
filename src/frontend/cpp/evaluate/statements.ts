// Compiles statements to closures. Each is compiled when it is first reached, so code that never
// runs, such as a schedule for another target or the other side of `if constexpr`, may use anything.

import { isHalideError } from "../../../halide/protocol.ts";
import { unreachable } from "../../../ir/assert.ts";
import { EXCEPTION_STEPS } from "../../../ir/budget.ts";
import { DiagnosticError } from "../../../ir/diagnostic.ts";
import type { Expression, Handler, Statement, StatementOf } from "../syntax/ast.ts";
import { bind, convert, isTrue } from "./convert.ts";
import { declare } from "./declarations.ts";
import { compileExpression } from "./expressions.ts";
import { CppError, fail, metered, type Site, Thrown } from "./machine.ts";
import { elementsOf } from "./members.ts";
import { resolveType } from "./names.ts";
import { observed } from "./observed.ts";
import { isEqual } from "./operators.ts";
import { conversionCost, USER_DEFINED } from "./ranking.ts";
import { type Frame, Scope } from "./scope.ts";
import { AUTO, type Type, withoutReference } from "./types.ts";
import { Instance, load, type Operand, type Value } from "./values.ts";
import { compileTargets, compileVariable } from "./variables.ts";

/** How a statement ended, if not by reaching its end. */
export type Jump = "break" | "continue" | "return" | undefined;
export type Run = (frame: Frame) => Jump;

const DECLARING: ReadonlySet<Statement["kind"]> = new Set([
  "variable",
  "bindings",
  "function",
  "class",
  "enum",
  "alias",
  "template",
  "using",
  "usingNamespace",
] as const);

/** The result can start at any statement, as a `switch` does. */
export function compileBlock(
  body: readonly Statement[],
  outer: Scope,
): (frame: Frame, start?: number) => Jump {
  let current = new Scope("block", outer);
  const runs = body.map((statement, index): Run => {
    // A declaration must stay hidden from the statements before it, which may be compiled later.
    current = DECLARING.has(statement.kind) ? new Scope("continuation", current) : current;
    const scope = current;
    return (frame) => {
      scope.routine.frame = frame;
      const code = metered(scope.site(statement.span), () => compileStatement(statement, scope));
      const run = observed(code, statement, body, scope);
      runs[index] = run;
      return run(frame);
    };
  });
  return (frame, start = 0) => {
    for (let index = start; index < runs.length; index++) {
      const jump = runs[index]?.(frame);
      if (jump !== undefined) {
        return jump;
      }
    }
    return undefined;
  };
}

function proceeding(action: (frame: Frame) => unknown): Run {
  return (frame) => {
    action(frame);
    return undefined;
  };
}

export function compileStatement(statement: Statement, scope: Scope): Run {
  switch (statement.kind) {
    case "block":
      return compileBlock(statement.body, scope);
    case "expression":
      return proceeding(compileExpression(statement.expression, scope));
    case "variable":
      return proceeding(compileVariable(statement, scope));
    case "bindings": {
      const value = compileExpression(statement.value, scope);
      const store = compileTargets(statement.names, statement.type, scope, statement.span);
      return proceeding((frame) => store(frame, value(frame)));
    }
    case "if": {
      const condition = compileCondition(statement.condition, scope);
      const ifTrue = compileStatement(statement.ifTrue, scope);
      const ifFalse = statement.ifFalse && compileStatement(statement.ifFalse, scope);
      return (frame) => (condition(frame) ? ifTrue(frame) : ifFalse?.(frame));
    }
    case "loop":
      return compileLoop(statement, scope);
    case "rangeFor":
      return compileRangeFor(statement, scope);
    case "switch":
      return compileSwitch(statement, scope);
    case "return":
      return compileReturn(statement, scope);
    case "break":
    case "continue": {
      const { kind } = statement;
      return () => kind;
    }
    case "throw":
      return compileThrow(statement, scope);
    case "try":
      return compileTry(statement, scope);
    case "function":
    case "class":
    case "enum":
    case "alias":
    case "template":
    case "namespace":
    case "using":
    case "usingNamespace":
    case "staticAssert":
      declare(statement, scope);
      return () => undefined;
    default:
      return unreachable(statement);
  }
}

function compileCondition(condition: Expression, scope: Scope): (frame: Frame) => boolean {
  const site = scope.site(condition.span);
  const code = compileExpression(condition, scope);
  return (frame) => isTrue(code(frame), site);
}

function compileLoop(loop: StatementOf<"loop">, scope: Scope): Run {
  const site = scope.site(loop.span);
  const { condition: test, step: next } = loop;
  const condition = metered(site, () =>
    test ? compileCondition(test, scope) : (): boolean => true,
  );
  const step = next && metered(site, () => compileExpression(next, scope));
  const body = compileStatement(loop.body, scope);
  const run: Run = (frame) => {
    for (let goesOn = !loop.testsFirst || condition(frame); goesOn; goesOn = condition(frame)) {
      const jump = body(frame);
      if (jump === "break" || jump === "return") {
        return jump === "return" ? jump : undefined;
      }
      step?.(frame);
    }
    return undefined;
  };
  return test && next ? run : (frame) => site.machine.budget.openLoop(() => run(frame));
}

function compileRangeFor(loop: StatementOf<"rangeFor">, outer: Scope): Run {
  const site = outer.site(loop.range.span);
  // A string literal is an array, with a zero at its end.
  const whole =
    loop.range.kind === "string" ? { ...loop.range, value: `${loop.range.value}\0` } : loop.range;
  const range = compileExpression(whole, outer);
  const scope = new Scope("block", outer);
  const store = compileTargets(loop.names, loop.type, scope, loop.range.span);
  const body = compileStatement(loop.body, scope);
  return (frame) => {
    for (const element of elementsOf(range(frame), site)) {
      site.machine.budget.step(loop.span);
      store(frame, element);
      const jump = body(frame);
      if (jump === "break" || jump === "return") {
        return jump === "return" ? jump : undefined;
      }
    }
    return undefined;
  };
}

function compileSwitch(statement: StatementOf<"switch">, scope: Scope): Run {
  const site = scope.site(statement.value.span);
  const subject = compileExpression(statement.value, scope);
  const cases = statement.cases.map(({ value, start }) => ({
    start,
    label: value && compileExpression(value, scope),
  }));
  const body = compileBlock(statement.body, scope);
  return (frame) => {
    const value = load(subject(frame));
    const chosen =
      cases.find(({ label }) => label && isEqual(value, label(frame), site)) ??
      cases.find(({ label }) => !label);
    const jump = chosen && body(frame, chosen.start);
    return jump === "break" ? undefined : jump;
  };
}

function compileReturn({ value, span }: StatementOf<"return" | "throw">, scope: Scope): Run {
  const site = scope.site(span);
  // A snippet that was cut from a function may end with its `return`.
  const type = scope.routine.result ?? AUTO;
  const code = value && compileExpression(value, scope);
  return (frame) => {
    const result = code?.(frame);
    if (result === undefined && type.kind === "auto") {
      return "return";
    }
    frame.result =
      type.kind === "reference" ? bind(result, type, site) : convert(result, type, site);
    return "return";
  };
}

function compileThrow({ value, span }: StatementOf<"return" | "throw">, scope: Scope): Run {
  const site = scope.site(span);
  const code = value && compileExpression(value, scope);
  return (frame) => {
    if (code === undefined) {
      throw (
        site.machine.caught.at(-1) ?? fail(site, "syntax", "There is no exception to throw again.")
      );
    }
    throw new Thrown(convert(code(frame), AUTO, site), span);
  };
}

/** What a handler's parameter is bound to, if the handler takes the exception. */
function caughtAs(value: Value, declared: Type, site: Site): { operand: Operand } | undefined {
  const type = withoutReference(declared);
  const candidate = value instanceof Instance && type.kind === "library" ? value.base : value;
  const cost = conversionCost(candidate, type, site) ?? Number.POSITIVE_INFINITY;
  const fits =
    type.kind === "library"
      ? cost <= USER_DEFINED
      : type.kind === "class"
        ? cost < USER_DEFINED
        : cost === 0;
  return fits ? { operand: candidate } : undefined;
}

/** The result gives undefined if the handler does not take the exception. */
function compileHandler(
  { parameter, body }: Handler,
  outer: Scope,
): (frame: Frame, thrown: Thrown) => { jump: Jump } | undefined {
  const site = outer.site(body.span);
  const scope = new Scope("block", outer);
  const slot = scope.defineLocal(parameter?.name ?? "");
  const run = compileStatement(body, scope);
  return (frame, thrown) => {
    const type = parameter ? resolveType(parameter.type, scope, body.span) : AUTO;
    const caught = caughtAs(thrown.value, type, site);
    if (caught === undefined) {
      return undefined;
    }
    // An exception of the program's own class keeps its `what()`.
    frame.slots[slot] =
      thrown.value instanceof Instance && caught.operand !== thrown.value
        ? bind(thrown.value, AUTO, site)
        : bind(caught.operand, type, site);
    noteCaught(thrown, site);
    site.machine.caught.push(thrown);
    try {
      return { jump: run(frame) };
    } finally {
      site.machine.caught.pop();
    }
  };
}

/** The exception that a handler sees. Anything that a program may not catch is thrown on. */
function catchable(error: unknown, site: Site): Thrown {
  if (error instanceof Thrown) {
    return error;
  }
  if (
    !(error instanceof DiagnosticError) ||
    error instanceof CppError ||
    !isHalideError(error.diagnostic)
  ) {
    throw error;
  }
  const { diagnostic } = error;
  return new Thrown(site.machine.library.halideException(diagnostic), diagnostic.span, diagnostic);
}

/** A handler that only prints the error would otherwise hide its line. */
function noteCaught({ origin }: Thrown, { machine: { notes } }: Site): void {
  if (origin !== undefined && !notes.some(({ span }) => span.end === origin.span.end)) {
    const message = `${origin.message} The program catches this error.`;
    notes.push({ ...origin, severity: "warning", message });
  }
}

function compileTry(statement: StatementOf<"try">, scope: Scope): Run {
  const body = compileStatement(statement.body, scope);
  const site = scope.site(statement.span);
  const handlers = statement.handlers.map((handler) => compileHandler(handler, scope));
  return (frame) => {
    try {
      return body(frame);
    } catch (error) {
      const thrown = catchable(error, site);
      site.machine.budget.step(site.span, EXCEPTION_STEPS);
      for (const handler of handlers) {
        const outcome = handler(frame, thrown);
        if (outcome !== undefined) {
          return outcome.jump;
        }
      }
      throw error;
    }
  };
}
