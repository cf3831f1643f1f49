// Loads and stores, in each state space. A vector goes in pieces of up to 16 bytes. PTX needs such a
// piece to be aligned: where that is not proven, a test picks it or its single elements.

import { remainderOf } from "../../ir/algebra/residue.ts";
import { defined, nth } from "../../ir/assert.ts";
import { add, and, cast, eq } from "../../ir/build.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import { bitsOf, bytesOf, type ScalarType } from "../../ir/type.ts";
import { storedType } from "../syntax/dialect.ts";
import { Addresses, flatIndex } from "./addresses.ts";
import type { Routine } from "./routine.ts";
import { memorySuffix, type Operand, VECTOR_BYTES, valueSuffix } from "./types.ts";
import type { Values } from "./values.ts";

const WORD_BYTES = 4;

export interface Region {
  readonly space: "global" | "shared" | "local";
  /** The address of element 0, which is a multiple of VECTOR_BYTES. */
  readonly start: Expr;
  /** Empty for flat memory. */
  readonly extents: readonly number[];
  /** No thread writes it while the kernel runs, so it may go through the read-only cache. */
  readonly isConstant: boolean;
}

/** An array in registers. Its indices are all constants. */
interface RegisterTile {
  readonly space: "registers";
  readonly registers: readonly Operand[];
  readonly extents: readonly number[];
}

/** A Load or a Store, whose indices load nothing themselves. */
export interface Access {
  readonly buffer: Buffer;
  readonly indices: readonly Expr[];
  readonly isAligned?: boolean;
}

/** Consecutive elements, with their registers. */
interface Run {
  readonly region: Region;
  readonly type: ScalarType;
  readonly index: Expr;
  readonly isAligned: boolean;
  readonly registers: readonly Operand[];
}

function braced(registers: readonly Operand[]): Operand {
  return registers.length === 1 ? nth(registers, 0) : `{${registers.join(", ")}}`;
}

function shapeOf(registers: readonly Operand[], type: ScalarType): string {
  return `${registers.length === 1 ? "" : `v${registers.length}.`}${memorySuffix(type)}`;
}

function loadOpcode({ space, isConstant }: Region): string {
  return `ld.${space}${isConstant ? ".nc" : ""}`;
}

/** Cuts a run into the longest pieces that one instruction can move. */
function piecesOf(run: Run): Run[] {
  const size = bytesOf(run.type);
  const pieces: Run[] = [];
  for (let lane = 0; lane < run.registers.length; ) {
    const most = Math.min(run.registers.length - lane, VECTOR_BYTES / size);
    const whole = 2 ** Math.floor(Math.log2(most));
    const count = whole * size < WORD_BYTES ? 1 : whole;
    const registers = run.registers.slice(lane, lane + count);
    pieces.push({ ...run, index: lane === 0 ? run.index : add(run.index, lane), registers });
    lane += count;
  }
  return pieces;
}

export class Memory {
  readonly addresses = new Addresses();
  readonly #routine: Routine;
  readonly #values: Values;
  readonly #places = new Map<Buffer, Region | RegisterTile>();

  constructor(routine: Routine, values: Values) {
    this.#routine = routine;
    this.#values = values;
  }

  place(buffer: Buffer, place: Region | RegisterTile): void {
    this.#places.set(buffer, place);
  }

