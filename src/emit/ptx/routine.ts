// The text of one kernel or function: its instructions, and the registers and labels that they
// name. Users' names are kept where they are free, and no two things get the same name.

import { type Listing, Writer } from "../../ir/listing.ts";
import type { Origin } from "../../ir/stmt.ts";
import type { ScalarType } from "../../ir/type.ts";
import { commas, writeDoc } from "../syntax/doc.ts";
import { Namer } from "../syntax/namer.ts";
import { writeComment } from "../syntax/text.ts";
import { type Operand, type RegisterType, registerType } from "./types.ts";

const TEMPORARIES: Readonly<Record<RegisterType, string>> = {
  pred: "%p",
  b32: "%r",
  b64: "%rd",
  f32: "%f",
  f64: "%fd",
};

/** The temporaries' names, and those of PTX's special registers. */
const TAKEN_REGISTER = new RegExp(
  [
    "^(p|rd?|fd?)\\d+$",
    "^n?(t|cta|lane|warp|sm|grid|cluster)id$",
    "^(clock(64|_hi)?|pm\\d(_64)?|envreg\\d+|globaltimer(_lo|_hi)?|\\w+_smem_size)$",
    "^(lanemask_|cluster_n?cta|reserved_smem_|is_explicit_cluster|current_graph_exec)",
  ].join("|"),
);

const OPCODE_WIDTH = 17;

/** ptxas refuses any other character than ASCII, even in a comment. */
export function writeAsciiComment(writer: Writer, origin: Origin | undefined, text: string): void {
  const ascii = text.replace(/[^\0-~]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
  writeComment(writer, origin, ascii);
}

export class Routine {
  /** Where the lines that are written next come from. */
  origin: Origin;
  readonly #start: Origin;
  readonly #arrays = new Writer();
  readonly #code = new Writer();
  readonly #namer = new Namer();
  readonly #labels = new Map<string, number>();
  readonly #named = new Map<RegisterType, Operand[]>();
  readonly #temporaries = new Map<RegisterType, number>();

  constructor(origin: Origin) {
    this.origin = origin;
    this.#start = origin;
  }

  /** An identifier that is unique here. With a suffix it is no keyword of PTX either. */
  name(hint: string): string {
    return this.#namer.declare(hint, this.origin.func?.name);
  }

  /** Declares the register for a name that `name` gave. */
  register(name: string, type: ScalarType): Operand {
    const register = TAKEN_REGISTER.test(name) ? `%${name}$` : `%${name}`;
    const others = this.#named.get(registerType(type)) ?? [];
    this.#named.set(registerType(type), others);
    others.push(register);
    return register;
  }

  temporary(type: ScalarType): Operand {
    const kind = registerType(type);
    const count = this.#temporaries.get(kind) ?? 0;
    this.#temporaries.set(kind, count + 1);
    return `${TEMPORARIES[kind]}${count}`;
  }

  /** Gives the array's identifier. */
  array(space: string, name: string, declaration: string, length: number): string {
    const identifier = `${name}_${space}`;
    const text = `.${space} ${declaration} ${identifier}[${Math.max(length, 1)}];`;
    this.#arrays.indented(() => this.#arrays.line(this.origin, text));
    return identifier;
  }

  newLabel(stem: string): string {
    const count = (this.#labels.get(stem) ?? 0) + 1;
    this.#labels.set(stem, count);
    return count === 1 ? `$${stem}` : `$${stem}$${count}`;
  }

  place(label: string): void {
    this.#code.line(this.origin, `${label}:`);
  }

  /** The opcode may start with a guard, such as `@%p0`. */
  emit(opcode: string, ...operands: readonly Operand[]): void {
    const text = `${opcode.padEnd(OPCODE_WIDTH)} ${operands.join(", ")}`.trimEnd();
    this.#code.indented(() => this.#code.line(this.origin, `${text};`));
  }

  comment(text: string): void {
    this.#code.indented(() => writeAsciiComment(this.#code, this.origin, text));
  }

  blank(): void {
    this.#code.blank();
  }

  /** The braces, and all between them. */
  get body(): Listing {
    const top = new Writer();
    top.line(this.#start, "{");
    top.indented(() => {
      for (const [type, registers] of this.#named) {
        writeDoc(top, this.#start, `.reg .${type} `, commas(registers), ";");
      }
      for (const [type, count] of this.#temporaries) {
        top.line(this.#start, `.reg .${type} ${TEMPORARIES[type]}<${count}>;`);
      }
    });
    return [
      ...top.listing,
      ...this.#arrays.listing,
      { text: "", origin: undefined },
      ...this.#code.listing,
      { text: "}", origin: this.#start },
    ];
  }
}
