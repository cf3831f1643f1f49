// std::string and <cstring>. A string is an immutable JavaScript string, so a method that changes
// one stores a new string in its variable.

import { isFloat, type ScalarType } from "../../../ir/type.ts";
import { formatValue } from "../../printf.ts";
import { convert, toArithmetic } from "../evaluate/convert.ts";
import { fail } from "../evaluate/machine.ts";
import { characterOf, Pointer, StringStorage } from "../evaluate/memory.ts";
import { type Arguments, type Method, methodTable, type NativeBody } from "../evaluate/native.ts";
import {
  castNumber,
  isArithmetic,
  makeDouble,
  makeSize,
  scalarOf,
  scalarTypeOf,
} from "../evaluate/numbers.ts";
import { NUMBER_TYPES, STRING } from "../evaluate/types.ts";
import { type Arithmetic, Boxed, load, type Operand, placeOf } from "../evaluate/values.ts";
import { type Entries, functionEntries, typeEntry } from "./entries.ts";
import { raise } from "./exceptions.ts";
import { accessMethods, rangeAt } from "./sequences.ts";

function read(self: Operand): string {
  return String(load(self));
}

/** A string, a character, a count and a character, or a range, from an index of the arguments on. */
function pieceAt(args: Arguments, index: number): string {
  const first = args.value(index);
  const hasSecond = args.count > index + 1;
  if (isArithmetic(first)) {
    return hasSecond
      ? characterOf(args.number(index + 1)).repeat(args.size(index))
      : characterOf(scalarOf(first));
  }
  if (hasSecond && args.value(index + 1) instanceof Pointer) {
    return rangeAt(args, index)
      .map((place) => characterOf(scalarOf(toArithmetic(place.get(), args.site) ?? 0)))
      .join("");
  }
  return hasSecond ? args.text(index).slice(0, args.number(index + 1)) : args.text(index);
}

/** The first argument as a position in the string. It may be an iterator. */
function startOf(text: string, args: Arguments): number {
  const first = args.count > 0 ? args.value(0) : 0;
  const start = first instanceof Pointer ? first.position : args.count > 0 ? args.number(0) : 0;
  return start >= 0 && start <= text.length
    ? start
    : raise("out_of_range", `the position ${start} lies outside the string`, args.site);
}

/** The second argument as the end of a part: a length, or an iterator. */
function endOf(start: number, args: Arguments): number {
  if (args.count < 2) {
    return args.count === 1 && args.value(0) instanceof Pointer
      ? start + 1
      : Number.POSITIVE_INFINITY;
  }
  const second = args.value(1);
  return second instanceof Pointer
    ? second.position
    : start + Number(scalarOf(castNumber(args.arithmetic(1), "u64")));
}

function changing(change: (text: string, args: Arguments) => string): Method<Operand> {
  return (self, args) => {
    const before = read(self);
    const text = change(before, args);
    args.site.machine.budget.allocate(
      args.site.span,
      text.length,
      Math.max(0, text.length - before.length) + (before.length >> 6),
    );
    const place = placeOf(self);
    place.set(text);
    return place;
  };
}

function finding(
  find: (text: string, wanted: string, from: number | undefined) => number,
): Method<Operand> {
  return (self, args) => {
    const first = args.value(0);
    const wanted = isArithmetic(first) ? characterOf(scalarOf(first)) : args.text(0);
    const steps = (read(self).length >> 2) * (1 + (wanted.length >> 4));
    args.site.machine.budget.step(args.site.span, steps);
    return castNumber(find(read(self), wanted, args.count > 1 ? args.number(1) : undefined), "u64");
  };
}

function firstWhere(isIn: boolean): Method<Operand> {
  return finding((text, set, from = 0) =>
    text
      .split("")
      .findIndex((character, index) => index >= from && set.includes(character) === isIn),
  );
}

function lastWhere(isIn: boolean): Method<Operand> {
  return finding((text, set, from = text.length) =>
    text
      .split("")
      .findLastIndex((character, index) => index <= from && set.includes(character) === isIn),
  );
}

