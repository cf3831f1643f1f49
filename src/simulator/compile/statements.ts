// Writes a function's statements. Each is a JavaScript block, so that its temporaries end with it.

import { defined, nth, unreachable } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import { literal } from "../../javascript/scalars.ts";
import { expressionsIn } from "../../opencl/traverse.ts";
import type { Block, Declare, Expr, If, Loop, Stmt, Switch } from "../../opencl/tree.ts";
import type { BranchSite } from "../observe/observer.ts";
import { branchOn, rejoining } from "./control.ts";
import { evaluate, evaluateScalar } from "./expressions.ts";
import { writeInRuns } from "./outline.ts";
import { declare, declareBlank } from "./places.ts";
import { CONTROL, type Scope } from "./scope.ts";
import { declaredInClauses, jumpsOutOf } from "./usage.ts";
import { anyOf, DEFINED, type Value } from "./value.ts";

interface Context {
  /** The labels that `break` and `continue` leave. */
  readonly break?: string;
  readonly continue?: string;
  /** The statements around this one, outermost first. */
  readonly enclosing: readonly Stmt[];
}

export function writeBlock(scope: Scope, block: Block, context: Context = { enclosing: [] }): void {
  writeInRuns(scope, block, (run) => {
    for (const stmt of run) {
      scope.script.block("", () => writeStatement(scope, stmt, context));
    }
  });
}

function writeStatement(scope: Scope, stmt: Stmt, context: Context): void {
  switch (stmt.kind) {
    case "declare":
      writeDeclaration(scope, stmt);
      break;
    case "evaluate":
      evaluate(scope, stmt.expr);
      break;
    case "if":
    case "loop":
    case "switch":
      writeBranching(scope, stmt, { ...context, enclosing: [...context.enclosing, stmt] });
      break;
    case "break":
    case "continue":
      scope.script.line(`break ${defined(context[stmt.kind])};`);
      break;
    case "return":
      writeReturn(scope, stmt.value === undefined ? [] : evaluate(scope, stmt.value));
      break;
    default:
      unreachable(stmt);
  }
}

function writeDeclaration(scope: Scope, { variable, initial }: Declare): void {
  if (variable.space !== "private") {
    return;
  }
  if (initial === undefined) {
    declareBlank(scope, variable);
  } else {
    declare(scope, variable, () => evaluate(scope, initial));
  }
}

export function writeReturn(scope: Scope, value: Value): void {
  for (const [index, { text, taint }] of value.entries()) {
    if (index > 0) {
      scope.script.line(`${scope.unit.results}[${2 * index}] = ${text};`);
    }
    scope.script.line(`${scope.unit.results}[${2 * index + 1}] = ${anyOf([taint, CONTROL])};`);
  }
  scope.script.line(`return ${value[0]?.text ?? ""};`);
}

/** Whether all the ways through a statement meet at its end. */
function isClosed(stmt: Stmt): boolean {
  return jumpsOutOf(stmt).length === 0;
}

function writeBranching(scope: Scope, stmt: If | Loop | Switch, context: Context): void {
  const write = (): void => {
    if (stmt.kind === "if") {
      writeIf(scope, stmt, context);
    } else if (stmt.kind === "loop") {
      writeLoop(scope, stmt, context);
    } else {
      writeSwitch(scope, stmt, context);
    }
  };
  if (isClosed(stmt)) {
    rejoining(scope, write);
  } else {
    write();
  }
}

/** Evaluates the condition of the innermost enclosing statement, and gives its text. */
function decide(scope: Scope, condition: Expr, { enclosing }: Context): string {
  const test = evaluateScalar(scope, condition);
  if (test.taint !== DEFINED) {
    const closed = enclosing.findLast(isClosed);
    const governed = expressionsIn(closed === undefined ? scope.definition.body : [closed]);
    branchOn(scope, test, governed, condition.span);
  }
  observeBranch(scope, test.text, nth(enclosing, -1).span);
  return test.text;
}

function observeBranch(scope: Scope, outcome: string, span: Span): void {
  const { script, unit, definition } = scope;
  if (unit.observer !== undefined && !definition.isBuiltin) {
    const site: BranchSite = { span };
    const args = [script.capture(site), scope.spellPath(), `Number(${outcome})`];
    script.line(`${script.capture(unit.observer)}.branch(${args.join(", ")});`);
  }
}

function writeIf(scope: Scope, { condition, ifTrue, ifFalse }: If, context: Context): void {
  const { script } = scope;
  script.block(`if (${decide(scope, condition, context)})`, () =>
    writeBlock(scope, ifTrue, context),
  );
  script.block("else", () => writeBlock(scope, ifFalse, context));
}

function writeLoop(scope: Scope, loop: Loop, context: Context): void {
  const { script, machine } = scope;
  const { start, condition, testsFirst, step, body, span } = loop;
  const [counter, whole, iteration] = [script.name("n"), script.name("l"), script.name("l")];
  const writeTest = (isDue: boolean): void => {
    if (isDue && condition !== undefined) {
      script.line(`if (!${decide(scope, condition, context)}) break ${whole};`);
    }
  };
  writeBlock(scope, start, context);
  scope.counters.push(counter);
  script.block(`${whole}: for (let ${counter} = 0; ; ${counter}++)`, () => {
    writeTest(testsFirst);
    script.line(`if (--${machine}.fuel < 0) ${machine}.overdraw(${scope.site(span)}, ${counter});`);
    const inner = { ...context, break: whole, continue: iteration };
    script.block(`${iteration}:`, () => writeBlock(scope, body, inner));
    if (step !== undefined) {
      evaluate(scope, step);
    }
    writeTest(!testsFirst);
  });
  scope.counters.pop();
}

function writeSwitch(scope: Scope, stmt: Switch, context: Context): void {
  const { script } = scope;
  const label = script.name("l");
  for (const variable of declaredInClauses(stmt)) {
    declareBlank(scope, variable);
  }
  script.block(`${label}: switch (${decide(scope, stmt.selector, context)})`, () => {
    for (const { values, isDefault, body } of stmt.clauses) {
      for (const value of values) {
        script.line(`case ${literal(value)}:`);
      }
      if (isDefault) {
        script.line("default:");
      }
      if (values.length > 0 || isDefault) {
        writeBlock(scope, body, { ...context, break: label });
      }
    }
  });
}
