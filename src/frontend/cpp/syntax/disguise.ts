// Writes the text that tree-sitter parses. Its grammar does not know which names are types, so it
// guesses at `Func g(name);`, `(a) - b`, `f(x) = 0;` and `a < b && c > (d)`. We do know, and spell
// the tokens so that only the right reading is left. The tree's leaves lead back to the real tokens.

import { defined } from "../../../ir/assert.ts";
import type { Token } from "../../../preprocessor/tokens.ts";
import { isCloser, pairBrackets } from "./brackets.ts";
import { type BuiltInTypes, TYPE_KEYWORDS, TypeNames } from "./type-names.ts";

export interface Disguise {
  readonly text: string;
  /** The tokens that the text spells. One that we added has an empty `text`. */
  readonly tokens: readonly Token[];
  /** Where each token starts in the text. */
  readonly offsets: readonly number[];
}

const KEYWORDS: ReadonlySet<string> = new Set([
  ...TYPE_KEYWORDS,
  ...`asm break case catch class concept constexpr continue default delete do else enum explicit
    extern false for friend goto if inline namespace new nullptr operator private protected public
    requires return sizeof static static_assert struct switch template this throw true try typedef typename
    union using virtual while`.split(/\s+/),
]);

const SIZE_WORDS: readonly string[] = ["long", "short", "signed", "unsigned"];

/** Words that change nothing that a program can observe here. */
const IGNORED_WORDS: ReadonlySet<string> = new Set(
  "inline mutable register thread_local volatile __restrict __restrict__".split(" "),
);

/** The same, for words that may have arguments. */
const IGNORED_CALLS: ReadonlySet<string> = new Set(
  "alignas noexcept __attribute__ __declspec _Pragma".split(" "),
);

/** How far the `>` of a template's arguments may lie from their `<`, in tokens. */
const LONGEST_ARGUMENTS = 200;

export function disguise(source: readonly Token[], builtIn: BuiltInTypes): Disguise {
  const pairs = pairBrackets(source);
  const kept = dropIgnored(source, pairs);
  const speller = new Speller(
    kept,
    kept.length < source.length ? pairBrackets(kept) : pairs,
    builtIn,
  );
  const tokens: Token[] = [];
  const offsets: number[] = [];
  // Statements may stand at the top of a snippet, so the whole text is a function's body.
  let text = "void f(){";

  function write(token: Token, spelling: string): void {
    tokens.push(token);
    offsets.push(text.length);
    // The grammar has `operator()` and `operator[]` with no space in their brackets.
    const isJoined = tokens.at(-2)?.text === "operator" && (spelling === "(" || spelling === "[");
    text += isJoined ? spelling : `${spelling} `;
  }

  for (const [index, token] of kept.entries()) {
    write(token, speller.spell(token, index));
    const hint = speller.hintAfter(index);
    if (hint !== undefined) {
      write({ ...token, text: "", span: (kept[index + 1] ?? token).span }, hint);
    }
  }
  return { text: `${text}}`, tokens, offsets };
}

function dropIgnored(tokens: readonly Token[], pairs: ReadonlyMap<number, number>): Token[] {
  const kept: Token[] = [];
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  for (let index = 0; index < tokens.length; index++) {
    const token = defined(tokens[index]);
    const { text } = token;
    const next = textAt(index + 1);
    const isSpecifier =
      (text === "override" || text === "final") && isSpecifierPlace(tokens, index);
    const isDependentMark =
      (text === "typename" && ["::", "<"].includes(textAt(index + 2))) ||
      (text === "template" && [".", "->", "::"].includes(textAt(index - 1)));
    if (text === "inline" && next === "namespace") {
      kept.push(token);
    } else if (token.kind === "string" && isStringSuffix(tokens[index + 1])) {
      // The suffix makes a std::string, which a literal already is here.
      kept.push(token);
      index++;
    } else if (IGNORED_CALLS.has(text) && next === "(") {
      index = pairs.get(index + 1) ?? index;
    } else if (text === "[" && next === "[") {
      index = pairs.get(index) ?? index;
    } else if (
      !(IGNORED_WORDS.has(text) || IGNORED_CALLS.has(text) || isSpecifier || isDependentMark)
    ) {
      kept.push(token);
    }
  }
  return kept;
}

