// Runs the kernels of one program on a WebGPU device. Everything is queued at once, in order; errors
// and the faults that shaders report surface at the next read.

import { ARRAY_CLASSES, type Elements } from "../ir/array.ts";
import { assert, defined, nth } from "../ir/assert.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import { listingText } from "../ir/listing.ts";
import { bytesOf, type ScalarType } from "../ir/type.ts";
import type { KernelLaunch } from "../opencl/device.ts";
import { type Device, DeviceError, type DeviceMemory } from "../opencl/device.ts";
import { type CheckedLaunch, checkLaunch } from "../opencl/launch.ts";
import type { Program } from "../opencl/tree.ts";
import { BINDINGS, layOutConstants } from "../wgsl/abi.ts";
import { translateKernel } from "../wgsl/translate.ts";
import { encodeArguments } from "./arguments.ts";
import { asDeviceError, type Connection } from "./connection.ts";
import { BUFFER_USAGE, MAP_FOR_READING } from "./flags.ts";
import { type Block, Heap } from "./heap.ts";

/** A kernel, compiled for one shape. */
interface Variant {
  readonly pipeline: GPUComputePipeline;
  readonly spillBytes: number;
}

const FAULT_BYTES = 4;
/** Limits how many work-groups with spilled local memory one dispatch has. */
const MAX_SPILL_BYTES = 1 << 24;
const MAX_GROUPS = 2 ** 32 - 1;
const MAX_GROUP_SIZE = 4096;

function product(sizes: readonly number[]): number {
  return sizes.reduce((total, size) => total * size, 1);
}

export class ProgramDevice implements Device {
  readonly kind = "webgpu";
  readonly name: string;
  readonly #connection: Connection;
  readonly #program: Program;
  readonly #heap: Heap;
  readonly #fault: GPUBuffer;
  readonly #blocks = new Map<DeviceMemory, Block>();
  readonly #variants = new Map<string, Variant>();
  readonly #faults = new Map<number, Diagnostic>();
  /** The first error in what has been queued so far. */
  #error: Promise<string | undefined> = Promise.resolve(undefined);

