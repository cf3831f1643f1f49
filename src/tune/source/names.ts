// What the source calls the parts of its pipeline, at the place where the schedule will stand.

import type { VisibleObjects } from "../../frontend/frontend.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import { RDomObject } from "../../halide/func/rdom.ts";
import { VarObject } from "../../halide/func/var.ts";
import type { HalideObject } from "../../halide/value.ts";
import { nth } from "../../ir/assert.ts";
import type { Buffer, FuncId, Variable } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Trace } from "./trace.ts";

export interface Names {
  /** Only these Funcs and inputs can be scheduled. */
  readonly funcs: ReadonlyMap<FuncId, string>;
  readonly images: ReadonlyMap<Buffer, string>;
  readonly loops: ReadonlyMap<Variable, string>;
  /** The variables that hold a Var which no definition uses. */
  readonly spareVars: ReadonlySet<string>;
}

const RDOM_MEMBERS = ["x", "y", "z", "w"];

function loopVariablesOf({ variables, stages }: Func | FuncObject): Variable[] {
  const domains = stages.flatMap(({ definition }) => definition.domain);
  return [...variables, ...domains.map(({ variable }) => variable)];
}

function loopsIn(text: string, object: HalideObject): [Variable, string][] {
  if (object instanceof VarObject) {
    return [[object.variable, text]];
  }
  const domain = object instanceof RDomObject ? object.variables : [];
  return domain.map(({ variable }, index) => {
    const member = RDOM_MEMBERS[index];
    return [variable, member ? `${text}.${member}` : `${text}[${index}]`];
  });
}

/** `isCollected` tells the texts that need a collector, which serve only where no other does. */
export function namesOf(
  pipeline: Pipeline,
  trace: Trace,
  objects: VisibleObjects,
  isCollected: (text: string) => boolean,
): Names {
  const rankOf = ([text, object]: [string, HalideObject]): number => {
    const isOwnName = "givenName" in object && object.givenName === text;
    return isCollected(text) ? 3 : text.includes("[") ? 2 : isOwnName ? 0 : 1;
  };
  // A later entry of a Map replaces an earlier one, so the best come last.
  const ranked = [...objects].sort((a, b) => rankOf(b) - rankOf(a));
  const texts = new Map<object, string>(ranked.map(([text, object]) => [object, text]));
  const loopTexts = new Map(ranked.flatMap(([text, object]) => loopsIn(text, object)));

  // Capturing renames, so the pipeline's parts are matched to the program's by position.
  const funcs = [...pipeline.funcs.values()];
  const captured = funcs.flatMap(loopVariablesOf);
  const used = trace.funcs.flatMap(loopVariablesOf);
  const named = <Key>(key: Key, text: string | undefined): [Key, string][] =>
    text === undefined ? [] : [[key, text]];
  const images = pipeline.inputs.flatMap((input, index) =>
    input.kind === "buffer" ? named(input.buffer, texts.get(nth(trace.inputs, index))) : [],
  );
  const spare = ranked.filter(
    ([, object]) => object instanceof VarObject && !used.includes(object.variable),
  );
  return {
    funcs: new Map(funcs.flatMap(({ id }, index) => named(id, texts.get(nth(trace.funcs, index))))),
    images: new Map(images),
    loops: new Map(captured.flatMap((own, index) => named(own, loopTexts.get(nth(used, index))))),
    spareVars: new Set(spare.map(([text]) => text)),
  };
}
