// Lets a later stage take over the local array of an earlier one, once a barrier has shown that every
// work-item is done with it. Less local memory lets more work-groups run at once.

import { nth } from "../../ir/assert.ts";
import { int, load } from "../../ir/build.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Allocate, Block } from "../../ir/stmt.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock } from "../../ir/traverse-stmt.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import type { Program } from "../program.ts";
import { newBuffer, touchedBy } from "../statements.ts";
import { bytesIn, isLocalArray, lengthsOf } from "./local-arrays.ts";

/** Phases are counted by the barriers at the kernel's top level, which every work-item passes. */
interface Lifetime {
  readonly array: Allocate;
  readonly firstPhase: number;
  lastPhase: number;
}

/** Arrays that follow each other in one piece of memory. */
type Tenants = Lifetime[];

function lifetimesOf(body: Block): Lifetime[] {
  const arrays = new Map(body.filter(isLocalArray).map((array) => [array.buffer, array]));
  const lifetimes = new Map<Allocate, Lifetime>();
  let phase = 0;
  for (const stmt of body) {
    phase += stmt.kind === "barrier" ? 1 : 0;
    for (const source of touchedBy([stmt])) {
      const array = source.kind === "buffer" ? arrays.get(source) : undefined;
      if (array) {
        const firstPhase = lifetimes.get(array)?.firstPhase ?? phase;
        lifetimes.set(array, { array, firstPhase, lastPhase: phase });
      }
    }
  }
  return [...lifetimes.values()];
}

/** An array that holds each of the tenants in turn. */
function roomFor(tenants: Tenants): Allocate {
  const arrays = tenants.map(({ array }) => array);
  const first = nth(arrays, 0);
  const names = arrays.map(({ buffer }) => buffer.name);
  const name = names.length > 2 ? `${first.buffer.name}_and_later` : names.join("_then_");
  const extents = first.extents.map((_, axis) =>
    int(Math.max(...arrays.map((array) => nth(lengthsOf(array), axis)))),
  );
  const why = `holds ${names.join(", then ")}`;
  return { ...first, buffer: newBuffer(name, first.buffer.type), extents, why };
}

function admits(tenants: Tenants, next: Lifetime): boolean {
  const { array, lastPhase } = nth(tenants, tenants.length - 1);
  return (
    lastPhase < next.firstPhase &&
    array.buffer.type === next.array.buffer.type &&
    array.extents.length === next.array.extents.length &&
    bytesIn(roomFor([...tenants, next])) < bytesIn(roomFor(tenants)) + bytesIn(next.array)
  );
}

function reuseInKernel({ body }: Grid): Block {
  if (body.filter(isLocalArray).length < 2) {
    return body;
  }
  const groups: Tenants[] = [];
  for (const lifetime of lifetimesOf(body)) {
    const tenants = groups.find((candidate) => admits(candidate, lifetime));
    if (tenants) {
      tenants.push(lifetime);
    } else {
      groups.push([lifetime]);
    }
  }
  const rooms = new Map<Buffer, Allocate>();
  for (const tenants of groups.filter(({ length }) => length > 1)) {
    const room = roomFor(tenants);
    for (const { array } of tenants) {
      rooms.set(array.buffer, room);
    }
  }
  return rooms.size === 0 ? body : moveInto(rooms, body);
}

function moveInto(rooms: ReadonlyMap<Buffer, Allocate>, body: Block): Block {
  const undeclared = new Set(rooms.values());
  const moveLoads = readRewriter((expr) => {
    const room = expr.kind === "load" ? rooms.get(expr.buffer) : undefined;
    return room && expr.kind === "load"
      ? inheritOrigin(load(room.buffer, expr.indices, expr.lanes), expr)
      : expr;
  });
  return rewriteBlock(body, (original) => {
    const stmt = mapExprs(original, moveLoads);
    const room = "buffer" in stmt ? rooms.get(stmt.buffer) : undefined;
    if (!room || !("buffer" in stmt)) {
      return stmt;
    }
    if (stmt.kind === "allocate") {
      return undeclared.delete(room) ? room : [];
    }
    return { ...stmt, buffer: room.buffer };
  });
}

export function reuseLocalArrays(program: Program): Program {
  return mapKernels(program, isLocalArray, reuseInKernel);
}
