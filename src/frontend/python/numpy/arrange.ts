// NumPy's functions that make an array by rearranging others, or from its own coordinates.

import { wrap } from "../../../ir/arithmetic.ts";
import { nth } from "../../../ir/assert.ts";
import type { ScalarType } from "../../../ir/type.ts";
import { raise, unsupported } from "../runtime/errors.ts";
import { call, type Natives } from "../runtime/functions.ts";
import { toArray, toPosition } from "../runtime/iteration.ts";
import { toCount, toStr } from "../runtime/operators.ts";
import { PyTuple } from "../runtime/sequences.ts";
import type { PyValue, Site } from "../runtime/values.ts";
import { type Axis, NumpyArray } from "./array.ts";
import { asArray, promote, stack, toDtype, toShape } from "./convert.ts";

const UNIT: Axis = { extent: 1, stride: 0 };

function slab(array: NumpyArray, axis: number, start: number, extent: number): NumpyArray {
  const { stride } = nth(array.axes, axis);
  return array.view(array.axes.with(axis, { extent, stride }), array.offset + start * stride);
}

/** Slice `index` of the result is slice `source(index)` of the array, or else the filler. */
function gather(
  array: NumpyArray,
  axis: number,
  extent: number,
  source: (index: number) => number | undefined,
  site: Site,
  filler: PyValue = 0n,
): NumpyArray {
  const result = NumpyArray.zeros(array.type, array.shape.with(axis, extent), site);
  for (let index = 0; index < extent; index++) {
    const from = source(index);
    slab(result, axis, index, 1).assign(
      from === undefined ? filler : slab(array, axis, from, 1),
      site,
    );
  }
  return result;
}

function concatenate(parts: readonly NumpyArray[], given: PyValue, site: Site): NumpyArray {
  const [first = raise(site, "ValueError", "There are no arrays to join.")] = parts;
  const axis = toPosition(given, first.axes.length, site);
  const across = ({ shape }: NumpyArray): string => shape.toSpliced(axis, 1, 0).join();
  if (parts.some((part) => across(part) !== across(first))) {
    raise(site, "ValueError", "Arrays to be joined must agree in every other axis.");
  }
  const extent = parts.reduce((sum, { shape }) => sum + nth(shape, axis), 0);
  const type = parts.map((part) => part.type).reduce(promote);
  const result = NumpyArray.zeros(type, first.shape.with(axis, extent), site);
  let start = 0;
  for (const part of parts) {
    slab(result, axis, start, nth(part.shape, axis)).assign(part, site);
    start += nth(part.shape, axis);
  }
  return result;
}

function withRank(array: NumpyArray, rank: number): NumpyArray {
  return array.axes.length < rank ? withRank(array.view([UNIT, ...array.axes]), rank) : array;
}

function arraysIn(arrays: PyValue, rank: number, site: Site): NumpyArray[] {
  return toArray(arrays, site).map((array) => withRank(asArray(array, site), rank));
}

function modulo(index: number, extent: number): number {
  return ((index % extent) + extent) % extent;
}

type Border = (index: number, extent: number) => number | undefined;

const BORDERS: ReadonlyMap<string, Border> = new Map<string, Border>([
  ["constant", (index, extent) => (index >= 0 && index < extent ? index : undefined)],
  ["edge", (index, extent) => Math.min(Math.max(index, 0), extent - 1)],
  ["wrap", modulo],
  ["reflect", (index, extent) => mirror(index, 2 * extent - 2 || 1, 0)],
  ["symmetric", (index, extent) => mirror(index, 2 * extent, 1)],
]);

/** `repeated` is 1 if the element at an edge comes twice. */
function mirror(index: number, period: number, repeated: number): number {
  const phase = modulo(index, period);
  return Math.min(phase, period - repeated - phase);
}

function pad(site: Site, a: PyValue, width: PyValue, mode: PyValue, filler: PyValue): NumpyArray {
  const name = toStr(mode ?? "constant", site);
  const border = BORDERS.get(name) ?? unsupported(site, `The padding mode ${name}`);
  const given = asArray(a, site);
  const widths = asArray(width, site).broadcast([given.axes.length, 2], site);
  return given.shape.reduce((array, extent, axis) => {
    const [before, after] = [Number(widths.at(2 * axis)), Number(widths.at(2 * axis + 1))];
    if (before < 0 || after < 0 || (extent === 0 && name !== "constant")) {
      raise(site, "ValueError", "pad needs widths of at least 0, and elements to repeat.");
    }
    const source = (index: number): number | undefined => border(index - before, extent);
    return gather(array, axis, before + extent + after, source, site, filler ?? 0n);
  }, given);
}

/** Spreads each vector along its own axis, over the shape that all of them make. */
function grids(vectors: readonly NumpyArray[], site: Site): NumpyArray[] {
  const shape = vectors.map((vector) => vector.size(site));
  return vectors.map((vector, axis) =>
    vector
      .view(shape.map(() => UNIT).with(axis, nth(vector.axes, 0)))
      .broadcast(shape, site)
      .converted(vector.type, site),
  );
}

