// Evaluates the expression of an `#if`, whose macros are already expanded, in 64-bit integers.

import { refuse } from "../ir/diagnostic.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";
import { parseInteger, unquote } from "./literals.ts";
import type { Token } from "./tokens.ts";

/** C's binary operators, from the loosest to the tightest. */
const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];

export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((text) => [text, index + 1] as const)),
);

type Operation = (a: bigint, b: bigint) => bigint | boolean;

// A division by zero gives 0, since it may lie on the side of `&&` that is not taken.
const BINARY: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ["||", (a, b) => a !== 0n || b !== 0n],
  ["&&", (a, b) => a !== 0n && b !== 0n],
  ["|", (a, b) => a | b],
  ["^", (a, b) => a ^ b],
  ["&", (a, b) => a & b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["<", (a, b) => a < b],
  [">", (a, b) => a > b],
  ["<=", (a, b) => a <= b],
  [">=", (a, b) => a >= b],
  ["<<", (a, b) => a << (b & 63n)],
  [">>", (a, b) => a >> (b & 63n)],
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => (b === 0n ? 0n : a / b)],
  ["%", (a, b) => (b === 0n ? 0n : a % b)],
]);

class Condition {
  readonly #tokens: readonly Token[];
  readonly #span: Span;
  #position = 0;

  constructor(tokens: readonly Token[], span: Span) {
    this.#tokens = tokens;
    this.#span = span;
  }

  whole(): bigint {
    const value = this.#conditional();
    return this.#position < this.#tokens.length ? this.#fail("an operator") : value;
  }

  #conditional(): bigint {
    const condition = this.#binary(1);
    if (!this.#accept("?")) {
      return condition;
    }
    const ifTrue = this.#conditional();
    this.#expect(":");
    const ifFalse = this.#conditional();
    return condition !== 0n ? ifTrue : ifFalse;
  }

  #binary(loosest: number): bigint {
    let value = this.#unary();
    for (;;) {
      const text = this.#tokens[this.#position]?.text ?? "";
      const level = PRECEDENCE.get(text) ?? 0;
      const operation = BINARY.get(text);
      if (operation === undefined || level < loosest) {
        return value;
      }
      this.#position++;
      value = BigInt.asIntN(64, BigInt(operation(value, this.#binary(level + 1))));
    }
  }

  #unary(): bigint {
    if (this.#accept("!")) {
      return BigInt(this.#unary() === 0n);
    }
    if (this.#accept("-")) {
      return -this.#unary();
    }
    if (this.#accept("~")) {
      return ~this.#unary();
    }
    return this.#accept("+") ? this.#unary() : this.#primary();
  }

  #primary(): bigint {
    if (this.#accept("(")) {
      const value = this.#conditional();
      this.#expect(")");
      return value;
    }
    const token = this.#tokens[this.#position];
    const value = (token && tokenValue(token)) ?? this.#fail("an integer");
    this.#position++;
    return value;
  }

  #accept(text: string): boolean {
    const isThere = this.#tokens[this.#position]?.text === text;
    this.#position += Number(isThere);
    return isThere;
  }

  #expect(text: string): void {
    if (!this.#accept(text)) {
      this.#fail(`'${text}'`);
    }
  }

  #fail(expected: string): never {
    const span = this.#tokens[this.#position]?.span ?? this.#span;
    return refuse("bad-directive", span, `Expected ${expected} in this preprocessor condition.`);
  }
}

function tokenValue(token: Token): bigint | undefined {
  if (token.kind === "name") {
    return BigInt(token.text === "true");
  }
  return token.kind === "character"
    ? BigInt(unquote(token.text).charCodeAt(0))
    : parseInteger(token.text)?.value;
}

export function evaluateCondition(tokens: readonly Token[], span: Span): boolean {
  checkLimit("conditionLength", tokens.length, span, "This condition is too long");
  return new Condition(tokens, span).whole() !== 0n;
}
