// Macro definitions and their expansion. Tokens from a macro's body take the span of its
// invocation, and tokens from its arguments keep their own.

import { nth } from "../ir/assert.ts";
import { refuse } from "../ir/diagnostic.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";
import { joinSpans, spell, type Token, tokenize } from "./tokens.ts";

interface Macro {
  /** Undefined for a macro without parentheses. */
  readonly parameters: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
}

/** A token remembers the macros that produced it, which it must not start again. */
interface Tracked extends Token {
  readonly producers?: readonly string[];
}

type Arguments = ReadonlyMap<string, readonly Tracked[]>;

/** What follows `#define` for each of a language's own macros, by its name. */
export type Predefined = ReadonlyMap<string, string>;

export function predefine(definitions: readonly string[]): Predefined {
  return new Map(definitions.map((definition) => [definition.replace(/\W.*/s, ""), definition]));
}

export class Macros {
  /** Undefined for a name that the program has undefined. */
  readonly #macros = new Map<string, Macro | undefined>();
  readonly #predefined: Predefined;
  readonly #file: number;
  #expandedTokens = 0;

  constructor(predefined: Predefined, file: number) {
    this.#predefined = predefined;
    this.#file = file;
  }

  has(name: string): boolean {
    return this.#find(name) !== undefined;
  }

  /** A program uses few of the predefined macros, so each is read when it is first met. */
  #find(name: string): Macro | undefined {
    const text = this.#predefined.get(name);
    if (text !== undefined && !this.#macros.has(name)) {
      const tokens = tokenize({ text, file: this.#file });
      this.define(nth(tokens, 0), tokens.slice(1));
    }
    return this.#macros.get(name);
  }

  undefine(name: string): void {
    this.#macros.set(name, undefined);
  }

  /** `rest` is what follows the name in the `#define`. */
  define(name: Token, rest: readonly Token[]): void {
    if (rest[0]?.text !== "(" || rest[0].followsSpace) {
      this.#macros.set(name.text, { parameters: undefined, isVariadic: false, body: rest });
      return;
    }
    const close = rest.findIndex((token) => token.text === ")");
    const list = rest.slice(1, close).map((token) => (token.kind === "name" ? "n" : token.text));
    if (close < 0 || !/^((n,)*(n|n?\.\.\.))?$/.test(list.join(""))) {
      refuse("bad-directive", name.span, `The parameter list of '${name.text}' is malformed.`);
    }
    const names = rest.slice(1, close).filter((token) => token.kind === "name");
    const parameters = names.map((token) => token.text);
    const isVariadic = list.at(-1) === "...";
    if (isVariadic && list.at(-2) !== "n") {
      parameters.push("__VA_ARGS__");
    }
    this.#macros.set(name.text, { parameters, isVariadic, body: rest.slice(close + 1) });
  }

  expand(tokens: readonly Token[], depth = 0): Token[] {
    const pending: Tracked[] = tokens.toReversed();
    const output: Token[] = [];
    for (let token = pending.pop(); token !== undefined; token = pending.pop()) {
      const macro =
        token.kind !== "name" || token.producers?.includes(token.text)
          ? undefined
          : this.#find(token.text);
      if (macro === undefined || (macro.parameters && pending.at(-1)?.text !== "(")) {
        output.push(token);
        continue;
      }
      for (const produced of this.#invoke(token, macro, pending, depth).reverse()) {
        pending.push(produced);
      }
    }
    return output;
  }

  #invoke(name: Tracked, macro: Macro, pending: Tracked[], depth: number): Tracked[] {
    const producers = [...(name.producers ?? []), name.text];
    const nesting = Math.max(depth, producers.length);
    checkLimit("macroNesting", nesting, name.span, "Macros are nested too deeply");
    const before = pending.length;
    const { args, span } = takeArguments(name, macro, pending);
    this.#charge(1 + before - pending.length, span);
    return this.#substitute(macro.body, args, span, depth).map((token, index) => ({
      kind: token.kind,
      text: token.text,
      span: token.span,
      startsLine: index === 0 && name.startsLine,
      followsSpace: index === 0 ? name.followsSpace : token.followsSpace,
      producers: token.producers?.includes(token.text) ? token.producers : producers,
    }));
  }

  #substitute(body: readonly Token[], args: Arguments, span: Span, depth: number): Tracked[] {
    const output: Tracked[] = [];
    let hasLeftOperand = false;
    for (let index = 0; index < body.length; index++) {
      const token = nth(body, index);
      if (token.text === "##") {
        continue;
      }
      const isPasted = body[index - 1]?.text === "##";
      const quoted = token.text === "#" ? args.get(body[index + 1]?.text ?? "") : undefined;
      const argument = args.get(token.text);
      let piece: readonly Tracked[] = [{ ...token, span }];
      if (quoted !== undefined) {
        piece = [{ ...token, kind: "string", text: JSON.stringify(spell(quoted)), span }];
        index++;
      } else if (argument !== undefined) {
        const isRaw = isPasted || body[index + 1]?.text === "##";
        piece = isRaw ? argument : this.expand(argument, depth + 1);
      }
      this.#charge(piece.length + 1, span);
      append(output, piece, isPasted && hasLeftOperand, span);
      if (isPasted || quoted !== undefined) {
        // Pasting and quoting can double a token's length at each level.
        this.#charge(output.at(-1)?.text.length ?? 0, span);
      }
      hasLeftOperand = piece.length > 0 || (isPasted && hasLeftOperand);
    }
    return output;
  }

  #charge(count: number, span: Span): void {
    this.#expandedTokens += count;
    checkLimit("macroExpansion", this.#expandedTokens, span, "The macros grow too large");
  }
}

