// The standard library, as one evaluation sees it.

import type { ScalarType } from "../../../ir/type.ts";
import { GeneratorSteps, generatorClassOf } from "../evaluate/generators.ts";
import { fail, type Library } from "../evaluate/machine.ts";
import type { Arguments } from "../evaluate/native.ts";
import type { Namespace } from "../evaluate/scope.ts";
import {
  type LibraryClass,
  NUMBER_TYPES,
  pointerTo,
  STRING,
  type Type,
  VOID,
} from "../evaluate/types.ts";
import { ALGORITHMS } from "./algorithms.ts";
import { C_TIME, CHRONO } from "./chrono.ts";
import {
  type Entries,
  functionEntries,
  libraryType,
  mapEntries,
  namespaceOver,
  templateEntry,
  typeEntry,
  valueEntry,
} from "./entries.ts";
import { ENDINGS, EXCEPTIONS, HALIDE_EXCEPTIONS, halideException } from "./exceptions.ts";
import { HALIDE_RUNTIME } from "./halide-runtime.ts";
import { MAP, MAPS } from "./maps.ts";
import { C_MATH, STD_MATH } from "./math.ts";
import { RANDOM, randEntries } from "./random.ts";
import { SEQUENCES, VECTOR } from "./sequences.ts";
import { STDIO } from "./stdio.ts";
import { STREAMS, Stream } from "./streams.ts";
import { C_STRINGS, constructString, STD_STRINGS, STRING_METHODS } from "./strings.ts";
import { TRAITS } from "./traits.ts";
import { TUPLES } from "./tuples.ts";
import { C_MEMORY, UTILITIES } from "./utility.ts";
import { WRAPPERS } from "./wrappers.ts";

const INTEGER_NAMES: Readonly<Record<string, ScalarType>> = {
  int8_t: "i8",
  uint8_t: "u8",
  int16_t: "i16",
  uint16_t: "u16",
  int32_t: "i32",
  uint32_t: "u32",
  int64_t: "i64",
  uint64_t: "u64",
  size_t: "u64",
  ssize_t: "i64",
  ptrdiff_t: "i64",
  intptr_t: "i64",
  uintptr_t: "u64",
  time_t: "i64",
  clock_t: "i64",
};

function register(generator: Type, args: Arguments): undefined {
  const { machine, span } = args.site;
  const type = generatorClassOf(generator, args.site);
  const registration = { name: args.text(0), class: type, span };
  machine.registrations.push(registration);
  machine.halide.registerGenerator(
    registration.name,
    () => new GeneratorSteps(registration, machine),
  );
}

/** What came before HALIDE_REGISTER_GENERATOR: an object whose constructor registers the class. */
const REGISTER_GENERATOR = templateEntry(([generator], site) => {
  const type =
    generator?.kind === "class"
      ? generator
      : fail(site, "type-mismatch", "RegisterGenerator needs a Generator's class.");
  const construct: LibraryClass["construct"] = (_, args) => {
    register(type, args);
    return args.text(0);
  };
  return typeEntry(libraryType({ name: "RegisterGenerator", construct }));
});

/** The names of Halide's that only C++ can give a meaning. */
const FROM_HALIDE = union(
  namespaceOver(
    {
      RegisterGenerator: REGISTER_GENERATOR,
      GeneratorParamsMap: typeEntry(libraryType(MAP, STRING, STRING)),
    },
    HALIDE_EXCEPTIONS,
  ),
  HALIDE_RUNTIME,
);

/** What the macros of Halide.h expand to. */
const MACRO_TARGETS: Entries = functionEntries({
  __refuse_extern: (args) =>
    fail(
      args.site,
      "unsupported",
      `Calling the C function ${args.text(0)} from a pipeline is not supported.`,
    ),
  __register_generator: (args) => register(args.type(0), args),
  __register_alias(args) {
    const { machine, span } = args.site;
    const message = `The alias ${args.text(0)} is not built. Set its GeneratorParams on ${args.text(1)} instead.`;
    machine.notes.push({ severity: "note", code: "generator-alias", message, span });
    return undefined;
  },
});

/** These are in the global namespace and in `std` alike. */
const FROM_C = namespaceOver(
  mapEntries(INTEGER_NAMES, (scalar) => typeEntry(NUMBER_TYPES[scalar])),
  { nullptr_t: typeEntry(pointerTo(VOID)) },
  C_MATH,
  C_MEMORY,
  C_STRINGS,
  C_TIME,
  ENDINGS,
  STDIO,
);

/** A string's suffix is dropped before parsing, so these only need to exist. */
const LITERALS: Entries = {
  literals: { kind: "namespace", namespace: namespaceOver() },
  string_literals: { kind: "namespace", namespace: namespaceOver() },
};

const FROM_CPP = namespaceOver(
  ALGORITHMS,
  CHRONO,
  EXCEPTIONS,
  LITERALS,
  MAPS,
  RANDOM,
  SEQUENCES,
  STD_MATH,
  STD_STRINGS,
  STREAMS,
  TRAITS,
  TUPLES,
  UTILITIES,
  WRAPPERS,
);

function union(...namespaces: readonly Namespace[]): Namespace {
  return {
    find: (name, site) => namespaces.map((namespace) => namespace.find(name, site)).find(Boolean),
    names: () => namespaces.flatMap((namespace) => [...namespace.names()]),
  };
}

export function createLibrary(): Library {
  const [output, errors] = [valueEntry(new Stream("stdout")), valueEntry(new Stream("stderr"))];
  const rand = randEntries();
  const std = union(
    FROM_CPP,
    FROM_C,
    namespaceOver(rand, { cout: output, cerr: errors, clog: errors }),
  );
  const own: Entries = {
    std: { kind: "namespace", namespace: std },
    stdout: output,
    stderr: errors,
  };
  return {
    globals: union(FROM_C, FROM_HALIDE, namespaceOver(own, rand, MACRO_TARGETS)),
    std,
    inHalide: (api) => union(api, FROM_HALIDE),
    halideException,
    vector: VECTOR,
    stringMethods: STRING_METHODS,
    constructString,
  };
}
