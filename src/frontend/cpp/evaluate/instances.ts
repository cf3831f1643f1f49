// Objects of the program's own classes: how they are constructed, copied and assigned.

import type { HalideObject } from "../../../halide/value.ts";
import { defined } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import type { FunctionSyntax } from "../syntax/ast.ts";
import { construct } from "./construct.ts";
import {
  applyConversion,
  bind,
  convert,
  copyValue,
  describeValue,
  findConversion,
} from "./convert.ts";
import { refuseArguments, runOverload } from "./functions.ts";
import { compileArguments, compileInitializer } from "./initializers.ts";
import { labelled } from "./labels.ts";
import { fail, metered, type Site } from "./machine.ts";
import { resolveType } from "./names.ts";
import { chooseOverload } from "./overloads.ts";
import {
  type ClassType,
  type Field,
  type Frame,
  newFrame,
  Routine,
  Scope,
  type UserFunction,
} from "./scope.ts";
import { isSameType, type Type } from "./types.ts";
import { initializeUnion, layOutUnion } from "./unions.ts";
import { Braces, Instance, load, type Operand, type Place, Variable } from "./values.ts";

type Given = readonly Operand[] | Braces;

export function derivesFrom(type: ClassType, base: ClassType): boolean {
  return type === base || type.bases.some((parent) => derivesFrom(parent, base));
}

/** Those of the bases first. */
function allFields(type: ClassType): Field[] {
  return [...type.bases.flatMap(allFields), ...type.fields];
}

export function fieldType(field: Field): Type {
  return resolveType(field.type, field.scope, field.span);
}

export function fieldOf(instance: Instance | undefined, field: Field, site: Site): Place {
  const message = `The member ${field.name} is used without an object, or before it is initialised.`;
  return instance?.fields.get(field) ?? fail(site, "undeclared", message);
}

export function constructInstance(
  type: ClassType,
  given: Given,
  site: Site,
  base?: HalideObject,
): Instance {
  const items = given instanceof Braces ? given.items : given;
  const only = items.length === 1 ? load(items[0]) : undefined;
  if (only instanceof Instance && derivesFrom(only.type, type)) {
    return copyInstance(only, type, site);
  }
  const converted =
    only instanceof Instance && findConversion(only.type, type, site)
      ? load(applyConversion(only, type, site))
      : undefined;
  if (converted instanceof Instance) {
    return copyInstance(converted, type, site);
  }
  if (type.foreignBase?.kind === "generator" && base === undefined) {
    fail(
      site,
      "unsupported",
      `${type.name} is a Generator: register it, or make it with create<${type.name}>().`,
    );
  }
  const instance = new Instance(type);
  instance.base = base;
  initialize(instance, type, given, site);
  return instance;
}

/** Constructs the part of an object that one class, its own or a base, declares. */
function initialize(instance: Instance, type: ClassType, given: Given, site: Site): void {
  if (!type.isComplete) {
    fail(site, "undeclared", `${type.name} is declared, but not yet defined.`);
  }
  const args = given instanceof Braces ? given.items : given;
  if (type.isUnion) {
    initializeUnion(instance, given instanceof Braces ? given : new Braces(args), site);
    return;
  }
  const takesList = (candidate: UserFunction): boolean => {
    const parameter = candidate.syntax.parameters[0]?.type;
    const type = parameter?.kind === "reference" ? parameter.to : parameter;
    return type?.kind === "named" && type.name.text === "initializer_list";
  };
  const listed =
    given instanceof Braces && args.length > 0
      ? chooseOverload(type.constructors.filter(takesList), [given], site)
      : undefined;
  const choice = listed ?? chooseOverload(type.constructors, args, site);
  const only = args.length === 1 ? load(args[0]) : undefined;
  if (choice !== undefined) {
    runOverload(choice, type.constructors, listed ? [given as Braces] : args, site, {
      self: instance,
    });
  } else if (only instanceof Instance && derivesFrom(only.type, type)) {
    copyFields(only, instance, type, site);
  } else if (type.constructors.length === 0 && (given instanceof Braces || args.length === 0)) {
    const braces = given instanceof Braces ? given : new Braces([]);
    site.machine.budget.call(site.span, () => initializeAggregate(instance, type, braces, site));
  } else if (only instanceof Braces) {
    initialize(instance, type, only, site);
  } else {
    refuseArguments(type.name, type.constructors, args, site);
  }
}

function initializeAggregate(
  instance: Instance,
  type: ClassType,
  braces: Braces,
  site: Site,
): void {
  const pending = braces.items.map((item, index) => ({ item, name: braces.designators[index] }));
  for (const base of type.bases) {
    const next = pending[0]?.name === undefined ? pending.shift() : undefined;
    initialize(instance, base, next ? [next.item] : [], site);
  }
  initializeForeignBase(instance, type, [], site);
  instance.dynamicType = type;
  for (const field of type.fields) {
    const isGiven = pending.length > 0 && (pending[0]?.name ?? field.name) === field.name;
    const place = isGiven
      ? bind(pending.shift()?.item, fieldType(field), site)
      : defaultField(instance, field);
    setField(instance, field, place, site);
  }
  const [extra] = pending;
  if (extra !== undefined) {
    const what = extra.name ?? `the extra ${describeValue(extra.item, site)}`;
    fail(site, "wrong-arguments", `${type.name} has no member left for ${what}.`);
  }
}

