// `object.name`, for every kind of value.

import { fromHalide, toHalide } from "../bridge.ts";
import { PyClass, PyModule } from "./classes.ts";
import { raise, suggestAt } from "./errors.ts";
import { isHalide, PyObject, type PyValue, type Site, typeNameOf } from "./values.ts";

export function typeOf(value: PyValue, site: Site): PyValue {
  if (isHalide(value)) {
    return site.runtime.halide.classOf(value);
  }
  const { types } = site.runtime;
  const name = typeNameOf(value);
  const own = (value instanceof PyObject ? value.class : undefined) ?? types.get(name);
  if (own !== undefined) {
    return own;
  }
  const made = new PyClass(name, [], new Map());
  types.set(name, made);
  return made;
}

export function findAttribute(object: PyValue, name: string, site: Site): PyValue | undefined {
  if (isHalide(object)) {
    const member = site.runtime.halide.lookup(object, name, site.span);
    return member === undefined ? undefined : fromHalide(member, site);
  }
  const own = object instanceof PyObject ? object.attribute?.(name, site) : undefined;
  if (own !== undefined) {
    return own;
  }
  const type = typeOf(object, site);
  if (name === "__class__") {
    return type;
  }
  return type instanceof PyClass ? type.bound(name, object, site) : undefined;
}

function namesOf(object: PyValue, site: Site): string[] {
  if (isHalide(object)) {
    return site.runtime.halide.namesIn(object);
  }
  const owners = [object, typeOf(object, site)];
  return owners.flatMap((owner) => [
    ...((owner instanceof PyObject && owner.attributeNames?.()) || []),
  ]);
}

function describeOwner(object: PyValue, site: Site): string {
  if (object instanceof PyModule || object instanceof PyClass) {
    return object.name;
  }
  const isNamed = isHalide(object) && ["class", "namespace"].includes(object.className);
  return isNamed ? site.runtime.halide.toText(object) : typeNameOf(object);
}

/** The site is the name's own, so that a fix can replace it. */
export function getAttribute(object: PyValue, name: string, site: Site): PyValue {
  const found = findAttribute(object, name, site);
  if (found !== undefined) {
    return found;
  }
  const guess = suggestAt(site, name, namesOf(object, site));
  const what = object instanceof PyModule ? "supported member" : "attribute";
  const message = `${describeOwner(object, site)} has no ${what} named ${name}.`;
  if (guess === undefined) {
    return raise(site, "AttributeError", message);
  }
  const isAtName = site.span.end - site.span.start === name.length;
  const fix = isAtName
    ? { title: `Change to ${guess}`, span: site.span, replacement: guess }
    : undefined;
  return raise(site, "AttributeError", `${message} Did you mean ${guess}?`, fix);
}

export function setAttribute(object: PyValue, name: string, value: PyValue, site: Site): void {
  if (isHalide(object)) {
    site.runtime.halide.setMember(object, name, toHalide(value, site), site.span);
  } else if (object instanceof PyObject && object.setAttribute !== undefined) {
    object.setAttribute(name, value, site);
  } else {
    raise(site, "AttributeError", `The attribute ${name} of ${typeNameOf(object)} cannot be set.`);
  }
}
