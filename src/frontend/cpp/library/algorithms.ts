// <algorithm>, <numeric> and <iterator>.

import { convert, isTrue, typeOf } from "../evaluate/convert.ts";
import { callValue } from "../evaluate/functions.ts";

import { callMethod } from "../evaluate/members.ts";
import { CArray, Pointer } from "../evaluate/memory.ts";
import type { Arguments, NativeBody } from "../evaluate/native.ts";
import { castNumber, makeSize } from "../evaluate/numbers.ts";
import { assign, binary, isEqual, step } from "../evaluate/operators.ts";
import { AUTO, CALLABLE } from "../evaluate/types.ts";
import {
  Compound,
  load,
  type Operand,
  type Place,
  placeOf,
  type Value,
} from "../evaluate/values.ts";
import type { Operator } from "../syntax/ast.ts";
import { type Entries, functionEntries, libraryType } from "./entries.ts";
import { orderAt } from "./math.ts";
import { placesFrom, rangeAt } from "./sequences.ts";
import { makeTuple, PAIR } from "./tuples.ts";

class BackInserter extends Compound {
  readonly type = CALLABLE;

  constructor(readonly container: Operand) {
    super();
  }
}

/** Writes values through the output iterator at an index, and returns where it ends. */
function writeAt(args: Arguments, index: number, values: readonly Operand[]): Value {
  const target = args.value(index);
  args.site.machine.budget.step(args.site.span, 10 * values.length);
  for (const [offset, value] of values.entries()) {
    if (target instanceof BackInserter) {
      callMethod(target.container, "push_back", [value], args.site);
    } else {
      assign(args.pointer(index).at(offset, args.site), "=", value, args.site);
    }
  }
  return target instanceof BackInserter ? target : args.pointer(index).advanced(values.length);
}

function callAt(args: Arguments, index: number): (...operands: Operand[]) => Operand {
  const callee = args.as(index);
  return (...operands) => callValue(callee, operands, args.site);
}

/** The function at an index, or else an operator. */
function operationAt(
  args: Arguments,
  index: number,
  operator: Operator,
): (a: Operand, b: Operand) => Operand {
  return index < args.count ? callAt(args, index) : (a, b) => binary(operator, a, b, args.site);
}

type Test = (element: Operand) => boolean;

function predicate(args: Arguments, index = 2): Test {
  const call = callAt(args, index);
  return (element) => isTrue(call(element), args.site);
}

function equality(args: Arguments): Test {
  const wanted = args.as(2);
  return (element) => isEqual(element, wanted, args.site);
}

function iteratorAt(args: Arguments, index: number): Pointer {
  return index < 0 ? args.pointer(1) : args.pointer(0).advanced(index);
}

/** Replaces the start of the range with a selection of its values, and returns the new end. */
function rearranging(arrange: (values: Value[], args: Arguments) => Value[]): NativeBody {
  return (args) => {
    const places = rangeAt(args, 0);
    const values = arrange(places.map(load), args);
    for (const [index, value] of values.entries()) {
      places[index]?.set(value);
    }
    return iteratorAt(args, values.length);
  };
}

function sorted(values: Value[], args: Arguments, orderIndex: number): Value[] {
  const precedes = orderAt(args, orderIndex);
  args.site.machine.budget.step(
    args.site.span,
    4 * values.length * Math.ceil(Math.log2(values.length + 1)),
  );
  return values.sort((a, b) => (precedes(a, b) ? -1 : Number(precedes(b, a))));
}

const sort = rearranging((values, args) => sorted(values, args, 2));

/** For `(first, middle, last)`. Sorting all of it is one of the orders that C++ allows. */
function sortAround(args: Arguments): undefined {
  const values = [...rangeAt(args, 0), ...rangeAt(args, 1)].map(load);
  writeAt(args, 0, sorted(values, args, 3));
}

function nextPermutation(args: Arguments): boolean {
  const precedes = orderAt(args, 2);
  const values = rangeAt(args, 0).map(load);
  const pivot = values.findLastIndex(
    (value, index) => index + 1 < values.length && precedes(value, values[index + 1]),
  );
  if (pivot >= 0) {
    const larger = values.findLastIndex((value) => precedes(values[pivot], value));
    [values[pivot], values[larger]] = [values[larger], values[pivot]];
  }
  writeAt(args, 0, [...values.slice(0, pivot + 1), ...values.slice(pivot + 1).reverse()]);
  return pivot >= 0;
}

