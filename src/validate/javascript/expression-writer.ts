// Writes expressions as JavaScript statements, one constant for each operation. Code and running
// time are linear in the size of the DAG, and an arm of a select that reads memory runs only if it
// is taken.

import { wrap } from "../../ir/arithmetic.ts";
import { messageValues } from "../../ir/build.ts";
import type { Binary, Expr } from "../../ir/expr.ts";
import { finder, operandsOf } from "../../ir/traverse.ts";
import { literal } from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";

/** Gives the JavaScript for a node, from its operands' identifiers or literals. */
export type Speller = (node: Expr, operands: readonly string[]) => string;

/** Writes what an expression needs, and returns an identifier or a literal for its value. */
export type Compute = (expr: Expr) => string;

/** How many arms get their own copy of a shared node, before it becomes a memoised function. */
const MAX_COPIES = 3;

/** What is already computed in one block, by node and by text, so that equal nodes are shared too. */
type Scope = Map<Expr | string, string>;

/**
 * Lets `write` compute expressions at the script's current position. Each value is computed once,
 * so `write` must not change memory before it has asked for all of them.
 */
export function writeExpressions(
  script: Script,
  spell: Speller,
  write: (compute: Compute) => void,
): void {
  const writer = new ExpressionWriter(script, spell);
  const body = script.collect(() => write((expr) => writer.compute(expr)));
  script.line([...writer.prelude, body].join("\n"));
}

class ExpressionWriter {
  /** Declarations that must come before the statements. */
  readonly prelude: string[] = [];
  readonly #script: Script;
  readonly #spell: Speller;
  readonly #canFail = finder(({ kind }) => kind === "read" || kind === "load" || kind === "effect");
  readonly #copies = new Map<Expr, number>();
  readonly #thunks = new Map<Expr, string>();
  #scopes: Scope[] = [new Map()];

  constructor(script: Script, spell: Speller) {
    this.#script = script;
    this.#spell = spell;
  }

  compute(expr: Expr): string {
    if (expr.kind === "const" || expr.kind === "var") {
      return this.#spell(expr, []);
    }
    const known = this.#find(expr);
    if (known !== undefined) {
      return known;
    }
    const copies = this.#copies.get(expr) ?? 0;
    this.#copies.set(expr, copies + 1);
    const name = this.#bind(copies < MAX_COPIES ? this.#expand(expr) : `${this.#thunk(expr)}()`);
    this.#scopes.at(-1)?.set(expr, name);
    return name;
  }

  #find(key: Expr | string): string | undefined {
    return this.#scopes.findLast((scope) => scope.has(key))?.get(key);
  }

  #bind(text: string): string {
    const known = this.#find(text);
    if (known !== undefined) {
      return known;
    }
    const name = this.#script.name("t");
    this.#script.line(`const ${name} = ${text};`);
    this.#scopes.at(-1)?.set(text, name);
    return name;
  }

  /** Computes the left of a chain such as `a + b + c` from its start, with no deep recursion. */
  #computeChain(expr: Binary): void {
    const links: Expr[] = [];
    for (let link = expr.a; link.kind === "binary" && !this.#copies.has(link); link = link.a) {
      links.push(link);
    }
    for (const link of links.reverse()) {
      this.compute(link);
    }
  }

  #expand(expr: Expr): string {
    if (expr.kind === "binary") {
      this.#computeChain(expr);
    }
    if (expr.kind === "select") {
      // A condition that is neither 0 nor 1 is undecided, and needs both arms.
      const condition = this.compute(expr.condition);
      const ifTrue = this.#computeIf(`${condition} !== 0`, expr.ifTrue);
      const ifFalse = this.#computeIf(`${condition} !== 1`, expr.ifFalse);
      return this.#spell(expr, [condition, ifTrue, ifFalse]);
    }
    if (expr.kind === "effect" && expr.effect === "require") {
      const condition = this.compute(expr.condition);
      const value = this.#computeIf(`${condition} !== 0`, expr.value);
      const shown = messageValues(expr.message).map((part) => this.compute(part));
      return this.#spell(expr, [condition, value, ...shown]);
    }
    return this.#spell(
      expr,
      operandsOf(expr).map((operand) => this.compute(operand)),
    );
  }

  #computeIf(condition: string, expr: Expr): string {
    if (!this.#canFail(expr) || this.#find(expr) !== undefined) {
      return this.compute(expr);
    }
    const name = this.#script.name("t");
    this.#script.line(`let ${name} = ${literal(wrap(expr.type, 0))};`);
    this.#script.block(`if (${condition})`, () => {
      this.#scopes.push(new Map());
      this.#script.line(`${name} = ${this.compute(expr)};`);
      this.#scopes.pop();
    });
    return name;
  }

  #thunk(expr: Expr): string {
    const known = this.#thunks.get(expr);
    if (known !== undefined) {
      return known;
    }
    const name = this.#script.name("lazy");
    const result = this.#script.name("t");
    const outer = this.#scopes;
    this.#scopes = [new Map()];
    const body = this.#script.collect(() => {
      this.#script.block(`if (${result} === undefined)`, () => {
        this.#script.line(`${result} = ${this.#expand(expr)};`);
      });
    });
    this.#scopes = outer;
    this.prelude.push(`let ${result};`, `const ${name} = () => {${body} return ${result}; };`);
    this.#thunks.set(expr, name);
    return name;
  }
}
