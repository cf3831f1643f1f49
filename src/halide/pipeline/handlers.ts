// The functions with which a program takes over what a running pipeline prints, and its errors.

import { DiagnosticError } from "../../ir/diagnostic.ts";
import { type Call, toCallback } from "../call.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { isRunTimeError } from "../protocol.ts";
import type { Callback, Value } from "../value.ts";

type Slot = "print" | "error";

export class HandlersObject extends Instance {
  readonly className = "JITHandlers";

  constructor(readonly callbacks: Partial<Record<Slot, Callback>> = {}) {
    super();
  }

  override copy(): Instance {
    return new HandlersObject({ ...this.callbacks });
  }

  override assign(_operator: string, value: Value, call: Call): Instance {
    const { print, error } = call.to(value, HandlersObject, "JITHandlers").callbacks;
    Object.assign(this.callbacks, { print, error });
    return this;
  }

  set(slot: Slot, value: Value, call: Call): undefined {
    this.callbacks[slot] = value === undefined ? undefined : toCallback(value, call);
  }
}

/** A field of JITHandlers, which can only be assigned to. */
class HandlerField extends Instance {
  readonly className = "handler";

  constructor(
    private readonly owner: HandlersObject,
    private readonly slot: Slot,
  ) {
    super();
  }

  override assign(_operator: string, value: Value, call: Call): Instance {
    this.owner.set(this.slot, value, call);
    return this;
  }
}

export class UserContextObject extends Instance {
  readonly className = "JITUserContext";
  readonly handlers = new HandlersObject();
}

/**
 * Runs a pipeline under the handlers of the call's context, or else its own. Returns false if it
 * failed and a handler took the error.
 */
export function withHandlers(
  own: HandlersObject | undefined,
  call: Call,
  run: (print?: (text: string) => void) => void,
): boolean {
  const context = call.find(UserContextObject) ?? new UserContextObject();
  const handler = (slot: Slot): ((text: string) => void) | undefined => {
    const callback = context.handlers.callbacks[slot] ?? own?.callbacks[slot];
    return callback && ((text) => callback.call([context, text]));
  };
  try {
    run(handler("print"));
    return true;
  } catch (error) {
    const report = handler("error");
    if (!report || !(error instanceof DiagnosticError && isRunTimeError(error.diagnostic))) {
      throw error;
    }
    report(error.diagnostic.message);
    return false;
  }
}

export const HANDLER_CLASSES: readonly ClassSpec[] = [
  {
    name: "JITHandlers",
    construct: () => new HandlersObject(),
    members: instanceMembers(
      HandlersObject,
      {},
      {
        custom_print: (self) => new HandlerField(self, "print"),
        custom_error: (self) => new HandlerField(self, "error"),
      },
    ),
  },
  {
    name: "JITUserContext",
    construct: () => new UserContextObject(),
    members: instanceMembers(UserContextObject, {}, { handlers: (self) => self.handlers }),
  },
];