function order(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

const append = changing((text, args) => text + pieceAt(args, 0));

export const STRING_METHODS = methodTable<Operand>({
  ...accessMethods((self: Operand) => new StringStorage(self)),
  length: (self) => makeSize(read(self).length),
  c_str: (self) => read(self),
  data: (self) => read(self),
  substr(self, args) {
    const start = startOf(read(self), args);
    return read(self).slice(start, endOf(start, args));
  },
  compare: (self, args) => order(read(self), args.text(0)),
  starts_with: (self, args) => read(self).startsWith(pieceAt(args, 0)),
  ends_with: (self, args) => read(self).endsWith(pieceAt(args, 0)),
  find: finding((text, wanted, from) => text.indexOf(wanted, from)),
  rfind: finding((text, wanted, from) => text.lastIndexOf(wanted, from)),
  find_first_of: firstWhere(true),
  find_first_not_of: firstWhere(false),
  find_last_of: lastWhere(true),
  find_last_not_of: lastWhere(false),
  append,
  push_back: append,
  pop_back: changing((text) => text.slice(0, -1)),
  clear: changing(() => ""),
  assign: changing((_, args) => pieceAt(args, 0)),
  reserve(_, args) {
    args.number(0);
    return undefined;
  },
  resize: changing((text, args) =>
    text
      .slice(0, args.size(0))
      .padEnd(args.size(0), args.count > 1 ? characterOf(args.number(1)) : "\0"),
  ),
  insert: changing(
    (text, args) =>
      text.slice(0, startOf(text, args)) + pieceAt(args, 1) + text.slice(startOf(text, args)),
  ),
  erase: changing(
    (text, args) =>
      text.slice(0, startOf(text, args)) + text.slice(endOf(startOf(text, args), args)),
  ),
  replace: changing(
    (text, args) =>
      text.slice(0, startOf(text, args)) +
      pieceAt(args, 2) +
      text.slice(endOf(startOf(text, args), args)),
  ),
});

export const constructString: Method<undefined> = (_, args) => {
  if (args.count === 0) {
    return "";
  }
  if (args.isBraced && isArithmetic(args.value(0))) {
    return args
      .rest()
      .map((_code, index) => characterOf(args.number(index)))
      .join("");
  }
  return args.count === 1 ? convert(args.operand(0), STRING, args.site) : pieceAt(args, 0);
};

function leadingNumber(text: string, type: ScalarType): Arithmetic | undefined {
  const pattern = isFloat(type) ? /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/i : /^\s*[-+]?\d+/;
  const digits = pattern.exec(text)?.[0];
  if (digits === undefined) {
    return undefined;
  }
  return castNumber(
    isFloat(type)
      ? makeDouble(Number(digits))
      : new Boxed("i64", BigInt.asIntN(64, BigInt(digits))),
    type,
  );
}

function parsing(type: ScalarType): NativeBody {
  return (args) =>
    leadingNumber(args.text(0), type) ?? raise("invalid_argument", args.name, args.site);
}

function parsingOrZero(type: ScalarType): NativeBody {
  return (args) => leadingNumber(args.text(0), type) ?? castNumber(0, type);
}

/** Stores text and its terminating zero in a `char` array. */
export function storeText(target: Pointer, text: string, args: Arguments): void {
  if (target.storage.element !== NUMBER_TYPES.i8) {
    fail(args.site, "wrong-arguments", `${args.name} needs an array of char.`);
  }
  const characters = new StringStorage(text);
  for (let index = 0; index <= text.length; index++) {
    target.at(index, args.site).set(characters.get(index));
  }
}

function classifying(pattern: RegExp): NativeBody {
  return (args) => Number(pattern.test(characterOf(args.number(0))));
}

function recasing(pattern: RegExp, change: number): NativeBody {
  return (args) => args.number(0) + (pattern.test(characterOf(args.number(0))) ? change : 0);
}

export const C_STRINGS: Entries = functionEntries({
  strlen: (args) => makeSize(args.text(0).length),
  strcmp: (args) => order(args.text(0), args.text(1)),
  strncmp: (args) =>
    order(args.text(0).slice(0, args.number(2)), args.text(1).slice(0, args.number(2))),
  strstr(args) {
    const index = args.text(0).indexOf(args.text(1));
    return index < 0 ? null : args.text(0).slice(index);
  },
  strcpy(args) {
    storeText(args.pointer(0), args.text(1), args);
    return args.pointer(0);
  },
  atoi: parsingOrZero("i32"),
  atol: parsingOrZero("i64"),
  atof: parsingOrZero("f64"),
  isdigit: classifying(/\d/),
  isalpha: classifying(/[a-z]/i),
  isalnum: classifying(/[a-z\d]/i),
  isspace: classifying(/[ \t-\r]/),
  toupper: recasing(/[a-z]/, -32),
  tolower: recasing(/[A-Z]/, 32),
  // The program sees none of the machine's environment.
  getenv(args) {
    args.text(0);
    return null;
  },
  // Programs set variables only for Halide's runtime, which is not here to read them.
  setenv: ignoreSetting,
  putenv: ignoreSetting,
});

export const STD_STRINGS: Entries = {
  string: typeEntry(STRING),
  string_view: typeEntry(STRING),
  ...functionEntries({
    to_string(args) {
      const value = args.arithmetic(0);
      const letter = isFloat(scalarTypeOf(value)) ? "f" : "d";
      return formatValue({ flags: "", width: 0, precision: undefined, letter }, scalarOf(value));
    },
    stoi: parsing("i32"),
    stol: parsing("i64"),
    stoul: parsing("u64"),
    stof: parsing("f32"),
    stod: parsing("f64"),
  }),
};

function ignoreSetting(args: Arguments): number {
  args.text(0);
  args.rest();
  return 0;
}
