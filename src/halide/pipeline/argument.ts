// `Argument`: an input as an element of a pipeline's argument list.

import type { ScalarType } from "../../ir/type.ts";
import type { Call } from "../call.ts";
import { BufferContents, BufferObject } from "../data/buffer.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { typeValue } from "../type.ts";
import { hostBool, hostInt, type Value } from "../value.ts";
import type { Argument } from "./capture.ts";

export class ArgumentObject extends Instance {
  readonly className = "Argument";

  /** `Argument()` has no input, and waits for one to be assigned to it. */
  constructor(readonly input: Argument | undefined) {
    super();
  }

  override equals(other: Value): boolean {
    return other instanceof ArgumentObject && other.input === this.input;
  }
}

function inputOf(value: Value): Argument | undefined {
  if (value instanceof ArgumentObject) {
    return value.input;
  }
  if (value instanceof BufferObject) {
    return value.held;
  }
  return value instanceof ParamObject || value instanceof ImageParamObject ? value : undefined;
}

export function toArgument(value: Value, call: Call): Argument {
  return inputOf(value) ?? call.expected("a Param, an ImageParam or a Buffer", value);
}

interface Signature {
  readonly name: string;
  readonly type: ScalarType;
  readonly dimensions: number;
}

function signatureOf(self: ArgumentObject, call: Call): Signature {
  const input = self.input ?? call.refuse("unbound-input", "This Argument has no input yet.");
  if (input instanceof ParamObject) {
    return { name: input.name, type: input.type, dimensions: 0 };
  }
  const { name, type, dims } = input instanceof BufferContents ? input.buffer : input.buffer(call);
  return { name, type, dimensions: dims.length };
}

function isBuffer({ input }: ArgumentObject): boolean {
  return input instanceof ImageParamObject || input instanceof BufferContents;
}

function construct(call: Call): ArgumentObject {
  if (call.args.length > 1) {
    call.refuse(
      "unsupported",
      "An Argument made from a name, a kind and a type is not supported. Make it from the Param, ImageParam or Buffer itself.",
    );
  }
  return new ArgumentObject(call.args.length === 0 ? undefined : toArgument(call.args[0], call));
}

export const ARGUMENT_CLASS: ClassSpec = {
  name: "Argument",
  construct,
  accepts: (value) => inputOf(value) !== undefined,
  members: instanceMembers(
    ArgumentObject,
    {
      is_buffer: (self) => hostBool(isBuffer(self)),
      is_scalar: (self) => hostBool(!isBuffer(self)),
      is_input: () => hostBool(true),
      is_output: () => hostBool(false),
    },
    {
      name: (self, call) => signatureOf(self, call).name,
      type: (self, call) => typeValue(signatureOf(self, call).type),
      dimensions: (self, call) => hostInt(signatureOf(self, call).dimensions),
    },
  ),
};
