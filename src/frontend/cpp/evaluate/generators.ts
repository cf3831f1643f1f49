// Makes and runs the program's Generator classes.

import type { GeneratorClass } from "../../../halide/protocol.ts";
import { type Value as ApiValue, HalideObject } from "../../../halide/value.ts";
import { defined } from "../../../ir/assert.ts";
import type { Span } from "../../../ir/source.ts";
import type { Name } from "../syntax/ast.ts";
import { fromApi, halideNamespace, toApi } from "./bridge.ts";
import { callValue, invoke, methodsNamed } from "./functions.ts";
import { constructInstance } from "./instances.ts";
import { fail, type Machine, type Registration, type Site } from "./machine.ts";
import { pointerToPlace } from "./memory.ts";
import { resolveName } from "./names.ts";
import { type Arguments, Native } from "./native.ts";
import type { ClassType, Namespace, Scope } from "./scope.ts";
import { describeType, type Type } from "./types.ts";
import { type Instance, type Operand, Variable } from "./values.ts";

/** The inherited methods that make one Generator inside another, and so need its class. */
export const GENERATOR_FACTORIES: readonly string[] = ["create", "apply"];

/** The names that a class inherits from `Generator`. They are known once one is being made. */
export function generatorMembers({ machine }: Site): Namespace {
  const { halide } = machine;
  const names = (): string[] => [
    ...GENERATOR_FACTORIES,
    ...(machine.generatorBase ? halide.namesIn(machine.generatorBase) : []),
  ];
  return {
    find(name, site) {
      const base = machine.generatorBase && halideNamespace(machine.generatorBase, site);
      const entity = base?.find(name, site);
      const isMember = entity?.kind === "value" || GENERATOR_FACTORIES.includes(name);
      return isMember ? { kind: "inherited", name } : entity;
    },
    names,
  };
}

export function generatorClassOf(type: Type, site: Site): ClassType {
  return type.kind === "class" && type.foreignBase?.kind === "generator"
    ? type
    : fail(
        site,
        "type-mismatch",
        `${describeType(type, site)} does not derive from Halide::Generator.`,
      );
}

/** The steps of a Generator, and the instance once they have made it. */
export class GeneratorSteps implements GeneratorClass {
  readonly name: string;
  readonly span: Span;
  instance: Instance | undefined;
  readonly #class: ClassType;
  readonly #site: Site;

  constructor(registration: Registration, machine: Machine) {
    this.name = registration.name;
    this.span = registration.span;
    this.#class = registration.class;
    this.#site = { machine, span: registration.span };
  }

  construct(base: HalideObject): void {
    this.#site.machine.generatorBase = base;
    this.instance = constructInstance(this.#class, [], this.#site, base);
  }

  invoke(method: string): boolean {
    const methods = methodsNamed(this.#class, method, this.#site);
    if (methods.length > 0) {
      invoke(methods, [], this.#site, { self: this.instance });
    }
    return methods.length > 0;
  }

  build(): ApiValue {
    const site = this.#site;
    const methods = methodsNamed(this.#class, "build", site);
    return methods.length > 0
      ? toApi(invoke(methods, [], site, { self: this.instance }), site)
      : undefined;
  }
}

function applyGenerator({ base }: Instance, args: Arguments): undefined {
  const { site } = args;
  const method =
    base instanceof HalideObject ? site.machine.halide.lookup(base, "apply", site.span) : undefined;
  callValue(fromApi(method, site), args.rest(), site);
}

function makeGenerator(type: ClassType, context: ApiValue, site: Site): Instance {
  const { machine, span } = site;
  const steps = new GeneratorSteps({ name: type.name, class: type, span }, machine);
  machine.halide.createGenerator(steps, new Map(), context);
  return defined(steps.instance, "the Generator");
}

/** `create<T>()`, and `apply<T>(inputs)`, which also runs it. Without a `T`, `apply` is Halide's own. */
export function createGenerator(args: Arguments, parent: Instance | HalideObject): Operand {
  const isContext = parent instanceof HalideObject;
  if (!isContext && args.name === "apply" && args.explicit.length === 0) {
    return applyGenerator(parent, args);
  }
  const type = generatorClassOf(args.type(0), args.site);
  const instance = makeGenerator(type, isContext ? parent : undefined, args.site);
  if (args.name === "apply") {
    applyGenerator(instance, args);
  }
  return pointerToPlace(new Variable(type, instance));
}

/** `Blur::create(context)`, if that is what the name means. */
export function staticFactory(name: Name, scope: Scope): Native | undefined {
  const last = name.qualifiers.at(-1);
  if (name.text !== "create" || last === undefined) {
    return undefined;
  }
  const owner = resolveName({ ...name, ...last, qualifiers: name.qualifiers.slice(0, -1) }, scope);
  return owner.kind === "type" && owner.type.kind === "class"
    ? new Native(name.text, (args) => {
        const type = generatorClassOf(owner.type, args.site);
        const instance = makeGenerator(type, toApi(args.value(0), args.site), args.site);
        return pointerToPlace(new Variable(type, instance));
      })
    : undefined;
}
