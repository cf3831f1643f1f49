// The standard exceptions and Halide's, and the ways in which a program ends early.

import { isRunTimeError } from "../../../halide/protocol.ts";
import type { Diagnostic } from "../../../ir/diagnostic.ts";
import { Exit, fail, type Site, Thrown } from "../evaluate/machine.ts";
import { Native } from "../evaluate/native.ts";
import type { LibraryClass, LibraryType } from "../evaluate/types.ts";
import { Compound, type Operand } from "../evaluate/values.ts";
import { type Entries, functionEntries, libraryType, mapEntries, typeEntry } from "./entries.ts";

export class Exception extends Compound {
  constructor(
    readonly type: LibraryType,
    /** Its class's name, then those of the bases. */
    readonly lineage: readonly string[],
    readonly message: string,
  ) {
    super();
  }

  override member(name: string): Operand {
    return name === "what" ? new Native(name, () => this.message) : undefined;
  }
}

const BASES = {
  exception: [],
  logic_error: ["exception"],
  runtime_error: ["exception"],
  bad_optional_access: ["exception"],
  invalid_argument: ["logic_error", "exception"],
  domain_error: ["logic_error", "exception"],
  length_error: ["logic_error", "exception"],
  out_of_range: ["logic_error", "exception"],
  range_error: ["runtime_error", "exception"],
  overflow_error: ["runtime_error", "exception"],
} as const satisfies Record<string, readonly string[]>;

function exceptionType(name: string, bases: readonly string[], namespace = "std"): LibraryType {
  const libraryClass: LibraryClass = {
    name: `${namespace}::${name}`,
    construct(type, args) {
      const given = args.count > 0 ? args.value(0) : undefined;
      return given instanceof Exception
        ? given
        : new Exception(
            type,
            [name, ...bases],
            given === undefined ? `std::${name}` : args.text(0),
          );
    },
    accepts: (_, value) => value instanceof Exception && value.lineage.includes(name),
    inherited: ["what"],
  };
  return libraryType(libraryClass);
}

export function raise(name: keyof typeof BASES, message: string, site: Site): never {
  const bases = BASES[name];
  throw new Thrown(new Exception(exceptionType(name, bases), [name, ...bases], message), site.span);
}

export const EXCEPTIONS: Entries = mapEntries<readonly string[]>(BASES, (bases, name) =>
  typeEntry(exceptionType(name, bases)),
);

/** In Halide 14, `Error` derives from `std::runtime_error`. */
const ERROR_BASES = ["runtime_error", "exception"];

const HALIDE_BASES = {
  Error: ERROR_BASES,
  CompileError: ["Error", ...ERROR_BASES],
  RuntimeError: ["Error", ...ERROR_BASES],
  InternalError: ["Error", ...ERROR_BASES],
};

export const HALIDE_EXCEPTIONS: Entries = mapEntries(HALIDE_BASES, (bases, name) =>
  typeEntry(exceptionType(name, bases, "Halide")),
);

export function halideException(diagnostic: Diagnostic): Exception {
  const { message } = diagnostic;
  const name = isRunTimeError(diagnostic) ? "RuntimeError" : "CompileError";
  const bases = HALIDE_BASES[name];
  return new Exception(exceptionType(name, bases, "Halide"), [name, ...bases], message);
}

export const ENDINGS: Entries = functionEntries({
  exit(args) {
    throw new Exit(args.number(0) & 0xff);
  },
  abort: ({ site }) => fail(site, "aborted", "The program calls abort()."),
  __fail_assertion: (args) =>
    fail(args.site, "assertion-failed", `Assertion failed: ${args.text(0)}`),
});
