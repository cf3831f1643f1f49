// Writes the checked loads and stores of values in memory.

import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import { bytesOf, type ScalarType } from "../../ir/type.ts";
import { type Space, sizeOf, type Type } from "../../opencl/types.ts";
import type { AccessSite } from "../observe/observer.ts";
import type { Leaf } from "../runtime/region.ts";
import type { Action } from "../runtime/reporter.ts";
import { CONTROL, type Scope } from "./scope.ts";
import {
  anyOf,
  asPointer,
  definedSlot,
  type Pointer,
  pointerValue,
  type Slot,
  spellGet,
  spellSet,
  type Value,
} from "./value.ts";

export interface InMemory extends Pointer {
  readonly kind: "memory";
  readonly space: Space;
  readonly type: Type;
  /** Which lanes of the vector at the address are meant, if not the first ones in order. */
  readonly lanes?: readonly number[];
  readonly span: Span;
}

/** A pointer in memory is two words: its offset, and the number that stands for its Region. */
const POINTEE_OFFSET = 4;

function leavesOf(type: Type, offset = 0): Leaf[] {
  const run = (count: number, size: number): Leaf[] =>
    Array.from({ length: count }, (_, index) => ({ offset: offset + index * size, size }));
  if (type.kind === "number") {
    return run(type.lanes, bytesOf(type.scalar));
  }
  if (type.kind === "array") {
    return run(type.length, sizeOf(type.element)).flatMap((at) =>
      leavesOf(type.element, at.offset),
    );
  }
  if (type.kind === "struct" && !type.isUnion) {
    return type.fields.flatMap((field) => leavesOf(field.type, offset + field.offset));
  }
  return run(sizeOf(type), 1);
}

function plus(offset: string, bytes: number): string {
  return bytes === 0 ? offset : `${offset} + ${bytes}`;
}

/** The byte at which each lane lies, from the address. */
function laneOffsets({ lanes }: InMemory, scalar: ScalarType, count: number): number[] {
  return Array.from({ length: count }, (_, lane) => (lanes?.[lane] ?? lane) * bytesOf(scalar));
}

export function observeAccess(scope: Scope, action: Action, place: InMemory): void {
  const { observer } = scope.unit;
  const { space, type, span, region, offset, lanes } = place;
  if (observer === undefined || space === "private") {
    return;
  }
  const laneSize = type.kind === "number" ? bytesOf(type.scalar) : 0;
  const size = type.kind === "number" ? laneSize * type.lanes : sizeOf(type);
  const site: AccessSite = { action, span, size };
  const start = plus(offset, lanes === undefined ? 0 : Math.min(...lanes) * laneSize);
  const { script } = scope;
  script.line(
    `${script.capture(observer)}.access(${script.capture(site)}, ${scope.spellPath()}, ${region}, ${start});`,
  );
}

function loadScalar(scope: Scope, place: InMemory, scalar: ScalarType, at: number): Slot {
  const { region, offset, taint, span } = place;
  const checked = `${region}.load(${plus(offset, at)}, ${bytesOf(scalar)}, ${scope.site(span)}, ${taint})`;
  const text = scope.temporary(spellGet(`${region}.view`, scalar, checked));
  return { text, taint: scope.temporary(`${region}.taint`) };
}

function storeScalar(
  scope: Scope,
  place: InMemory,
  scalar: ScalarType,
  at: number,
  value: Slot,
): void {
  const { region, offset, taint, span } = place;
  const args = [plus(offset, at), bytesOf(scalar), scope.site(span), taint];
  scope.script.line(spellSet(scope.staging, scalar, 0, value.text));
  scope.script.line(`${region}.store(${args.join(", ")}, ${anyOf([value.taint, CONTROL])});`);
}

function copy(scope: Scope, to: Pointer, from: Pointer, { type, span }: InMemory): void {
  const leaves = scope.script.capture(leavesOf(type));
  const taint = anyOf([to.taint, from.taint, CONTROL]);
  const args = [to.offset, from.region, from.offset, leaves, scope.site(span), taint];
  scope.script.line(`${to.region}.copy(${args.join(", ")});`);
}

function loadValue(scope: Scope, place: InMemory): Value {
  const { type } = place;
  if (type.kind === "number") {
    const offsets = laneOffsets(place, type.scalar, type.lanes);
    return offsets.map((at) => loadScalar(scope, place, type.scalar, at));
  }
  if (type.kind === "pointer") {
    const { text: offset, taint } = loadScalar(scope, place, "i32", 0);
    const id = loadScalar(scope, place, "i32", POINTEE_OFFSET).text;
    return pointerValue({
      region: scope.temporary(`${scope.machine}.pointee(${id})`),
      offset,
      taint,
    });
  }
  const region = scope.temporary(scope.spellPrivateRegion("a copy", type, place.span));
  copy(scope, { ...place, region, offset: "0" }, place, place);
  return [definedSlot(region)];
}

export function load(scope: Scope, place: InMemory): Value {
  const value = loadValue(scope, place);
  observeAccess(scope, "read", place);
  return value;
}

export function store(scope: Scope, place: InMemory, value: Value): void {
  const { type } = place;
  if (type.kind === "number") {
    for (const [lane, at] of laneOffsets(place, type.scalar, type.lanes).entries()) {
      storeScalar(scope, place, type.scalar, at, nth(value, lane));
    }
  } else if (type.kind === "pointer") {
    const { region, offset, taint } = asPointer(value);
    const id = `${scope.machine}.idOfPointee(${region})`;
    storeScalar(scope, place, "i32", 0, { text: offset, taint });
    storeScalar(scope, place, "i32", POINTEE_OFFSET, { text: id, taint });
  } else {
    const { text: region, taint } = nth(value, 0);
    copy(scope, place, { region, offset: "0", taint }, place);
  }
  observeAccess(scope, "write", place);
}