  placeOf(buffer: Buffer): Region | RegisterTile {
    return defined(this.#places.get(buffer), `the buffer ${buffer.name}`);
  }

  /** The value of each lane. Those from memory arrive in `targets`, if there are any. */
  load(
    { buffer, indices, isAligned = false }: Access,
    lanes: number,
    targets?: readonly Operand[],
  ): Expr[] {
    const place = this.placeOf(buffer);
    const index = flatIndex(indices, place.extents);
    if (place.space === "registers") {
      const registers = this.#registersAt(place, index, lanes);
      return registers.map((register) => this.#values.contentsOf(register, buffer.type));
    }
    const type = storedType(buffer.type);
    const registers =
      targets && type === buffer.type
        ? targets
        : Array.from({ length: lanes }, () => this.#routine.temporary(type));
    for (const piece of piecesOf({ region: place, type, index, isAligned, registers })) {
      this.#move(piece, this.#loadWhole, (guard, register, address) =>
        this.#routine.emit(`${guard}${loadOpcode(place)}.${memorySuffix(type)}`, register, address),
      );
    }
    return registers.map((register) => cast(buffer.type, this.#values.contentsOf(register, type)));
  }

  store({ buffer, indices, isAligned = false }: Access, lanes: readonly Expr[]): void {
    const place = this.placeOf(buffer);
    const index = flatIndex(indices, place.extents);
    if (place.space === "registers") {
      this.#assign(this.#registersAt(place, index, lanes.length), lanes);
      return;
    }
    const type = storedType(buffer.type);
    const registers = lanes.map((lane) => this.#values.register(cast(type, lane)));
    for (const piece of piecesOf({ region: place, type, index, isAligned, registers })) {
      this.#move(piece, this.#storeWhole, (guard, register, address) =>
        this.#routine.emit(`${guard}st.${place.space}.${memorySuffix(type)}`, address, register),
      );
    }
  }

  /** As an instruction takes it, in brackets. */
  address(region: Region, type: ScalarType, index: Expr, lane = 0): Operand {
    const { base, offset } = this.addresses.of(region.start, index, bytesOf(type));
    const total = offset + lane * bytesOf(type);
    return `[${this.#values.register(base)}${total === 0 ? "" : `+${total}`}]`;
  }

  /** An index outside the tile stands in code that never runs, where any register will do. */
  #registersAt({ registers }: RegisterTile, index: Expr, lanes: number): Operand[] {
    const first = this.#values.facts.rangeOf(index).low;
    return Array.from({ length: lanes }, (_, lane) => registers[first + lane] ?? nth(registers, 0));
  }

  #assign(targets: readonly Operand[], lanes: readonly Expr[]): void {
    const values = this.#values;
    const isCrossed = targets.some((target, index) =>
      lanes.slice(index + 1).some((later) => values.reads(later, target)),
    );
    const copied = (lane: Expr): Expr => {
      const copy = this.#routine.temporary(lane.type);
      values.assign(copy, lane);
      return values.contentsOf(copy, lane.type);
    };
    for (const [index, lane] of (isCrossed ? lanes.map(copied) : lanes).entries()) {
      values.assign(nth(targets, index), lane);
    }
  }

  /** True or false if that is certain, and otherwise the predicate that tells. */
  #alignment({ region, type, index, registers }: Run): boolean | Operand {
    const remainder = remainderOf(this.#values.facts.residueOf(index), registers.length);
    if (remainder !== undefined) {
      return remainder === 0;
    }
    const { base, offset } = this.addresses.of(region.start, index, bytesOf(type));
    const mask = registers.length * bytesOf(type) - 1;
    return this.#values.operand(eq(and(cast("u32", base), mask), -offset & mask));
  }

  #move(
    piece: Run,
    whole: (guard: string, piece: Run, address: Operand) => void,
    single: (guard: string, register: Operand, address: Operand) => void,
  ): void {
    const { region, type, index, registers } = piece;
    const aligned = registers.length > 1 && (piece.isAligned || this.#alignment(piece));
    if (aligned !== false) {
      whole(aligned === true ? "" : `@${aligned} `, piece, this.address(region, type, index));
    }
    if (aligned !== true) {
      for (const [lane, register] of registers.entries()) {
        const address = this.address(region, type, index, lane);
        single(aligned === false ? "" : `@!${aligned} `, register, address);
      }
    }
  }

  /** Narrow elements travel packed into words. */
  #wordsFor({ type, registers }: Run): Operand[] {
    const length = (registers.length * bytesOf(type)) / WORD_BYTES;
    return Array.from({ length }, () => this.#routine.temporary("u32"));
  }

  readonly #loadWhole = (guard: string, piece: Run, address: Operand): void => {
    const { region, type, registers } = piece;
    const opcode = guard + loadOpcode(region);
    if (bytesOf(type) >= WORD_BYTES) {
      this.#routine.emit(`${opcode}.${shapeOf(registers, type)}`, braced(registers), address);
      return;
    }
    const words = this.#wordsFor(piece);
    this.#routine.emit(`${opcode}.${shapeOf(words, "u32")}`, braced(words), address);
    for (const [lane, register] of registers.entries()) {
      const bit = lane * bitsOf(type);
      const field = [nth(words, bit >> 5), `${bit & 31}`, `${bitsOf(type)}`];
      this.#routine.emit(`${guard}bfe.${valueSuffix(type)}`, register, ...field);
    }
  };

  readonly #storeWhole = (guard: string, piece: Run, address: Operand): void => {
    const { region, type, registers } = piece;
    const opcode = `${guard}st.${region.space}`;
    if (bytesOf(type) >= WORD_BYTES) {
      this.#routine.emit(`${opcode}.${shapeOf(registers, type)}`, address, braced(registers));
      return;
    }
    const words = this.#wordsFor(piece);
    for (const [lane, register] of registers.entries()) {
      const bit = lane * bitsOf(type);
      const word = nth(words, bit >> 5);
      if (bit % 32 === 0) {
        this.#routine.emit("mov.b32", word, register);
      } else {
        this.#routine.emit("bfi.b32", word, register, word, `${bit & 31}`, `${bitsOf(type)}`);
      }
    }
    this.#routine.emit(`${opcode}.${shapeOf(words, "u32")}`, address, braced(words));
  };
}
