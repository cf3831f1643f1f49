// Writes host.c, in C99: the host program as `run`, then the entry points.

import { type Listing, Writer } from "../ir/listing.ts";
import type { Module } from "../ir/module.ts";
import type { Block } from "../ir/stmt.ts";
import { backEndOf } from "./back-end.ts";
import { entryPoints, type RunSignature } from "./host/entry-points.ts";
import { HostWriter } from "./host/host-writer.ts";
import {
  type Argument,
  argumentScope,
  CONTEXT_PARAMETER,
  fullParameters,
  type Interface,
  interfaceOf,
  type NamedBuffer,
} from "./host/interface.ts";
import { callsRuntime, type HostPlan } from "./host/plan.ts";
import { callDoc, commas, concat, writeAssignment, writeBlock } from "./syntax/doc.ts";
import { Printer } from "./syntax/printer.ts";
import { stringLiteral, writeComment } from "./syntax/text.ts";
import { withoutDeadCode } from "./syntax/uses.ts";

function isUsed(arg: Argument, plan: HostPlan): boolean {
  if (arg.kind === "scalar") {
    return plan.variables.has(arg.variable);
  }
  const shape = arg.buffer.dims.flatMap((dim) => [dim.min, dim.extent, dim.stride]);
  const sets = [plan.accessed, plan.shared, plan.tracked];
  return shape.some((each) => plan.variables.has(each)) || sets.some((set) => set.has(arg.buffer));
}

/** Gives names to the parts of a descriptor that the program uses. */
function unpack(host: HostWriter, named: NamedBuffer): void {
  const { buffer, descriptor, identifier, isOutput } = named;
  const origin = { span: named.span };
  host.storage.set(buffer, { kind: "caller", descriptor, isOutput });
  host.printer.bindBuffer(buffer, identifier);
  host.hostPointer(buffer, origin);
  for (const field of ["min", "extent", "stride"] as const) {
    const initializers = buffer.dims.flatMap((dim, d) =>
      host.plan.variables.has(dim[field])
        ? [`${host.declare(dim[field], origin)} = ${descriptor}->dim[${d}].${field}`]
        : [],
    );
    host.constants(origin, "int", initializers);
  }
}

function readChoices(host: HostWriter, { choices, origin }: Module): void {
  const getters = [
    [choices.gpuRatio, "offload_gpu_ratio"],
    [choices.usesLocal, "offload_uses_local_variant"],
  ] as const;
  for (const [variable, getter] of getters) {
    if (variable && host.plan.variables.has(variable)) {
      const initializer = `${host.declare(variable, origin)} = ${getter}(context)`;
      host.constants(origin, host.printer.spell(variable.type), [initializer]);
    }
  }
}

function deliver(host: HostWriter, { buffer, descriptor, span }: NamedBuffer): void {
  host.writer.blank();
  host.comment({ span }, `${buffer.name} comes back, unless the caller keeps it on the device.`);
  writeBlock(host.writer, { span }, `if (!${descriptor}->keep_on_device)`, () =>
    host.attempt({ span }, "offload_copy_to_host", [descriptor]),
  );
}

function writeRun(host: HostWriter, module: Module, api: Interface, body: Block): RunSignature {
  const { plan } = host;
  const takesContext = callsRuntime(body, plan) || plan.tracked.size > 0;
  const args = api.args.filter((arg) => isUsed(arg, plan));
  const parameters = [
    ...(takesContext ? [CONTEXT_PARAMETER] : []),
    ...fullParameters(args, (named) => named.descriptor),
  ];
  const head = callDoc("static offload_status run", parameters.length > 0 ? parameters : ["void"]);
  writeBlock(host.writer, module.origin, head, () => {
    for (const named of api.buffers) {
      unpack(host, named);
    }
    readChoices(host, module);
    host.writer.blank();
    host.statements(body);
    for (const named of api.buffers.filter(({ buffer }) => plan.writtenOnDevice.has(buffer))) {
      deliver(host, named);
    }
    host.line(module.origin, "return OFFLOAD_OK;");
  });
  return { takesContext, args };
}

function preamble(printer: Printer, module: Module, api: Interface): Writer {
  const writer = new Writer();
  const backEnd = module.kernels.length > 0 ? backEndOf(module) : undefined;
  const about = backEnd
    ? `launches the kernels in ${backEnd.kernelFile}`
    : "computes all on the CPU";
  writeComment(writer, module.origin, `${module.name}: the host program, which ${about}.`);
  writer.blank();
  writer.line(undefined, `#include "${api.name}.h"`);
  writer.line(undefined, `#include "runtime/${backEnd?.hostHeader ?? "host.h"}"`);
  if (backEnd) {
    const fields = [
      `.pipeline = ${stringLiteral(api.name)}`,
      ".host_file = __FILE__",
      ".embedded = OFFLOAD_EMBEDDED_KERNELS",
      ...(module.strictFloat ? [".strict_float = true"] : []),
    ];
    const value = concat("{", commas(fields), "}");
    writer.blank();
    writeAssignment(writer, undefined, "static const offload_program program =", value);
  }
  printer.helpers.write(writer);
  return writer;
}

export function emitHost(module: Module): Listing {
  const api = interfaceOf(module);
  const body = withoutDeadCode(module.host);
  const printer = new Printer("c");
  for (const arg of api.args) {
    if (arg.kind === "scalar") {
      printer.bind(arg.variable, arg.identifier);
    }
  }
  const host = new HostWriter(printer, argumentScope(api), body, backEndOf(module)?.writeLaunch);
  const entries = entryPoints(printer, module, api, writeRun(host, module, api, body));

  const sections = [preamble(printer, module, api), host.tasks, host.writer, entries];
  for (const section of sections.slice(0, -1)) {
    section.blank();
  }
  return sections.map((section) => section.listing).reduce((all, lines) => all.concat(lines));
}
