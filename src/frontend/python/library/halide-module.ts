// The module `halide`, its Generators, and the reading and writing of images.

import type { GeneratorClass } from "../../../halide/protocol.ts";
import type { HalideObject } from "../../../halide/value.ts";
import type { Span } from "../../../ir/source.ts";
import { fromHalide } from "../bridge.ts";
import type { NumpyArray } from "../numpy/array.ts";
import { asArray } from "../numpy/convert.ts";
import { contiguous } from "../numpy/methods.ts";
import { findAttribute, getAttribute } from "../runtime/attributes.ts";
import { PyClass, PyInstance, PyModule } from "../runtime/classes.ts";
import { wrongType } from "../runtime/errors.ts";
import { call, type Native, native, natives } from "../runtime/functions.ts";
import { toStr } from "../runtime/operators.ts";
import {
  isHalide,
  type PyValue,
  type RegisteredGenerator,
  type Runtime,
  type Site,
} from "../runtime/values.ts";

/** What the bindings add to Halide's own names. */
class HalideModule extends PyModule {
  constructor(
    members: Map<string, PyValue>,
    private readonly runtime: Runtime,
  ) {
    super("halide", members);
  }

  override attribute(name: string, site: Site): PyValue | undefined {
    return this.members.get(name) ?? findAttribute(this.runtime.halide.root, name, site);
  }

  override attributeNames(): Iterable<string> {
    const { halide } = this.runtime;
    return [...this.members.keys(), ...halide.namesIn(halide.root)];
  }
}

function register(name: PyValue, type: PyValue, site: Site): PyValue {
  if (!(type instanceof PyClass)) {
    return wrongType(site, "A class", type);
  }
  site.runtime.generators.push({
    name: toStr(name || type.name, site),
    class: type,
    span: site.span,
  });
  return type;
}

function tool(name: string, args: readonly PyValue[], site: Site): PyValue {
  return call(
    getAttribute(getAttribute(site.runtime.halide.root, "Tools", site), name, site),
    args,
    site,
  );
}

/** Halide's images have their channels first, and those of the package `imageio` have them last. */
export function imageModule(name: string, channels: "first" | "last"): PyModule {
  const rotated = (array: NumpyArray, by: number): NumpyArray =>
    channels === "first" || array.axes.length < 3
      ? array
      : array.view([...array.axes.slice(by), ...array.axes.slice(0, by)]);
  const write: Native = (site, path, image) =>
    tool("save_image", [rotated(asArray(image, site), -1), path], site);
  return new PyModule(
    name,
    natives({
      "imread(uri)": (site, path) =>
        contiguous(rotated(asArray(tool("load_image", [path], site), site), 1), site),
      "imwrite(uri, im)": write,
      "imsave(uri, im)": write,
    }),
  );
}

export function halideModule({ runtime }: Site): PyModule {
  const members = natives({
    "generator(name?)": (site, name) =>
      name instanceof PyClass
        ? register(null, name, site)
        : native("generator(type)", (at, type) => register(name, type, at)),
    // An alias is the same Generator with other settings, which generator parameters give here.
    "alias(**aliases)": () => native("alias(type)", (_, type) => type),
    // The registered Generators run when the script ends, whether or not it calls this.
    "main()": () => null,
  });
  members.set("HalideError", runtime.types.get("HalideError") ?? null);
  members.set("imageio", imageModule("halide.imageio", "first"));
  return new HalideModule(members, runtime);
}

export class GeneratorSteps implements GeneratorClass {
  readonly name: string;
  readonly span: Span;
  readonly #instance: PyInstance;
  readonly #site: Site;

  constructor(registered: RegisteredGenerator, runtime: Runtime) {
    this.name = registered.name;
    this.span = registered.span;
    this.#instance = new PyInstance(registered.class);
    this.#site = { runtime, span: registered.span };
  }

  #declare(name: string, declaration: HalideObject, site: Site): PyValue {
    const member = fromHalide(site.runtime.halide.call(declaration, [name], site.span), site);
    this.#instance.attributes.set(name, member);
    return member;
  }

  construct(base: HalideObject): void {
    const instance = this.#instance;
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
    return this.#instance.special(method, [], this.#site) !== undefined;
  }
}