  constructor(connection: Connection, program: Program) {
    this.name = connection.name;
    this.#connection = connection;
    this.#program = program;
    const usage = BUFFER_USAGE.storage | BUFFER_USAGE.copySource;
    this.#fault = this.#queue((device) => device.createBuffer({ size: FAULT_BYTES, usage }));
    this.#heap = this.#queue((device) => {
      const heap = new Heap(device);
      const { image } = layOutConstants(program);
      heap.write(heap.allocate(image.length), image);
      return heap;
    });
  }

  allocate(type: ScalarType, length: number): DeviceMemory {
    const memory = { type, length };
    const block = this.#queue(() => this.#heap.allocate(length * bytesOf(type)));
    this.#blocks.set(memory, block);
    return memory;
  }

  write(memory: DeviceMemory, { buffer, byteOffset, byteLength }: Elements): void {
    const block = this.#blockOf(memory);
    assert(byteLength <= block.bytes, "a write is longer than its memory");
    this.#queue(() => this.#heap.write(block, new Uint8Array(buffer, byteOffset, byteLength)));
  }

  async read(memory: DeviceMemory): Promise<Elements> {
    const staging = this.#queue((device) => this.#copyOut(device, this.#blockOf(memory)));
    try {
      const error = await this.#error;
      this.#connection.throwIfLost();
      if (error !== undefined) {
        asDeviceError(error);
      }
      await staging.mapAsync(MAP_FOR_READING).catch(asDeviceError);
      const bytes = staging.getMappedRange();
      const fault = this.#faults.get(new DataView(bytes).getUint32(0, true));
      if (fault !== undefined) {
        throw new DiagnosticError(fault);
      }
      const end = FAULT_BYTES + memory.length * bytesOf(memory.type);
      return new ARRAY_CLASSES[memory.type](bytes.slice(FAULT_BYTES, end));
    } finally {
      staging.destroy();
    }
  }

  free(memory: DeviceMemory): void {
    this.#heap.free(this.#blockOf(memory));
    this.#blocks.delete(memory);
  }

  async launch(launch: KernelLaunch): Promise<void> {
    const checked = checkLaunch(this.#program, launch);
    this.#connection.throwIfLost();
    const [groups, items] = [product(launch.groups), product(launch.groupSize)];
    if (groups > MAX_GROUPS || items > MAX_GROUP_SIZE) {
      throw new DeviceError(
        `${groups} work-groups of ${items} work-items are too many for WebGPU.`,
      );
    }
    if (groups * items > 0) {
      this.#queue((device) => this.#dispatchAll(device, this.#variant(checked), checked));
    }
  }

  dispose(): void {
    this.#blocks.clear();
    this.#heap.destroy();
    this.#fault.destroy();
  }

  #blockOf(memory: DeviceMemory): Block {
    return defined(this.#blocks.get(memory), "the memory's block");
  }

  #queue<T>(action: (device: GPUDevice) => T): T {
    return this.#connection.watch(
      () => action(this.#connection.device),
      (error) => {
        this.#error = this.#error.then((earlier) => earlier ?? error);
      },
    );
  }

  /** A buffer to map, with the fault code and then the block. */
  #copyOut(device: GPUDevice, { address, bytes }: Block): GPUBuffer {
    const usage = BUFFER_USAGE.mapRead | BUFFER_USAGE.copyTarget;
    const staging = device.createBuffer({ size: FAULT_BYTES + bytes, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.#fault, 0, staging, 0, FAULT_BYTES);
    encoder.copyBufferToBuffer(this.#heap.buffer, address, staging, FAULT_BYTES, bytes);
    device.queue.submit([encoder.finish()]);
    return staging;
  }

  #variant({ definition: kernel, groupSize, args }: CheckedLaunch): Variant {
    const localBytes = args.map((argument) => (argument.kind === "local" ? argument.bytes : 0));
    const key = JSON.stringify([kernel.name, groupSize, localBytes]);
    const known = this.#variants.get(key);
    if (known !== undefined) {
      return known;
    }
    const { limits } = this.#connection.device;
    const { listing, spillBytes, faults } = translateKernel(this.#program, kernel, {
      groupSize,
      localBytes,
      maxInvocations: Math.min(
        limits.maxComputeInvocationsPerWorkgroup,
        limits.maxComputeWorkgroupSizeX,
      ),
      maxWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    });
    for (const [code, diagnostic] of faults) {
      this.#faults.set(code, diagnostic);
    }
    const variant = { pipeline: this.#connection.pipeline(listingText(listing)), spillBytes };
    this.#variants.set(key, variant);
    return variant;
  }

  #dispatchAll(device: GPUDevice, { pipeline, spillBytes }: Variant, launch: CheckedLaunch): void {
    const total = product(launch.groups);
    const fitting = Math.max(1, Math.floor(MAX_SPILL_BYTES / spillBytes));
    const batch = Math.min(total, fitting, device.limits.maxComputeWorkgroupsPerDimension);
    const spill = this.#heap.allocate(batch * spillBytes);
    for (let first = 0; first < total; first += batch) {
      const fields = {
        groups_x: nth(launch.groups, 0),
        groups_y: nth(launch.groups, 1),
        groups_z: nth(launch.groups, 2),
        first_group: first,
        spill: spill.address,
        zero: 0,
      };
      const args = encodeArguments(fields, launch.args, (memory) => this.#blockOf(memory).address);
      this.#dispatch(device, pipeline, args, Math.min(batch, total - first));
    }
    this.#heap.free(spill);
  }

  #dispatch(
    device: GPUDevice,
    pipeline: GPUComputePipeline,
    args: Uint8Array<ArrayBuffer>,
    groups: number,
  ): void {
    const usage = BUFFER_USAGE.uniform | BUFFER_USAGE.copyTarget;
    const uniforms = device.createBuffer({ size: args.length, usage });
    device.queue.writeBuffer(uniforms, 0, args);
    const entries = [
      { binding: BINDINGS.args, resource: { buffer: uniforms } },
      { binding: BINDINGS.heap, resource: { buffer: this.#heap.buffer } },
      { binding: BINDINGS.fault, resource: { buffer: this.#fault } },
    ];
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: this.#connection.bindings, entries }));
    pass.dispatchWorkgroups(groups);
    pass.end();
    device.queue.submit([encoder.finish()]);
    uniforms.destroy();
  }
}
