// `GeneratorContext`, which gives the Generators made in it their target.

import type { Call } from "../call.ts";
import { type ClassSpec, Instance, instanceMembers, sameFor } from "../object.ts";
import type { Session } from "../session.ts";
import { environmentTarget, TargetObject } from "../target.ts";
import type { Value } from "../value.ts";

export class ContextObject extends Instance {
  readonly className = "GeneratorContext";

  constructor(readonly target: TargetObject) {
    super();
  }
}

export function activeContext(session: Session): ContextObject {
  return session.contexts.at(-1) ?? new ContextObject(environmentTarget(session));
}

/** A Target stands for a context wherever one is needed. */
export function toContext(value: Value, call: Call): ContextObject {
  return value instanceof ContextObject
    ? value
    : new ContextObject(call.to(value, TargetObject, "a Target or a GeneratorContext").copy());
}

function construct(call: Call): ContextObject {
  if (call.args.length > 1) {
    call.refuse("unsupported", "A GeneratorContext with autoscheduler settings is not supported.");
  }
  return toContext(call.args[0], call);
}

export const CONTEXT_CLASS: ClassSpec = {
  name: "GeneratorContext",
  construct,
  members: instanceMembers(ContextObject, {
    ...sameFor(["target", "get_target"], (self: ContextObject) => self.target.copy()),
    with_target: (_, call) => construct(call),
    __enter__: (self, call) => {
      call.session.contexts.push(self);
      return self;
    },
    __exit__: (_, call): undefined => {
      call.session.contexts.pop();
    },
  }),
};
