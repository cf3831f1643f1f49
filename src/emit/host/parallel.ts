// Writes a parallel loop. Its body becomes a function, which gets what it uses from outside in a
// struct, under the same names. Parallel loops inside it are plain loops: the threads are all busy.

import { defined } from "../../ir/assert.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import type { For, Stmt } from "../../ir/stmt.ts";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import type { ScalarType } from "../../ir/type.ts";
import { callDoc, commas, concat, flatten, writeBlock } from "../syntax/doc.ts";
import { usesOf } from "../syntax/uses.ts";
import type { HostWriter } from "./host-writer.ts";
import { CONTEXT_PARAMETER } from "./interface.ts";
import { callsRuntime } from "./plan.ts";

interface Captures {
  readonly buffers: readonly Buffer[];
  /** Variables' names, by type. */
  readonly scalars: ReadonlyMap<ScalarType, readonly string[]>;
}

function boundBy(stmt: Stmt): (Variable | Buffer)[] {
  switch (stmt.kind) {
    case "let":
    case "for":
      return [stmt.variable];
    case "allocate":
      return [stmt.buffer];
    case "atomic":
      return typeof stmt.update === "string" ? [] : [stmt.update];
    default:
      return [];
  }
}

function capturesOf(host: HostWriter, loop: For): Captures {
  const { variables, read, written } = usesOf(loop.body);
  const bound = new Set(statementsOf([loop]).flatMap(boundBy));
  const scalars = new Map<ScalarType, string[]>();
  for (const variable of [...variables].filter((each) => !bound.has(each))) {
    const name = flatten(host.printer.variable(variable).doc);
    scalars.set(variable.type, [...(scalars.get(variable.type) ?? []), name]);
  }
  const buffers = [...new Set([...read, ...written])].filter((buffer) => !bound.has(buffer));
  return { buffers, scalars };
}

/** A buffer of no dimensions is a plain variable, which a task reaches through its address. */
function isVariable(host: HostWriter, buffer: Buffer): boolean {
  const storage = host.storageOf(buffer);
  return storage.kind === "array" && storage.shape.length === 0;
}

function writeStruct(host: HostWriter, { origin }: For, name: string, captures: Captures): void {
  host.line(origin, `struct ${name} {`);
  host.writer.indented(() => {
    for (const buffer of captures.buffers) {
      host.line(origin, `${host.pointerDeclaration(buffer)};`);
    }
    for (const [type, names] of captures.scalars) {
      host.line(origin, `${host.printer.spell(type)} `, commas(names), ";");
    }
  });
  host.line(origin, "};");
  host.writer.blank();
}

function writeTaskBody(host: HostWriter, loop: For, from: string, captures: Captures): void {
  const { origin, body } = loop;
  const { printer } = host;
  const names = new Map(captures.buffers.map((buffer) => [buffer, printer.bufferName(buffer)]));
  for (const [buffer, name] of names) {
    host.line(origin, `${host.pointerDeclaration(buffer)} = ${from}->${name};`);
    printer.bindBuffer(buffer, isVariable(host, buffer) ? `(*${name})` : name);
  }
  for (const [type, scalars] of captures.scalars) {
    const initializers = scalars.map((name) => `${name} = ${from}->${name}`);
    host.constants(origin, printer.spell(type), initializers);
  }
  host.writer.blank();
  host.statements(body);
  host.line(origin, "return OFFLOAD_OK;");
  for (const [buffer, name] of names) {
    printer.bindBuffer(buffer, name);
  }
}

function writeTask(host: HostWriter, loop: For, name: string, captures: Captures): void {
  const { origin, variable, body } = loop;
  const index = host.declare(variable, origin);
  const [data, from] = [host.namer.declare("data"), host.namer.declare("captured")];
  const hasCaptures = captures.buffers.length + captures.scalars.size > 0;
  host.comment(origin, `One iteration of a parallel loop over ${variable.name}.`);
  if (hasCaptures) {
    writeStruct(host, loop, name, captures);
  }
  const parameters = [CONTEXT_PARAMETER, `const void *${data}`, `int ${index}`];
  writeBlock(host.writer, origin, callDoc(`static offload_status ${name}`, parameters), () => {
    const unused = [
      ...(callsRuntime(body, host.plan) ? [] : ["context"]),
      ...(hasCaptures ? [] : [data]),
      ...(usesOf(body).variables.has(variable) ? [] : [index]),
    ];
    for (const parameter of unused) {
      host.line(origin, `(void)${parameter};`);
    }
    if (hasCaptures) {
      host.line(origin, `const struct ${name} *${from} = ${data};`);
    }
    writeTaskBody(host, loop, from, captures);
  });
}

export function writeParallelLoop(host: HostWriter, loop: For): void {
  const name = defined(host.plan.tasks.get(loop));
  const captures = capturesOf(host, loop);
  const bounds = [loop.min, loop.extent].map((bound) => host.printer.assigned(bound));
  const values = [
    ...captures.buffers.map(
      (buffer) => (isVariable(host, buffer) ? "&" : "") + host.printer.bufferName(buffer),
    ),
    ...[...captures.scalars.values()].flat(),
  ];
  const data = values.length > 0 ? concat(`&(struct ${name}){`, commas(values), "}") : "NULL";
  host.attempt(loop.origin, "offload_parallel_for", [...bounds, name, data]);
  host.inTask(() => writeTask(host, loop, name, captures));
}
