// Writes one kernel as an `.entry`, with the Module's name and order of parameters. An array that is
// sized at launch has a parameter too: its offset in the launch's shared memory, in bytes.

import { nth } from "../../ir/assert.ts";
import { cast, ge, int, ref } from "../../ir/build.ts";
import type { Variable } from "../../ir/expr.ts";
import { type Listing, Writer } from "../../ir/listing.ts";
import type { Kernel, KernelParameter } from "../../ir/module.ts";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { product } from "../../lower/gpu/grid.ts";
import { AXES } from "../../lower/statements.ts";
import { subjectOf, usesOf, withoutDeadCode } from "../syntax/uses.ts";
import type { BodyWriter } from "./body-writer.ts";
import { shiftedAxes } from "./grid-parts.ts";
import { isWorthUnrolling, unrollLongLoops } from "./long-loops.ts";
import { findRegisterTiles, lengthOf, type Tiled } from "./register-tiles.ts";
import { writeAsciiComment } from "./routine.ts";
import { memorySuffix } from "./types.ts";

/** A multiprocessor has 128 registers for each of this many threads. */
const THREADS_WITH_ROOM = 512;

/** A smaller tile needs no more registers than the assembler gives anyway, and a larger over 128. */
const ROOMY_TILE = { least: 16, most: 64 };

/** Whether a long loop works on a register tile of middling size, as a matrix product's does. */
function accumulatesInRegisters({ body, inRegisters }: Tiled): boolean {
  const statements = statementsOf(body);
  const tiles = statements
    .filter((stmt) => stmt.kind === "allocate")
    .filter(({ buffer }) => inRegisters.has(buffer));
  const largest = Math.max(
    0,
    ...tiles.map((tile) => lengthOf(tile) * Math.ceil(bytesOf(tile.buffer.type) / 4)),
  );
  const hasLongLoop = statements.some(
    (stmt) => stmt.kind === "for" && isWorthUnrolling(stmt, inRegisters),
  );
  return hasLongLoop && largest >= ROOMY_TILE.least && largest <= ROOMY_TILE.most;
}

function parameterType(parameter: KernelParameter): string {
  if (parameter.kind === "scalar") {
    return memorySuffix(parameter.variable.type);
  }
  return parameter.kind === "buffer" ? "u64" : "u32";
}

function loadParameter(writer: BodyWriter, parameter: KernelParameter, name: string): void {
  const { routine, values, file } = writer;
  const [opcode, source] = [`ld.param.${parameterType(parameter)}`, `[${name}_param]`];
  if (parameter.kind === "buffer") {
    const region = { space: "global", extents: [], isConstant: !parameter.isWritten } as const;
    const start = writer.declareRegion(parameter.buffer, name, region);
    routine.emit(opcode, start, source);
    routine.emit("cvta.to.global.u64", start, start);
  } else if (parameter.kind === "local") {
    const region = { space: "shared", extents: [], isConstant: false } as const;
    const start = writer.declareRegion(parameter.buffer, name, region);
    routine.emit(opcode, start, source);
    routine.emit(
      "add.u32",
      start,
      start,
      values.temporary("u32", ["mov.u32", file.symbol("launch_memory")]),
    );
  } else if (parameter.variable.type === "bool") {
    const byte = values.contentsOf(values.temporary("u8", [opcode, source]), "u8");
    values.assign(writer.declare(parameter.variable, name), cast("bool", byte));
  } else {
    routine.emit(opcode, writer.declare(parameter.variable, name), source);
  }
}

/** `firstBlocks` names, by axis, the parameters that say where the launch's part of the grid starts. */
function readIds(
  writer: BodyWriter,
  kernel: Kernel,
  used: ReadonlySet<Variable>,
  firstBlocks: ReadonlyMap<number, string>,
): void {
  const { routine, values } = writer;
  for (const [d, id] of kernel.groupIds.entries()) {
    if (used.has(id)) {
      const [register, first] = [writer.declare(id), firstBlocks.get(d)];
      routine.emit("mov.u32", register, `%ctaid.${nth(AXES, d)}`);
      if (first !== undefined) {
        const shift = values.temporary("u32", ["ld.param.u32", `[${first}_param]`]);
        routine.emit("add.s32", register, register, shift);
      }
      values.facts.assume(ge(ref(id), 0));
    }
  }
  routine.origin = kernel.itemOrigin ?? kernel.origin;
  for (const [d, id] of kernel.localIds.entries()) {
    if (used.has(id)) {
      routine.emit("mov.u32", writer.declare(id), `%tid.${nth(AXES, d)}`);
      values.facts.enterLoop(id, int(0), int(nth(kernel.groupSize, d)));
    }
  }
}

export function writeKernel(writer: BodyWriter, kernel: Kernel): Listing {
  const { routine } = writer;
  const { origin, parameters } = kernel;
  const names = parameters.map((each) => routine.name(subjectOf(each).name));
  const firstBlocks = new Map(
    shiftedAxes(kernel).map((d) => [d, routine.name(`first_block_${nth(AXES, d)}`)]),
  );
  const declarations = [
    ...parameters.map((each, index) => `.${parameterType(each)} ${nth(names, index)}`),
    ...[...firstBlocks.values()].map((name) => `.u32 ${name}`),
  ];
  for (const [index, parameter] of parameters.entries()) {
    loadParameter(writer, parameter, nth(names, index));
  }
  const head = new Writer();
  writeAsciiComment(head, origin, kernel.summary);
  head.line(origin, `.visible .entry ${kernel.name}(`);
  for (const [index, declaration] of declarations.entries()) {
    const comma = index < declarations.length - 1 ? "," : "";
    head.line(origin, `    .param ${declaration}_param${comma}`);
  }
  head.line(origin, ")");

  const tiled = findRegisterTiles(withoutDeadCode(kernel.body));
  const body = withoutDeadCode(unrollLongLoops(tiled.body, tiled.inRegisters));
  head.line(kernel.itemOrigin ?? origin, `.reqntid ${kernel.groupSize.join(", ")}`);
  if (accumulatesInRegisters(tiled)) {
    const blocks = Math.max(Math.floor(THREADS_WITH_ROOM / product(kernel.groupSize)), 1);
    writeAsciiComment(
      head,
      origin,
      "Lets a thread have 128 registers, to keep more loads in flight.",
    );
    head.line(origin, `.minnctapersm ${blocks}`);
  }
  readIds(writer, kernel, usesOf(body).variables, firstBlocks);
  routine.blank();
  writer.write({ ...tiled, body });
  routine.origin = origin;
  routine.emit("ret");
  return [...head.listing, ...routine.body];
}