function isStringSuffix(token: Token | undefined): boolean {
  return (token?.text === "s" || token?.text === "sv") && !token.followsSpace;
}

/** `final` and `override` are ordinary names except after a method's parameters or a class's name. */
function isSpecifierPlace(tokens: readonly Token[], index: number): boolean {
  const textAt = (offset: number): string => tokens[index + offset]?.text ?? "";
  const followsMethod = [")", "const", "noexcept", "override", "final"].includes(textAt(-1));
  const followsClass = ["class", "struct", "union"].includes(textAt(-2));
  return (
    (followsMethod || followsClass) && ["{", ";", ":", "override", "final"].includes(textAt(1))
  );
}

class Speller {
  readonly #tokens: readonly Token[];
  readonly #pairs: ReadonlyMap<number, number>;
  readonly #names: TypeNames;
  readonly #argumentEnds = new Map<number, number | undefined>();

  constructor(tokens: readonly Token[], pairs: ReadonlyMap<number, number>, builtIn: BuiltInTypes) {
    this.#tokens = tokens;
    this.#pairs = pairs;
    this.#names = new TypeNames(tokens, this.#pairs, builtIn);
    // From the right, so that nested arguments are known before those around them.
    for (let index = tokens.length - 1; index > 0; index--) {
      if (this.#text(index) === "<") {
        this.#argumentEnds.set(index, this.#findArgumentsEnd(index));
      }
    }
  }

  spell(token: Token, index: number): string {
    switch (token.kind) {
      case "name":
        if (SIZE_WORDS.includes(token.text) && this.#text(index + 1) === "(") {
          // The grammar has `int(x)`, but not `unsigned(x)`.
          return "int";
        }
        return KEYWORDS.has(token.text) ? token.text : "a";
      case "string":
        return '""';
      case "punctuator":
        return token.text === "<" && this.#argumentEnds.get(index) === undefined
          ? "<="
          : token.text;
      default:
        // Not 0, since `f(x) = 0;` would be a pure virtual function.
        return "1";
    }
  }

  /**
   * What to add after a token if the rest could be misread: `*` can only start an expression,
   * `const` only belongs to a type, and `a` is a name where the grammar insists on one.
   */
  hintAfter(index: number): "*" | "const" | "a" | undefined {
    if (this.#text(index) === "(") {
      return this.#hintInParentheses(index);
    }
    if (this.#precedesExpression(index)) {
      return "*";
    }
    return this.#precedesNestedDeclarator(index)
      ? "const"
      : this.#lacksName(index)
        ? "a"
        : undefined;
  }

  /** `funcs[i](x) = 1;` and `ok && report();` would be declarations. */
  #precedesExpression(index: number): boolean {
    if (this.#text(index) === "[") {
      return this.#isName(index - 1) && this.#isName(index + 1);
    }
    const startsStatement = [";", "{", "}", ")", "else"].includes(this.#text(index));
    return (
      startsStatement &&
      this.#text(index + 2) === "&&" &&
      this.#scanName(index + 1)?.isType === false
    );
  }