function initializeForeignBase(instance: Instance, type: ClassType, args: Given, site: Site): void {
  const { foreignBase } = type;
  const isDirect = !type.bases.some((base) => base.foreignBase !== undefined);
  if (isDirect && foreignBase !== undefined && foreignBase.kind !== "generator") {
    instance.base = construct(foreignBase, args, site);
  }
}

function defaultField(instance: Instance, field: Field): Place {
  const { initializer, scope, span } = field;
  field.initialize ??= metered(scope.site(span), () =>
    compileInitializer(
      fieldType(field),
      initializer,
      new Scope("block", scope, new Routine()),
      span,
    ),
  );
  return field.initialize(newFrame(instance));
}

function setField(instance: Instance, field: Field, place: Place, site: Site): void {
  site.machine.budget.step(site.span, OBJECT_STEPS);
  instance.fields.set(
    field,
    field.type.kind === "reference" ? place : labelled(place, field.name, site),
  );
}

/** Compiles what a constructor does before its body. */
export function compileMemberInitializers(
  type: ClassType,
  syntax: FunctionSyntax,
  scope: Scope,
): (frame: Frame) => void {
  const site = scope.site(syntax.name.span);
  const fields = new Map<Field, (frame: Frame) => Place>();
  const bases = new Map<Type | undefined, (frame: Frame) => Given>();
  for (const { name, initializer } of syntax.initializers) {
    const field = type.fields.find((candidate) => candidate.name === name.text);
    if (field !== undefined) {
      fields.set(field, compileInitializer(fieldType(field), initializer, scope, name.span));
      continue;
    }
    const named = resolveType({ kind: "named", name }, scope, name.span);
    const base = [type, ...type.bases, type.foreignBase].find(
      (candidate) => candidate && isSameType(candidate, named, site),
    );
    if (base === undefined || initializer.kind === "copy") {
      fail(
        scope.site(name.span),
        "undeclared",
        `${name.text} is not a member or base of ${type.name}.`,
      );
    }
    const args = compileArguments(initializer.args, scope);
    bases.set(base, initializer.kind === "braces" ? (frame) => new Braces(args(frame)) : args);
  }
  return (frame) => {
    const self = defined(frame.self, "the object under construction");
    const delegation = bases.get(type);
    if (delegation !== undefined) {
      initialize(self, type, delegation(frame), site);
      return;
    }
    for (const base of type.bases) {
      initialize(self, base, bases.get(base)?.(frame) ?? [], site);
    }
    initializeForeignBase(self, type, bases.get(type.foreignBase)?.(frame) ?? [], site);
    self.dynamicType = type;
    for (const field of type.fields) {
      setField(self, field, fields.get(field)?.(frame) ?? defaultField(self, field), site);
    }
  };
}

function isCopyConstructor({ syntax, scope }: UserFunction, type: ClassType): boolean {
  const [parameter, second] = syntax.parameters;
  const isReference = parameter?.type.kind === "reference" && !parameter.type.isRvalue;
  const name =
    isReference && parameter.type.to.kind === "named" ? parameter.type.to.name : undefined;
  return second === undefined && name?.text === type.name && scope.class === type;
}

/** A copy of the part of an object that is of a class. */
export function copyInstance(source: Instance, type: ClassType, site: Site): Instance {
  site.machine.budget.step(site.span, OBJECT_STEPS);
  const copy = new Instance(type);
  const own = type.constructors.filter((candidate) => isCopyConstructor(candidate, type));
  const args = [new Variable(type, source)];
  const choice = chooseOverload(own, args, site);
  if (choice === undefined) {
    site.machine.budget.call(site.span, () => copyFields(source, copy, type, site));
  } else {
    runOverload(choice, own, args, site, { self: copy });
  }
  return copy;
}

function copyFields(source: Instance, target: Instance, type: ClassType, site: Site): void {
  if (source.bytes !== undefined) {
    layOutUnion(target, site).set(source.bytes);
    return;
  }
  target.base = copyValue(source.base, site);
  for (const field of allFields(type)) {
    site.machine.budget.step(site.span, OBJECT_STEPS);
    const place = fieldOf(source, field, site);
    const isReference = field.type.kind === "reference";
    target.fields.set(
      field,
      isReference ? place : new Variable(place.type, copyValue(place.get(), site)),
    );
  }
}

/** Assigns field by field, so that references to the target's fields stay good. */
export function assignInstance(
  target: Instance,
  type: ClassType,
  value: Operand,
  site: Site,
): void {
  const source = convert(value, type, site);
  if (source instanceof Instance && source.bytes !== undefined) {
    target.bytes?.set(source.bytes);
    return;
  }
  if (source instanceof Instance && type.foreignBase !== undefined) {
    target.base = source.base;
  }
  for (const field of allFields(type)) {
    fieldOf(target, field, site).set(
      fieldOf(source instanceof Instance ? source : undefined, field, site).get(),
    );
  }
}
