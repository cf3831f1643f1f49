// What the launches of all device back ends share: sizes, offsets and device memory, as C.

import { defined, nth } from "../../ir/assert.ts";
import { add, binary, newVariable, ref } from "../../ir/build.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import type { KernelParameter } from "../../ir/module.ts";
import type { Launch, LaunchArgument, Origin } from "../../ir/stmt.ts";
import { prefixed } from "../syntax/code.ts";
import { concat, type Doc, flatten, writeAssignment } from "../syntax/doc.ts";
import { subjectOf } from "../syntax/uses.ts";
import type { HostWriter } from "./host-writer.ts";

/** Writes the calls of one launch, in a block of their own. */
export type LaunchWriter = (host: HostWriter, launch: Launch) => void;

/** `count * factor`, computed as a size_t. */
export function size(host: HostWriter, count: Expr, factor: string): Doc {
  const code = host.printer.loose(count);
  const wide = count.kind === "const" ? code.doc : prefixed("(size_t)", code, "u64").doc;
  if (factor === "1") {
    return wide;
  }
  return flatten(wide) === "1" ? factor : concat(wide, ` * ${factor}`);
}

/** `start + value`, with `start` in place of the 0 that `value` may be subtracted from. */
function startingFrom(start: Expr, value: Expr): Expr {
  if (value.kind === "binary" && (value.op === "add" || value.op === "sub")) {
    return binary(value.op, startingFrom(start, value.a), value.b);
  }
  return value.kind === "const" && value.value === 0 ? start : add(start, value);
}

/** Gives an offset a name of its own, and so makes a plain scalar of it. */
function withNamedOffset(
  host: HostWriter,
  origin: Origin,
  arg: LaunchArgument,
  parameter: KernelParameter,
): LaunchArgument {
  if (arg.kind !== "offset" || host.storageOf(arg.buffer).kind !== "caller") {
    return arg;
  }
  const start = newVariable("start");
  host.printer.bind(start, `(int)${host.field(arg.buffer, "device_offset")}`);
  const value = host.printer.assigned(startingFrom(ref(start), arg.value));
  const offset = newVariable(subjectOf(parameter).name);
  const name = host.namer.declare(offset.name, "device");
  host.printer.bind(offset, name);
  writeAssignment(host.writer, origin, `const int ${name} =`, value);
  return { kind: "scalar", value: ref(offset) };
}

export function withNamedOffsets(
  host: HostWriter,
  { kernel, args, origin }: Launch,
): LaunchArgument[] {
  return args.map((arg, index) =>
    withNamedOffset(host, origin, arg, nth(kernel.parameters, index)),
  );
}

/** The variable or field that holds the handle of a buffer's device memory. */
export function deviceMemory(host: HostWriter, buffer: Buffer): string {
  const storage = host.storageOf(buffer);
  return storage.kind === "table" ? defined(storage.device) : host.field(buffer, "device");
}
