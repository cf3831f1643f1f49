// What the parts of the parser share: the tokens, the names in scope and the errors so far. C cannot
// be parsed without knowing its names, so parsing and checking are one pass.

import { nth } from "../../ir/assert.ts";
import { type Diagnostic, DiagnosticError, refuse } from "../../ir/diagnostic.ts";
import { isLimit } from "../../ir/limits.ts";
import { suggest } from "../../ir/suggest.ts";
import type { Scalar } from "../../ir/type.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import type { CompileFunction } from "../check/call.ts";
import type { FunctionDefinition, Variable } from "../tree.ts";
import type { Space, Type } from "../types.ts";
import type { Cursor } from "./cursor.ts";

/** A type with the qualifiers of the object that has it. An array's are those of its elements. */
export interface Qualified {
  readonly type: Type;
  readonly space?: Space;
  readonly isConst?: boolean;
}

export type Binding =
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "function"; readonly definition: FunctionDefinition }
  | { readonly kind: "type"; readonly qualified: Qualified }
  | { readonly kind: "enumerator"; readonly value: number };

const MAX_ERRORS = 20;
/** Errors that only follow from others are not listed, but take time all the same. */
const MAX_RECOVERIES = 500;

/** What OpenCL C calls the things that people bring from C and CUDA. `uint8` would be a vector. */
const FOREIGN_NAMES: ReadonlyMap<string, string> = new Map([
  ...["char", "short", "int", "long"].flatMap((name, index): [string, string][] => [
    [`int${8 << index}_t`, name],
    [`uint${8 << index}_t`, `u${name}`],
  ]),
  ["__shared__", "__local"],
  ["__global__", "__kernel"],
  ["__syncthreads", "barrier"],
  ["work_group_barrier", "barrier"],
  ["atomicAdd", "atomic_add"],
]);

export class Parser {
  readonly cursor: Cursor;
  readonly compileBuiltin: CompileFunction;
  /** Whether the text is that of a built-in. */
  readonly isLibrary: boolean;
  readonly errors: Diagnostic[] = [];
  readonly knownValues = new Map<Variable, Scalar>();
  readonly constants = new Map<Variable, Uint8Array>();
  /** Tags are bound as `struct name`, which no identifier can hide. */
  readonly #scopes: Map<string, Binding>[] = [new Map()];
  /** Names in text that was skipped after an error. That text may have declared them. */
  readonly #skippedNames = new Set<string>();
  #recoveries = 0;

  constructor(cursor: Cursor, compileBuiltin: CompileFunction, isLibrary: boolean) {
    this.cursor = cursor;
    this.compileBuiltin = compileBuiltin;
    this.isLibrary = isLibrary;
  }

  /** 0 at file scope, and 1 directly in a function. */
  get scopeDepth(): number {
    return this.#scopes.length - 1;
  }

  scoped<T>(body: () => T): T {
    this.#scopes.push(new Map());
    try {
      return this.cursor.nested(body);
    } finally {
      this.#scopes.pop();
    }
  }

  lookUp(name: string): Binding | undefined {
    return this.#scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  lookUpInnermost(name: string): Binding | undefined {
    return nth(this.#scopes, -1).get(name);
  }

  bind({ text, span }: Pick<Token, "text" | "span">, binding: Binding): void {
    if (this.lookUpInnermost(text) !== undefined) {
      refuse("redefinition", span, `'${text}' is already declared in this scope.`);
    }
    nth(this.#scopes, -1).set(text, binding);
  }

  refuseUndeclared({ text, span }: Token, what: string, builtIn: Iterable<string> = []): never {
    const code = this.#skippedNames.has(text) ? "follow-up" : "undeclared";
    const declared = this.#scopes.flatMap((scope) => [...scope.keys()]);
    const meant = FOREIGN_NAMES.get(text) ?? suggest(text, [...declared, ...builtIn]);
    if (meant === undefined) {
      return refuse(code, span, `Unknown ${what} '${text}'.`);
    }
    const fix = { title: `Change to '${meant}'`, span, replacement: meant };
    return refuse(code, span, `Unknown ${what} '${text}'. Did you mean '${meant}'?`, fix);
  }

  /** Parses one statement or declaration. After an error, it notes that and skips to the next. */
  recovering<T>(parse: () => readonly T[]): readonly T[] {
    const start = this.cursor.position;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof DiagnosticError) || isLimit(error.diagnostic)) {
        throw error;
      }
      this.#note(error.diagnostic);
      this.#skipStatement(start);
      if (++this.#recoveries > MAX_RECOVERIES) {
        this.cursor.skipToEnd();
      }
      return [];
    }
  }

  #note(diagnostic: Diagnostic): void {
    const isRepeat = this.errors.at(-1)?.span.start === diagnostic.span.start;
    const hasRoom = this.errors.length < MAX_ERRORS && this.#recoveries <= MAX_RECOVERIES;
    if (diagnostic.code !== "follow-up" && !isRepeat && hasRoom) {
      this.errors.push(diagnostic);
    }
  }

  #skipStatement(start: number): void {
    const { cursor } = this;
    cursor.position = start;
    let braces = 0;
    let isInForHead = false;
    do {
      const { text, kind } = cursor.next();
      if (kind === "name") {
        this.#skippedNames.add(text);
      }
      braces += Number(text === "{") - Number(text === "}");
      isInForHead = text === "for" || (isInForHead && !this.#endsForHead(text));
      const isEnd = text === "}" ? !cursor.at(";") : text === ";" && !isInForHead;
      if (braces <= 0 && isEnd && !cursor.at("else")) {
        return;
      }
    } while (!cursor.isAtEnd && (braces > 0 || !cursor.at("}")));
  }

  #endsForHead(text: string): boolean {
    return text === "{" || (text === ")" && this.cursor.peek().kind === "name");
  }
}