function append(output: Tracked[], piece: readonly Tracked[], pastes: boolean, span: Span): void {
  const left = pastes ? output.at(-1) : undefined;
  // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if there are no arguments.
  if (left?.text === "," && piece.length === 0) {
    output.pop();
  }
  for (const [index, token] of piece.entries()) {
    if (index === 0 && left !== undefined && left.text !== ",") {
      output[output.length - 1] = paste(left, token, span);
    } else {
      output.push(token);
    }
  }
}

function paste(left: Token, right: Token, span: Span): Token {
  const text = left.text + right.text;
  const tokens = text.startsWith("/*") ? [] : tokenize({ text, file: span.file });
  if (tokens.length !== 1) {
    refuse(
      "bad-paste",
      span,
      `Pasting '${left.text}' and '${right.text}' does not give one token.`,
    );
  }
  return { ...nth(tokens, 0), span, followsSpace: left.followsSpace };
}

/** Removes the parenthesised arguments from the end of `pending`, which is in reverse order. */
function takeArguments(
  name: Token,
  { parameters, isVariadic }: Macro,
  pending: Tracked[],
): { args: Arguments; span: Span } {
  if (parameters === undefined) {
    return { args: new Map(), span: name.span };
  }
  pending.pop();
  const lists: Tracked[][] = [[]];
  let depth = 0;
  let token = pending.pop();
  for (; token !== undefined && (depth > 0 || token.text !== ")"); token = pending.pop()) {
    depth += Number(token.text === "(") - Number(token.text === ")");
    if (token.text === "," && depth === 0 && !(isVariadic && lists.length === parameters.length)) {
      lists.push([]);
    } else {
      nth(lists, -1).push(token);
    }
  }
  if (token === undefined) {
    refuse("macro-arguments", name.span, `The arguments of macro '${name.text}' lack their ')'.`);
  }
  const span = joinSpans(name.span, token.span);
  const isEmpty = parameters.length === 0 && lists.flat().length === 0;
  const omitsRest = isVariadic && lists.length === parameters.length - 1;
  if (lists.length !== parameters.length && !isEmpty && !omitsRest) {
    const counts = `${parameters.length} argument(s), not ${lists.length}`;
    refuse("macro-arguments", span, `Macro '${name.text}' takes ${counts}.`);
  }
  return { args: new Map(parameters.map((text, index) => [text, lists[index] ?? []])), span };
}
