// Seeded random choices and data.

import { wrap } from "../../ir/arithmetic.ts";
import { allocateElements } from "../../ir/array.ts";
import { bitsOf, isFloat, type Scalar, type ScalarType } from "../../ir/type.ts";
import type { Data } from "./run.ts";

export class Random {
  #state: bigint;

  constructor(seed: number) {
    this.#state = BigInt(seed);
  }

  below(limit: number): number {
    this.#state = BigInt.asUintN(64, this.#state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.#state >> 32n) % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Floats are small multiples of 1/8, whose sums are exact. Integers favour their extremes. */
  scalar(type: ScalarType): Scalar {
    if (isFloat(type)) {
      return (this.below(257) - 128) / 8;
    }
    const bits = (BigInt(this.below(2 ** 32)) << 32n) | BigInt(this.below(2 ** 32));
    const nearEdge = this.pick([0n, 1n << BigInt(bitsOf(type) - 1)]) + BigInt(this.below(5) - 2);
    return wrap(type, this.pick([bits, bits, bits >> BigInt(this.below(64)), nearEdge]));
  }

  data(type: ScalarType, length: number): Data {
    const elements = allocateElements(type, length);
    for (let index = 0; index < length; index++) {
      elements[index] = this.scalar(type);
    }
    return { kind: "data", type, elements };
  }
}
