// Pieces of WGSL text, and the function body that they are written into.

import { type Listing, Writer } from "../ir/listing.ts";
import type { Span } from "../ir/source.ts";

/**
 * A scalar WGSL expression with no side effects, which can stand as an operand as it is. It is
 * evaluated where it is finally printed, so what it reads must not change in between.
 */
export type Code = string;

const LITERAL =
  /^(true|false|\d[\d.e+-]*[iuf]|\(-\d[\d.e+-]*[if]?\)|vec2u\(\d+u, \d+u\)|i32\(-\d+\))$/;

/** Longer expressions get a name, which also keeps them within WGSL's limit on nesting. */
const MAX_CODE_LENGTH = 90;

export function isLiteral(code: Code): boolean {
  return LITERAL.test(code);
}

/** The value of a 32-bit integer literal. */
export function literalValue(code: Code): number | undefined {
  const digits = /^\(?(-?\d+)[iu]\)?$/.exec(code)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Without the parentheses that make it an operand. */
export function bare(code: Code): string {
  return code.startsWith("(") && code.endsWith(")") ? code.slice(1, -1) : code;
}

export function call(name: string, ...args: readonly Code[]): Code {
  // Without its parentheses, `a < b, c > d` would be read as a template.
  return `${name}(${args.map((arg) => (arg.includes(" < ") ? arg : bare(arg))).join(", ")})`;
}

/** Makes identifiers. A user's name gets an underscore, which no keyword or name of ours ends in. */
export class Names {
  readonly #counts = new Map<string, number>();

  fresh(name: string): string {
    const stem = name.replace(/\W/g, "x").replace(/^[_\d]+/, "") || "unnamed";
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return `${stem}_${count === 1 ? "" : count}`;
  }
}

export class Body {
  #writer = new Writer();
  #temporaries = 0;
  readonly #immutable = new Set<string>();
  /** The statement of the kernel that is being translated. */
  span: Span;

  constructor(span: Span) {
    this.span = span;
  }

  get listing(): Listing {
    return this.#writer.listing;
  }

  line(text: string): void {
    this.#writer.line({ span: this.span }, text);
  }

  block(head: string, contents: () => void): void {
    this.#writer.block({ span: this.span }, head, contents);
  }

  ifElse(condition: Code, ifTrue: Listing, ifFalse: Listing = []): void {
    this.line(`if ${bare(condition)} {`);
    this.#writer.indented(() => this.append(ifTrue));
    if (ifFalse.length > 0) {
      this.line("} else {");
      this.#writer.indented(() => this.append(ifFalse));
    }
    this.line("}");
  }

  /** Holds back the lines that `emit` writes. */
  capture<T>(emit: () => T): { result: T; lines: Listing } {
    const outer = this.#writer;
    this.#writer = new Writer();
    const result = emit();
    const lines = this.listing;
    this.#writer = outer;
    return { result, lines };
  }

  append(lines: Listing): void {
    for (const { origin, text } of lines) {
      this.#writer.line(origin, text);
    }
  }

  temporary(): string {
    return `t${++this.#temporaries}`;
  }

  /** Evaluates the code now. */
  let(code: Code, name = this.temporary()): Code {
    this.line(`let ${name} = ${bare(code)};`);
    this.#immutable.add(name);
    return name;
  }

  /** Code that may be used many times, and after stores. */
  freeze(code: Code): Code {
    return isLiteral(code) || this.#immutable.has(code) ? code : this.let(code);
  }

  /** Code that may be used many times. */
  share(code: Code): Code {
    return /^[\w.]+$/.test(code) ? code : this.freeze(code);
  }

  shorten(code: Code): Code {
    return code.length > MAX_CODE_LENGTH ? this.let(code) : code;
  }

  infix(a: Code, operator: string, b: Code): Code {
    const [left] = this.#atRunTime([a, b]);
    return `(${left} ${operator} ${b})`;
  }

  prefix(operator: string, operand: Code): Code {
    return `(${operator}${this.#atRunTime([operand])[0]})`;
  }

  /** Calls one of WGSL's own functions. */
  builtin(name: string, ...args: readonly Code[]): Code {
    return call(name, ...this.#atRunTime(args));
  }

  /** WGSL evaluates operations on literals early, and rejects a shader if one overflows. */
  #atRunTime(operands: readonly Code[]): readonly Code[] {
    return operands.every(isLiteral)
      ? operands.map((code, index) => (index === 0 ? this.let(code) : code))
      : operands;
  }
}