function replacing(test: (args: Arguments) => Test): NativeBody {
  return (args) => {
    const value = placeOf(args.as(3));
    for (const place of rangeAt(args, 0).filter(test(args))) {
      assign(place, "=", value, args.site);
    }
    return undefined;
  };
}

function partition(args: Arguments): Value {
  const values = rangeAt(args, 0).map(load);
  const verdicts = values.map(predicate(args));
  const chosen = values.filter((_, index) => verdicts[index]);
  writeAt(args, 0, [...chosen, ...values.filter((_, index) => !verdicts[index])]);
  return iteratorAt(args, chosen.length);
}

function extremeElement(isMaximum: boolean, prefersLast = false): NativeBody {
  return (args) => {
    const [places, precedes] = [rangeAt(args, 0), orderAt(args, 2)];
    const beats = (a: number, b: number): boolean =>
      isMaximum ? precedes(places[b], places[a]) : precedes(places[a], places[b]);
    const isBetter = (a: number, b: number): boolean => (prefersLast ? !beats(b, a) : beats(a, b));
    return iteratorAt(
      args,
      [...places.keys()].reduce((best, index) => (isBetter(index, best) ? index : best), 0),
    );
  };
}

function fold(
  args: Arguments,
  initial: number,
  terms: readonly Operand[],
  combine: (a: Operand, b: Operand) => Operand,
): Value {
  const total = placeOf(args.as(initial));
  for (const term of terms) {
    assign(total, "=", combine(total, term), args.site);
  }
  return total.get();
}

function generating(make: (args: Arguments) => () => Operand): NativeBody {
  return (args) => {
    const next = make(args);
    for (const place of rangeAt(args, 0)) {
      assign(place, "=", next(), args.site);
    }
    return undefined;
  };
}

/** The second range of an algorithm, which is given by its start alone. */
function companionAt(args: Arguments, index: number, length: number): Place[] {
  return placesFrom(args.pointer(index), length, args.site);
}

function transform(args: Arguments): Value {
  const places = rangeAt(args, 0);
  const others = args.count > 4 ? companionAt(args, 2, places.length) : undefined;
  const call = callAt(args, others ? 4 : 3);
  const results = places.map((place, index) =>
    convert(others ? call(place, others[index]) : call(place), AUTO, args.site),
  );
  return writeAt(args, others ? 3 : 2, results);
}

function partialSum(args: Arguments): Value {
  const combine = operationAt(args, 3, "+");
  const sums: Value[] = [];
  for (const place of rangeAt(args, 0)) {
    sums.push(
      convert(
        sums.length === 0 ? place : combine(sums.at(-1), place),
        typeOf(place, args.site),
        args.site,
      ),
    );
  }
  return writeAt(args, 2, sums);
}

function bound(isUpper: boolean): NativeBody {
  return (args) => {
    const [wanted, precedes] = [args.value(2), orderAt(args, 3)];
    return iteratorAt(
      args,
      rangeAt(args, 0).findIndex((place) =>
        isUpper ? precedes(wanted, place) : !precedes(place, wanted),
      ),
    );
  };
}

/** `std::begin` and its like, which also take arrays. */
function accessing(name: string, ofArray: (array: CArray) => Value): NativeBody {
  return (args) => {
    const value = args.value(0);
    return value instanceof CArray
      ? ofArray(value)
      : callMethod(args.operand(0), name, [], args.site);
  };
}

function moving(sign: number): NativeBody {
  return (args) => args.pointer(0).advanced(sign * (args.count > 1 ? args.number(1) : 1));
}

