// One call into the API: its arguments, its place in the source, and checked ways to read them.

import type { Budget } from "../ir/budget.ts";
import { refuse } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";
import { isFloat, typeName } from "../ir/type.ts";
import { type Constructor, Instance } from "./object.ts";
import type { Session } from "./session.ts";
import type { Callback, HostNumber, List, TemplateArgument, Value } from "./value.ts";

/** Most items of a list become an Expr, or a part of one. */
const ITEM_STEPS = 200;

export function isNumber(value: Value): value is HostNumber {
  return typeof value === "object" && value.kind === "number";
}

export function isList(value: Value): value is List {
  return typeof value === "object" && value.kind === "list";
}

/** A GeneratorParam stands for its value, and a reference for what it holds. */
export function unwrap(value: Value): Value {
  if (typeof value !== "object" || value.kind === "number") {
    return value;
  }
  if (value.kind === "reference") {
    return value.get();
  }
  return value instanceof Instance && value.unwrap !== undefined ? value.unwrap() : value;
}

/** Names the kind of a value in a message. */
export function describe(value: Value): string {
  if (value === undefined) {
    return "nothing";
  }
  if (typeof value === "string") {
    return "a string";
  }
  switch (value.kind) {
    case "number":
      return `the ${typeName(value.type)} ${value.value}`;
    case "halide":
      return `${/^([AEIO]|R[DV])/.test(value.className) ? "an" : "a"} ${value.className}`;
    case "callback":
      return "a function";
    case "foreign":
      return "a value of the program's own type";
    default:
      return `a ${value.kind}`;
  }
}

export function toCallback(value: Value, call: Call): Callback {
  return typeof value === "object" && value.kind === "callback"
    ? value
    : call.expected("a function", value);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export class Call {
  constructor(
    readonly session: Session,
    readonly span: Span,
    /** The function, method or operator, as messages name it. */
    readonly name: string,
    readonly args: readonly Value[] = [],
    readonly typeArgs: readonly TemplateArgument[] = [],
  ) {}

  get isPython(): boolean {
    return this.session.options.language === "python";
  }

  get budget(): Budget {
    return this.session.options.budget;
  }

  /** Charges the program for work that the call does. */
  spend(steps: number): void {
    this.budget.step(this.span, steps);
  }

  withArgs(args: readonly Value[]): Call {
    return new Call(this.session, this.span, this.name, args, this.typeArgs);
  }

  refuse(code: string, message: string): never {
    return refuse(code, this.span, message);
  }

  /** Refuses an argument, saying what was wanted in its place. */
  expected(what: string, value: Value): never {
    return this.refuse("bad-argument", `${this.name} needs ${what} here, not ${describe(value)}.`);
  }

  /** Refuses the arguments as a whole, showing how the call is written. */
  usage(...forms: readonly string[]): never {
    const calls = forms.map((form) => `${this.name}(${form})`).join(" or ");
    return this.refuse("bad-arguments", `These arguments do not fit ${this.name}. Write ${calls}.`);
  }

  note(code: string, message: string): void {
    this.session.report({ severity: "note", code, message, span: this.span });
  }

  expectCount(least: number, most = least): void {
    const given = this.args.length;
    if (given < least || given > most) {
      const limit = given < least ? least : most;
      const qualifier = given < least ? "at least " : "at most ";
      const wanted = (least === most ? "" : qualifier) + counted(limit, "argument");
      this.refuse("bad-arguments", `${this.name} takes ${wanted}, not ${given}.`);
    }
  }

  toInt(value: Value): number {
    const plain = unwrap(value);
    return isNumber(plain) && !isFloat(plain.type)
      ? Number(plain.value)
      : this.expected("an integer", plain);
  }

  int(index: number, fallback?: number): number {
    const value = this.args[index];
    return value === undefined && fallback !== undefined ? fallback : this.toInt(value);
  }

  string(index: number): string {
    const value = this.args[index];
    return typeof value === "string" ? value : this.expected("a string", value);
  }

  /** The first string among the arguments, which is a name wherever it stands. */
  findString(): string | undefined {
    return this.args.find((arg) => typeof arg === "string");
  }

  to<T>(value: Value, owner: Constructor<T>, what: string): T {
    return value instanceof owner ? value : this.expected(what, value);
  }

  find<T>(owner: Constructor<T>): T | undefined {
    return this.args.find((arg): arg is Value & T => arg instanceof owner);
  }

  /** The elements of a list, or of an object that has some. */
  itemsOf(value: Value): readonly Value[] {
    if (isList(value)) {
      this.spend(ITEM_STEPS * value.items.length);
      return value.items.map(unwrap);
    }
    const elements = value instanceof Instance ? value.elements?.(this) : undefined;
    return elements?.map(unwrap) ?? this.expected("a list", value);
  }

  /** The arguments, with each list replaced by its elements. */
  flatArgs(): readonly Value[] {
    return this.args.flatMap((arg) => (isList(arg) ? this.itemsOf(arg) : [arg]));
  }

  /** Checks an index into something that has `count` elements. */
  pick<T>(items: readonly T[], index: number, what: string): T {
    const item = items[index];
    if (item === undefined) {
      const count = counted(items.length, "element");
      return this.refuse(
        "index-out-of-range",
        `${what} has ${count}, so it has no index ${index}.`,
      );
    }
    return item;
  }
}