  /** `int (&row)[3] = a;` and `Expr (*f)(Expr) = g;` would be assignments. */
  #precedesNestedDeclarator(index: number): boolean {
    return (
      this.#text(index + 1) === "(" &&
      ["*", "&"].includes(this.#text(index + 2)) &&
      this.#text(index + 4) === ")" &&
      ["[", "("].includes(this.#text(index + 5)) &&
      this.#names.isType(index)
    );
  }

  /** The grammar has neither of the parameters `T * = nullptr` and `T t = {}`. */
  #lacksName(index: number): boolean {
    const [text, next] = [this.#text(index), this.#text(index + 1)];
    if (text === "*") {
      return next === "=";
    }
    const afterBraces = this.#text((this.#pairs.get(index + 1) ?? index) + 1);
    return text === "=" && next === "{" && (afterBraces === ")" || afterBraces === ",");
  }

  #hintInParentheses(open: number): "*" | "const" | undefined {
    const close = this.#pairs.get(open) ?? open;
    const name = this.#scanName(open + 1);
    if (name === undefined || this.#text(open - 1) === "...") {
      return undefined;
    }
    const follows = (texts: readonly string[]): boolean => texts.includes(this.#text(close + 1));
    const mayBeCast = !this.#endsOperand(open - 1) && follows(["(", "-", "+", "*", "&"]);
    const mayBeParameters = this.#isName(open - 1) && follows([";", ","]);
    if (name.isType && name.end === close) {
      return mayBeCast ? "const" : undefined;
    }
    const next = this.#text(name.end);
    const isExpression = name.isType
      ? (next === "(" || next === "{") && !["*", "&"].includes(this.#text(name.end + 1))
      : [")", ",", "[", "(", "*", "&", "&&", "..."].includes(next);
    return isExpression && (mayBeCast || mayBeParameters) ? "*" : undefined;
  }

  #text(index: number): string {
    return this.#tokens[index]?.text ?? "";
  }

  #isName(index: number): boolean {
    return this.#tokens[index]?.kind === "name" && !KEYWORDS.has(this.#text(index));
  }

  #endsOperand(index: number): boolean {
    return this.#isName(index) || this.#text(index) === "]";
  }

  /** Skips a name with its qualifiers and template arguments. `end` is the index after it. */
  #scanName(start: number): { end: number; isType: boolean } | undefined {
    if (TYPE_KEYWORDS.has(this.#text(start))) {
      return { end: start + 1, isType: true };
    }
    let index = this.#text(start) === "::" ? start + 1 : start;
    while (this.#isName(index)) {
      const end = (this.#argumentEnds.get(index + 1) ?? index) + 1;
      if (this.#text(end) !== "::") {
        return { end, isType: this.#names.isType(index) };
      }
      index = end + 1;
    }
    return undefined;
  }

  /** The index of the `>` that closes a `<`, if that opens template arguments or parameters. */
  #findArgumentsEnd(open: number): number | undefined {
    if (!this.#mayOpenArguments(open)) {
      return undefined;
    }
    let depth = 1;
    for (let index = open + 1; index < open + LONGEST_ARGUMENTS; index++) {
      const token = this.#tokens[index];
      if (token === undefined || token.text === ";" || isCloser(token)) {
        return undefined;
      }
      depth += Number(this.#argumentEnds.get(index) !== undefined);
      depth -= Number(token.text === ">") + 2 * Number(token.text === ">>");
      if (depth <= 0) {
        return index;
      }
      index = this.#pairs.get(index) ?? index;
    }
    return undefined;
  }

  #mayOpenArguments(open: number): boolean {
    const name = this.#text(open - 1);
    if (!this.#isName(open - 1)) {
      return name === "template";
    }
    const isInStd = this.#text(open - 2) === "::" && this.#text(open - 3) === "std";
    if (isInStd || this.#names.isType(open - 1) || this.#names.isTemplate(name)) {
      return true;
    }
    if (name.endsWith("_cast") || name.startsWith("__") || this.#text(open + 1) === ">") {
      return true;
    }
    // The library's function templates show by their arguments: `cast<T>(`, `get<0>(`.
    const argument = this.#scanName(open + 1);
    if (argument?.isType) {
      const isComplete =
        this.#text(open + 1) === "decltype" || this.#text(argument.end - 1) === ">>";
      return isComplete || !["(", "{"].includes(this.#text(argument.end));
    }
    const end = argument?.end ?? open + 2;
    return this.#text(end) === ">" && this.#text(end + 1) === "(";
  }
}
