// `numpy.random`, for making test data. The numbers are repeatable, but they are not NumPy's.

import type { ScalarType } from "../../../ir/type.ts";
import { PyModule } from "../runtime/classes.ts";
import { type Native, type Natives, natives } from "../runtime/functions.ts";
import { toCount, toFloat } from "../runtime/operators.ts";
import { RandomStream } from "../runtime/random-stream.ts";
import type { PyValue, Site } from "../runtime/values.ts";
import { castElement, NumpyArray } from "./array.ts";
import { toDtype, toShape } from "./convert.ts";

function generator(seed: number): Natives {
  const stream = new RandomStream(seed);
  const { uniform, normal } = stream;
  const draw = (size: PyValue, type: ScalarType, make: () => number, site: Site): PyValue =>
    NumpyArray.filled(
      type,
      size === null ? [] : toShape(size, site),
      () => castElement(type, "f64", make()),
      site,
    ).orScalar();
  const integers: Native = (site, first, second, size, dtype) => {
    const [low, high] =
      second === null ? [0, toCount(first, site)] : [toCount(first, site), toCount(second, site)];
    return draw(
      size,
      toDtype(dtype, site) ?? "i64",
      () => low + Math.floor(uniform() * (high - low)),
      site,
    );
  };
  return {
    "seed(seed?)": (site, value): undefined => stream.seed(toCount(value ?? 0n, site)),
    "rand(*shape)": (site, shape) => draw(shape, "f64", uniform, site),
    "randn(*shape)": (site, shape) => draw(shape, "f64", normal, site),
    "random(size?, dtype?)": (site, size, dtype) =>
      draw(size, toDtype(dtype, site) ?? "f64", uniform, site),
    "standard_normal(size?, dtype?)": (site, size, dtype) =>
      draw(size, toDtype(dtype, site) ?? "f64", normal, site),
    "uniform(low?, high?, size?)": (site, first, second, size) => {
      const [low, high] = [toFloat(first ?? 0, site), toFloat(second ?? 1, site)];
      return draw(size, "f64", () => low + uniform() * (high - low), site);
    },
    "randint(low, high?, size?, dtype?)": integers,
    "integers(low, high?, size?, dtype?)": integers,
  };
}

export function randomModule(): PyModule {
  const seeded: Native = (site, seed) =>
    new PyModule("Generator", natives(generator(toCount(seed ?? 0n, site))));
  return new PyModule(
    "numpy.random",
    natives({ ...generator(0), "default_rng(seed?)": seeded, "RandomState(seed?)": seeded }),
  );
}
