// Tells when a kernel stores a value that it has computed before, as overlapping tiles do.
//
// A kernel's text does not say which point of a stage an element of local memory holds. So values
// are numbered: an element of global memory by its place, and a stored value by the numbers of all
// that its work-item loaded for it. Two stores are the same computation if the numbers agree.

import type { Region } from "../runtime/region.ts";
import { REGION_SPACING } from "./warps.ts";

/** Small enough that a step of `combine` is exact in a double. */
const MODULUS = 2 ** 47;

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b);
  return (twice ^ (twice >>> 16)) >>> 0;
}

function combine(hash: number, next: number): number {
  const sum = hash * 61 + scramble(next ^ hash ^ scramble(next / 2 ** 32)) + 1;
  // This runs for every access, and `%` on doubles is many times slower.
  return sum - Math.floor(sum / MODULUS) * MODULUS;
}

/** Follows one launch. */
export class Recomputation {
  readonly #seen = new Set<number>();
  readonly #localNumbers = new Map<number, number>();
  /** For each work-item of the group, a hash of its loads, and whether a store has used them. */
  #inputs: ({ hash: number; isUsed: boolean } | undefined)[] = [];

  startGroup(): void {
    this.#localNumbers.clear();
    this.#inputs = [];
  }

  /** Addresses are distinct across regions. */
  load(item: number, address: number, isLocal: boolean): void {
    this.#inputs[item] ??= { hash: 0, isUsed: false };
    const inputs = this.#inputs[item];
    const number = isLocal ? (this.#localNumbers.get(address) ?? address) : address;
    inputs.hash = combine(inputs.isUsed ? 0 : inputs.hash, number);
    inputs.isUsed = false;
  }

  /** Gives whether the value is a repeat. One that is made of no loads is not, in local memory. */
  store(item: number, address: number, region: Region, bytes: Uint8Array): boolean {
    const inputs = this.#inputs[item];
    const isLocal = region.layout.space === "local";
    const place = isLocal ? address - (address % REGION_SPACING) : address;
    const number = bytes.reduce(combine, combine(inputs?.hash ?? 0, place));
    // Several stores from the same loads are different values, even if they are equal.
    this.#inputs[item] = inputs && { hash: combine(inputs.hash, 0), isUsed: true };
    if (isLocal) {
      this.#localNumbers.set(address, number);
    }
    const isRepeat = this.#seen.has(number) && (inputs !== undefined || !isLocal);
    this.#seen.add(number);
    return isRepeat;
  }
}
