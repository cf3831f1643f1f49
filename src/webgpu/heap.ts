// The one storage buffer that holds all of a program's global memory. It grows on demand, and what
// has been allocated keeps its address.

import { DeviceError } from "../opencl/device.ts";
import { alignUp } from "../opencl/types.ts";
import { BUFFER_USAGE } from "./flags.ts";

export interface Block {
  readonly address: number;
  /** A multiple of 4, and never 0. */
  readonly bytes: number;
}

/** OpenCL aligns buffers for its widest vector. */
const ALIGNMENT = 128;
const FIRST_SIZE = 1 << 16;
/** Keeps the difference of two pointers within an int. */
const MAX_SIZE = 2 ** 31 - 1;

export class Heap {
  readonly #device: GPUDevice;
  /** In the order of their addresses. */
  readonly #blocks: Block[] = [];
  #buffer: GPUBuffer;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#buffer = this.#create(FIRST_SIZE);
  }

  get buffer(): GPUBuffer {
    return this.#buffer;
  }

  /** Takes the first gap that is large enough. The first block has address 0. */
  allocate(size: number): Block {
    const bytes = alignUp(Math.max(size, 1), 4);
    let address = 0;
    let index = 0;
    for (const block of this.#blocks) {
      if (address + bytes <= block.address) {
        break;
      }
      address = alignUp(block.address + block.bytes, ALIGNMENT);
      index++;
    }
    this.#reserve(address + bytes);
    const block = { address, bytes };
    this.#blocks.splice(index, 0, block);
    return block;
  }

  free(block: Block): void {
    this.#blocks.splice(this.#blocks.indexOf(block), 1);
  }

  write({ address }: Block, bytes: Uint8Array): void {
    const words = new Uint8Array(alignUp(bytes.length, 4));
    words.set(bytes);
    this.#device.queue.writeBuffer(this.#buffer, address, words);
  }

  destroy(): void {
    this.#buffer.destroy();
  }

  #reserve(size: number): void {
    const old = this.#buffer;
    if (size <= old.size) {
      return;
    }
    const { maxStorageBufferBindingSize, maxBufferSize } = this.#device.limits;
    const limit = Math.min(maxStorageBufferBindingSize, maxBufferSize, MAX_SIZE) & ~3;
    if (size > limit) {
      throw new DeviceError(`The buffers need ${size} bytes, and this GPU offers only ${limit}.`);
    }
    this.#buffer = this.#create(Math.min(Math.max(size, 2 * old.size), limit));
    const encoder = this.#device.createCommandEncoder();
    encoder.copyBufferToBuffer(old, 0, this.#buffer, 0, old.size);
    this.#device.queue.submit([encoder.finish()]);
    old.destroy();
  }

  #create(size: number): GPUBuffer {
    const usage = BUFFER_USAGE.storage | BUFFER_USAGE.copySource | BUFFER_USAGE.copyTarget;
    return this.#device.createBuffer({ size, usage });
  }
}
