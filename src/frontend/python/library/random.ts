// The module `random`, for making test data. The numbers are repeatable, but they are not CPython's.

import { nth } from "../../../ir/assert.ts";
import { PyModule } from "../runtime/classes.ts";
import { raise } from "../runtime/errors.ts";
import { type Native, type Natives, natives } from "../runtime/functions.ts";
import { setItem, toArray } from "../runtime/iteration.ts";
import { toCount, toFloat } from "../runtime/operators.ts";
import { RandomStream } from "../runtime/random-stream.ts";
import { PyList } from "../runtime/sequences.ts";
import type { PyValue, Site } from "../runtime/values.ts";

function generator(seed: number): Natives {
  const stream = new RandomStream(seed);
  const below = (count: number, site: Site): number =>
    count > 0
      ? Math.floor(stream.uniform() * count)
      : raise(site, "ValueError", "There is nothing to choose from.");
  const shuffled = (items: PyValue, site: Site): PyValue[] =>
    toArray(items, site)
      .map((item) => ({ item, place: stream.uniform() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  const gauss: Native = (site, mean, deviation) =>
    toFloat(mean ?? 0, site) + toFloat(deviation ?? 1, site) * stream.normal();
  return {
    "seed(a?)": (site, value): undefined => stream.seed(toCount(value ?? 0n, site)),
    "random()": () => stream.uniform(),
    "uniform(a, b)": (site, a, b) =>
      toFloat(a, site) + stream.uniform() * (toFloat(b, site) - toFloat(a, site)),
    "gauss(mu?, sigma?)": gauss,
    "normalvariate(mu?, sigma?)": gauss,
    "randint(a, b)": (site, a, b) =>
      BigInt(toCount(a, site) + below(toCount(b, site) - toCount(a, site) + 1, site)),
    "randrange(start, stop?, step?)": (site, first, second, third) => {
      const start = second === null ? 0 : toCount(first, site);
      const step = toCount(third ?? 1n, site);
      const count = step === 0 ? 0 : Math.ceil((toCount(second ?? first, site) - start) / step);
      return BigInt(start + step * below(count, site));
    },
    "choice(seq)": (site, sequence) => {
      const items = toArray(sequence, site);
      return nth(items, below(items.length, site));
    },
    "sample(population, k)": (site, population, k) => {
      const [items, count] = [shuffled(population, site), toCount(k, site)];
      return count >= 0 && count <= items.length
        ? new PyList(items.slice(0, count))
        : raise(site, "ValueError", `There are no ${count} items to sample among ${items.length}.`);
    },
    "shuffle(x)": (site, list): undefined => {
      for (const [index, item] of shuffled(list, site).entries()) {
        setItem(list, BigInt(index), item, site);
      }
    },
  };
}

export function randomModule(): PyModule {
  const seeded: Native = (site, seed) =>
    new PyModule("Random", natives(generator(toCount(seed ?? 0n, site))));
  return new PyModule("random", natives({ ...generator(0), "Random(x?)": seeded }));
}
