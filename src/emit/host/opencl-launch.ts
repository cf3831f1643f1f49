// Writes the OpenCL calls of one launch. Arguments follow the kernel's parameters one for one.

import { nth } from "../../ir/assert.ts";
import { add, binary, max, newVariable, ref } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { KernelParameter } from "../../ir/module.ts";
import type { Launch, LaunchArgument, Origin } from "../../ir/stmt.ts";
import type { ScalarType } from "../../ir/type.ts";
import { prefixed } from "../syntax/code.ts";
import { spellType, storedType } from "../syntax/dialect.ts";
import { callDoc, commas, concat, type Doc, flatten, writeAssignment } from "../syntax/doc.ts";
import { legalName } from "../syntax/namer.ts";
import { stringLiteral } from "../syntax/text.ts";
import { subjectOf } from "../syntax/uses.ts";
import type { HostWriter } from "./host-writer.ts";

function hostType(type: ScalarType): string {
  return `cl_${spellType("opencl", storedType(type))}`;
}

/** `count * factor`, computed as a size_t. */
function size(host: HostWriter, count: Expr, factor: string): Doc {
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

/** The last two arguments of clSetKernelArg. */
function sizeAndValue(host: HostWriter, arg: LaunchArgument, parameter: KernelParameter): Doc[] {
  if (arg.kind === "buffer") {
    const storage = host.storageOf(arg.buffer);
    const memory = storage.kind === "table" ? storage.device : host.field(arg.buffer, "device");
    return ["sizeof(cl_mem)", `&${memory}`];
  }
  if (arg.kind === "local") {
    // OpenCL refuses a size of 0.
    const length = arg.length.kind === "const" ? arg.length : max(arg.length, 1);
    return [size(host, length, `sizeof(${hostType(subjectOf(parameter).type)})`), "NULL"];
  }
  const type = hostType(arg.value.type);
  const value = host.printer.assigned(arg.value);
  return [`sizeof(${type})`, concat(`&(${type}){`, value, "}")];
}

function writeArguments(host: HostWriter, { kernel, args, origin }: Launch): void {
  const named = args.map((arg, index) =>
    withNamedOffset(host, origin, arg, nth(kernel.parameters, index)),
  );
  const localSizes: Doc[] = [];
  for (const [index, arg] of named.entries()) {
    const parameter = nth(kernel.parameters, index);
    const rest = sizeAndValue(host, arg, parameter);
    if (arg.kind === "local") {
      localSizes.push(nth(rest, 0));
    }
    const call = concat(
      "TRY_CL(",
      callDoc("clSetKernelArg", ["kernel", String(index), ...rest]),
      ");",
    );
    const name = legalName(subjectOf(parameter).name);
    const isEvident = arg.kind === "buffer" || flatten(call).includes(`${name}}`);
    if (isEvident) {
      host.line(origin, call);
    } else {
      host.remarked(origin, call, name);
    }
  }
  if (localSizes.length > 0) {
    const bytes = localSizes.reduce((total, own) => concat(total, " + ", own));
    host.attempt(origin, "offload_cl_check_local_memory", [bytes]);
  }
}

function writeCalls(host: HostWriter, launch: Launch): void {
  const { kernel, groups, origin } = launch;
  const [group, grid] = [host.namer.declare("group_size"), host.namer.declare("global_size")];
  const items = groups.map((count, d) => size(host, count, String(nth(kernel.groupSize, d))));
  host.line(origin, `const size_t ${group}[] = {${kernel.groupSize.join(", ")}};`);
  host.line(origin, `const size_t ${grid}[] = {`, commas(items), "};");
  host.line(origin, "cl_kernel kernel;");
  const name = stringLiteral(kernel.name);
  host.attempt(origin, "offload_cl_get_kernel", ["&program", name, group, "&kernel"]);
  writeArguments(host, launch);
  const args = [
    "offload_cl_queue(context)",
    "kernel",
    "3",
    "NULL",
    grid,
    group,
    "0",
    "NULL",
    "offload_cl_launch_event(context)",
  ];
  host.line(origin, "TRY_CL(", callDoc("clEnqueueNDRangeKernel", args), ");");
}

export function writeLaunch(host: HostWriter, launch: Launch): void {
  host.comment(launch.origin, launch.kernel.summary);
  host.line(launch.origin, "{");
  host.writer.indented(() => host.scoped(() => writeCalls(host, launch)));
  host.line(launch.origin, "}");
}
