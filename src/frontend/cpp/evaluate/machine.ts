// The state of one evaluation, which every operation reaches through its Site.

import type { Halide } from "../../../halide/protocol.ts";
import type { HalideObject } from "../../../halide/value.ts";
import type { Budget } from "../../../ir/budget.ts";
import { type Diagnostic, DiagnosticError, type Fix } from "../../../ir/diagnostic.ts";
import type { Span } from "../../../ir/source.ts";
import type { Environment } from "../../frontend.ts";
import type { Method } from "./native.ts";
import type { ClassType, Frame, Namespace, UserFunction } from "./scope.ts";
import type { LibraryClass, TemplateArgument } from "./types.ts";
import type { Operand, Value } from "./values.ts";

/** The few things of the standard library that the language itself needs. */
export interface Library {
  /** The names that the headers declare in the global namespace, `std` among them. */
  readonly globals: Namespace;
  readonly std: Namespace;
  /** The namespace `Halide`: the API, and what C++ adds to it. */
  inHalide(api: Namespace): Namespace;
  /** The `Halide::CompileError` or `Halide::RuntimeError` that a handler is given. */
  halideException(error: Diagnostic): Value;
  readonly vector: LibraryClass;
  readonly stringMethods: ReadonlyMap<string, Method<Operand>>;
  /** `std::string`'s constructors. */
  readonly constructString: Method<undefined>;
}

export interface Registration {
  readonly name: string;
  readonly class: ClassType;
  readonly span: Span;
}

export interface Machine {
  readonly halide: Halide;
  readonly environment: Environment;
  readonly budget: Budget;
  readonly library: Library;
  readonly notes: Diagnostic[];
  /** The functions of all namespaces, for operators and argument-dependent lookup. */
  readonly functions: Map<string, UserFunction[]>;
  readonly registrations: Registration[];
  /** The classes, templates aside, that derive from `Generator`. */
  readonly generatorClasses: ClassType[];
  /** The exceptions whose handlers are running, innermost last. */
  readonly caught: Thrown[];
  /** Where a snippet's missing declarations go. Undefined for a whole program. */
  snippetStart?: Span;
  /** What the latest Generator inherits. All Generators inherit the same names. */
  generatorBase?: HalideObject;
  /** How many operations have been compiled, which tells what a piece of code costs to run. */
  compiledOperations: number;
  /** What `typeKey` has worked out. */
  readonly keysByType: WeakMap<TemplateArgument, string>;
  readonly keysBySpelling: Map<TemplateArgument | string, string>;
}

/** Where in the program an operation happens. */
export interface Site {
  readonly machine: Machine;
  readonly span: Span;
}

/** A mistake in the C++ itself, which no handler can catch. */
export class CppError extends DiagnosticError {}

export function fail(site: Site, code: string, message: string, fix?: Fix): never {
  throw new CppError({ severity: "error", code, span: site.span, message, fix });
}

/** Past so many in one piece of code, operations nest deeply enough to take twice the time. */
const QUICK_OPERATIONS = 200;

/** Compiles code that is charged for the operations in it, whenever it runs. */
export function metered<T>(site: Site, compile: () => (frame: Frame) => T): (frame: Frame) => T {
  const { machine, span } = site;
  const before = machine.compiledOperations;
  const code = compile();
  const operations = machine.compiledOperations - before;
  const cost = 1 + operations + Math.max(0, operations - QUICK_OPERATIONS);
  return (frame) => {
    machine.budget.step(span, cost);
    return code(frame);
  };
}

/** A C++ exception on its way to a handler. */
export class Thrown {
  constructor(
    readonly value: Value,
    readonly span: Span,
    /** The error that it stands for, if Halide threw it. */
    readonly origin?: Diagnostic,
  ) {}
}

/** The program called `exit`. */
export class Exit {
  constructor(readonly status: number) {}
}
