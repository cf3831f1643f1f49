// Generated text whose every line remembers where it came from.

import type { Origin } from "./stmt.ts";

export interface Line {
  readonly text: string;
  readonly origin: Origin | undefined;
}

export type Listing = readonly Line[];

export function listingText(listing: Listing): string {
  return [...listing.map((line) => line.text), ""].join("\n");
}

/** Owns indentation, and records each line's origin. */
export class Writer {
  readonly #lines: Line[] = [];
  #indentation = "";

  get listing(): Listing {
    return this.#lines;
  }

  /** The width of the current indentation. */
  get margin(): number {
    return this.#indentation.length;
  }

  line(origin: Origin | undefined, text: string): void {
    this.#lines.push({ text: this.#indentation + text, origin });
  }

  /** Starts a paragraph, unless one has just started. */
  blank(): void {
    const last = this.#lines.at(-1)?.text ?? "";
    if (last !== "" && last[last.length - 1] !== "{") {
      this.#lines.push({ text: "", origin: undefined });
    }
  }

  indented(body: () => void): void {
    const outer = this.#indentation;
    this.#indentation = " ".repeat(outer.length + 2);
    body();
    this.#indentation = outer;
  }

  block(origin: Origin | undefined, head: string, body: () => void): void {
    this.line(origin, `${head} {`);
    this.indented(body);
    this.line(origin, "}");
  }
}
