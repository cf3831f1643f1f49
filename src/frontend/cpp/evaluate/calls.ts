// Compiles calls. A plain name may stand for the program's functions, the library's and Halide's at
// once, and the arguments choose among them.

import { HalideObject } from "../../../halide/value.ts";
import type { ExpressionOf, Name } from "../syntax/ast.ts";
import { hostView, isApiFunction } from "./bridge.ts";
import { cast, construct } from "./construct.ts";
import { compileEntity, compileExpression } from "./expressions.ts";
import { callValue, invoke, runOverload } from "./functions.ts";
import { compileArguments } from "./initializers.ts";
import type { Site } from "./machine.ts";
import { applyArguments, findEntity, lookupAll, resolveTemplateArguments } from "./names.ts";
import { Native } from "./native.ts";
import { attempt, chooseOverload } from "./overloads.ts";
import { USER_DEFINED } from "./ranking.ts";
import type { Code, Entity, Scope, UserFunction } from "./scope.ts";
import type { TemplateArgument } from "./types.ts";
import type { Usage } from "./undeclared.ts";
import { Compound, EnumValue, Instance, load, type Operand } from "./values.ts";

const COORDINATE: Usage = { kind: "coordinate" };

function explicitArguments({ args, span }: Name, scope: Scope): TemplateArgument[] | undefined {
  return args && resolveTemplateArguments(args, scope, span);
}

/** `isDefined` says that the call is the left side of an assignment. */
export function compileCall(call: ExpressionOf<"call">, scope: Scope, isDefined: boolean): Code {
  const { callee, span } = call;
  const site = scope.site(span);
  if (callee.kind !== "name") {
    const target = compileExpression(callee, scope);
    const explicit = callee.kind === "member" ? explicitArguments(callee.name, scope) : undefined;
    const args = compileArguments(call.args, scope, COORDINATE);
    // A message about one directive of a chain points at that directive.
    const isOneFile =
      callee.kind === "member" &&
      callee.name.span.file === span.file &&
      callee.name.span.start < span.end;
    const at = isOneFile ? scope.site({ ...span, start: callee.name.span.start }) : site;
    return (frame) => callValue(target(frame), args(frame), at, explicit);
  }
  const { name } = callee;
  const usage: Usage = isDefined
    ? { kind: "defined" }
    : { kind: "called", argumentCount: call.args.length };
  const elsewhere =
    name.qualifiers.length === 0 ? scope.machine.functions.get(name.text) : undefined;
  const found: Entity = elsewhere
    ? (attempt(() => findEntity(name, scope)) ?? { kind: "functions", overloads: elsewhere })
    : findEntity(name, scope, usage);
  if (name.qualifiers.length === 0 && isFunction(found)) {
    return compileOverloadedCall(call, name, scope);
  }
  const entity = applyArguments(found, name, scope);
  if (entity.kind === "type") {
    const { type } = entity;
    const args = compileArguments(call.args, scope);
    return (frame) => {
      const operands = args(frame);
      return operands.length === 1
        ? load(cast(operands[0], type, site))
        : construct(type, operands, site);
    };
  }
  const target = compileEntity(entity, name, scope);
  const explicit = entity === found ? explicitArguments(name, scope) : undefined;
  const args = compileArguments(call.args, scope, isFunction(found) ? undefined : COORDINATE);
  return (frame) => callValue(target(frame), args(frame), site, explicit);
}

function isFunction(entity: Entity): boolean {
  if (entity.kind !== "value") {
    return entity.kind === "functions";
  }
  const { operand } = entity;
  return operand instanceof Native || isApiFunction(operand);
}

interface Candidates {
  readonly own: readonly UserFunction[];
  readonly native: Native | undefined;
  readonly halide: HalideObject | undefined;
}

function gatherCandidates(name: Name, scope: Scope): Candidates {
  const entities: Entity[] = [];
  // Halide refuses some names as soon as they are looked up, which must not hide an earlier meaning.
  attempt(() => {
    for (const entity of lookupAll(name.text, scope, name.span)) {
      entities.push(entity);
    }
  });
  const operands = entities
    .filter(isFunction)
    .map((entity) => (entity.kind === "value" ? entity.operand : undefined));
  const own = entities.flatMap((entity) => (entity.kind === "functions" ? entity.overloads : []));
  const isMethod = own[0]?.scope.class !== undefined;
  return {
    own: [
      ...new Set(
        isMethod ? own.filter((overload) => overload.scope.class === own[0]?.scope.class) : own,
      ),
    ],
    native: operands.find((operand) => operand instanceof Native),
    halide: operands.find((operand) => operand instanceof HalideObject),
  };
}

function isSymbolic(operand: Operand, site: Site): boolean {
  const value = hostView(load(operand), site);
  return (
    value instanceof HalideObject || (value instanceof Compound && !(value instanceof EnumValue))
  );
}

function compileOverloadedCall(call: ExpressionOf<"call">, name: Name, scope: Scope): Code {
  const site = scope.site(call.span);
  const { own, native, halide } = gatherCandidates(name, scope);
  const explicit = explicitArguments(name, scope);
  const compiledArguments = compileArguments(call.args, scope);
  const elsewhere = scope.machine.functions.get(name.text) ?? [];
  const widened = [...new Set([...own, ...elsewhere])];
  const hasOwnType = (operand: Operand): boolean =>
    load(operand) instanceof Instance || load(operand) instanceof EnumValue;
  return (frame) => {
    const args = compiledArguments(frame);
    // An argument of one of the program's types brings the functions of its namespace.
    const isAlone = native === undefined && halide === undefined;
    const overloads =
      widened.length > own.length && (args.some(hasOwnType) || (isAlone && own.length === 0))
        ? widened
        : own;
    const context = { self: frame.self, explicit };
    if (isAlone) {
      return invoke(overloads, args, site, context);
    }
    const choice =
      overloads.length > 0 ? chooseOverload(overloads, args, site, context) : undefined;
    const areNumbers = native !== undefined && !args.some((argument) => isSymbolic(argument, site));
    // `sqrt(2.0f)` is <cmath>'s, even if the program has its own for a class that a number converts to.
    if (choice !== undefined && !(areNumbers && native.isMath && choice.cost >= USER_DEFINED)) {
      return runOverload(choice, overloads, args, site, context);
    }
    return callValue(areNumbers || halide === undefined ? native : halide, args, site, explicit);
  };
}