export const ALGORITHMS: Entries = functionEntries({
  begin: accessing("begin", (array) => array.decay()),
  end: accessing("end", ({ storage }) => new Pointer(storage, storage.length)),
  size: accessing("size", ({ storage }) => makeSize(storage.length)),
  next: moving(1),
  prev: moving(-1),
  advance: (args) => assign(args.operand(0), "+=", args.arithmetic(1), args.site),
  distance: (args) => castNumber(args.pointer(0).distanceTo(args.pointer(1), args.site), "i64"),
  back_inserter: (args) => new BackInserter(args.operand(0)),

  all_of: (args) => rangeAt(args, 0).every(predicate(args)),
  any_of: (args) => rangeAt(args, 0).some(predicate(args)),
  none_of: (args) => !rangeAt(args, 0).some(predicate(args)),
  count: (args) => castNumber(rangeAt(args, 0).filter(equality(args)).length, "i64"),
  count_if: (args) => castNumber(rangeAt(args, 0).filter(predicate(args)).length, "i64"),
  find: (args) => iteratorAt(args, rangeAt(args, 0).findIndex(equality(args))),
  find_if: (args) => iteratorAt(args, rangeAt(args, 0).findIndex(predicate(args))),
  min_element: extremeElement(false),
  max_element: extremeElement(true),
  minmax_element: (args) =>
    makeTuple(
      libraryType(PAIR),
      [extremeElement(false)(args), extremeElement(true, true)(args)],
      args.site,
    ),
  find_if_not: (args) => iteratorAt(args, rangeAt(args, 0).findIndex(negated(predicate(args)))),
  is_sorted(args) {
    const [places, precedes] = [rangeAt(args, 0), orderAt(args, 2)];
    return places.slice(1).every((place, index) => !precedes(place, places[index]));
  },
  binary_search(args) {
    const [wanted, precedes] = [args.value(2), orderAt(args, 3)];
    return rangeAt(args, 0).some((place) => !precedes(place, wanted) && !precedes(wanted, place));
  },
  lower_bound: bound(false),
  upper_bound: bound(true),
  equal(args) {
    const places = rangeAt(args, 0);
    const others = args.count > 3 ? rangeAt(args, 2) : companionAt(args, 2, places.length);
    return (
      places.length === others.length &&
      places.every((place, index) => isEqual(place, others[index], args.site))
    );
  },
  for_each(args) {
    const call = callAt(args, 2);
    for (const place of rangeAt(args, 0)) {
      call(place);
    }
    return undefined;
  },

  sort,
  stable_sort: sort,
  nth_element: sortAround,
  partial_sort: sortAround,
  partition,
  stable_partition: partition,
  next_permutation: nextPermutation,
  replace: replacing(equality),
  replace_if: replacing(predicate),
  reverse: rearranging((values) => values.reverse()),
  rotate(args) {
    const middle = args.pointer(0).distanceTo(args.pointer(1), args.site);
    const values = [...rangeAt(args, 1), ...rangeAt(args, 0)].map((place) =>
      convert(place, AUTO, args.site),
    );
    writeAt(args, 0, values);
    return args.pointer(0).advanced(values.length - middle);
  },
  unique: rearranging((values, { site }) =>
    values.filter((value, index) => index === 0 || !isEqual(values[index - 1], value, site)),
  ),
  remove: rearranging((values, args) => values.filter(negated(equality(args)))),
  remove_if: rearranging((values, args) => values.filter(negated(predicate(args)))),

  copy: (args) => writeAt(args, 2, rangeAt(args, 0)),
  copy_n: (args) => writeAt(args, 2, companionAt(args, 0, args.size(1))),
  copy_if: (args) => writeAt(args, 2, rangeAt(args, 0).filter(predicate(args, 3))),
  reverse_copy: (args) => writeAt(args, 2, rangeAt(args, 0).reverse()),
  transform,
  fill: generating((args) => {
    const value = placeOf(args.as(2));
    return () => value;
  }),
  fill_n: (args) => writeAt(args, 0, new Array(args.size(1)).fill(placeOf(args.as(2)))),
  generate: generating((args) => callAt(args, 2)),
  iota: generating((args) => {
    const counter = placeOf(args.as(2));
    return () => step(counter, "++", false, args.site);
  }),

  accumulate: (args) => fold(args, 2, rangeAt(args, 0), operationAt(args, 3, "+")),
  inner_product(args) {
    const places = rangeAt(args, 0);
    const others = companionAt(args, 2, places.length);
    const multiply = operationAt(args, 5, "*");
    return fold(
      args,
      3,
      places.map((place, index) => multiply(place, others[index])),
      operationAt(args, 4, "+"),
    );
  },
  partial_sum: partialSum,
});

function negated(test: Test): Test {
  return (element) => !test(element);
}
