// A Callable: a pipeline as it was when it was compiled, which takes its inputs and then its
// outputs as arguments. A call leaves the program's Params and ImageParams as they are.

import { assert, nth } from "../../ir/assert.ts";
import type { Input } from "../../ir/pipeline.ts";
import { Call, counted } from "../call.ts";
import { denseCopy } from "../data/arrays.ts";
import { BufferContents } from "../data/buffer.ts";
import { fitted } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { toContents } from "../data/raw-buffer.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { hostBool, hostInt, type Value } from "../value.ts";
import { type Argument, capture, nameOf, type Request, type Snapshot } from "./capture.ts";
import { UserContextObject } from "./handlers.ts";
import { realizeInto } from "./realize.ts";

interface Compiled {
  readonly request: Request;
  readonly snapshot: Snapshot;
}

function parameterNames({ request, snapshot: { pipeline } }: Compiled): string[] {
  const listed = pipeline.inputs.slice(0, new Set(request.arguments).size);
  const outputs = pipeline.outputs.flatMap(({ buffers }) => buffers);
  return [...listed, ...outputs].map(nameOf);
}

/** An input with the value that the call gives it, or else the one that its owner has now. */
function bindInput(input: Input, owner: Argument, given: Value, call: Call): [Input, Argument] {
  if (owner instanceof ParamObject) {
    assert(input.kind === "scalar", "a Param is a scalar input");
    const value = given === undefined ? owner.value : owner.toArgument(given, call);
    return [{ ...input, value }, owner];
  }
  assert(input.kind === "buffer", "any other input is a buffer");
  const own = owner instanceof BufferContents ? owner : owner.contents;
  const contents = given === undefined ? own : fitted(toContents(given, call), input.buffer, call);
  return [{ ...input, value: contents?.array }, contents ?? owner];
}

function bindInputs(snapshot: Snapshot, given: readonly Value[], call: Call): Snapshot {
  const { pipeline } = snapshot;
  const bound = pipeline.inputs.map((input, index) =>
    bindInput(input, nth(snapshot.arguments, index), given[index], call),
  );
  const tables = pipeline.tables.map(({ buffer }, index) => ({
    buffer,
    array: denseCopy(nth(snapshot.tables, index).array, call),
  }));
  return {
    ...snapshot,
    pipeline: { ...pipeline, inputs: bound.map(([input]) => input), tables },
    arguments: bound.map(([, owner]) => owner),
  };
}

export class CallableObject extends Instance {
  readonly className = "Callable";

  constructor(readonly compiled: Compiled | undefined) {
    super();
  }

  override keywordsAfter(count: number): readonly string[] {
    return this.compiled ? parameterNames(this.compiled).slice(count) : [];
  }

  override apply(site: Call): Value {
    const compiled =
      this.compiled ?? site.refuse("undefined-callable", "This Callable has no pipeline yet.");
    const { request, snapshot } = compiled;
    const call = new Call(site.session, site.span, snapshot.pipeline.name, site.args);
    const names = parameterNames(compiled);
    const args = call.args.filter((arg) => !(arg instanceof UserContextObject));
    if (args.length !== names.length || args.includes(undefined)) {
      call.refuse(
        "bad-arguments",
        `The Callable ${call.name} needs ${counted(names.length, "argument")}: ${names.join(", ")}.`,
      );
    }
    const inputs = args.slice(0, new Set(request.arguments).size);
    const outputs = args.slice(inputs.length).map((arg) => toContents(arg, call));
    const bound = bindInputs(snapshot, inputs, call);
    return hostInt(realizeInto(request, outputs, false, call, bound) ? 0 : -1);
  }
}

export function compileCallable(request: Request, call: Call): CallableObject {
  return new CallableObject({ request, snapshot: capture({ ...request, isRealized: true }, call) });
}

export const CALLABLE_CLASS: ClassSpec = {
  name: "Callable",
  construct: () => new CallableObject(undefined),
  members: instanceMembers(CallableObject, {
    defined: (self) => hostBool(self.compiled !== undefined),
    make_std_function: (self) => self,
  }),
};
