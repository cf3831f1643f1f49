// What `import` can find. Each module is made when an evaluation first asks for it.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { numpyModule } from "../numpy/module.ts";
import { findAttribute } from "../runtime/attributes.ts";
import { PyClass, PyModule } from "../runtime/classes.ts";
import { keyOf, PyDict, pairsOf } from "../runtime/dict.ts";
import { raise } from "../runtime/errors.ts";
import {
  call,
  isCallable,
  type Native,
  type Natives,
  native,
  natives,
  PartialCall,
} from "../runtime/functions.ts";
import { PyIterator, toArray } from "../runtime/iteration.ts";
import { binary, toCount, toStr, unary } from "../runtime/operators.ts";
import { PyList, PyTuple } from "../runtime/sequences.ts";
import type { Keywords, Operator, PyValue, Site } from "../runtime/values.ts";
import { exit, write } from "./builtins.ts";
import { datetimeModule, timeitModule, timeModule } from "./clocks.ts";
import { halideModule, imageModule } from "./halide-module.ts";
import { mathModule } from "./math.ts";
import { randomModule } from "./random.ts";
import { collectionsModule, dataclassesModule, enumModule, typingModule } from "./records.ts";

function moduleOf(
  name: string,
  functions: Natives,
  values: Readonly<Record<string, PyValue>> = {},
): PyModule {
  return new PyModule(name, new Map([...natives(functions), ...Object.entries(values)]));
}

export function toKeywords(named: PyValue, site: Site): Keywords {
  return new Map(pairsOf(named, site).map(([name, value]) => [toStr(name, site), value]));
}

function* product(
  pools: readonly (readonly PyValue[])[],
  site: Site,
  chosen: readonly PyValue[] = [],
): Generator<PyValue> {
  site.runtime.budget.step(site.span, OBJECT_STEPS + 10 * chosen.length);
  const pool = pools[chosen.length];
  if (pool === undefined) {
    yield new PyTuple([...chosen]);
  }
  for (const value of pool ?? []) {
    yield* product(pools, site, [...chosen, value]);
  }
}

/** Each way to take `size` more of the items. `rest` gives those that may follow the one taken. */
function* selections(
  items: readonly PyValue[],
  size: number,
  rest: (items: readonly PyValue[], index: number) => PyValue[],
  chosen: readonly PyValue[] = [],
): Generator<PyValue> {
  if (size === 0) {
    yield new PyTuple([...chosen]);
  }
  for (const [index, item] of size > 0 && size <= items.length ? items.entries() : []) {
    yield* selections(rest(items, index), size - 1, rest, [...chosen, item]);
  }
}

const ITERTOOLS: Natives = {
  "permutations(items, r?)": (site, source, size) => {
    const items = toArray(source, site);
    const count = size === null ? items.length : toCount(size, site);
    return new PyIterator(selections(items, count, (all, index) => all.toSpliced(index, 1)));
  },
  "combinations(items, r)": (site, source, size) =>
    new PyIterator(
      selections(toArray(source, site), toCount(size, site), (all, index) => all.slice(index + 1)),
    ),
  "product(*sources, repeat?)": (site, sources, repeat) => {
    const repeated = toArray(binary("*", sources, repeat ?? 1n, site), site);
    const pools = repeated.map((source) => toArray(source, site));
    return new PyIterator(product(pools, site));
  },
  "chain(*sources)": (site, sources) =>
    new PyIterator(toArray(sources, site).flatMap((source) => toArray(source, site))),
  "accumulate(items, func?)": (site, items, combine) => {
    const totals: PyValue[] = [];
    for (const item of toArray(items, site)) {
      const total = totals.at(-1);
      const step = (last: PyValue): PyValue =>
        combine === null ? binary("+", last, item, site) : call(combine, [last, item], site);
      totals.push(total === undefined ? item : step(total));
    }
    return new PyIterator(totals);
  },
};

function cached(callee: PyValue): PyValue {
  const results = new Map<string, PyValue>();
  return native("cached(*args, **named)", (site, args, named) => {
    const key = keyOf(new PyTuple([args, new PyTuple(pairsOf(named, site).flat())]), site);
    if (!results.has(key)) {
      results.set(key, call(callee, toArray(args, site), site, toKeywords(named, site)));
    }
    return results.get(key);
  });
}

