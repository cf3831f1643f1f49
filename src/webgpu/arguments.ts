// The contents of the uniform buffer for one dispatch.

import { bytesOf, isSigned } from "../ir/type.ts";
import type { DeviceMemory, PlainArgument } from "../opencl/device.ts";
import { scalarBytes } from "../opencl/evaluate.ts";
import { alignUp } from "../opencl/types.ts";
import { ARGUMENT_BYTES, LAUNCH_FIELDS, type LaunchField } from "../wgsl/abi.ts";

export function encodeArguments(
  fields: Readonly<Record<LaunchField, number>>,
  args: readonly PlainArgument[],
  addressOf: (memory: DeviceMemory) => number,
): Uint8Array<ArrayBuffer> {
  const start = 4 * LAUNCH_FIELDS.length;
  const bytes = new Uint8Array(alignUp(start + ARGUMENT_BYTES * args.length, 16));
  new Uint32Array(bytes.buffer).set(LAUNCH_FIELDS.map((name) => fields[name]));
  for (const [index, argument] of args.entries()) {
    const offset = start + ARGUMENT_BYTES * index;
    if (argument.kind === "memory") {
      bytes.set(scalarBytes("u32", addressOf(argument.memory)), offset);
    } else if (argument.kind === "scalar") {
      const word = isSigned(argument.type) ? "i32" : "u32";
      const type = bytesOf(argument.type) < 4 ? word : argument.type;
      bytes.set(scalarBytes(type, argument.value), offset);
    }
  }
  return bytes;
}
