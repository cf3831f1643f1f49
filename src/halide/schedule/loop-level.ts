// `LoopLevel`: a handle to a place in the loop nest, which may be set after a directive has used it.

import { type Call, isList } from "../call.ts";
import { type FuncObject, toFunc } from "../func/func.ts";
import { namesLoop } from "../func/rdom.ts";
import { type ClassSpec, functionMembers, Instance, instanceMembers } from "../object.ts";
import { hostBool, hostInt, type Value } from "../value.ts";
import { StageObject } from "./stage.ts";

interface LoopPlace {
  readonly func: FuncObject;
  readonly name: string;
  readonly stage?: number;
}

export class LoopLevelObject extends Instance {
  readonly className = "LoopLevel";

  constructor(public place: LoopPlace | "root" | "inlined" | "undefined") {
    super();
  }

  override equals(other: Value): boolean {
    return other instanceof LoopLevelObject && other.toText() === this.toText();
  }

  override toText(): string {
    const { place } = this;
    return typeof place === "string"
      ? place
      : `${place.func.name}.${place.stage ?? ""}.${place.name}`;
  }
}

export function toLoopName(value: Value, call: Call): string {
  return namesLoop(value) ? value.toLoopName(call) : call.expected("a Var or an RVar", value);
}

/** Reads a LoopLevel, or a Func or Stage and one of its variables. */
export function toLoopLevel(call: Call): LoopLevelObject {
  const [first, variable, index] = call.flatArgs();
  if (first instanceof LoopLevelObject) {
    return first;
  }
  if (variable === undefined) {
    call.usage("func, var", "loop_level");
  }
  const name = toLoopName(variable, call);
  if (first instanceof StageObject) {
    return new LoopLevelObject({ func: first.func, name, stage: first.index });
  }
  const stage = index === undefined ? -1 : call.toInt(index);
  return new LoopLevelObject({
    func: toFunc(first, call),
    name,
    stage: stage < 0 ? undefined : stage,
  });
}

function loopPlace(self: LoopLevelObject, call: Call): LoopPlace {
  return typeof self.place === "string"
    ? call.refuse("bad-loop-level", `This LoopLevel is ${self.place}, so it has no ${call.name}.`)
    : self.place;
}

export const LOOP_LEVEL_CLASS: ClassSpec = {
  name: "LoopLevel",
  construct: (call) =>
    call.args.length === 0 ? new LoopLevelObject("undefined") : toLoopLevel(call),
  accepts: isList,
  statics: functionMembers({
    root: () => new LoopLevelObject("root"),
    inlined: () => new LoopLevelObject("inlined"),
  }),
  members: instanceMembers(LoopLevelObject, {
    set: (self, call): undefined => {
      self.place = toLoopLevel(call).place;
    },
    lock: (self) => self,
    defined: (self) => hostBool(self.place !== "undefined"),
    is_root: (self) => hostBool(self.place === "root"),
    is_inlined: (self) => hostBool(self.place === "inlined"),
    func: (self, call) => loopPlace(self, call).func.name,
    stage_index: (self, call) => hostInt(loopPlace(self, call).stage ?? -1),
    to_string: (self) => self.toText(),
  }),
};
