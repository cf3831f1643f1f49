// <chrono> and <ctime>. A point in time is the duration since the clock's start.

import { isFloat, type ScalarType } from "../../../ir/type.ts";
import { compareScalars } from "../../scalar-operators.ts";
import { Native } from "../evaluate/native.ts";
import { castNumber, makeDouble } from "../evaluate/numbers.ts";
import {
  type LibraryClass,
  type LibraryType,
  NUMBER_TYPES,
  type TemplateArgument,
  typeArgument,
} from "../evaluate/types.ts";
import { Compound, type Operand, type Value } from "../evaluate/values.ts";
import type { Operator } from "../syntax/ast.ts";
import {
  classEntry,
  type Entries,
  findIn,
  functionEntries,
  libraryType,
  mapEntries,
  namespaceOver,
  templateEntry,
  typeEntry,
} from "./entries.ts";

const RATIO: LibraryClass = { name: "std::ratio", construct: () => undefined };

function ratio(numerator: number, denominator: number): LibraryType {
  const constant = (integer: number): TemplateArgument => ({
    kind: "constant",
    value: integer,
    integer,
  });
  return libraryType(RATIO, constant(numerator), constant(denominator));
}

function nanosecondsPerTick(type: LibraryType): number {
  const period = typeArgument(type, 1);
  const [numerator = 1, denominator = 1] =
    period.kind === "library"
      ? period.args.map((part) => (part.kind === "constant" ? part.integer : 1))
      : [];
  return (1e9 * numerator) / denominator;
}

function countType(type: LibraryType): ScalarType {
  const count = typeArgument(type, 0);
  return count.kind === "number" ? count.scalar : "f64";
}

class Duration extends Compound {
  readonly nanoseconds: number;

  constructor(
    readonly type: LibraryType,
    nanoseconds: number,
  ) {
    super();
    const tick = nanosecondsPerTick(type);
    this.nanoseconds = isFloat(countType(type))
      ? nanoseconds
      : Math.trunc(nanoseconds / tick) * tick;
  }

  override member(name: string): Operand {
    const count = castNumber(
      makeDouble(this.nanoseconds / nanosecondsPerTick(this.type)),
      countType(this.type),
    );
    const result = name === "count" ? count : name === "time_since_epoch" ? this : undefined;
    return result === undefined ? undefined : new Native(name, () => result);
  }

  override binary(operator: Operator, other: Value): Operand {
    if (!(other instanceof Duration)) {
      return undefined;
    }
    const [a, b] = [this.nanoseconds, other.nanoseconds];
    if (operator !== "+" && operator !== "-") {
      return compareScalars(operator, a, b);
    }
    const finer =
      nanosecondsPerTick(other.type) < nanosecondsPerTick(this.type) ? other.type : this.type;
    const count = [this, other].some(({ type }) => isFloat(countType(type)))
      ? NUMBER_TYPES.f64
      : typeArgument(finer, 0);
    return new Duration(
      libraryType(DURATION, count, typeArgument(finer, 1)),
      operator === "+" ? a + b : a - b,
    );
  }
}

const DURATION: LibraryClass = {
  name: "std::chrono::duration",
  construct(type, args) {
    const given = args.count > 0 ? args.value(0) : 0;
    return new Duration(
      type,
      given instanceof Duration
        ? given.nanoseconds
        : args.count > 0
          ? args.number(0) * nanosecondsPerTick(type)
          : 0,
    );
  },
  accepts: (_, value) => value instanceof Duration,
};

function wholeDuration(denominator: number): LibraryType {
  return libraryType(DURATION, NUMBER_TYPES.i64, ratio(1, denominator));
}

const NANOSECONDS = wholeDuration(1e9);

const CLOCK_MEMBERS: Entries = {
  time_point: typeEntry(NANOSECONDS),
  duration: typeEntry(NANOSECONDS),
  ...functionEntries({ now: () => new Duration(NANOSECONDS, performance.now() * 1e6) }),
};

const CLOCK = typeEntry(
  libraryType({
    name: "std::chrono::steady_clock",
    construct: () => undefined,
    staticMember: (_, name) => findIn(CLOCK_MEMBERS, name),
  }),
);

const CHRONO_MEMBERS: Entries = {
  steady_clock: CLOCK,
  system_clock: CLOCK,
  high_resolution_clock: CLOCK,
  duration: classEntry(DURATION),
  time_point: templateEntry(() => typeEntry(NANOSECONDS)),
  ...mapEntries({ seconds: 1, milliseconds: 1e3, microseconds: 1e6, nanoseconds: 1e9 }, (count) =>
    typeEntry(wholeDuration(count)),
  ),
  ...functionEntries({ duration_cast: (args) => args.as(0, args.type(0)) }),
};

export const CHRONO: Entries = {
  chrono: { kind: "namespace", namespace: namespaceOver(CHRONO_MEMBERS) },
  ratio: classEntry(RATIO),
  ...mapEntries({ milli: 1e3, micro: 1e6, nano: 1e9 }, (count) => typeEntry(ratio(1, count))),
};

export const C_TIME: Entries = functionEntries({
  clock: () => castNumber(makeDouble(performance.now() * 1e3), "i64"),
  // Programs seed rand() with this, and the same source must always give the same pipeline.
  time(args) {
    args.operand(0);
    return castNumber(0, "i64");
  },
});
