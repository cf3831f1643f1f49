// The C preprocessor: obeys directives and expands macros. Every token that comes out has a span
// in a file of the user's. The first mistake ends it with a DiagnosticError.

import { nth } from "../ir/assert.ts";
import { refuse } from "../ir/diagnostic.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";
import { cleanSource } from "./clean.ts";
import { evaluateCondition } from "./condition.ts";
import { Macros, type Predefined } from "./macros.ts";
import { joinSpans, type SourceText, spell, type Token, tokenize } from "./tokens.ts";

export interface Environment {
  readonly predefined: Predefined;
  /** Gets the name with its quotes or angle brackets. Undefined means that there is no text. */
  include(name: string, span: Span): SourceText | undefined;
  /** Answers `__has_include`, in a language that has it. */
  hasInclude?(name: string, span: Span): boolean;
  /** Is told the text of each `#pragma` but `once`. */
  pragma?(text: string): void;
}

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  readonly span: Span;
  isActive: boolean;
  /** No later branch can be taken. */
  isSettled: boolean;
  hasElse: boolean;
}

const IGNORED_DIRECTIVES = new Set(["line", "warning"]);

export function preprocess(source: SourceText, environment: Environment): Token[] {
  const preprocessor = new Preprocessor(environment, source.file);
  preprocessor.read(source, 0);
  return preprocessor.output;
}

class Preprocessor {
  readonly output: Token[] = [];
  readonly #environment: Environment;
  readonly #macros: Macros;
  /** The files that said `#pragma once`. */
  readonly #finished = new Set<number>();
  #includes = 0;
  #includedCharacters = 0;

  constructor(environment: Environment, file: number) {
    this.#macros = new Macros(environment.predefined, file);
    this.#environment = environment;
  }

  read({ text, file }: SourceText, depth: number): void {
    const open: Conditional[] = [];
    for (const run of splitAtDirectives(tokenize({ text: cleanSource(text, file), file }))) {
      const isActive = open.at(-1)?.isActive ?? true;
      if (!startsDirective(nth(run, 0))) {
        for (const token of isActive ? this.#macros.expand(run) : []) {
          checkLimit("tokens", this.output.push(token), token.span, "The program is too long");
        }
      } else if (/^(if|ifn?def|elif|else|endif)$/.test(run[1]?.text ?? "")) {
        this.#branch(run, open);
      } else if (isActive && run.length > 1) {
        this.#obey(run, depth);
      }
    }
    const unclosed = open.at(-1);
    if (unclosed !== undefined) {
      refuse("bad-directive", unclosed.span, "This conditional has no #endif.");
    }
  }

  #branch(line: readonly Token[], open: Conditional[]): void {
    const name = nth(line, 1).text;
    const span = spanOf(line);
    if (name.startsWith("if")) {
      const isSkipped = open.at(-1)?.isActive === false;
      open.push({ span, isActive: false, isSettled: isSkipped, hasElse: false });
    }
    const current = open.at(-1) ?? refuse("bad-directive", span, `This #${name} has no #if.`);
    if (name === "endif") {
      open.pop();
      return;
    }
    if (current.hasElse) {
      refuse("bad-directive", span, `This #${name} comes after the #else.`);
    }
    current.hasElse = name === "else";
    current.isActive = !current.isSettled && (current.hasElse || this.#holds(line));
    current.isSettled ||= current.isActive;
  }

  #holds(line: readonly Token[]): boolean {
    const name = nth(line, 1).text;
    if (name.endsWith("def")) {
      return this.#macros.has(macroName(line, 2).text) === (name === "ifdef");
    }
    checkLimit("conditionLength", line.length, spanOf(line), "This condition is too long");
    const tokens: Token[] = [];
    for (let index = 2; index < line.length; index++) {
      const token = nth(line, index);
      if (token.text === "__has_include" && this.#environment.hasInclude) {
        const close = line.findIndex(({ text }, position) => position > index && text === ")");
        const exists = this.#environment.hasInclude(
          spell(line.slice(index + 2, close)),
          token.span,
        );
        tokens.push({ ...token, kind: "number", text: exists ? "1" : "0" });
        index = Math.max(index, close);
        continue;
      }
      if (token.text !== "defined") {
        tokens.push(token);
        continue;
      }
      const isParenthesised = line[index + 1]?.text === "(" && line[index + 3]?.text === ")";
      const isDefined = this.#macros.has(macroName(line, index + (isParenthesised ? 2 : 1)).text);
      tokens.push({ ...token, kind: "number", text: isDefined ? "1" : "0" });
      index += isParenthesised ? 3 : 1;
    }
    return evaluateCondition(this.#macros.expand(tokens), spanOf(line));
  }

  #obey(line: readonly Token[], depth: number): void {
    const name = nth(line, 1).text;
    const span = spanOf(line);
    if (name === "define") {
      this.#macros.define(macroName(line, 2), line.slice(3));
    } else if (name === "undef") {
      this.#macros.undefine(macroName(line, 2).text);
    } else if (name === "include") {
      this.#include(spell(line.slice(2)), span, depth);
    } else if (name === "error") {
      refuse("error-directive", span, `#error ${spell(line.slice(2))}`);
    } else if (name === "pragma" && line[2]?.text === "once") {
      this.#finished.add(span.file);
    } else if (name === "pragma") {
      this.#environment.pragma?.(spell(line.slice(2)));
    } else if (!IGNORED_DIRECTIVES.has(name)) {
      refuse("bad-directive", span, `#${name} is not a preprocessor directive.`);
    }
  }

  #include(name: string, span: Span, depth: number): void {
    checkLimit("includeNesting", depth + 1, span, "Includes are nested too deeply");
    checkLimit("includes", ++this.#includes, span, "There are too many includes");
    const source = this.#environment.include(name, span);
    if (source === undefined || this.#finished.has(source.file)) {
      return;
    }
    this.#includedCharacters += source.text.length;
    checkLimit("includedLength", this.#includedCharacters, span, "The headers are too long");
    this.read(source, depth + 1);
  }
}

function startsDirective(token: Token): boolean {
  return token.startsLine && token.text === "#";
}

/** Each run is one directive, or all that stands between two. */
function splitAtDirectives(tokens: readonly Token[]): Token[][] {
  const runs: Token[][] = [];
  for (const token of tokens) {
    const run = runs.at(-1);
    if (!run || startsDirective(token) || (token.startsLine && startsDirective(nth(run, 0)))) {
      runs.push([token]);
    } else {
      run.push(token);
    }
  }
  return runs;
}

function spanOf(line: readonly Token[]): Span {
  return joinSpans(nth(line, 0).span, nth(line, -1).span);
}

function macroName(line: readonly Token[], index: number): Token {
  const token = line[index];
  if (token?.kind !== "name") {
    refuse("bad-directive", token?.span ?? spanOf(line), "Expected a macro's name here.");
  }
  return token;
}
