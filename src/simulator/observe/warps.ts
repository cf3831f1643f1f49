// What one instruction of a warp costs. A warp is 32 consecutive work-items of a group. Global
// memory moves in aligned segments of 128 bytes, and local memory has 32 banks of 4 bytes.

export const WARP_SIZE = 32;
/** Each Region has addresses of its own, from a multiple of this. */
export const REGION_SPACING = 2 ** 34;

export const SEGMENT_BYTES = 128;
export const BANKS = 32;
export const BANK_BYTES = 4;

/** The distinct aligned blocks that accesses of `size` bytes touch. */
export function blocksOf(
  addresses: readonly number[],
  size: number,
  blockBytes: number,
): Set<number> {
  const blocks = new Set<number>();
  for (const address of addresses) {
    const last = Math.floor((address + size - 1) / blockBytes);
    for (let block = Math.floor(address / blockBytes); block <= last; block++) {
      blocks.add(block);
    }
  }
  return blocks;
}

export function transactionsOf(addresses: readonly number[], size: number): number {
  return blocksOf(addresses, size, SEGMENT_BYTES).size;
}

/** The passes over the banks beyond the fewest that so many words need. A shared word is one. */
export function bankConflictsOf(addresses: readonly number[], size: number): number {
  const words = blocksOf(addresses, size, BANK_BYTES);
  const demands = new Map<number, number>();
  for (const word of words) {
    demands.set(word % BANKS, (demands.get(word % BANKS) ?? 0) + 1);
  }
  return Math.max(...demands.values()) - Math.ceil(words.size / BANKS);
}
