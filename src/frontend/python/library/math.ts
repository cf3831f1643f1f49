// The module `math`.

import { MATH_FUNCTIONS } from "../../../ir/arithmetic.ts";
import { PyModule } from "../runtime/classes.ts";
import { raise } from "../runtime/errors.ts";
import { type Native, type Natives, natives } from "../runtime/functions.ts";
import { toArray } from "../runtime/iteration.ts";
import { floatToInt, meteredInt } from "../runtime/numbers.ts";
import { binary, toFloat, toInt } from "../runtime/operators.ts";
import type { PyValue, Site } from "../runtime/values.ts";

const NAMES = [
  ...(["sqrt", "exp", "log", "log2", "log10", "log1p", "expm1", "floor", "ceil", "trunc"] as const),
  ...(["sin", "cos", "tan", "asin", "acos", "atan"] as const),
  ...(["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"] as const),
];

export const ONE_ARGUMENT_MATH: Readonly<Record<string, (value: number) => number>> =
  Object.fromEntries(NAMES.map((name) => [name, Math[name]]));

/** Python raises an exception where C would make an infinity or a NaN. */
function checked(compute: (...args: number[]) => number): Native {
  return (site, ...args) => {
    const numbers = args.map((arg) => toFloat(arg, site));
    const result = compute(...numbers);
    if (!Number.isFinite(result) && numbers.every(Number.isFinite)) {
      raise(site, result === Infinity ? "OverflowError" : "ValueError", "math domain error");
    }
    return result;
  };
}

function rounding(round: (value: number) => number): Native {
  return (site, x) => (typeof x === "bigint" ? x : floatToInt(round(toFloat(x, site)), site));
}

function gcd(first: bigint, second: bigint, site: Site): bigint {
  let [a, b] = [first, second];
  while (b !== 0n) {
    [a, b] = [b, meteredInt(a, site) % b];
  }
  return a < 0n ? -a : a;
}

/** `n * (n - 1) * ...`, with `count` factors. */
function falling(n: PyValue, count: PyValue, site: Site): PyValue {
  let result: PyValue = 1n;
  for (let index = 0n; index < toInt(count, site); index++) {
    site.runtime.budget.step(site.span, 10);
    result = binary("*", result, toInt(n, site) - index, site);
  }
  return result;
}

const FUNCTIONS: Natives = {
  ...Object.fromEntries(
    Object.entries(ONE_ARGUMENT_MATH).map(([name, compute]) => [`${name}(x)`, checked(compute)]),
  ),
  "floor(x)": rounding(Math.floor),
  "ceil(x)": rounding(Math.ceil),
  "trunc(x)": rounding(Math.trunc),
  "log(x, base?)": (site, x, base) =>
    checked((a, b) => Math.log(a) / Math.log(b))(site, x, base ?? Math.E),
  "pow(x, y)": checked(MATH_FUNCTIONS.pow),
  "atan2(y, x)": checked(Math.atan2),
  "hypot(x, y)": checked(Math.hypot),
  "fabs(x)": checked(Math.abs),
  "fmod(x, y)": checked((x, y) => x % y),
  "copysign(x, y)": checked((x, y) => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x))),
  "radians(x)": checked((x) => (x * Math.PI) / 180),
  "degrees(x)": checked((x) => (x * 180) / Math.PI),
  "isnan(x)": (site, x) => Number.isNaN(toFloat(x, site)),
  "isinf(x)": (site, x) => Math.abs(toFloat(x, site)) === Infinity,
  "isfinite(x)": (site, x) => Number.isFinite(toFloat(x, site)),
  "isclose(a, b, *, rel_tol?, abs_tol?)": (site, ...args) => {
    const [a = 0, b = 0, relative = 0, absolute = 0] = args.map((arg, index) =>
      toFloat(arg ?? (index === 2 ? 1e-9 : 0), site),
    );
    return (
      a === b ||
      Math.abs(a - b) <= Math.max(relative * Math.max(Math.abs(a), Math.abs(b)), absolute)
    );
  },
  "gcd(*values)": (site, values) =>
    toArray(values, site)
      .map((value) => toInt(value, site))
      .reduce((a, b) => gcd(a, b, site), 0n),
  "factorial(n)": (site, n) => falling(n, n, site),
  "comb(n, k)": (site, n, k) => binary("//", falling(n, k, site), falling(k, k, site), site),
  "prod(values)": (site, values) =>
    toArray(values, site).reduce((a, b) => binary("*", a, b, site), 1n),
};

export function mathModule(): PyModule {
  const constants = { pi: Math.PI, tau: 2 * Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN };
  return new PyModule("math", new Map([...natives(FUNCTIONS), ...Object.entries(constants)]));
}
