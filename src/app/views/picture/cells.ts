// Sets of a picture's elements, and the SVG paths that mark them, in the array's coordinates.

import { locatorOf } from "../../../driver/data/axes.ts";
import type { ArrayDim } from "../../../ir/array.ts";
import { boxOf, pointOf } from "./sheet.ts";
import type { Point, Rect } from "./viewport.ts";

export function rectPath({ left, top, width, height }: Rect): string {
  return `M${left} ${top}h${width}v${height}h${-width}z`;
}

/** The lines between all rows and all columns. */
export function gridPath({ left, top, width, height }: Rect): string {
  const columns = Array.from({ length: width }, (_, x) => `M${left + x} ${top}v${height}`);
  const rows = Array.from({ length: height }, (_, y) => `M${left} ${top + y}h${width}`);
  return [...columns, ...rows].join("");
}

/** The lines between neighbours that belong to different owners. */
export function bordersPath(box: Rect, ownerAt: (point: Point) => number): string {
  const lines: string[] = [];
  for (let y = box.top; y < box.top + box.height; y++) {
    for (let x = box.left; x < box.left + box.width; x++) {
      const owner = ownerAt({ x, y });
      if (x > box.left && ownerAt({ x: x - 1, y }) !== owner) {
        lines.push(`M${x} ${y}v1`);
      }
      if (y > box.top && ownerAt({ x, y: y - 1 }) !== owner) {
        lines.push(`M${x} ${y}h1`);
      }
    }
  }
  return lines.join("");
}

/** Elements of all slices fall on the same picture. Offsets outside the array are left out. */
export class Cells {
  readonly #box: Rect;
  /** A row has a spare place at its end, so that the next row's start is no neighbour. */
  readonly #pitch: number;
  readonly #keys: ReadonlySet<number>;

  constructor(dims: readonly ArrayDim[], offsets: Iterable<number>) {
    const locate = locatorOf(dims);
    this.#box = boxOf(dims);
    this.#pitch = this.#box.width + 1;
    const keys: number[] = [];
    for (const offset of offsets) {
      const coordinates = locate(offset);
      if (coordinates) {
        const { x, y } = pointOf(dims, coordinates);
        keys.push((y - this.#box.top) * this.#pitch + x - this.#box.left);
      }
    }
    this.#keys = new Set(Float64Array.from(keys).sort());
  }

  /** Undefined if there are none. */
  get bounds(): Rect | undefined {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const key of this.#keys) {
      const { x, y } = this.#pointAt(key);
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, y + 1)];
    }
    return left < right ? { left, top, width: right - left, height: bottom - top } : undefined;
  }

  /** One rectangle for each run of a row. */
  get area(): string {
    const starts = [...this.#keys].filter((key) => !this.#keys.has(key - 1));
    const runs = starts.map((start) => {
      let width = 1;
      while (this.#keys.has(start + width)) {
        width++;
      }
      const { x, y } = this.#pointAt(start);
      return rectPath({ left: x, top: y, width, height: 1 });
    });
    return runs.join("");
  }

  /** All the rest of the picture, for the even-odd rule. */
  get surroundings(): string {
    return rectPath(this.#box) + this.area;
  }

  get outline(): string {
    const sides = [...this.#keys].map((key) => {
      const { x, y } = this.#pointAt(key);
      const side = (step: number, line: string): string => (this.#keys.has(key + step) ? "" : line);
      return (
        side(-1, `M${x} ${y}v1`) +
        side(1, `M${x + 1} ${y}v1`) +
        side(-this.#pitch, `M${x} ${y}h1`) +
        side(this.#pitch, `M${x} ${y + 1}h1`)
      );
    });
    return sides.join("");
  }

  /** Lines of no length, which round caps make into dots. */
  get dots(): string {
    const points = [...this.#keys].map((key) => this.#pointAt(key));
    return points.map(({ x, y }) => `M${x + 0.5} ${y + 0.5}h0`).join("");
  }

  #pointAt(key: number): Point {
    return {
      x: this.#box.left + (key % this.#pitch),
      y: this.#box.top + Math.floor(key / this.#pitch),
    };
  }
}
