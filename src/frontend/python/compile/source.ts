// The source being compiled. Each node of its tree becomes a closure, once, and running the program
// calls the closures.

import { defined } from "../../../ir/assert.ts";
import { childIn, type SyntaxNode } from "../../tree.ts";
import { unsupported } from "../runtime/errors.ts";
import type { PyValue, Runtime, Site } from "../runtime/values.ts";
import type { Scope } from "./scope.ts";

export type Evaluate = (scope: Scope) => PyValue;

/** How a statement ended, if not by running to its end. */
export type Jump = "break" | "continue" | { readonly returned: PyValue };
export type Execute = (scope: Scope) => Jump | undefined;

/** Python's operations take longer than those of C++. */
const OPERATION_STEPS = 4;

export class Source {
  /** How many operations the code that is being compiled has so far. */
  operations = 0;

  constructor(
    readonly text: string,
    readonly root: SyntaxNode,
    readonly runtime: Runtime,
  ) {}

  textOf(node: SyntaxNode): string {
    return this.text.slice(node.start, node.end);
  }

  site(node: SyntaxNode): Site {
    return { runtime: this.runtime, span: { file: 0, start: node.start, end: node.end } };
  }

  /** Compiles code that is charged for the operations in it whenever it runs. */
  metered<T>(node: SyntaxNode, compile: () => (scope: Scope) => T): (scope: Scope) => T {
    const { runtime, span } = this.site(node);
    const outer = this.operations;
    this.operations = 1;
    const run = compile();
    const cost = this.operations * OPERATION_STEPS;
    this.operations = outer;
    return (scope) => {
      runtime.budget.step(span, cost);
      return run(scope);
    };
  }

  /** Refuses a construct when it is run, so that it does no harm in code that is not. */
  refusal(node: SyntaxNode, what: string, advice?: string): () => never {
    return () => unsupported(this.site(node), what, advice);
  }
}

export function field(node: SyntaxNode, name: string): SyntaxNode {
  return defined(childIn(node, name), `the ${name} of a ${node.type}`);
}

/** The named children, without comments. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter(
    (child) => child.isNamed && child.type !== "comment" && child.type !== "line_continuation",
  );
}

export function hasToken(node: SyntaxNode, token: string): boolean {
  return node.children.some((child) => child.type === token);
}
