// Finds which names stand for types and templates, which C++'s grammar cannot be read without. The
// answer ignores scopes: a name that is a type anywhere in the program counts as one everywhere.

import type { Token } from "../../../preprocessor/tokens.ts";

/** The types that a program need not declare. */
export interface BuiltInTypes {
  isGlobal(name: string): boolean;
  isInStd(name: string): boolean;
}

export const TYPE_KEYWORDS: ReadonlySet<string> = new Set(
  "auto bool char const decltype double float int long short signed unsigned void".split(" "),
);

export class TypeNames {
  readonly #tokens: readonly Token[];
  readonly #builtIn: BuiltInTypes;
  readonly #types = new Set<string>();
  readonly #templates = new Set<string>();
  #usesStd = false;

  constructor(tokens: readonly Token[], pairs: ReadonlyMap<number, number>, builtIn: BuiltInTypes) {
    this.#tokens = tokens;
    this.#builtIn = builtIn;
    for (const [index, { text }] of tokens.entries()) {
      if (["class", "struct", "union", "enum", "typename"].includes(text)) {
        this.#noteTag(index + 1);
      } else if (text === "using") {
        this.#noteUsing(index + 1);
      } else if (text === "typedef") {
        this.#noteTypedef(index + 1, pairs);
      } else if (text === "template" && this.#text(index + 1) === "<") {
        this.#noteTemplate(index + 1);
      }
    }
  }

  /** Whether the token at `index` is the name of a type or class template. */
  isType(index: number): boolean {
    const name = this.#text(index);
    const seesStd = this.#usesStd || this.#text(index - 1) === "::";
    return (
      TYPE_KEYWORDS.has(name) ||
      this.#types.has(name) ||
      this.#builtIn.isGlobal(name) ||
      (seesStd && this.#builtIn.isInStd(name))
    );
  }

  isTemplate(name: string): boolean {
    return this.#templates.has(name);
  }

  #text(index: number): string {
    return this.#tokens[index]?.text ?? "";
  }

  #noteTag(start: number): void {
    const index = this.#text(start) === "..." ? start + 1 : start;
    if (this.#tokens[index]?.kind === "name" && this.#text(index + 1) !== "::") {
      this.#types.add(this.#text(index));
    }
  }

  #noteUsing(index: number): void {
    if (this.#text(index) === "namespace") {
      this.#usesStd ||= this.#text(index + 1) === "std";
    } else if (this.#text(index + 1) === "=") {
      this.#types.add(this.#text(index));
    } else if (this.#text(index) === "std" && this.#builtIn.isInStd(this.#text(index + 2))) {
      this.#types.add(this.#text(index + 2));
    }
  }

  #noteTypedef(start: number, pairs: ReadonlyMap<number, number>): void {
    for (let index = start; !["", ";", "typedef"].includes(this.#text(index)); index++) {
      if (this.#text(index) === "(" && this.#text(index + 1) === "*") {
        this.#types.add(this.#text(index + 2));
      }
      index = pairs.get(index) ?? index;
      if (this.#tokens[index]?.kind === "name" && [";", "["].includes(this.#text(index + 1))) {
        this.#types.add(this.#text(index));
      }
    }
  }

  /** The declared name is the first, outside angle brackets, that a body or parameters follow. */
  #noteTemplate(start: number): void {
    let depth = 0;
    for (let index = start; !["", ";", "template"].includes(this.#text(index)); index++) {
      const text = this.#text(index);
      depth += Number(text === "<") - Number(text === ">") - 2 * Number(text === ">>");
      const isDeclared = ["(", "=", "{", ":", ";"].includes(this.#text(index + 1));
      if (depth <= 0 && isDeclared && this.#tokens[index]?.kind === "name" && text !== "decltype") {
        this.#templates.add(text);
        return;
      }
    }
  }
}
