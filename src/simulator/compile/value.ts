// How values look in the generated JavaScript. Each is a list of slots: a scalar has one, and a
// vector one for each lane. A pointer has two, its Region and its offset in bytes. A struct is a
// private copy, and has the Region of that copy, whose cells hold its taints.

import { nth } from "../../ir/assert.ts";
import { isBig, type ScalarType } from "../../ir/type.ts";
import type { Type } from "../../opencl/types.ts";

/** Both texts are identifiers or literals, so they may be repeated. */
export interface Slot {
  readonly text: string;
  readonly taint: string;
}

export type Value = readonly Slot[];

/** The taint of what is known to be defined before the kernel runs. */
export const DEFINED = "0";

export function definedSlot(text: string): Slot {
  return { text, taint: DEFINED };
}

/** The text of the first of some taints that is not clean. */
export function anyOf(taints: readonly string[]): string {
  return [...new Set(taints)].filter((taint) => taint !== DEFINED).join(" || ") || DEFINED;
}

export function zeroOf(scalar: ScalarType): string {
  return isBig(scalar) ? "0n" : "0";
}

export function slotCount(type: Type): number {
  if (type.kind === "number") {
    return type.lanes;
  }
  return { void: 0, pointer: 2, struct: 1, array: 1 }[type.kind];
}

export interface Pointer {
  readonly region: string;
  readonly offset: string;
  readonly taint: string;
}

export function asPointer(value: Value): Pointer {
  const { text: offset, taint } = nth(value, 1);
  return { region: nth(value, 0).text, offset, taint };
}

export function pointerValue({ region, offset, taint }: Pointer): Value {
  return [definedSlot(region), { text: offset, taint }];
}

export function startOf(region: string): Pointer {
  return { region, offset: "0", taint: DEFINED };
}

const ACCESSORS: Readonly<Record<ScalarType, string>> = {
  bool: "Uint8",
  i8: "Int8",
  u8: "Uint8",
  i16: "Int16",
  u16: "Uint16",
  i32: "Int32",
  u32: "Uint32",
  i64: "BigInt64",
  u64: "BigUint64",
  f32: "Float32",
  f64: "Float64",
};

export function spellGet(view: string, scalar: ScalarType, offset: string | number): string {
  return `${view}.get${ACCESSORS[scalar]}(${offset}, true)`;
}

export function spellSet(
  view: string,
  scalar: ScalarType,
  offset: string | number,
  text: string,
): string {
  return `${view}.set${ACCESSORS[scalar]}(${offset}, ${text}, true);`;
}
