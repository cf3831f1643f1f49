// std::pair and std::tuple.

import { defaultValue } from "../evaluate/construct.ts";
import { bind, convert, typeOf } from "../evaluate/convert.ts";
import { callValue } from "../evaluate/functions.ts";
import { fail, type Site } from "../evaluate/machine.ts";
import { elementsOf } from "../evaluate/members.ts";
import { Sequence } from "../evaluate/memory.ts";
import type { Arguments } from "../evaluate/native.ts";
import { assign } from "../evaluate/operators.ts";
import { conversionCost } from "../evaluate/ranking.ts";
import {
  AUTO,
  isSameType,
  type LibraryClass,
  type LibraryType,
  type Type,
  typeArgument,
} from "../evaluate/types.ts";
import {
  Braces,
  Compound,
  load,
  type Operand,
  type Place,
  placeOf,
  type Value,
  Variable,
} from "../evaluate/values.ts";
import {
  classEntry,
  type Entries,
  findIn,
  functionEntries,
  libraryType,
  typeEntry,
  valueEntry,
} from "./entries.ts";

const PAIR_MEMBERS: readonly string[] = ["first", "second"];

export class TupleValue extends Compound {
  constructor(
    readonly type: LibraryType,
    readonly places: readonly Place[],
  ) {
    super();
  }

  override copy(copyPart: (part: Value) => Value): TupleValue {
    const copies = this.places.map((place, index) =>
      typeArgument(this.type, index).kind === "reference"
        ? place
        : new Variable(place.type, copyPart(place.get())),
    );
    return new TupleValue(this.type, copies);
  }

  override member(name: string): Operand {
    return this.type.class === PAIR ? this.places[PAIR_MEMBERS.indexOf(name)] : undefined;
  }

  override memberNames(): Iterable<string> {
    return this.type.class === PAIR ? PAIR_MEMBERS : [];
  }

  override elements(): Iterable<Place> {
    return this.places;
  }

  /** Element by element, which is how `std::tie` reaches its variables. */
  override assign(value: Operand, site: Site): boolean {
    const parts = [
      ...elementsOf(load(value) instanceof Braces ? value : convert(value, AUTO, site), site),
    ];
    if (parts.length !== this.places.length) {
      fail(
        site,
        "wrong-arguments",
        `${parts.length} values cannot be assigned to ${this.places.length}.`,
      );
    }
    const values = parts.map((part) =>
      load(part) instanceof Braces ? part : convert(part, AUTO, site),
    );
    for (const [index, place] of this.places.entries()) {
      assign(place, "=", values[index], site);
    }
    return true;
  }
}

function partsOf(value: Value, site: Site): Operand[] | undefined {
  // Halide gives a pair as a list, which arrives as a vector.
  const hasParts =
    value instanceof TupleValue ||
    value instanceof Braces ||
    (value instanceof Sequence && value.type.kind === "library");
  return hasParts ? [...elementsOf(value, site)] : undefined;
}

export function makeTuple(type: LibraryType, parts: readonly Operand[], site: Site): TupleValue {
  const places = parts.map((part, index) => bind(part, typeArgument(type, index), site));
  const args = type.args.length > 0 ? type.args : places.map((place) => typeOf(place, site));
  return new TupleValue({ ...type, args }, places);
}

function tupleClass(name: string): LibraryClass {
  return {
    name,
    construct(type, args) {
      const { site } = args;
      const types = type.args.map((_, index) => typeArgument(type, index));
      const given = args.count === 0 ? types.map((part) => defaultValue(part, site)) : args.rest();
      const parts =
        (args.count === 1 && types.length > 1 ? partsOf(args.value(0), site) : undefined) ?? given;
      if (types.length > 0 && parts.length !== types.length) {
        fail(
          site,
          "wrong-arguments",
          `This ${name} has ${types.length} parts, not ${parts.length}.`,
        );
      }
      return makeTuple(type, parts, site);
    },
    accepts(type, value, site) {
      const parts = partsOf(value, site);
      const fits = (part: Operand, index: number): boolean =>
        conversionCost(part, typeArgument(type, index), site) !== undefined;
      return (
        parts !== undefined &&
        (parts.length === 0 || parts.length === type.args.length) &&
        parts.every(fits)
      );
    },
    staticMember: (type, member) =>
      findIn(
        {
          first_type: typeEntry(typeArgument(type, 0)),
          second_type: typeEntry(typeArgument(type, 1)),
        },
        member,
      ),
  };
}

export const PAIR = tupleClass("std::pair");
const TUPLE = tupleClass("std::tuple");

/** `std::ignore`, which takes any assignment. */
class Ignore extends Compound {
  readonly type = AUTO;

  override assign(): boolean {
    return true;
  }
}

function get(args: Arguments): Operand {
  const { site } = args;
  const parts = [...elementsOf(args.operand(0), site)];
  const [which] = args.explicit;
  const part =
    which?.kind === "constant"
      ? parts[which.integer]
      : parts.find((candidate) => isSameType(typeOf(candidate, site), args.type(0), site));
  return part ?? fail(site, "out-of-bounds", "std::get asks for a part that this does not have.");
}

function tie(args: Arguments): TupleValue {
  const places = args.rest().map(placeOf);
  const types = places.map(
    (place): Type => ({ kind: "reference", to: place.type, isRvalue: false }),
  );
  return new TupleValue(libraryType(TUPLE, ...types), places);
}

export const TUPLES: Entries = {
  pair: classEntry(PAIR),
  tuple: classEntry(TUPLE),
  ignore: valueEntry(new Ignore()),
  ...functionEntries({
    make_pair: (args) =>
      makeTuple(libraryType(PAIR, ...args.explicit), [args.operand(0), args.operand(1)], args.site),
    make_tuple: (args) => makeTuple(libraryType(TUPLE), args.rest(), args.site),
    tie,
    get,
    apply: (args) =>
      callValue(args.value(0), [...elementsOf(args.operand(1), args.site)], args.site),
  }),
};
