// Sparse storage over all int32 coordinates: small dense pages, found through a direct-mapped cache.
// A Func's pages lie end to end in arrays that grow, so a cell is one index, which never changes.

import { nth } from "../../ir/assert.ts";
import type { Script } from "../../javascript/script.ts";
import type { Meter } from "./budget.ts";

/** The values of one element of a Tuple. */
export interface Column {
  readonly bytesPerCell: number;
  /** Returns an array of this many cells, which begins with those that it returned before. */
  resize(length: number): unknown;
}

/** By rank, the base 2 logarithms of a page's extents. Further dimensions have an extent of 1. */
const PAGE_SHAPES: readonly (readonly number[])[] = [[], [8], [4, 4], [3, 3, 2], [3, 3, 1, 1]];
const CACHE_SLOTS = 2048;
const EMPTY = -1;

function shapeOf(rank: number): readonly number[] {
  return nth(PAGE_SHAPES, Math.min(rank, PAGE_SHAPES.length - 1));
}

function bitsBelow(rank: number, dimension: number): number {
  return shapeOf(rank)
    .slice(0, dimension)
    .reduce((sum, bits) => sum + bits, 0);
}

/** Generated code reads the public fields. */
class Pages {
  /** Each slot holds the index of a page's first cell, and then its coordinates, in pages. */
  readonly cache: Int32Array;
  isSet = new Uint8Array(0);
  columns: readonly unknown[] = [];
  readonly #starts = new Map<string, number>();
  readonly #pageLength: number;
  readonly #columns: readonly Column[];
  readonly #meter: Meter;

  constructor(rank: number, columns: readonly Column[], meter: Meter) {
    this.cache = new Int32Array(CACHE_SLOTS * (rank + 1)).fill(EMPTY);
    this.#pageLength = 2 ** bitsBelow(rank, rank);
    this.#columns = columns;
    this.#meter = meter;
  }

  fillSlot(slot: number, key: readonly number[]): void {
    const text = key.join();
    this.cache[slot] = this.#starts.get(text) ?? this.#addPage(text);
    this.cache.set(key, slot + 1);
  }

  #addPage(text: string): number {
    const start = this.#starts.size * this.#pageLength;
    if (start === this.isSet.length) {
      this.#grow(Math.max(start, this.#pageLength));
    }
    this.#starts.set(text, start);
    return start;
  }

  #grow(more: number): void {
    const bytesPerCell = this.#columns.reduce((sum, column) => sum + column.bytesPerCell, 1);
    this.#meter.spendBytes(more * bytesPerCell);
    const isSet = new Uint8Array(this.isSet.length + more);
    isSet.set(this.isSet);
    this.isSet = isSet;
    this.columns = this.#columns.map((column) => column.resize(isSet.length));
  }
}

export interface Storage {
  /** The identifier of an object with the arrays `isSet` and `columns[element]`. */
  readonly pages: string;
  /** Writes code that finds the cell at some coordinates, and gives the identifier of its index. */
  locate(coordinates: readonly string[]): string;
}

export class StorageWriter {
  readonly #script: Script;
  readonly #meter: Meter;
  /** By rank. Sharing them between Funcs leaves the engine few functions to optimise. */
  readonly #locators = new Map<number, string>();

  constructor(script: Script, meter: Meter) {
    this.#script = script;
    this.#meter = meter;
  }

  declare(rank: number, columns: readonly Column[]): Storage {
    const script = this.#script;
    const pages = script.capture(new Pages(rank, columns, this.#meter));
    const locator = this.#locators.get(rank) ?? this.#declareLocator(rank);
    this.#locators.set(rank, locator);
    return {
      pages,
      locate(coordinates) {
        const index = script.name("index");
        script.line(`const ${index} = ${locator}(${[pages, ...coordinates]});`);
        return index;
      },
    };
  }

  #declareLocator(rank: number): string {
    const script = this.#script;
    const shape = shapeOf(rank);
    const at = Array.from({ length: rank }, () => script.name("v"));
    const key = at.map((part, dimension) => `(${part} >> ${shape[dimension] ?? 0})`);
    const hash = key.reduceRight((sum, part) => `Math.imul(${sum}, 43) + ${part}`, "0");
    const misses = key.map((part, dimension) => `cache[slot + ${dimension + 1}] !== ${part}`);
    const offsets = shape.map(
      (bits, dimension) => `(${at[dimension]} & ${2 ** bits - 1}) << ${bitsBelow(rank, dimension)}`,
    );
    return script.declare(["pages", ...at], () => {
      script.line(`const slot = ((${hash}) & ${CACHE_SLOTS - 1}) * ${rank + 1};`);
      script.line("const { cache } = pages;");
      script.block(`if (${[`cache[slot] === ${EMPTY}`, ...misses].join(" || ")})`, () => {
        script.line(`pages.fillSlot(slot, [${key}]);`);
      });
      script.line(`return ${["cache[slot]", ...offsets].join(" | ")};`);
    });
  }
}
