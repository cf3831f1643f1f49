// `@hl.generator` classes, and the ways in which a script can use one.

import type { GeneratorClass } from "../../../halide/protocol.ts";
import type { HalideObject } from "../../../halide/value.ts";
import type { Span } from "../../../ir/source.ts";
import { fromHalide, toHalide } from "../bridge.ts";
import { findAttribute, getAttribute } from "../runtime/attributes.ts";
import { PyClass, PyInstance } from "../runtime/classes.ts";
import { PyDict } from "../runtime/dict.ts";
import { wrongType } from "../runtime/errors.ts";
import { ClassLevelMethod, call, type Natives, native } from "../runtime/functions.ts";
import { toArray } from "../runtime/iteration.ts";
import { toStr } from "../runtime/operators.ts";
import { PyList, PyTuple } from "../runtime/sequences.ts";
import { toText } from "../runtime/text.ts";
import {
  isHalide,
  type PyValue,
  type RegisteredGenerator,
  type Runtime,
  type Site,
} from "../runtime/values.ts";

export class GeneratorSteps implements GeneratorClass {
  readonly name: string;
  readonly span: Span;
  readonly instance: PyInstance;
  readonly #site: Site;

  constructor(registered: RegisteredGenerator, runtime: Runtime) {
    this.name = registered.name;
    this.span = registered.span;
    this.instance = new PyInstance(registered.class);
    this.#site = { runtime, span: registered.span };
  }

  #declare(name: string, declaration: HalideObject, site: Site): PyValue {
    const member = fromHalide(site.runtime.halide.call(declaration, [name], site.span), site);
    this.instance.attributes.set(name, member);
    return member;
  }

  construct(base: HalideObject): void {
    const { instance } = this;
    const add = native("add(name, declaration)", (site, name, declaration) =>
      isHalide(declaration)
        ? this.#declare(toStr(name, site), declaration, site)
        : wrongType(site, "An Input or Output", declaration),
    );
    instance.inherited = (name, site) =>
      name === "add_input" || name === "add_output" ? add : findAttribute(base, name, site);
    const attributes = new Map(
      instance.class.lineage.toReversed().flatMap((type) => [...type.attributes]),
    );
    for (const [name, value] of attributes) {
      if (isHalide(value) && value.className === "GeneratorMember") {
        this.#declare(name, value, this.#site);
      }
    }
    instance.special("__init__", [], this.#site);
  }

  invoke(method: string): boolean {
    return this.instance.special(method, [], this.#site) !== undefined;
  }
}

function namedValues(dict: PyValue, site: Site): [string, PyValue][] {
  if (dict === null) {
    return [];
  }
  return dict instanceof PyDict
    ? [...dict.entries.values()].map(([name, value]) => [toStr(name, site), value])
    : wrongType(site, "A dict", dict);
}

/** Generator parameters are given as text, as on a command line. A list of types has commas. */
function settingsOf(dict: PyValue, site: Site): Map<string, string> {
  const textOf = (value: PyValue): string =>
    value instanceof PyList
      ? value.items.map((item) => toText(item, site)).join(",")
      : toText(value, site);
  return new Map(namedValues(dict, site).map(([name, value]) => [name, textOf(value)]));
}

/** `Blur(generator_params={...})`, and `Blur.call(inputs)`, which gives the Outputs. */
function addFactories(registered: RegisteredGenerator, runtime: Runtime): void {
  const { halide } = runtime;
  const type = registered.class;
  const instantiate = native(`${type.name}(*, generator_params?)`, (site, settings) => {
    const steps = new GeneratorSteps({ ...registered, span: site.span }, runtime);
    halide.createGenerator(steps, settingsOf(settings, site));
    return steps.instance;
  });
  const run = native(
    "call(*inputs, generator_params?, **named)",
    (site, inputs, settings, named) => {
      const outputs = halide.callGenerator(
        new GeneratorSteps({ ...registered, span: site.span }, runtime),
        settingsOf(settings, site),
        toArray(inputs, site).map((input) => toHalide(input, site)),
        new Map(namedValues(named, site).map(([name, input]) => [name, toHalide(input, site)])),
      );
      return outputs.length === 1 ? outputs[0] : new PyTuple([...outputs]);
    },
  );
  type.hooks = { ...type.hooks, instantiate };
  type.attributes.set("call", new ClassLevelMethod("staticmethod", run));
}

function register(name: PyValue, type: PyValue, site: Site): PyValue {
  const { runtime, span } = site;
  if (!(type instanceof PyClass)) {
    return wrongType(site, "A class", type);
  }
  const registered = { name: toStr(name || type.name, site), class: type, span };
  runtime.generators.push(registered);
  runtime.halide.registerGenerator(registered.name, () => new GeneratorSteps(registered, runtime));
  addFactories(registered, runtime);
  return type;
}

export const GENERATOR_FUNCTIONS: Natives = {
  "generator(name?)": (site, name) =>
    name instanceof PyClass
      ? register(null, name, site)
      : native("generator(type)", (at, type) => register(name, type, at)),
  // An alias is the same Generator with other settings, which generator parameters give here.
  "alias(**aliases)": () => native("alias(type)", (_, type) => type),
  // The registered Generators run when the script ends, whether or not it calls this.
  "main()": () => null,
  "create_callable_from_generator(target, name, generator_params?)": (site, target, name, dict) => {
    const pairs = [...settingsOf(dict, site)].map((pair) => new PyTuple(pair));
    const create = getAttribute(site.runtime.halide.root, "create_callable_from_generator", site);
    return call(create, [target, name, new PyList(pairs)], site);
  },
};
