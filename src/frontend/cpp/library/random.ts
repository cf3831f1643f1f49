// rand() and <random>. They give the numbers that glibc and libstdc++ give, so that a program sees
// the same data here as where its author ran it. Nothing is truly random.

import { nth } from "../../../ir/assert.ts";
import type { ScalarType } from "../../../ir/type.ts";
import { fail } from "../evaluate/machine.ts";
import { type Arguments, Native } from "../evaluate/native.ts";
import { castNumber, makeDouble, scalarOf } from "../evaluate/numbers.ts";
import { type LibraryClass, typeArgument } from "../evaluate/types.ts";
import { Boxed, Compound, type Operand, type Value } from "../evaluate/values.ts";
import {
  classEntry,
  type Entries,
  findIn,
  functionEntries,
  libraryType,
  typeEntry,
} from "./entries.ts";
import { rangeAt } from "./sequences.ts";

/** glibc's generator: each number is the sum of those 3 and 31 places before it. */
function additiveGenerator(seed: number): () => number {
  const history = [seed || 1];
  while (history.length < 31) {
    const product = Number((16807n * BigInt(nth(history, -1) | 0)) % 2147483647n);
    history.push(product < 0 ? product + 2147483647 : product);
  }
  history.push(...history.splice(0, 3));
  const next = (): number => {
    const sum = (nth(history, 0) + nth(history, 28)) >>> 0;
    history.push(sum);
    history.shift();
    return sum >>> 1;
  };
  for (let discarded = 0; discarded < 310; discarded++) {
    next();
  }
  return next;
}

/** Each evaluation has its own state. */
export function randEntries(): Entries {
  let next: (() => number) | undefined;
  return functionEntries({
    rand() {
      next ??= additiveGenerator(1);
      return next();
    },
    srand(args) {
      next = additiveGenerator(seedAt(args, 1));
      return undefined;
    },
  });
}

function seedAt(args: Arguments, fallback: number): number {
  return args.count > 0 ? Number(scalarOf(castNumber(args.arithmetic(0), "u32"))) : fallback;
}

const STATE_WORDS = 624;
const DEFAULT_SEED = 5489;

class MersenneTwister extends Compound {
  readonly type = libraryType(ENGINE);
  readonly #state = new Uint32Array(STATE_WORDS);
  #position = 0;

  seed(seed: number): this {
    let word = seed;
    for (let index = 0; index < STATE_WORDS; index++) {
      this.#state[index] = word;
      word = Math.imul(1812433253, word ^ (word >>> 30)) + index + 1;
    }
    this.#position = 0;
    return this;
  }

