// Writes the OpenCL calls of one launch. Arguments follow the kernel's parameters one for one.

import { nth } from "../../ir/assert.ts";
import { max } from "../../ir/build.ts";
import type { KernelParameter } from "../../ir/module.ts";
import { joinOrigins } from "../../ir/origin.ts";
import type { Launch, LaunchArgument } from "../../ir/stmt.ts";
import type { ScalarType } from "../../ir/type.ts";
import { spellType, storedType } from "../syntax/dialect.ts";
import { callDoc, commas, concat, type Doc, flatten } from "../syntax/doc.ts";
import { legalName } from "../syntax/namer.ts";
import { stringLiteral } from "../syntax/text.ts";
import { subjectOf } from "../syntax/uses.ts";
import type { HostWriter } from "./host-writer.ts";
import { deviceMemory, size, withNamedOffsets } from "./launch.ts";

function hostType(type: ScalarType): string {
  return `cl_${spellType("opencl", storedType(type))}`;
}

/** The last two arguments of clSetKernelArg. */
function sizeAndValue(host: HostWriter, arg: LaunchArgument, parameter: KernelParameter): Doc[] {
  if (arg.kind === "buffer") {
    return ["sizeof(cl_mem)", `&${deviceMemory(host, arg.buffer)}`];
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

function writeArguments(host: HostWriter, launch: Launch): void {
  const { kernel, origin } = launch;
  const named = withNamedOffsets(host, launch);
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

export function writeOpenCLLaunch(host: HostWriter, launch: Launch): void {
  const { kernel, groups, origin } = launch;
  const [group, grid] = [host.namer.declare("group_size"), host.namer.declare("global_size")];
  const items = groups.map((count, d) => size(host, count, String(nth(kernel.groupSize, d))));
  host.line(
    kernel.itemOrigin ?? origin,
    `const size_t ${group}[] = {${kernel.groupSize.join(", ")}};`,
  );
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
  host.line(
    joinOrigins(origin, kernel.itemOrigin),
    "TRY_CL(",
    callDoc("clEnqueueNDRangeKernel", args),
    ");",
  );
}
