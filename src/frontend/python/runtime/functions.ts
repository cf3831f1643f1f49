// Things that can be called, and the matching of arguments to parameters, which the program's
// functions and the built-in ones share.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { suggest } from "../../../ir/suggest.ts";
import { callHalide } from "../bridge.ts";
import type { PyClass } from "./classes.ts";
import { PyDict } from "./dict.ts";
import { raise } from "./errors.ts";
import { PyTuple } from "./sequences.ts";
import {
  isHalide,
  type Keywords,
  NO_KEYWORDS,
  PyObject,
  type PyValue,
  type Site,
  typeNameOf,
} from "./values.ts";

export interface Parameter {
  readonly name: string;
  readonly kind: "plain" | "keywordOnly" | "rest" | "keywords";
  readonly fallback?: PyValue;
}

function checkKeywords(
  name: string,
  parameters: readonly Parameter[],
  extra: Keywords,
  site: Site,
): void {
  const [keyword] = extra.keys();
  if (keyword === undefined || parameters.some(({ kind }) => kind === "keywords")) {
    return;
  }
  const names = parameters.map((parameter) => parameter.name);
  const guess = suggest(keyword, names);
  const advice = guess === undefined ? "" : ` Did you mean ${guess}?`;
  const problem = names.includes(keyword) ? "is given two values for" : "has no parameter named";
  raise(site, "TypeError", `${name}() ${problem} ${keyword}.${advice}`);
}

/** Gives one value for each parameter. */
function matchArguments(
  name: string,
  parameters: readonly Parameter[],
  args: readonly PyValue[],
  keywords: Keywords,
  site: Site,
): readonly PyValue[] {
  if (
    keywords.size === 0 &&
    args.length === parameters.length &&
    parameters.every(({ kind }) => kind === "plain")
  ) {
    return args;
  }
  const unused = new Map(keywords);
  let next = 0;
  const values = parameters.map(({ name: own, kind, fallback }) => {
    if (kind === "rest") {
      const rest = new PyTuple(args.slice(next));
      next = args.length;
      return rest;
    }
    if (kind === "keywords") {
      return PyDict.of(unused, site);
    }
    if (kind === "plain" && next < args.length) {
      return args[next++];
    }
    const value = unused.has(own) ? unused.get(own) : fallback;
    unused.delete(own);
    return value;
  });
  checkKeywords(name, parameters, unused, site);
  if (next < args.length) {
    raise(
      site,
      "TypeError",
      `${name}() takes at most ${next} arguments by position, not ${args.length}.`,
    );
  }
  return values.map((value, index) =>
    value === undefined
      ? raise(site, "TypeError", `${name}() needs a value for ${parameters[index]?.name}.`)
      : value,
  );
}

export class PyFunction extends PyObject {
  readonly typeName = "function";

  constructor(
    readonly name: string,
    readonly parameters: readonly Parameter[],
    private readonly run: (values: readonly PyValue[], site: Site) => PyValue,
  ) {
    super();
  }

  override call(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue {
    return this.run(matchArguments(this.name, this.parameters, args, keywords, site), site);
  }

  override bind(instance: PyValue | undefined): PyValue {
    return instance === undefined ? this : new PartialCall(this, [instance]);
  }

  override attribute(name: string): PyValue | undefined {
    return name === "__name__" ? this.name : undefined;
  }

  override repr(): string {
    return `<function ${this.name}>`;
  }
}

/** A function with its first arguments given: a bound method, or a `functools.partial`. */
export class PartialCall extends PyObject {
  readonly typeName = "method";

  constructor(
    private readonly callee: PyValue,
    private readonly args: readonly PyValue[],
    private readonly keywords = NO_KEYWORDS,
  ) {
    super();
  }

  override call(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue {
    const all = this.keywords.size === 0 ? keywords : new Map([...this.keywords, ...keywords]);
    return call(this.callee, [...this.args, ...args], site, all);
  }
}

/** What `staticmethod` and `classmethod` make. */
export class ClassLevelMethod extends PyObject {
  constructor(
    readonly typeName: "staticmethod" | "classmethod",
    private readonly method: PyValue,
  ) {
    super();
  }

  override bind(_: PyValue | undefined, owner: PyClass): PyValue {
    return this.typeName === "staticmethod" ? this.method : new PartialCall(this.method, [owner]);
  }
}

export class Property extends PyObject {
  readonly typeName = "property";

  constructor(
    readonly getter: PyValue,
    readonly setter: PyValue,
  ) {
    super();
  }

  override bind(instance: PyValue | undefined, _: PyClass, site: Site): PyValue {
    return instance === undefined ? this : call(this.getter, [instance], site);
  }

  override attribute(name: string): PyValue | undefined {
    return name === "setter"
      ? native("setter(method)", (_, method) => new Property(this.getter, method))
      : undefined;
  }
}

export function isCallable(value: PyValue): boolean {
  return isHalide(value) || (value instanceof PyObject && value.call !== undefined);
}

export function call(
  callee: PyValue,
  args: readonly PyValue[],
  site: Site,
  keywords = NO_KEYWORDS,
): PyValue {
  if (callee instanceof PyObject && callee.call !== undefined) {
    site.runtime.budget.step(site.span, OBJECT_STEPS + args.length);
    return callee.call(args, keywords, site);
  }
  return isHalide(callee)
    ? callHalide(callee, args, keywords, site)
    : raise(site, "TypeError", `A value of type ${typeNameOf(callee)} cannot be called.`);
}

/** A built-in function gets one value for each parameter. Returning nothing gives None. */
export type Native = (site: Site, ...args: PyValue[]) => PyValue | undefined;

/** Each key is a signature, such as `sorted(items, *, key?)`. `?` means a default of None. */
export type Natives = Readonly<Record<string, Native>>;

export function native(signature: string, run: Native): PyFunction {
  const [name = signature, ...words] = signature.split(/[(), ]+/).filter((word) => word !== "");
  const parameters = words.flatMap((word, index): Parameter[] => {
    const own = word.replace(/[*?]/g, "");
    if (word.startsWith("*")) {
      return own === "" ? [] : [{ name: own, kind: word.startsWith("**") ? "keywords" : "rest" }];
    }
    const followsRest = words.slice(0, index).some((earlier) => earlier.startsWith("*"));
    return [
      {
        name: own,
        kind: followsRest ? "keywordOnly" : "plain",
        fallback: word.endsWith("?") ? null : undefined,
      },
    ];
  });
  return new PyFunction(name, parameters, (values, site) => run(site, ...values) ?? null);
}

export function natives(table: Natives): Map<string, PyValue> {
  const functions = Object.entries(table).map(([signature, run]) => native(signature, run));
  return new Map(functions.map((one) => [one.name, one]));
}
