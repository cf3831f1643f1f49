// A lowered pipeline: a host program and the kernels that it launches. It holds only FinalStmts,
// and no Read, Undef or Effect. Shared values are already `let`s, so expressions print as trees.

import type { Choices, Settings } from "./choices.ts";
import type { Buffer, Variable } from "./expr.ts";
import type { BufferArgument, Input } from "./pipeline.ts";
import type { Block, Box, Origin } from "./stmt.ts";

export type DeviceTarget = "opencl" | "cuda";
export type Target = DeviceTarget | "cpu";

export type KernelParameter =
  | {
      readonly kind: "buffer";
      readonly buffer: Buffer;
      readonly isWritten: boolean;
      /** Set for an image. An access to one has that many indices, and one lane. */
      readonly imageRank?: number;
    }
  /** Local memory whose size the launch gives. It is flat. */
  | { readonly kind: "local"; readonly buffer: Buffer }
  | { readonly kind: "scalar"; readonly variable: Variable };

export interface Kernel {
  /** Unique in its Module, and already a legal identifier. */
  readonly name: string;
  /** A sentence on what one work-group does. */
  readonly summary: string;
  readonly parameters: readonly KernelParameter[];
  /** Work-items in each of three dimensions. */
  readonly groupSize: readonly number[];
  /** The variables that hold the work-group's index, by dimension. The body may not use them all. */
  readonly groupIds: readonly Variable[];
  /** The same for the work-item's index in its group. */
  readonly localIds: readonly Variable[];
  /** Local arrays are allocated at its top level. */
  readonly body: Block;
  readonly origin: Origin;
  /** The directives that gave the work-group its shape. */
  readonly itemOrigin?: Origin;
}

export interface Module {
  readonly name: string;
  readonly target: Target;
  readonly inputs: readonly Input[];
  readonly outputs: readonly BufferArgument[];
  /**
   * Its free variables are the scalar inputs, the buffers' dims and the choices. It may assume that
   * no extent is negative and that every sum of coordinates times strides fits an int32; it checks
   * the rest. On the host, index 0 of a caller's buffer is the element at its mins.
   */
  readonly host: Block;
  readonly kernels: readonly Kernel[];
  /**
   * What is read of each input buffer and touched of each output, in terms of the host's free
   * variables. These may be DAGs. An input that is never read has no entry.
   */
  readonly footprints: ReadonlyMap<Buffer, Box>;
  readonly choices: Choices;
  /** What a run on the simulator or on WebGPU takes for the choices. Generated code ignores it. */
  readonly settings?: Settings;
  readonly strictFloat: boolean;
  readonly origin: Origin;
}

/** The buffers that kernels take as images. Every kernel that takes one of them takes it so. */
export function imagesOf(kernels: readonly Kernel[]): Set<Buffer> {
  const parameters = kernels.flatMap((kernel) => kernel.parameters);
  return new Set(parameters.flatMap((p) => (p.kind === "buffer" && p.imageRank ? p.buffer : [])));
}
