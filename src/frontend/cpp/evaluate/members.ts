// Finds the members of objects, and the elements of whatever can be looped over or unpacked.

import { HalideObject } from "../../../halide/value.ts";
import type { Name } from "../syntax/ast.ts";
import { ApiField, fromApi, hostView, isApiFunction } from "./bridge.ts";
import { describeValue, isTrue, typeOf } from "./convert.ts";
import { callValue, Functions } from "./functions.ts";
import { createGenerator, GENERATOR_FACTORIES } from "./generators.ts";
import { fieldOf } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import { StringStorage } from "./memory.ts";
import { bindMethod, Native } from "./native.ts";
import { binary, dereference, step } from "./operators.ts";
import type { Namespace } from "./scope.ts";
import { refuseMissingMember } from "./undeclared.ts";
import { Compound, Instance, load, type Operand, Place, placeOf, type Value } from "./values.ts";

/** Undefined if the object has no such member. */
function findMember(object: Operand, name: string, site: Site): Operand {
  const value = load(object);
  const { halide, library } = site.machine;
  if (value instanceof HalideObject) {
    if (value.className === "GeneratorContext" && GENERATOR_FACTORIES.includes(name)) {
      return new Native(name, (args) => createGenerator(args, value));
    }
    const member = fromApi(halide.lookup(value, name, site.span), site);
    const host = member === undefined ? hostView(value, site) : value;
    return host === value ? member : findMember(host, name, site);
  }
  if (typeof value === "string") {
    return bindMethod(library.stringMethods, object, name);
  }
  return value instanceof Compound ? value.member?.(name) : undefined;
}

function memberNames(value: Value, site: Site): Iterable<string> {
  const { halide, library } = site.machine;
  if (value instanceof HalideObject) {
    return halide.namesIn(value);
  }
  if (value instanceof Instance) {
    return [
      ...value.type.scope.names(),
      ...value.type.scope.imports.flatMap((base) => [...base.names()]),
      ...memberNames(value.base, site),
    ];
  }
  return typeof value === "string"
    ? library.stringMethods.keys()
    : value instanceof Compound
      ? (value.memberNames?.() ?? [])
      : [];
}

/** A member that an object has from a class of Halide's or the library's. */
export function inheritedMember(self: Instance | undefined, name: string, site: Site): Operand {
  if (self?.type.foreignBase?.kind === "generator" && GENERATOR_FACTORIES.includes(name)) {
    return new Native(name, (args) => createGenerator(args, self));
  }
  return name === "operator()" ? self?.base : findMember(self?.base, name, site);
}

/** `qualifier` is the class in `object.Base::name`. */
export function memberOf(object: Operand, name: Name, site: Site, qualifier?: Namespace): Operand {
  const value = load(object);
  const member =
    value instanceof Instance
      ? instanceMember(object, value, name.text, site, qualifier)
      : findMember(object, name.text, site);
  if (member !== undefined) {
    const isField = !(member instanceof Place || member instanceof Native || isApiFunction(member));
    return value instanceof HalideObject && isField
      ? new ApiField(value, name.text, member, site)
      : member;
  }
  const owner = value instanceof HalideObject ? value.className : describeValue(value, site);
  return refuseMissingMember(owner, name, memberNames(value, site), site);
}

function instanceMember(
  object: Operand,
  self: Instance,
  name: string,
  site: Site,
  qualifier?: Namespace,
): Operand {
  const type = typeOf(object, site);
  const entity = (qualifier ?? (type.kind === "class" ? type : self.type).scope).find(name, site);
  switch (entity?.kind) {
    case "field":
      return fieldOf(self, entity.field, site);
    case "functions":
      return new Functions(entity.overloads, { self, isQualified: qualifier !== undefined });
    case "value":
      return entity.operand;
    default:
      return inheritedMember(self, name, site);
  }
}

export function callMethod(
  object: Operand,
  text: string,
  args: readonly Operand[],
  site: Site,
): Operand {
  return callValue(memberOf(object, { text, span: site.span, qualifiers: [] }, site), args, site);
}

function* iterate(range: Operand, site: Site): Generator<Operand> {
  const [position, end] = ["begin", "end"].map((name) =>
    placeOf(load(callMethod(range, name, [], site))),
  );
  while (isTrue(binary("!=", position, end, site), site)) {
    yield dereference(position, site);
    step(position, "++", true, site);
  }
}

/** What a range-for visits. */
export function elementsOf(range: Operand, site: Site): Iterable<Operand> {
  const value = load(range);
  if (typeof value === "string") {
    return new StringStorage(range).places();
  }
  const elements =
    value instanceof HalideObject
      ? site.machine.halide.elementsOf(value, site.span)?.map((element) => fromApi(element, site))
      : value instanceof Compound
        ? value.elements?.(site)
        : undefined;
  if (elements !== undefined) {
    return elements;
  }
  return [...memberNames(value, site)].includes("begin")
    ? iterate(range, site)
    : fail(site, "type-mismatch", `${describeValue(value, site)} has no elements to visit.`);
}
