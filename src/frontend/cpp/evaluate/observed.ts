// Tells an observer of each statement as it runs, and of the variables that are then in scope.

import { HalideObject } from "../../../halide/value.ts";
import type { Span } from "../../../ir/source.ts";
import type { StatementOutline } from "../../frontend.ts";
import type { Statement } from "../syntax/ast.ts";
import { Sequence, ValueStorage } from "./memory.ts";
import { lookupAll } from "./names.ts";
import { attempt } from "./overloads.ts";
import { type Entity, type Frame, Scope } from "./scope.ts";
import type { Run } from "./statements.ts";
import { Instance, load, type Operand } from "./values.ts";

/** The statements in the arms of an `if` or a loop. Undefined for any other statement. */
function partsOf(statement: Statement): readonly Statement[] | undefined {
  const contents = (arm: Statement | undefined): readonly Statement[] =>
    arm?.kind === "block" ? arm.body : [];
  if (statement.kind === "if") {
    return [...contents(statement.ifTrue), ...contents(statement.ifFalse)];
  }
  if (statement.kind === "loop" || statement.kind === "rangeFor") {
    return contents(statement.body);
  }
  // The reader puts a block of the same span around a statement whose head declares something.
  const last = statement.kind === "block" ? statement.body.at(-1) : undefined;
  return last?.span.start === statement.span.start ? partsOf(last) : undefined;
}

function armsOf(statement: Statement): (readonly Statement[])[] {
  if (statement.kind !== "if") {
    return [];
  }
  const bodyOf = (arm: Statement): readonly Statement[] =>
    arm.kind === "block" ? arm.body : [arm];
  const { ifTrue, ifFalse } = statement;
  const others = ifFalse?.kind === "if" ? armsOf(ifFalse) : ifFalse ? [bodyOf(ifFalse)] : [];
  return [bodyOf(ifTrue), ...others];
}

/** A macro that expands to `f.tile(...)` begins with its argument, which stands after its name. */
function spanOf(statement: Statement): Span {
  const { span } = statement;
  const call = statement.kind === "expression" ? statement.expression : undefined;
  const method =
    call?.kind === "call" && call.callee.kind === "member" ? call.callee.name.span : span;
  return method.file === span.file && method.start < span.start
    ? { ...span, start: method.start }
    : span;
}

function outlineOf(statement: Statement, block: readonly Statement[]): StatementOutline {
  const place = { span: spanOf(statement), block: block.map(spanOf) };
  const parts = partsOf(statement);
  if (parts !== undefined) {
    const arms = armsOf(statement).map((arm) => arm.map(spanOf));
    return { ...place, kind: "control", parts: parts.map(spanOf), arms };
  }
  if (statement.kind === "variable") {
    return { ...place, kind: "binding", name: statement.name.text };
  }
  if (statement.kind !== "expression") {
    return { ...place, kind: "other" };
  }
  const { expression } = statement;
  return expression.kind === "assign" && expression.target.kind === "name"
    ? { ...place, kind: "binding", name: expression.target.name.text }
    : { ...place, kind: expression.kind === "call" ? "call" : "simple" };
}

function operandOf(entity: Entity | undefined, scope: Scope, frame: Frame): Operand {
  switch (entity?.kind) {
    case "local":
      return entity.routine === scope.routine ? frame.slots[entity.slot] : undefined;
    case "capture":
      return frame.captures[entity.index];
    case "value":
      return entity.operand;
    case "field":
      return frame.self?.fields.get(entity.field);
    default:
      return undefined;
  }
}

/** An object of a class derived from Func counts as one. Its members may be private, and do not. */
function* objectsIn(text: string, operand: Operand): Generator<[string, HalideObject]> {
  const value = load(operand);
  if (value instanceof HalideObject) {
    yield [text, value];
  } else if (value instanceof Instance) {
    yield* objectsIn(text, value.base);
  } else if (value instanceof Sequence && value.storage instanceof ValueStorage) {
    for (const [index, element] of [...value.elements()].entries()) {
      yield* objectsIn(`${text}[${index}]`, element);
    }
  }
}

function namesIn(scope: Scope | undefined): string[] {
  if (scope === undefined) {
    return [];
  }
  const bases = scope.kind === "class" ? scope.imports.filter((base) => base instanceof Scope) : [];
  return [...scope.names(), ...bases.flatMap((base) => [...base.names()]), ...namesIn(scope.outer)];
}

function visibleObjects(scope: Scope, frame: Frame, span: Span): Map<string, HalideObject> {
  const end = { ...span, start: span.end };
  return new Map(
    [...new Set(namesIn(scope))].flatMap((name) => {
      const entity = attempt(() => lookupAll(name, scope, end).next().value);
      return [...objectsIn(name, operandOf(entity, scope, frame))];
    }),
  );
}

export function observed(
  run: Run,
  statement: Statement,
  block: readonly Statement[],
  scope: Scope,
): Run {
  const { observer } = scope.machine.environment;
  if (observer === undefined) {
    return run;
  }
  const outline = outlineOf(statement, block);
  return (frame) => {
    observer.entered(outline);
    const jump = run(frame);
    const objects = (): Map<string, HalideObject> => visibleObjects(scope, frame, statement.span);
    observer.finished(outline, jump === undefined ? objects : undefined);
    return jump;
  };
}
