// What runs the kernels of a checked OpenCL C program, as the host program's runner sees it.

import type { Elements } from "../ir/array.ts";
import type { Scalar, ScalarType } from "../ir/type.ts";

/** Global memory. Only the device that allocated it can use it. */
export interface DeviceMemory {
  readonly type: ScalarType;
  readonly length: number;
}

/** What memory stands for, which a device that checks kernels needs to know. */
export interface MemoryRole {
  readonly name: string;
  /** Every element that a kernel writes is a result. Other memory may hold values that nothing uses. */
  readonly isOutput: boolean;
}

/** For each dimension of an image, x first. The stride counts pixels. */
export type ImageDims = readonly { readonly extent: number; readonly stride: number }[];

/** Memory that the kernel takes as an image of one channel. */
export interface ImageArgument {
  readonly kind: "image";
  readonly memory: DeviceMemory;
  readonly dims: ImageDims;
}

export type PlainArgument =
  | { readonly kind: "memory"; readonly memory: DeviceMemory; readonly imageDims?: ImageDims }
  | { readonly kind: "local"; readonly bytes: number }
  /** A bool arrives as a u8. */
  | { readonly kind: "scalar"; readonly type: ScalarType; readonly value: Scalar };

export type KernelArgument = PlainArgument | ImageArgument;

export interface KernelLaunch<Argument = KernelArgument> {
  readonly kernel: string;
  /** Both have three dimensions. */
  readonly groups: readonly number[];
  readonly groupSize: readonly number[];
  readonly args: readonly Argument[];
}

/** The device cannot run this program or has failed, through no fault of the kernels. */
export class DeviceError extends Error {}

/** A device with one program loaded. Operations take effect in the order of the calls. */
export interface Device {
  readonly kind: "webgpu" | "simulator";
  readonly name: string;
  /** The contents are unspecified. Memory without a role counts as an output. */
  allocate(type: ScalarType, length: number, role?: MemoryRole): DeviceMemory;
  /** Poison only makes a stray read visible: the memory still counts as uninitialised. */
  write(memory: DeviceMemory, elements: Elements, isPoison?: boolean): void;
  read(memory: DeviceMemory): Promise<Elements>;
  free(memory: DeviceMemory): void;
  /** Rejects with a DiagnosticError if the kernel is missing or its signature does not fit. */
  launch(launch: KernelLaunch): Promise<void>;
  /** Releases all that is still allocated. */
  dispose(): void;
}
