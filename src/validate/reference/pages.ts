// Sparse storage over all int32 coordinates: small dense pages, found through a direct-mapped cache.

import { nth } from "../../ir/assert.ts";
import type { Script } from "../../javascript/script.ts";
import type { Meter } from "./budget.ts";

/** The values of one element of a Tuple on one page. */
export interface Column {
  readonly cells: unknown;
  readonly bytes: number;
}

interface Page {
  /** Its coordinates, counted in pages. */
  readonly key: readonly number[];
  readonly isSet: Uint8Array;
  readonly columns: readonly unknown[];
}

/** The identifiers of a page and of an index into it. */
export interface Cell {
  readonly page: string;
  readonly index: string;
}

/** Writes code that finds the cell at some coordinates. */
export type Locator = (coordinates: readonly string[]) => Cell;

/** By rank, the base 2 logarithms of a page's extents. Further dimensions have an extent of 1. */
const PAGE_SHAPES: readonly (readonly number[])[] = [[], [8], [5, 4], [4, 3, 2], [3, 3, 2, 1]];
const CACHE_SLOTS = 1024;

function pageFinder(
  length: number,
  newColumns: (length: number) => Column[],
  meter: Meter,
): (key: readonly number[]) => Page {
  const pages = new Map<string, Page>();
  return (key) => {
    const text = key.join();
    const known = pages.get(text);
    if (known !== undefined) {
      return known;
    }
    const columns = newColumns(length);
    meter.spendBytes(columns.reduce((sum, column) => sum + column.bytes, length));
    const page = { key, isSet: new Uint8Array(length), columns: columns.map(({ cells }) => cells) };
    pages.set(text, page);
    return page;
  };
}

export function declarePages(
  script: Script,
  rank: number,
  newColumns: (length: number) => Column[],
  meter: Meter,
): Locator {
  const shape = nth(PAGE_SHAPES, Math.min(rank, PAGE_SHAPES.length - 1));
  const bitsBelow = (dimension: number): number =>
    shape.slice(0, dimension).reduce((sum, bits) => sum + bits, 0);
  const find = pageFinder(2 ** bitsBelow(rank), newColumns, meter);
  const cache = script.capture(new Array(CACHE_SLOTS).fill(undefined));

  const key = Array.from({ length: rank }, () => script.name("key"));
  const lookUp = script.declare(key, () => {
    const hash = key.reduceRight((sum, part) => `Math.imul(${sum}, 67) + ${part}`, "0");
    const matches = key.map((part, dimension) => `page.key[${dimension}] === ${part}`);
    script.line(`const slot = (${hash}) & ${CACHE_SLOTS - 1};`);
    script.line(`const page = ${cache}[slot];`);
    script.line(`if (${["page !== undefined", ...matches].join(" && ")}) return page;`);
    script.line(`return ${cache}[slot] = ${script.call(find, `[${key.join(", ")}]`)};`);
  });

  return (coordinates) => {
    const page = script.name("page");
    const index = script.name("index");
    const highParts = coordinates.map((part, dimension) => `${part} >> ${shape[dimension] ?? 0}`);
    const lowParts = shape.map(
      (bits, dimension) =>
        `(${coordinates[dimension]} & ${2 ** bits - 1}) << ${bitsBelow(dimension)}`,
    );
    script.line(`const ${page} = ${lookUp}(${highParts.join(", ")});`);
    script.line(`const ${index} = ${["0", ...lowParts].join(" | ")};`);
    return { page, index };
  };
}
