// What a translated shader and the code that launches it agree on.
//
// All global and constant memory is one storage buffer, the heap, and a pointer is a byte offset in
// it. Any number of buffers thus take one binding, and they may alias.

import type { Program, Variable } from "../opencl/tree.ts";
import { alignmentOf, alignUp } from "../opencl/types.ts";

export const BINDINGS = { args: 0, heap: 1, fault: 2 } as const;

/** The u32 fields that open the uniform buffer. The kernel's arguments follow. */
export const LAUNCH_FIELDS = [
  "groups_x",
  "groups_y",
  "groups_z",
  /** The linear index of the dispatch's first work-group. */
  "first_group",
  /** Where the work-groups' local memory lies in the heap, if it is spilled. */
  "spill",
  /** Always 0, which the shader compiler cannot know. */
  "zero",
] as const;

export type LaunchField = (typeof LAUNCH_FIELDS)[number];

/** Every argument takes this much room, even a `__local` pointer, whose value is not used. */
export const ARGUMENT_BYTES = 8;

/** What a shader is specialised for. */
export interface Shape {
  readonly groupSize: readonly number[];
  /** For each parameter: the bytes of a `__local` pointer, and otherwise 0. */
  readonly localBytes: readonly number[];
  readonly maxInvocations: number;
  readonly maxWorkgroupBytes: number;
}

/** Hands out addresses in one address space. Address 0 is the null pointer. */
export class Arena {
  #end = 0;

  get bytes(): number {
    return alignUp(this.#end, 16);
  }

  allocate(bytes: number, alignment: number): number {
    const address = alignUp(Math.max(this.#end, 4), Math.min(alignment, 16));
    this.#end = address + bytes;
    return address;
  }
}

/** The `__constant` variables, which lie at the start of the heap. */
export function layOutConstants(program: Program): {
  addresses: ReadonlyMap<Variable, number>;
  image: Uint8Array;
} {
  const arena = new Arena();
  const placed = [...program.constants].map(([variable, bytes]) => {
    return { variable, bytes, address: arena.allocate(bytes.length, alignmentOf(variable.type)) };
  });
  const image = new Uint8Array(Math.max(arena.bytes, 16));
  for (const { bytes, address } of placed) {
    image.set(bytes, address);
  }
  return { addresses: new Map(placed.map(({ variable, address }) => [variable, address])), image };
}
