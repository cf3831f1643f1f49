// Classes that the standard library fills in: enums, dataclasses and named tuples.

import { getAttribute } from "../runtime/attributes.ts";
import { PyClass, PyInstance, PyModule, Sentinel } from "../runtime/classes.ts";
import { raise, wrongType } from "../runtime/errors.ts";
import {
  call,
  native,
  natives,
  type Parameter,
  Property,
  PyFunction,
} from "../runtime/functions.ts";
import { getItem, toArray } from "../runtime/iteration.ts";
import { areEqual, binary, toStr } from "../runtime/operators.ts";
import { PyTuple } from "../runtime/sequences.ts";
import { toRepr, toText } from "../runtime/text.ts";
import { PyObject, type PyValue, type Site, typeNameOf } from "../runtime/values.ts";

const AUTO = new Sentinel("auto");

function makeMembers(type: PyClass, countsAsValue: boolean, site: Site): void {
  const members: PyInstance[] = [];
  const find = (value: PyValue): PyInstance | undefined =>
    members.find(
      (member) => member === value || areEqual(getAttribute(member, "value", site), value, site),
    );
  let value: PyValue = 0n;
  for (const [name, given] of type.attributes) {
    if (name.startsWith("_") || (given instanceof PyObject && given.bind !== undefined)) {
      continue;
    }
    value = given === AUTO ? binary("+", value, 1n, site) : given;
    const member = find(value) ?? new PyInstance(type);
    if (!members.includes(member)) {
      member.attributes.set("name", name).set("value", value);
      member.counted = countsAsValue ? value : undefined;
      members.push(member);
    }
    type.attributes.set(name, member);
  }
  const construct = native(
    `${type.name}(value)`,
    (at, wanted) =>
      find(wanted) ?? raise(at, "ValueError", `${toRepr(wanted, at)} is not a valid ${type.name}.`),
  );
  type.hooks = { construct, members };
}

export function enumModule(): PyModule {
  const qualifiedName = (site: Site, self: PyValue): string =>
    `${typeNameOf(self)}.${toText(getAttribute(self, "name", site), site)}`;
  const methods = natives({
    "__str__(self)": qualifiedName,
    "__repr__(self)": (site, self) =>
      `<${qualifiedName(site, self)}: ${toRepr(getAttribute(self, "value", site), site)}>`,
  });
  const plainEnum = new PyClass("Enum", [], methods, {
    derive: (type, site) => makeMembers(type, false, site),
  });
  const asNumber = natives({
    "__str__(self)": (site, self) => toText(getAttribute(self, "value", site), site),
  });
  const intEnum = new PyClass("IntEnum", [plainEnum], asNumber, {
    derive: (type, site) => makeMembers(type, true, site),
  });
  const functions = natives({ "auto()": () => AUTO, "unique(type)": (_, type) => type });
  return new PyModule("enum", new Map([...functions, ["Enum", plainEnum], ["IntEnum", intEnum]]));
}

/** One parameter for each annotated name of the class and its bases. */
function fieldsOf(type: PyClass, site: Site): Parameter[] {
  const annotated = type.lineage
    .toReversed()
    .flatMap((one) => toArray(one.attributes.get("__annotations__") ?? "", site));
  return [...new Set(annotated.map((name) => toStr(name, site)))].map((name) => ({
    name,
    kind: "plain",
    fallback: type.find(name),
  }));
}

/** A default that is made afresh for each instance. */
class Factory extends PyObject {
  readonly typeName = "Field";

  constructor(readonly make: PyValue) {
    super();
  }
}

function addRepr(type: PyClass, fields: readonly Parameter[]): void {
  const repr = native("__repr__(self)", (site, self) => {
    const parts = fields.map(
      ({ name }) => `${name}=${toRepr(getAttribute(self, name, site), site)}`,
    );
    return `${type.name}(${parts.join(", ")})`;
  });
  type.attributes.set("__repr__", type.attributes.get("__repr__") ?? repr);
}

function makeDataclass(type: PyValue, site: Site): PyValue {
  if (!(type instanceof PyClass)) {
    return wrongType(site, "A class", type);
  }
  const fields = fieldsOf(type, site);
  const initialize = new PyFunction(
    type.name,
    [{ name: "self", kind: "plain" }, ...fields],
    ([self, ...values], at) => {
      if (self instanceof PyInstance) {
        for (const [index, { name }] of fields.entries()) {
          const value = values[index] ?? null;
          self.attributes.set(name, value instanceof Factory ? call(value.make, [], at) : value);
        }
        self.special("__post_init__", [], at);
      }
      return null;
    },
  );
  const isEqual = native(
    "__eq__(self, other)",
    (at, self, other) =>
      other instanceof PyInstance &&
      other.class === type &&
      fields.every(({ name }) =>
        areEqual(getAttribute(self, name, at), getAttribute(other, name, at), at),
      ),
  );
  type.attributes.set("__init__", type.attributes.get("__init__") ?? initialize);
  type.attributes.set("__eq__", type.attributes.get("__eq__") ?? isEqual);
  addRepr(type, fields);
  return type;
}

export function dataclassesModule(): PyModule {
  return new PyModule(
    "dataclasses",
    natives({
      "dataclass(type?, *, frozen?, slots?)": (site, type) =>
        type === null
          ? native("dataclass(type)", (at, later) => makeDataclass(later, at))
          : makeDataclass(type, site),
      "field(*, default?, default_factory?)": (_, fallback, factory) =>
        factory === null ? fallback : new Factory(factory),
    }),
  );
}

function makeNamedTuple(type: PyClass, fields: readonly Parameter[]): PyClass {
  for (const [index, { name }] of fields.entries()) {
    type.attributes.set(
      name,
      new Property(
        native(`${name}(self)`, (at, self) => getItem(self, BigInt(index), at)),
        null,
      ),
    );
  }
  addRepr(type, fields);
  type.hooks = {
    construct: new PyFunction(type.name, fields, (values) => new PyTuple([...values], type)),
  };
  return type;
}

function tupleBases(site: Site): PyClass[] {
  return [site.runtime.types.get("tuple")].filter((type) => type !== undefined);
}

export function collectionsModule(site: Site): PyModule {
  const functions = natives({
    "namedtuple(typename, field_names)": (at, name, given) => {
      const names =
        typeof given === "string"
          ? given.split(/[\s,]+/).filter((word) => word !== "")
          : toArray(given, at);
      const fields = names.map((field): Parameter => ({ name: toStr(field, at), kind: "plain" }));
      return makeNamedTuple(new PyClass(toStr(name, at), tupleBases(at), new Map()), fields);
    },
  });
  return new PyModule(
    "collections",
    functions.set("OrderedDict", site.runtime.types.get("dict") ?? null),
  );
}

const HINTS =
  "Any Callable Dict Iterable Iterator List Literal Mapping Optional Sequence Set Tuple Type Union";

export function typingModule(site: Site): PyModule {
  const derive = (type: PyClass, at: Site): void => void makeNamedTuple(type, fieldsOf(type, at));
  return new PyModule(
    "typing",
    new Map<string, PyValue>([
      ...HINTS.split(" ").map((name) => [name, new PyClass(name, [], new Map())] as const),
      ["NamedTuple", new PyClass("NamedTuple", tupleBases(site), new Map(), { derive })],
      ["TYPE_CHECKING", false],
    ]),
  );
}