const FUNCTOOLS: Natives = {
  "reduce(function, items, *initial)": (site, combine, items, initial) => {
    const values = [...toArray(initial, site), ...toArray(items, site)];
    return values.length === 0
      ? raise(site, "TypeError", "reduce() needs a value to start from.")
      : values.reduce((a, b) => call(combine, [a, b], site));
  },
  "partial(function, *args, **named)": (site, callee, args, named) =>
    new PartialCall(callee, toArray(args, site), toKeywords(named, site)),
  "cache(function)": (_, callee) => cached(callee),
  "lru_cache(maxsize?)": (_, given) =>
    isCallable(given)
      ? cached(given)
      : native("lru_cache(function)", (_site, callee) => cached(callee)),
  "wraps(wrapped)": () => native("wraps(function)", (_, wrapper) => wrapper),
};

const OPERATORS: Readonly<Record<string, Operator>> = {
  ...{ add: "+", sub: "-", mul: "*", truediv: "/", floordiv: "//", mod: "%", pow: "**" },
  ...{ and_: "&", or_: "|", xor: "^", lshift: "<<", rshift: ">>" },
  ...{ eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" },
};

function operatorModule(): PyModule {
  const entries = Object.entries(OPERATORS).map(([name, operator]): [string, Native] => [
    `${name}(a, b)`,
    (site, a, b) => binary(operator, a, b, site),
  ]);
  return moduleOf("operator", {
    ...Object.fromEntries(entries),
    "neg(a)": (site, a) => unary("-", a, site),
  });
}

function sysModule({ runtime }: Site): PyModule {
  const stream = (name: "stdout" | "stderr"): PyModule =>
    moduleOf(name, {
      "write(text)": (site, text) => write(name, toStr(text, site), site),
      "flush()": () => null,
    });
  const values = {
    argv: new PyList([runtime.fileName]),
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    maxsize: 2n ** 63n - 1n,
    platform: "linux",
  };
  return moduleOf("sys", { "exit(code?)": exit }, values);
}

function isFile(site: Site, path: PyValue): boolean {
  const { environment } = site.runtime;
  const name = toStr(path, site);
  const isPicture = /\.(png|jpe?g)$/i.test(name);
  return (
    environment.readFile(name) !== undefined ||
    (isPicture && environment.offersSamplePicture === true)
  );
}

/** Paths are only text here: the environment decides which files there are. */
const PATH: Natives = {
  "join(*parts)": (site, parts) =>
    toArray(parts, site)
      .map((part) => toStr(part, site))
      .reduce(
        (path, part) =>
          path === "" || part.startsWith("/") ? part : `${path.replace(/\/$/, "")}/${part}`,
        "",
      ),
  "dirname(path)": (site, path) => toStr(path, site).split("/").slice(0, -1).join("/"),
  "basename(path)": (site, path) => toStr(path, site).split("/").at(-1),
  "exists(path)": isFile,
  "isfile(path)": isFile,
};

const MODULES: ReadonlyMap<string, (site: Site) => PyModule> = new Map(
  Object.entries({
    halide: halideModule,
    numpy: numpyModule,
    imageio: () => {
      const module = imageModule("imageio", "last");
      module.members.set("v2", module).set("v3", module);
      return module;
    },
    math: mathModule,
    random: randomModule,
    enum: enumModule,
    dataclasses: dataclassesModule,
    collections: collectionsModule,
    typing: typingModule,
    operator: operatorModule,
    sys: sysModule,
    itertools: () => moduleOf("itertools", ITERTOOLS),
    functools: () => moduleOf("functools", FUNCTOOLS),
    abc: () =>
      moduleOf(
        "abc",
        { "abstractmethod(method)": (_, method) => method },
        { ABC: new PyClass("ABC", [], new Map()) },
      ),
    os: () =>
      moduleOf(
        "os",
        { "getenv(key, default?)": (_site, _key, fallback) => fallback },
        { path: moduleOf("os.path", PATH), environ: new PyDict() },
      ),
    tempfile: () => moduleOf("tempfile", { "gettempdir()": () => "/tmp" }),
    time: timeModule,
    timeit: timeitModule,
    datetime: datetimeModule,
  }),
);

const MODULE_NAMES: readonly string[] = [...MODULES.keys()];

/** The name may have dots. */
export function importModule(name: string, site: Site): PyValue {
  const [top = name, ...rest] = name.split(".");
  const { modules } = site.runtime;
  const root = modules.get(top) ?? MODULES.get(top)?.(site);
  if (root !== undefined) {
    modules.set(top, root);
  }
  const found = rest.reduce(
    (module: PyValue | undefined, part) => module && findAttribute(module, part, site),
    root,
  );
  return (
    found ??
    raise(
      site,
      "ModuleNotFoundError",
      `The module ${name} is not supported. Those that are: ${MODULE_NAMES.join(", ")}.`,
    )
  );
}
