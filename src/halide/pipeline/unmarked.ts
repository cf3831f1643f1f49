// Chooses the output of a snippet or script that never calls `realize` or `compile_*`.

import { suggest } from "../../ir/suggest.ts";
import { Call } from "../call.ts";
import type { FuncObject } from "../func/func.ts";
import { capture } from "./capture.ts";

function findNamed(funcs: readonly FuncObject[], name: string, call: Call): FuncObject {
  const found =
    funcs.findLast((func) => func.givenName === name) ?? funcs.find((func) => func.name === name);
  if (found !== undefined) {
    return found;
  }
  const names = [...new Set(funcs.map((func) => func.givenName))];
  const guess = suggest(name, names);
  const advice =
    guess === undefined ? `Its Funcs are ${names.join(", ")}.` : `Did you mean ${guess}?`;
  return call.refuse("unknown-func", `The program defines no Func named ${name}. ${advice}`);
}

export function captureUnmarked(name: string | undefined, call: Call): boolean {
  const { session } = call;
  const funcs = session.definedFuncs.filter((func) => func.image === undefined);
  const unread = funcs.findLast(
    (func) => func.firstReader === undefined && func.original === undefined,
  );
  const output = name === undefined || funcs.length === 0 ? unread : findNamed(funcs, name, call);
  if (output === undefined) {
    return false;
  }
  const { span } = output.requireDefined(call).definition;
  capture({ outputs: [output], requirements: [] }, new Call(session, span, call.name));
  return true;
}
