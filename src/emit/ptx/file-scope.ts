// What kernels need to have declared before them: tables, strings, and the driver's own symbols.

import type { Elements } from "../../ir/array.ts";
import { type Listing, Writer } from "../../ir/listing.ts";
import type { Origin } from "../../ir/stmt.ts";
import type { Scalar, ScalarType } from "../../ir/type.ts";
import { commas, writeDoc } from "../syntax/doc.ts";
import { Namer } from "../syntax/namer.ts";
import { writeAsciiComment } from "./routine.ts";
import { FAIL_REQUIRE } from "./trap.ts";
import { literal, memorySuffix, VECTOR_BYTES } from "./types.ts";

const SYMBOLS = {
  vprintf: {
    why: "The driver's printf: a format, and its arguments in memory.",
    declaration:
      ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);",
  },
  launch_memory: {
    why: "Shared memory whose size the launch gives. A parameter says where each array starts in it.",
    declaration: `.extern .shared .align ${VECTOR_BYTES} .b8 launch_memory[];`,
  },
  fail_require: {
    why:
      "A failed require leaves its message in a note for the host, and traps. If the host has " +
      "cleared trap_on_failure, the kernel goes on, and host.c finds the require's flag set.",
    declaration: FAIL_REQUIRE,
  },
} as const;

export class FileScope {
  readonly #writer = new Writer();
  readonly #namer = new Namer();
  readonly #symbols = new Set<string>();
  readonly #tables = new Map<Elements, string>();
  readonly #strings = new Map<string, string>();

  get listing(): Listing {
    return this.#writer.listing;
  }

  symbol(name: keyof typeof SYMBOLS): string {
    if (!this.#symbols.has(name)) {
      this.#symbols.add(name);
      this.#writer.blank();
      writeAsciiComment(this.#writer, undefined, SYMBOLS[name].why);
      for (const line of SYMBOLS[name].declaration.split("\n")) {
        this.#writer.line(undefined, line);
      }
    }
    return name;
  }

  table(origin: Origin, name: string, type: ScalarType, contents: Elements): string {
    let identifier = this.#tables.get(contents);
    if (identifier === undefined) {
      identifier = `${this.#namer.declare(name)}_table`;
      this.#tables.set(contents, identifier);
      this.#writer.blank();
      this.#array(origin, identifier, type, contents.length > 0 ? [...contents] : [0]);
    }
    return identifier;
  }

  /** PTX has no string literals, so a comment shows the text. */
  string(origin: Origin, given: string): string {
    const text = given.replaceAll("\0", "");
    let identifier = this.#strings.get(text);
    if (identifier === undefined) {
      identifier = `string_${this.#strings.size}`;
      this.#strings.set(text, identifier);
      this.#writer.blank();
      writeAsciiComment(this.#writer, origin, JSON.stringify(text));
      this.#array(origin, identifier, "u8", [...new TextEncoder().encode(text), 0]);
    }
    return identifier;
  }

  #array(origin: Origin, identifier: string, type: ScalarType, values: readonly Scalar[]): void {
    const head = `.global .align ${VECTOR_BYTES} .${memorySuffix(type)} ${identifier}[${values.length}]`;
    const literals = values.map((value) => literal(type, value));
    writeDoc(this.#writer, origin, `${head} = {`, commas(literals), "};");
  }
}