function coordinates(shape: PyValue, type: ScalarType, site: Site): NumpyArray[] {
  const count = (extent: number): NumpyArray =>
    NumpyArray.filled(type, [extent], (index) => wrap(type, index), site);
  return grids(toShape(shape, site).map(count), site);
}

function swapAxes(array: NumpyArray, a: number, b: number): NumpyArray {
  return array.view(array.axes.with(a, nth(array.axes, b)).with(b, nth(array.axes, a)));
}

function flip(array: NumpyArray, axis: number): NumpyArray {
  const { extent, stride } = nth(array.axes, axis);
  const offset = array.offset + Math.max(0, extent - 1) * stride;
  return array.view(array.axes.with(axis, { extent, stride: -stride }), offset);
}

/** An array and one of its axes. With no axis, NumPy works on the elements in a row. */
function along(a: PyValue, axis: PyValue, site: Site): [NumpyArray, number, number] {
  const given = asArray(a, site);
  const copy = axis === null ? given.converted(given.type, site) : undefined;
  const array = copy?.view([{ extent: copy.elements.length, stride: 1 }]) ?? given;
  const position = toPosition(axis ?? 0n, array.axes.length, site);
  return [array, position, nth(array.shape, position)];
}

/** These are methods of an array too. */
export const VIEWS: Natives = {
  "swapaxes(a, axis1, axis2)": (site, a, first, second) => {
    const array = asArray(a, site);
    const rank = array.axes.length;
    return swapAxes(array, toPosition(first, rank, site), toPosition(second, rank, site));
  },
  "squeeze(a)": (site, a) => {
    const array = asArray(a, site);
    return array.view(array.axes.filter(({ extent }) => extent !== 1));
  },
};

export const ARRANGEMENTS: Natives = {
  "concatenate(arrays, axis?)": (site, arrays, axis) =>
    concatenate(arraysIn(arrays, 0, site), axis ?? 0n, site),
  "vstack(arrays)": (site, arrays) => concatenate(arraysIn(arrays, 2, site), 0n, site),
  "hstack(arrays)": (site, arrays) => {
    const parts = arraysIn(arrays, 1, site);
    return concatenate(parts, parts[0]?.axes.length === 1 ? 0n : 1n, site);
  },
  "dstack(arrays)": (site, arrays) => {
    const deepen = (array: NumpyArray): NumpyArray =>
      array.axes.length === 2 ? array.view([...array.axes, UNIT]) : array;
    return concatenate(arraysIn(arrays, 2, site).map(deepen), 2n, site);
  },
  "pad(array, pad_width, mode?, *, constant_values?)": pad,
  "tile(a, reps)": (site, a, reps) => {
    const counts = toShape(reps, site);
    const given = withRank(asArray(a, site), counts.length);
    return given.shape.reduce((array, extent, axis) => {
      const count = counts.at(axis - given.axes.length) ?? 1;
      return gather(array, axis, count * extent, (index) => index % extent, site);
    }, given);
  },
  "repeat(a, repeats, axis?)": (site, a, repeats, axis) => {
    const [array, position, extent] = along(a, axis, site);
    const count = toCount(repeats, site);
    return gather(array, position, count * extent, (index) => Math.floor(index / count), site);
  },
  "roll(a, shift, axis?)": (site, a, shift, axis) => {
    const [array, position, extent] = along(a, axis, site);
    const distance = toCount(shift, site);
    const rolled = gather(
      array,
      position,
      extent,
      (index) => modulo(index - distance, extent),
      site,
    );
    const { type, shape } = asArray(a, site);
    return NumpyArray.filled(type, shape, (index) => rolled.at(index), site);
  },
  "flip(a, axis?)": (site, a, axis) => {
    const array = asArray(a, site);
    const axes =
      axis === null ? [...array.axes.keys()] : [toPosition(axis, array.axes.length, site)];
    return axes.reduce(flip, array);
  },
  "moveaxis(a, source, destination)": (site, a, source, destination) => {
    const array = asArray(a, site);
    const from = toPosition(source, array.axes.length, site);
    const to = toPosition(destination, array.axes.length, site);
    return array.view(array.axes.toSpliced(from, 1).toSpliced(to, 0, nth(array.axes, from)));
  },
  "expand_dims(a, axis)": (site, a, axis) => {
    const array = asArray(a, site);
    return array.view(array.axes.toSpliced(toPosition(axis, array.axes.length + 1, site), 0, UNIT));
  },
  "broadcast_to(array, shape)": (site, a, shape) =>
    asArray(a, site).broadcast(toShape(shape, site), site),
  "meshgrid(*vectors, indexing?)": (site, vectors, indexing) => {
    const all = grids(
      toArray(vectors, site).map((vector) => along(vector, null, site)[0]),
      site,
    );
    const isSwapped = indexing !== "ij" && all.length > 1;
    return new PyTuple(
      isSwapped ? all.map((grid) => swapAxes(grid, 0, 1).converted(grid.type, site)) : all,
    );
  },
  "indices(dimensions, dtype?)": (site, shape, dtype) =>
    stack(coordinates(shape, toDtype(dtype, site) ?? "i64", site), site),
  "fromfunction(function, shape, *, dtype?)": (site, make, shape, dtype) =>
    call(make, coordinates(shape, toDtype(dtype, site) ?? "f64", site), site),
};
