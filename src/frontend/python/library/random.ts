// The module `random`, for making test data. The numbers are repeatable, but they are not CPython's.

import { PyModule } from "../runtime/classes.ts";
import { raise } from "../runtime/errors.ts";
import { type Native, type Natives, native, natives } from "../runtime/functions.ts";
import { getItem, setItem, sizeOf, toArray } from "../runtime/iteration.ts";
import { floatToInt } from "../runtime/numbers.ts";
import { toCount, toFloat, toInt } from "../runtime/operators.ts";
import { RandomStream } from "../runtime/random-stream.ts";
import { PyList, PyRange } from "../runtime/sequences.ts";
import type { PyValue, Site } from "../runtime/values.ts";
import { makeRange, sorted } from "./types.ts";

function generator(seed: number): Natives {
  const stream = new RandomStream(seed);
  const choice = (site: Site, items: PyValue): PyValue => {
    const count = sizeOf(items, site);
    return count > 0
      ? getItem(items, floatToInt(stream.uniform() * count, site), site)
      : raise(site, "ValueError", "There is nothing to choose from.");
  };
  const shuffled = (items: PyValue, site: Site): PyValue[] =>
    sorted(toArray(items, site), native("place(item)", stream.uniform), false, site);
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
      choice(site, new PyRange(toInt(a, site), toInt(b, site) + 1n, 1n)),
    "randrange(start, stop?, step?)": (site, start, stop, step) =>
      choice(site, makeRange(site, start, stop, step)),
    "choice(seq)": choice,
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
