// A position in a list of tokens.

import { refuse } from "../../ir/diagnostic.ts";
import { LIMITS, refuseLimit } from "../../ir/limits.ts";
import type { Span } from "../../ir/source.ts";
import { refuseIfMiscopied } from "../../preprocessor/clean.ts";
import { joinSpans, type Token } from "../../preprocessor/tokens.ts";

/** A bracket or block takes more of the parser's stack than an operator does. */
const BRACKET_DEPTH = 4;

export class Cursor {
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  #depth = 0;
  position = 0;

  constructor(tokens: readonly Token[], start: Span) {
    const last = tokens.at(-1)?.span ?? start;
    const span = { ...last, start: last.end };
    this.#tokens = tokens;
    this.#end = { kind: "other", text: "", span, startsLine: true, followsSpace: false };
  }

  get isAtEnd(): boolean {
    return this.position >= this.#tokens.length;
  }

  /** Past the end, a token with no text. */
  peek(ahead = 0): Token {
    return this.#tokens[this.position + ahead] ?? this.#end;
  }

  next(): Token {
    const token = this.peek();
    this.position += Number(!this.isAtEnd);
    return token;
  }

  at(text: string): boolean {
    return this.peek().text === text;
  }

  accept(text: string): boolean {
    const isThere = this.at(text);
    this.position += Number(isThere);
    return isThere;
  }

  expect(text: string): void {
    if (this.accept(text)) {
      return;
    }
    if (text !== ";" || this.peek().kind === "other") {
      this.fail(`'${text}'`);
    }
    const previous = this.peek(-1).span;
    const span = { ...previous, start: previous.end };
    const fix = { title: "Insert ';'", span, replacement: ";" };
    refuse("syntax", span, `Expected ';' before ${this.#describeNext()}.`, fix);
  }

  fail(expected: string): never {
    const { kind, text, span } = this.peek();
    if (kind === "other") {
      refuseIfMiscopied(text, span);
    }
    if (kind === "other" && /^["']/.test(text)) {
      refuse("syntax", span, `This ${text.charAt(0)} is not closed on its line.`);
    }
    return refuse("syntax", span, `Expected ${expected}, but found ${this.#describeNext()}.`);
  }

  /** From `start` to the last token that was read. */
  spanFrom(start: Span): Span {
    return joinSpans(start, this.peek(-1).span);
  }

  /** Reads items between commas, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (!this.at(close)) {
      do {
        items.push(item());
      } while (this.accept(",") && !(close === "}" && this.at(close)));
    }
    this.expect(close);
    return items;
  }

  /** Skips the bracket that is next, with all that it holds. */
  skipBrackets(): void {
    let open = 0;
    do {
      const { text } = this.next();
      open += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
    } while (open > 0 && !this.isAtEnd);
  }

  skipToEnd(): void {
    this.position = this.#tokens.length;
  }

  nested<T>(body: () => T): T {
    const depth = this.#depth;
    try {
      this.deepen(BRACKET_DEPTH);
      return body();
    } finally {
      this.#depth = depth;
    }
  }

  /** Lasts until the enclosing `nested` ends. */
  deepen(levels = 1): void {
    this.#depth += levels;
    if (this.#depth > LIMITS.kernelNesting.most) {
      refuseLimit("kernelNesting", this.peek().span, {
        what: "This is nested too deeply, or too long",
        advice: "Split it up with variables.",
      });
    }
  }

  #describeNext(): string {
    return this.isAtEnd ? "the end of the file" : `'${this.peek().text}'`;
  }
}
