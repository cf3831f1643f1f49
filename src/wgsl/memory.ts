// Loads and stores at a location.

import { assert, nth } from "../ir/assert.ts";
import { bitsOf, bytesOf, isBig, type ScalarType } from "../ir/type.ts";
import { type Space, sizeOf, type Type } from "../opencl/types.ts";
import { type Body, bare, type Code, call, literalValue } from "./code.ts";
import { fromWord, leavesOf, literal, toWord, uint, valueLeaves } from "./scalars.ts";
import type { Scope } from "./scope.ts";
import type { Bytes, Location, Slots } from "./storage.ts";

/** `base + index * stride`, in u32. */
function addScaled(body: Body, base: Code, index: Code, stride: number): Code {
  const [start, count] = [literalValue(base), literalValue(index)];
  if (count !== undefined) {
    const distance = Math.imul(count, stride);
    if (start !== undefined) {
      return uint(start + distance);
    }
    return distance === 0 ? base : `(${bare(base)} + ${uint(distance)})`;
  }
  const scaled = stride === 1 ? index : body.infix(index, "*", uint(stride));
  return start === 0 ? scaled : body.infix(base, "+", scaled);
}

/** The location `index` objects further on, each of which is a whole number of leaves. */
export function advance(body: Body, from: Location, index: Code, bytes: number): Slots | Bytes {
  assert(from.kind !== "registers", "registers have no neighbours");
  return from.kind === "bytes"
    ? { ...from, address: addScaled(body, from.address, index, bytes) }
    : { ...from, index: addScaled(body, from.index, index, bytes / bytesOf(from.scalar)) };
}

/** The location a fixed number of bytes further on. */
export function displace(body: Body, from: Location, bytes: number): Slots | Bytes {
  const unit = from.kind === "slots" ? bytesOf(from.scalar) : 1;
  return advance(body, from, uint(bytes / unit), unit);
}

/** The same location, whatever is stored from now on. */
export function pin(body: Body, location: Location): Location {
  if (location.kind === "registers") {
    return location;
  }
  return location.kind === "bytes"
    ? { ...location, address: body.freeze(location.address) }
    : { ...location, index: body.freeze(location.index) };
}

/** The suffix of the functions that access a space. */
function spaceName(space: Space): string {
  return space === "constant" ? "global" : space;
}

/** A location for each leaf. */
function leafLocations(body: Body, location: Location, type: Type): Location[] {
  if (location.kind === "registers") {
    return location.leaves.map((leaf) => ({ kind: "registers", leaves: [leaf] }));
  }
  const { scalar, count } = valueLeaves(type);
  const start = count > 1 ? pin(body, location) : location;
  return Array.from({ length: count }, (_, n) => displace(body, start, n * bytesOf(scalar)));
}

/** Text that can be read or assigned to. */
function reference(body: Body, location: Exclude<Location, Bytes>): Code {
  if (location.kind === "registers") {
    return nth(location.leaves, 0);
  }
  // WGSL rejects a literal index that is out of bounds, even in code that never runs.
  const isStray = (literalValue(location.index) ?? 0) >= location.length;
  return `${location.array}[${bare(isStray ? body.let(location.index) : location.index)}]`;
}

export function load({ body }: Scope, location: Location, type: Type): Code[] {
  const { scalar } = leavesOf(type);
  return leafLocations(body, location, type).map((leaf) => {
    if (leaf.kind !== "bytes") {
      return reference(body, leaf);
    }
    const space = spaceName(leaf.space);
    if (isBig(scalar)) {
      return call(`load_pair_${space}`, leaf.address);
    }
    const name = bitsOf(scalar) < 32 ? "load_part" : "load";
    return fromWord(body, scalar, call(`${name}_${space}`, leaf.address));
  });
}

/** `lanes` says which leaves the values go to. One beyond the type is the padding of a vector of 3. */
export function store(
  scope: Scope,
  location: Location,
  type: Type,
  values: readonly Code[],
  lanes: readonly number[] = values.map((_, lane) => lane),
): void {
  const { body } = scope;
  const frozen = values.length > 1 ? values.map((value) => body.freeze(value)) : values;
  const leaves = leafLocations(body, location, type);
  for (const [index, value] of frozen.entries()) {
    const leaf = leaves[nth(lanes, index)];
    if (leaf?.kind === "bytes") {
      storeBytes(scope, leaf, leavesOf(type).scalar, value);
    } else if (leaf !== undefined) {
      body.line(`${reference(body, leaf)} = ${bare(value)};`);
    }
  }
}

function storeBytes(
  scope: Scope,
  { space, address }: Bytes,
  scalar: ScalarType,
  value: Code,
): void {
  const { body } = scope;
  if (isBig(scalar)) {
    body.line(`${call(`store_pair_${space}`, address, value)};`);
    return;
  }
  const word = toWord(body, scalar, value);
  if (bytesOf(scalar) === 4) {
    body.line(`${call(`store_${space}`, address, word)};`);
    return;
  }
  scope.atomicSpaces.add(space);
  body.line(`${call(`store_part_${space}`, address, word, uint(256 ** bytesOf(scalar) - 1))};`);
}

export function clear(scope: Scope, location: Location, type: Type): void {
  const { body } = scope;
  const scalar = location.kind === "slots" ? location.scalar : leavesOf(type).scalar;
  const index = body.temporary();
  const count = uint(sizeOf(type) / bytesOf(scalar));
  body.block(`for (var ${index} = 0u; ${index} < ${count}; ${index}++)`, () => {
    const leaf = advance(body, location, index, bytesOf(scalar));
    store(scope, leaf, { kind: "number", scalar, lanes: 1 }, [literal(scalar, 0)]);
  });
}
