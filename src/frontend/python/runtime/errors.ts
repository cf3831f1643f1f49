// Exceptions. One that nothing catches becomes a diagnostic at the place where it was raised.

import { EXCEPTION_STEPS } from "../../../ir/budget.ts";
import { type Fix, refuse } from "../../../ir/diagnostic.ts";
import type { Span } from "../../../ir/source.ts";
import { suggest } from "../../../ir/suggest.ts";
import type { PyInstance } from "./classes.ts";
import { type PyValue, type Site, typeNameOf } from "./values.ts";

/** Each built-in exception, after its base. */
export const EXCEPTION_BASES = {
  BaseException: undefined,
  SystemExit: "BaseException",
  KeyboardInterrupt: "BaseException",
  Exception: "BaseException",
  ArithmeticError: "Exception",
  OverflowError: "ArithmeticError",
  ZeroDivisionError: "ArithmeticError",
  AssertionError: "Exception",
  AttributeError: "Exception",
  ImportError: "Exception",
  ModuleNotFoundError: "ImportError",
  LookupError: "Exception",
  IndexError: "LookupError",
  KeyError: "LookupError",
  NameError: "Exception",
  OSError: "Exception",
  FileNotFoundError: "OSError",
  RuntimeError: "Exception",
  NotImplementedError: "RuntimeError",
  HalideError: "RuntimeError",
  StopIteration: "Exception",
  TypeError: "Exception",
  ValueError: "Exception",
} as const;

export type ExceptionName = keyof typeof EXCEPTION_BASES;

export class PythonError extends Error {
  constructor(
    /** The name of a built-in exception, or the object that the program raised. */
    readonly exception: ExceptionName | PyInstance,
    message: string,
    readonly span: Span,
    readonly fix?: Fix,
  ) {
    super(message);
  }
}

/** A similar name, for a message. The search is charged, since a program may catch the error. */
export function suggestAt(
  site: Site,
  name: string,
  candidates: readonly string[],
): string | undefined {
  site.runtime.budget.step(site.span, candidates.length * (100 + name.length));
  return suggest(name, candidates);
}

export function raise(site: Site, name: ExceptionName, message: string, fix?: Fix): never {
  site.runtime.budget.step(site.span, EXCEPTION_STEPS + message.length);
  throw new PythonError(name, message, site.span, fix);
}

export function wrongType(site: Site, wanted: string, value: PyValue): never {
  return raise(site, "TypeError", `${wanted} is needed here, not ${typeNameOf(value)}.`);
}

/** Refuses what Python has and we do not. A program cannot catch this. */
export function unsupported(site: Site, what: string, advice = ""): never {
  return refuse("unsupported", site.span, `${what} is not supported. ${advice}`.trim());
}
