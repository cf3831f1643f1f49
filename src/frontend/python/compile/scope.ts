// The variables of a module, a function call, a class body or a comprehension.

import type { PyValue } from "../runtime/values.ts";

export class Scope {
  /** The names that `global` and `nonlocal` send to another scope. */
  #shared: Map<string, Scope> | undefined;

  constructor(
    readonly kind: "builtins" | "module" | "function" | "class" | "comprehension",
    readonly parent: Scope | undefined,
    readonly variables = new Map<string, PyValue>(),
  ) {}

  /** The scope that functions made here close over. They do not see a class's attributes. */
  get enclosing(): Scope {
    return this.kind === "class" && this.parent !== undefined ? this.parent : this;
  }

  find(name: string): PyValue | undefined {
    const own = (this.#shared?.get(name) ?? this).variables.get(name);
    return own === undefined ? this.parent?.find(name) : own;
  }

  set(name: string, value: PyValue): void {
    (this.#shared?.get(name) ?? this).variables.set(name, value);
  }

  /** This scope and those around it, innermost first. */
  chain(): Scope[] {
    return [this, ...(this.parent?.chain() ?? [])];
  }

  share(name: string, owner: Scope): void {
    this.#shared ??= new Map();
    this.#shared.set(name, owner);
  }
}
