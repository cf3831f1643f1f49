// Writes the driver calls of one CUDA launch. Arguments follow the kernel's parameters one for one.

import { constantOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import { max } from "../../ir/build.ts";
import type { KernelParameter } from "../../ir/module.ts";
import type { Launch, LaunchArgument, Origin } from "../../ir/stmt.ts";
import { LIMITED_AXES, MOST_BLOCKS, shiftedAxes } from "../ptx/grid-parts.ts";
import { storedType } from "../syntax/dialect.ts";
import { callDoc, commas, concat, type Doc, flatten, writeAssignment } from "../syntax/doc.ts";
import { legalName } from "../syntax/namer.ts";
import { stringLiteral } from "../syntax/text.ts";
import { subjectOf } from "../syntax/uses.ts";
import type { HostWriter } from "./host-writer.ts";
import { deviceMemory, size, withNamedOffsets } from "./launch.ts";

interface Place {
  readonly origin: Origin;
  /** The name of the offload_cuda_launch. */
  readonly launch: string;
}

/** A pointer to the argument's value. */
function pointerTo(
  host: HostWriter,
  { origin, launch }: Place,
  arg: LaunchArgument,
  parameter: KernelParameter,
): Doc {
  if (arg.kind === "buffer") {
    return `&${deviceMemory(host, arg.buffer)}`;
  }
  const subject = subjectOf(parameter);
  const type = host.printer.spell(storedType(subject.type));
  if (arg.kind !== "local") {
    return concat(`&(${type}){`, host.printer.assigned(arg.value), "}");
  }
  const start = host.namer.declare(`${subject.name}_start`);
  const length = arg.length.kind === "const" ? arg.length : max(arg.length, 0);
  const added = callDoc("offload_cuda_add_shared", [
    `&${launch}`,
    size(host, length, `sizeof(${type})`),
  ]);
  writeAssignment(host.writer, origin, `uint32_t ${start} =`, added);
  return `&${start}`;
}

/** Gives the name of the array. */
function writeArguments(host: HostWriter, place: Place, launch: Launch): string {
  const { kernel, origin } = launch;
  const rows = withNamedOffsets(host, launch).map((arg, index) => {
    const parameter = nth(kernel.parameters, index);
    const pointer = pointerTo(host, place, arg, parameter);
    const name = legalName(subjectOf(parameter).name);
    const isEvident = arg.kind !== "scalar" || flatten(pointer).includes(`${name}}`);
    return { code: concat("    ", pointer, ","), remark: isEvident ? undefined : name };
  });
  for (const d of shiftedAxes(kernel)) {
    rows.push({ code: `    &${place.launch}.first[${d}],`, remark: undefined });
  }
  if (rows.length === 0) {
    return "NULL";
  }
  const array = host.namer.declare("arguments");
  host.line(origin, `void *${array}[] = {`);
  for (const { code, remark } of rows) {
    if (remark === undefined) {
      host.line(origin, code);
    } else {
      host.remarked(origin, code, remark);
    }
  }
  host.line(origin, "};");
  return array;
}

export function writeCudaLaunch(host: HostWriter, stmt: Launch): void {
  const { kernel, groups, origin } = stmt;
  const launch = host.namer.declare("launch");
  const fields = [
    `.name = ${stringLiteral(kernel.name)}`,
    concat(".grid = {", commas(groups.map((count) => host.printer.assigned(count))), "}"),
    `.block = {${kernel.groupSize.join(", ")}}`,
  ];
  host.line(origin, `offload_cuda_launch ${launch} = {`, commas(fields), "};");
  const array = writeArguments(host, { origin, launch }, stmt);
  host.attempt(origin, "offload_cuda_begin_launch", ["&program", `&${launch}`]);
  const mayBeTooTall = LIMITED_AXES.some(
    (d) => (constantOf(nth(groups, d)) ?? Number.POSITIVE_INFINITY) > MOST_BLOCKS,
  );
  const args = [
    `${launch}.kernel`,
    ...groups.map((_, d) => `${launch}.${mayBeTooTall ? "part" : "grid"}[${d}]`),
    ...kernel.groupSize.map(String),
    stmt.args.some((arg) => arg.kind === "local") ? `${launch}.shared_bytes` : "0",
    `${launch}.stream`,
    array,
    "NULL",
  ];
  const call = concat("TRY_CU(", callDoc("cuLaunchKernel", args), ");");
  if (mayBeTooTall) {
    host.remarked(origin, "do {", "Once, unless the grid has over 65,535 blocks in y or z.");
    host.writer.indented(() => host.line(origin, call));
    host.line(origin, `} while (offload_cuda_next_part(&${launch}));`);
  } else {
    host.line(origin, call);
  }
  host.attempt(origin, "offload_cuda_end_launch", []);
}
