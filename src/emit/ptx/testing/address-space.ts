// One state space of the interpreter's memory. It refuses an access that is misaligned or outside
// its array, where a GPU would fault or silently go wrong.

import { fitter, fromBits, toBits, widthOf } from "./operations.ts";

const POISON = 0xa5;

export class AddressSpace {
  readonly #arrays = [undefined];
  readonly #addressBits: number;
  /** An address is an array's number, and then this many bits. */
  readonly #offsetBits: bigint;

  constructor(addressBits: number) {
    this.#addressBits = addressBits;
    this.#offsetBits = addressBits === 32 ? 20n : 32n;
  }

  allocate(length: number): bigint {
    return BigInt(this.#arrays.push(new Uint8Array(length).fill(POISON)) - 1) << this.#offsetBits;
  }

  /** With no `length`, up to the end of the array. */
  bytesAt(register: bigint, length?: number): Uint8Array {
    const address = BigInt.asUintN(this.#addressBits, register);
    const array = this.#arrays[Number(address >> this.#offsetBits)];
    const offset = Number(BigInt.asUintN(Number(this.#offsetBits), address));
    if (!array || offset + (length ?? 0) > array.length || offset % (length ?? 1) !== 0) {
      throw new Error(
        `${length} bytes at 0x${address.toString(16)} are misaligned or out of bounds`,
      );
    }
    return array.subarray(offset, length && offset + length);
  }

  read(address: bigint, type: string, count = 1) {
    const size = widthOf(type) / 8;
    const bytes = this.bytesAt(address, size * count);
    return Array.from({ length: count }, (_, lane) => {
      let bits = 0n;
      for (let index = size - 1; index >= 0; index--) {
        bits = (bits << 8n) | BigInt(bytes[lane * size + index]);
      }
      return type[0] === "f" ? fromBits(bits, size * 8) : fitter(type)(bits);
    });
  }

  write(address: bigint, type: string, values: readonly (number | bigint)[]) {
    const size = widthOf(type) / 8;
    const bytes = this.bytesAt(address, size * values.length);
    for (const [lane, value] of values.entries()) {
      const bits = toBits(value, size * 8);
      for (let index = 0; index < size; index++) {
        bytes[lane * size + index] = Number((bits >> BigInt(8 * index)) & 255n);
      }
    }
  }
}
