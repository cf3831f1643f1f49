// A JavaScript program under construction. Its text holds only numbers and names made here:
// anything else, users' names and messages included, is captured as a value.

export class Script {
  readonly #captured = new Map<unknown, string>();
  readonly #declarations: string[] = [];
  #lines: string[] = [];
  #nextId = 0;

  /** The number that ends the next new identifier. */
  get nextId(): number {
    return this.#nextId;
  }

  /** A new identifier. */
  name(prefix: string): string {
    return `${prefix}${this.#nextId++}`;
  }

  /** An identifier by which the program reaches an outside value. */
  capture(value: unknown): string {
    const name = this.#captured.get(value) ?? this.name("k");
    this.#captured.set(value, name);
    return name;
  }

  /** The text of a call to an outside function. */
  call(callee: (...args: never[]) => unknown, ...args: readonly string[]): string {
    return `${this.capture(callee)}(${args.join(", ")})`;
  }

  line(text: string): void {
    this.#lines.push(text);
  }

  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    body();
    this.line("}");
  }

  /** Returns the lines that `write` adds, instead of keeping them. */
  collect(write: () => void): string {
    const outer = this.#lines;
    this.#lines = [];
    write();
    const text = this.#lines.join("\n");
    this.#lines = outer;
    return text;
  }

  /** Adds a function at the top level, even from inside another, and returns its name. */
  declare(parameters: readonly string[], body: () => void, keyword = "function"): string {
    const name = this.name("f");
    const head = `${keyword} ${name}(${parameters.join(", ")})`;
    this.#declarations.push(this.collect(() => this.block(head, body)));
    return name;
  }

  /** Compiles the program, and returns the value of an expression in it. */
  instantiate<T>(result: string): T {
    const source = [
      '"use strict";',
      `const [${[...this.#captured.values()].join(", ")}] = captured;`,
      ...this.#declarations,
      `return ${result};`,
    ];
    return new Function("captured", source.join("\n"))([...this.#captured.keys()]);
  }
}
