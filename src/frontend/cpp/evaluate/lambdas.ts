// Compiles lambda expressions.

import type { ExpressionOf } from "../syntax/ast.ts";
import { bind, copyValue } from "./convert.ts";
import { compileEntity, compileExpression } from "./expressions.ts";
import { Closure } from "./functions.ts";
import { lookupAll } from "./names.ts";
import { type Code, type Entity, type Frame, Scope, type UserFunction } from "./scope.ts";
import { AUTO } from "./types.ts";
import { type Place, placeOf, Variable } from "./values.ts";

function isCapturable(entity: Entity, { machine, routine }: Scope): boolean {
  // A snippet's variables are globals here, but its author wrote them as a function's.
  const isInSnippet = machine.snippetStart !== undefined && routine.result === undefined;
  return entity.kind === "value"
    ? isInSnippet && entity.operand instanceof Variable
    : entity.kind === "local" || entity.kind === "capture" || entity.kind === "pack";
}

/** Each local variable that the body names is captured: by reference, unless a copy is asked for. */
export function compileLambda(lambda: ExpressionOf<"lambda">, scope: Scope): Code {
  const { span } = lambda;
  const site = scope.site(span);
  const inner = new Scope("block", scope);
  const sources: ((frame: Frame) => Place)[] = [];
  const owns: boolean[] = [];

  function add(source: (frame: Frame) => Place, isCopy: boolean): Entity {
    owns.push(isCopy);
    scope.machine.compiledOperations++;
    return { kind: "capture", index: sources.push(source) - 1 };
  }

  function capture(entity: Entity, text: string, isCopy: boolean): Entity {
    if (entity.kind === "pack") {
      return {
        kind: "pack",
        entities: entity.entities.map((element) => capture(element, text, isCopy)),
      };
    }
    if (!isCapturable(entity, scope)) {
      return entity;
    }
    const code = compileEntity(entity, { text, span, qualifiers: [] }, scope);
    return add((frame) => {
      const place = placeOf(code(frame));
      return isCopy ? new Variable(place.type, copyValue(place.get(), site)) : place;
    }, isCopy);
  }

  for (const name of lambda.names) {
    const listed = lambda.captures.find((candidate) => candidate.name === name);
    const isCopy = listed ? !listed.isReference : lambda.copiesByDefault;
    if (listed?.value !== undefined) {
      const value = compileExpression(listed.value, scope);
      const type = isCopy ? AUTO : ({ kind: "reference", to: AUTO, isRvalue: false } as const);
      inner.define(
        name,
        add((frame) => bind(value(frame), type, site), isCopy),
      );
      continue;
    }
    const [entity] = lookupAll(name, scope, span, false);
    if (entity !== undefined && isCapturable(entity, scope)) {
      inner.define(name, capture(entity, name, isCopy));
    }
  }
  const body: UserFunction = {
    syntax: lambda.function,
    templateParameters: undefined,
    scope: inner,
    instances: new Map(),
  };
  return (frame) =>
    new Closure(
      body,
      frame.self,
      sources.map((source) => source(frame)),
      owns,
    );
}
