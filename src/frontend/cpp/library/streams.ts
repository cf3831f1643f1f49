// Output streams: std::cout, std::cerr and string streams, with their manipulators.

import { HalideObject } from "../../../halide/value.ts";
import { OBJECT_STEPS, WRITE_STEPS } from "../../../ir/budget.ts";
import { isFloat, toUnsigned } from "../../../ir/type.ts";
import { formatValue, stepsFor } from "../../printf.ts";
import { hostView } from "../evaluate/bridge.ts";
import type { Site } from "../evaluate/machine.ts";
import { characterOf, textOf } from "../evaluate/memory.ts";
import { bindMethod, methodTable } from "../evaluate/native.ts";
import { castNumber, isArithmetic, scalarOf, scalarTypeOf } from "../evaluate/numbers.ts";
import { CALLABLE, type LibraryClass } from "../evaluate/types.ts";
import {
  type Arithmetic,
  Compound,
  EnumValue,
  type Operand,
  type Value,
} from "../evaluate/values.ts";
import type { Operator } from "../syntax/ast.ts";
import {
  type Entries,
  functionEntries,
  libraryType,
  mapEntries,
  typeEntry,
  valueEntry,
} from "./entries.ts";

interface Format {
  readonly floatLetter: "g" | "f" | "e";
  readonly integerLetter: "d" | "x" | "o";
  readonly precision: number;
  /** Applies to the next item only. */
  readonly width: number;
  readonly fill: string;
  readonly isLeftAligned: boolean;
  readonly spellsBools: boolean;
}

const DEFAULT_FORMAT: Format = {
  floatLetter: "g",
  integerLetter: "d",
  precision: 6,
  width: 0,
  fill: " ",
  isLeftAligned: false,
  spellsBools: false,
};

/** No float has more digits, and more would only cost time. */
export const MAX_PRECISION = 1100;

class Manipulator extends Compound {
  readonly type = CALLABLE;

  constructor(
    readonly changes: Partial<Format>,
    readonly text = "",
  ) {
    super();
  }
}

export class Stream extends Compound {
  readonly type = libraryType(STREAM);
  format = DEFAULT_FORMAT;
  /** What a string stream holds. */
  text = "";

  constructor(readonly target?: "stdout" | "stderr") {
    super();
  }

  write(text: string, { machine, span }: Site): void {
    const steps = text.length + (this.target === undefined ? OBJECT_STEPS : WRITE_STEPS);
    machine.budget.allocate(span, this.text.length + text.length, steps);
    if (this.target === undefined) {
      this.text += text;
    } else if (text !== "") {
      machine.environment.write(this.target, text);
    }
  }

  override binary(operator: Operator, value: Value, isLeft: boolean, site: Site): Operand {
    if (operator !== "<<" || !isLeft) {
      return undefined;
    }
    if (value instanceof Manipulator) {
      this.format = { ...this.format, ...value.changes };
      this.write(value.text, site);
      return this;
    }
    const text = this.#spell(value, site);
    if (text === undefined) {
      return undefined;
    }
    const { width, fill, isLeftAligned } = this.format;
    this.write(isLeftAligned ? text.padEnd(width, fill) : text.padStart(width, fill), site);
    this.format = width === 0 ? this.format : { ...this.format, width: 0 };
    return this;
  }

  #spell(value: Value, site: Site): string | undefined {
    const host = hostView(value, site);
    const plain = host instanceof EnumValue ? castNumber(host.value, "i64") : host;
    if (
      value instanceof HalideObject &&
      (plain === value || value.className !== "GeneratorParam")
    ) {
      return site.machine.halide.toText(value);
    }
    return isArithmetic(plain)
      ? this.#spellNumber(plain, site)
      : plain instanceof HalideObject
        ? this.#spell(plain, site)
        : textOf(plain, site);
  }

  #spellNumber(value: Arithmetic, site: Site): string {
    const { floatLetter, integerLetter, precision, spellsBools } = this.format;
    const type = scalarTypeOf(value);
    if (type === "i8" || type === "u8") {
      return characterOf(scalarOf(value));
    }
    if (type === "bool" && spellsBools) {
      return String(value);
    }
    if (isFloat(type)) {
      const conversion = { flags: "", width: 0, precision, letter: floatLetter };
      site.machine.budget.step(site.span, stepsFor(conversion));
      return formatValue(conversion, scalarOf(value));
    }
    const shown = integerLetter === "d" ? value : castNumber(value, toUnsigned(type));
    return formatValue(
      { flags: "", width: 0, precision: undefined, letter: integerLetter },
      scalarOf(shown),
    );
  }

  override member(name: string): Operand {
    return bindMethod(STREAM_METHODS, this, name);
  }

  override memberNames(): Iterable<string> {
    return STREAM_METHODS.keys();
  }
}

const STREAM: LibraryClass = {
  name: "std::ostream",
  construct: () => new Stream(),
};

const STREAM_METHODS = methodTable<Stream>({
  str(self, args) {
    self.text = args.count > 0 ? args.text(0) : self.text;
    return self.text;
  },
  flush: (self) => self,
  clear: () => undefined,
  precision(self, args) {
    const { precision } = self.format;
    self.format = {
      ...self.format,
      precision: args.count > 0 ? Math.min(args.size(0), MAX_PRECISION) : precision,
    };
    return precision;
  },
});

const MANIPULATORS: Readonly<Record<string, Partial<Format>>> = {
  flush: {},
  fixed: { floatLetter: "f" },
  scientific: { floatLetter: "e" },
  defaultfloat: { floatLetter: "g" },
  dec: { integerLetter: "d" },
  hex: { integerLetter: "x" },
  oct: { integerLetter: "o" },
  left: { isLeftAligned: true },
  right: { isLeftAligned: false },
  boolalpha: { spellsBools: true },
  noboolalpha: { spellsBools: false },
};

const STREAM_TYPE = typeEntry(libraryType(STREAM));

export const STREAMS: Entries = {
  ostream: STREAM_TYPE,
  ostringstream: STREAM_TYPE,
  stringstream: STREAM_TYPE,
  endl: valueEntry(new Manipulator({}, "\n")),
  ...mapEntries(MANIPULATORS, (changes) => valueEntry(new Manipulator(changes))),
  ...functionEntries({
    setw: (args) => new Manipulator({ width: args.size(0) }),
    setprecision: (args) => new Manipulator({ precision: Math.min(args.size(0), MAX_PRECISION) }),
    setfill: (args) => new Manipulator({ fill: characterOf(args.number(0)) }),
  }),
};
