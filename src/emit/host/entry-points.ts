// Writes the functions that a caller sees. The full one wraps `run`, and the simple one the full.

import { Writer } from "../../ir/listing.ts";
import { imagesOf, type Module } from "../../ir/module.ts";
import { touchedBy } from "../../lower/statements.ts";
import {
  callDoc,
  commas,
  concat,
  type Doc,
  writeAssignment,
  writeBlock,
  writeDoc,
} from "../syntax/doc.ts";
import type { Printer } from "../syntax/printer.ts";
import { stringLiteral } from "../syntax/text.ts";
import {
  type Argument,
  fullPrototype,
  type Interface,
  intList,
  type NamedBuffer,
  preparePrototype,
  simplePrototype,
  typeConstant,
} from "./interface.ts";
import { LayoutWriter } from "./layout.ts";

/** What `run` takes. */
export interface RunSignature {
  readonly takesContext: boolean;
  readonly args: readonly Argument[];
}

function expectation(named: NamedBuffer, isUsedOnHost: boolean, isImage: boolean): Doc {
  const { buffer, identifier, isOutput, hostAlignment = 0 } = named;
  const usage = [
    isOutput ? "OFFLOAD_IS_OUTPUT" : "OFFLOAD_IS_INPUT",
    ...(isUsedOnHost ? ["OFFLOAD_USED_ON_HOST"] : []),
    ...(isImage ? ["OFFLOAD_IS_IMAGE"] : []),
  ];
  const fields = [
    stringLiteral(buffer.name),
    identifier,
    typeConstant(buffer.type),
    String(buffer.dims.length),
    usage.join(" | "),
    String(hostAlignment),
  ];
  return concat("    {", commas(fields), "},");
}

function writeFull(writer: Writer, module: Module, api: Interface, run: RunSignature): void {
  const { origin } = module;
  const onHost = touchedBy(module.host);
  const images = imagesOf(module.kernels);
  writeBlock(writer, origin, fullPrototype(api), () => {
    for (const arg of api.args) {
      if (arg.kind === "scalar" && !run.args.includes(arg)) {
        writer.line(origin, `(void)${arg.identifier};`);
      }
    }
    writer.line(origin, "const offload_argument buffers[] = {");
    for (const named of api.buffers) {
      const isUsedOnHost = onHost.has(named.buffer);
      writeDoc(
        writer,
        { span: named.span },
        expectation(named, isUsedOnHost, images.has(named.buffer)),
      );
    }
    writer.line(origin, "};");
    const count = String(api.buffers.length);
    writer.line(origin, `TRY(offload_begin(context, buffers, ${count}));`);
    const names = run.args.map((arg) => arg.identifier);
    const result = callDoc("run", run.takesContext ? ["context", ...names] : names);
    writeDoc(
      writer,
      origin,
      callDoc("return offload_end", ["context", "buffers", count, result]),
      ";",
    );
  });
}

function writeSimple(writer: Writer, printer: Printer, module: Module, api: Interface): void {
  const { origin } = module;
  writeBlock(writer, origin, simplePrototype(api), () => {
    for (const { buffer, descriptor, pointer, extents, span } of api.buffers) {
      const shape = [String(extents.length), intList(extents)];
      const dense = callDoc("offload_dense_buffer", [pointer, typeConstant(buffer.type), ...shape]);
      writeAssignment(writer, { span }, `offload_buffer ${descriptor} =`, dense);
    }
    const layout = new LayoutWriter(printer, writer, api.buffers, (named) => named.descriptor);
    for (const named of api.buffers) {
      layout.minsAndStrides(named);
    }
    const args = api.args.map((arg) =>
      arg.kind === "scalar" ? arg.identifier : `&${arg.descriptor}`,
    );
    writeDoc(writer, origin, callDoc(`return ${api.name}`, ["context", ...args]), ";");
  });
}

function writePrepare(writer: Writer, { kernels, origin }: Module, api: Interface): void {
  writeBlock(writer, origin, preparePrototype(api), () => {
    if (kernels.length > 0) {
      writer.line(origin, "return offload_build_program(context, &program);");
    } else {
      writer.line(origin, "(void)context;");
      writer.line(origin, "return OFFLOAD_OK;");
    }
  });
}

/** The printer must know the scalar inputs. */
export function entryPoints(
  printer: Printer,
  module: Module,
  api: Interface,
  run: RunSignature,
): Writer {
  const writer = new Writer();
  writeFull(writer, module, api, run);
  writer.blank();
  writeSimple(writer, printer, module, api);
  writer.blank();
  writePrepare(writer, module, api);
  return writer;
}