  next(): number {
    const at = (offset: number): number =>
      this.#state[(this.#position + offset) % STATE_WORDS] ?? 0;
    const joined = (at(0) & 0x80000000) | (at(1) & 0x7fffffff);
    let word = at(397) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    this.#state[this.#position] = word;
    this.#position = (this.#position + 1) % STATE_WORDS;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  /** Uniform in [0, 1). A double takes two words. */
  fraction(type: ScalarType): number {
    if (type === "f32") {
      return Math.min(Math.fround(this.next()) / 2 ** 32, 1 - 2 ** -24);
    }
    return Math.min((this.next() + this.next() * 2 ** 32) / 2 ** 64, 1 - 2 ** -53);
  }

  /** Uniform below a count of at most 2^32, by Lemire's multiplication. */
  below(count: bigint): bigint {
    for (;;) {
      const product = BigInt(this.next()) * count;
      if (BigInt.asUintN(32, product) >= 2n ** 32n % count) {
        return product >> 32n;
      }
    }
  }

  override call(): Operand {
    return new Boxed("u64", BigInt(this.next()));
  }

  override copy(): MersenneTwister {
    const copy = new MersenneTwister();
    copy.#state.set(this.#state);
    copy.#position = this.#position;
    return copy;
  }

  override member(name: string): Operand {
    const member = findIn(ENGINE_LIMITS, name);
    if (member?.kind === "value") {
      return member.operand;
    }
    return name === "seed"
      ? new Native(name, (args) => this.seed(seedAt(args, DEFAULT_SEED)))
      : undefined;
  }
}

const ENGINE_LIMITS = functionEntries({
  min: () => new Boxed("u64", 0n),
  max: () => new Boxed("u64", 0xffffffffn),
});

const ENGINE: LibraryClass = {
  name: "std::mt19937",
  construct: (_, args) => new MersenneTwister().seed(seedAt(args, DEFAULT_SEED)),
  staticMember: (_, name) => findIn(ENGINE_LIMITS, name),
};

type Draw = (engine: MersenneTwister) => Value;

function distribution(
  name: string,
  fallback: ScalarType,
  prepare: (type: ScalarType, args: Arguments) => Draw,
): LibraryClass {
  return {
    name,
    construct(type, parameters) {
      const result = typeArgument(type, 0);
      const draw = prepare(result.kind === "number" ? result.scalar : fallback, parameters);
      return new Native(name, (args) => {
        const engine = args.value(0);
        return draw(engine instanceof MersenneTwister ? engine : args.reject(0, "a std::mt19937"));
      });
    },
  };
}

function realParameters(
  type: ScalarType,
  args: Arguments,
): { a: number; b: number; round: (x: number) => number } {
  const round = type === "f32" ? Math.fround : Number;
  return {
    a: round(args.count > 0 ? args.number(0) : 0),
    b: round(args.count > 1 ? args.number(1) : 1),
    round,
  };
}

const UNIFORM_INT = distribution("std::uniform_int_distribution", "i32", (type, args) => {
  const boundAt = (index: number): bigint =>
    BigInt(scalarOf(castNumber(castNumber(args.arithmetic(index), type), "i64")));
  const low = args.count > 0 ? boundAt(0) : 0n;
  const count = (args.count > 1 ? boundAt(1) : 2n ** 31n - 1n) - low + 1n;
  if (count < 1n || count > 2n ** 32n) {
    fail(args.site, "unsupported", "A uniform_int_distribution must have from 1 to 2^32 values.");
  }
  return (engine) => castNumber(new Boxed("i64", low + engine.below(count)), type);
});

const UNIFORM_REAL = distribution("std::uniform_real_distribution", "f64", (type, args) => {
  const { a, b, round } = realParameters(type, args);
  return (engine) => castNumber(makeDouble(round(engine.fraction(type) * round(b - a)) + a), type);
});

/** Marsaglia's polar method, which makes two numbers at a time. */
const NORMAL = distribution("std::normal_distribution", "f64", (type, args) => {
  const { a: mean, b: deviation, round } = realParameters(type, args);
  const spare: number[] = [];
  return (engine) => {
    while (spare.length === 0) {
      const [x, y] = [round(2 * engine.fraction(type) - 1), round(2 * engine.fraction(type) - 1)];
      const square = round(round(x * x) + round(y * y));
      const factor = round(Math.sqrt(round((-2 * round(Math.log(square))) / square)));
      spare.push(...(square > 0 && square <= 1 ? [round(x * factor), round(y * factor)] : []));
    }
    return castNumber(makeDouble(round((spare.pop() ?? 0) * deviation) + mean), type);
  };
});

/** libstdc++ draws the places of two elements at once, where one word has room for both. */
function shuffle(args: Arguments): undefined {
  const places = rangeAt(args, 0);
  const given = args.value(2);
  const engine = given instanceof MersenneTwister ? given : args.reject(2, "a std::mt19937");
  const below = (count: number): number => Number(engine.below(BigInt(count)));
  const swap = (a: number, b: number): void => {
    const kept = nth(places, a).get();
    nth(places, a).set(nth(places, b).get());
    nth(places, b).set(kept);
  };
  for (let index = 1; index < places.length; index++) {
    if (places.length < 2 ** 16 && (places.length - index) % 2 === 0) {
      const both = below((index + 1) * (index + 2));
      swap(index, Math.floor(both / (index + 2)));
      swap(index + 1, both % (index + 2));
      index++;
    } else {
      swap(index, below(index + 1));
    }
  }
}

const ENGINE_TYPE = typeEntry(libraryType(ENGINE));

export const RANDOM: Entries = {
  ...functionEntries({ shuffle }),
  mt19937: ENGINE_TYPE,
  // The standard lets both of these be any engine.
  default_random_engine: ENGINE_TYPE,
  random_device: ENGINE_TYPE,
  uniform_int_distribution: classEntry(UNIFORM_INT),
  uniform_real_distribution: classEntry(UNIFORM_REAL),
  normal_distribution: classEntry(NORMAL),
};
