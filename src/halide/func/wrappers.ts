// `in` and `clone_in`. Each makes an ordinary Func and records who is to read it instead; the
// definitions of those readers stay as they were written.

import * as build from "../../ir/build.ts";
import { mapDefinition } from "../../ir/definition.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import { inheritOrigin, rewriter } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import { define } from "./define.ts";
import { FuncObject, type StandIn, toFunc } from "./func.ts";
import { implicitVariables } from "./var.ts";

/** The Func that an input or a Buffer converts to. */
export function imageFunc(buffer: Buffer, call: Call): FuncObject {
  const func = new FuncObject(call.session, call.span, `${buffer.name}_im`);
  const args = implicitVariables(buffer.dims.length, call.session).map(build.ref);
  define(func, args, [build.withSpan(build.read(buffer, args), call.span)], call);
  func.image = buffer;
  return func;
}

/** Makes a function that turns reads of one Func into reads of another, at more coordinates. */
export function retarget(
  from: FuncObject,
  to: FuncObject,
  more: readonly Expr[] = [],
): (expr: Expr) => Expr {
  return rewriter((expr) =>
    expr.kind === "read" && from.isReadBy(expr)
      ? inheritOrigin(build.read(to.id, [...expr.args, ...more], expr.element), expr)
      : expr,
  );
}

function findStandIn(
  func: FuncObject,
  consumers: StandIn["consumers"],
  call: Call,
): FuncObject | undefined {
  const serving = (consumer: FuncObject | "all"): FuncObject | undefined =>
    func.standIns.find((standIn) => [standIn.consumers].flat().includes(consumer))?.func;
  const found = new Set([consumers].flat().map(serving));
  if (found.size > 1) {
    call.refuse(
      "wrapper-conflict",
      `Some of these Funcs already read ${func.givenName} through another wrapper or clone. A Func can have only one of them.`,
    );
  }
  return [...found][0];
}

function addStandIn(
  func: FuncObject,
  infix: string,
  fill: (standIn: FuncObject) => void,
  call: Call,
): FuncObject {
  func.requireDefined(call);
  const readers = call.flatArgs().map((arg) => toFunc(arg, call));
  if (readers.includes(func)) {
    call.refuse("wrapper-conflict", `${func.givenName} cannot read itself through ${call.name}.`);
  }
  const consumers = call.args.length === 0 ? "all" : readers;
  const existing = findStandIn(func, consumers, call);
  if (existing !== undefined) {
    return existing;
  }
  const names = [
    func.image?.name ?? func.givenName,
    infix,
    ...readers.map((reader) => reader.givenName),
  ];
  const standIn = new FuncObject(call.session, call.span, undefined, names.join("_"));
  fill(standIn);
  standIn.original = func;
  func.standIns.push({ func: standIn, consumers, span: call.span });
  return standIn;
}

export function wrap(func: FuncObject, call: Call): FuncObject {
  const args = func.variables.map(build.ref);
  const fill = (wrapper: FuncObject): void => {
    define(wrapper, args, func.read(args, call), call);
  };
  return addStandIn(func, call.args.length === 0 ? "wrapper" : "in", fill, call);
}

export function clone(func: FuncObject, call: Call): FuncObject {
  call.expectCount(1, Infinity);
  const fill = (copy: FuncObject): void => {
    copy.variables = func.variables;
    copy.signature = { ...func.signature };
    copy.schedule = { ...func.schedule };
    const change = retarget(func, copy);
    for (const stage of func.stages) {
      copy.stages.push(stage.copyInto(copy, (definition) => mapDefinition(definition, change)));
    }
  };
  return addStandIn(func, "clone_in", fill, call);
}
