// How a kernel's work is shared out among its work-items, for one size of tile.

import type { Variable } from "../../ir/expr.ts";
import { extentOf } from "../analysis/index-form.ts";
import type { Sizes } from "./demand.ts";
import type { Kernel, Member } from "./kernel.ts";
import { GROUP_LIMIT, type Tiles } from "./plan.ts";

/** A Func in one work-item's registers. */
export interface RegisterTile {
  readonly member: Member;
  readonly extents: readonly number[];
  readonly lanes: number;
}

/** A Func in local memory, and each work-item's part in filling it. */
export interface LocalTile extends RegisterTile {
  /** The dimension that work-items share besides the first, if any. */
  readonly second: number | undefined;
  /** How many vectors a work-item takes from each row, a group's width apart. */
  readonly turns: number;
  readonly rows: number;
  readonly across: number;
  readonly down: number;
}

export interface Layout {
  /** How much of each loop one work-item covers at once, and one work-group. */
  readonly item: Sizes;
  readonly group: Sizes;
  readonly registers: readonly RegisterTile[];
  readonly locals: readonly LocalTile[];
  readonly groupSize: number;
}

/** A group may grow by this factor, so that a halo needs no second turn. */
const HALO_SLACK = 1.3;

export function sizesOf(entries: Iterable<readonly [Variable | undefined, number]>): Sizes {
  const sizes = new Map(entries);
  return (variable) => sizes.get(variable) ?? 1;
}

function extentsOf({ demand }: Member, sizes: Sizes): number[] {
  return demand.indices.map((index) => extentOf(index, sizes));
}

/** Only rows that are whole, aligned vectors gain from being vectorized. */
function lanesOf({ demand }: Member, width: number, lanes: number): number {
  const [first] = demand.indices;
  return first && width % lanes === 0 && first.low % lanes === 0 ? lanes : 1;
}

function localTile(member: Member, sizes: Sizes, tiles: Tiles): LocalTile {
  const extents = extentsOf(member, sizes);
  const [width = 1] = extents;
  const found = extents.findIndex((extent, dimension) => dimension > 0 && extent > 1);
  const widest = Math.min(tiles.lanes, 16 / member.demand.bytes);
  const lanes = width >= widest * tiles.across ? lanesOf(member, width, widest) : 1;
  const vectors = width / lanes;
  const isOneTurn = vectors <= tiles.across * HALO_SLACK && vectors * tiles.down <= GROUP_LIMIT;
  const across = isOneTurn ? vectors : tiles.across;
  const height = extents[found] ?? 1;
  const rows = Math.ceil(height / tiles.down);
  const second = found < 0 ? undefined : found;
  const turns = Math.ceil(vectors / across);
  return { member, extents, lanes, second, turns, rows, across, down: Math.ceil(height / rows) };
}

export function layOut(kernel: Kernel, tiles: Tiles): Layout {
  const { sheet, chunking } = kernel;
  const small = sheet.small.map(({ variable, extent }) => [variable, extent] as const);
  const item = sizesOf([
    [sheet.x?.variable, tiles.lanes],
    [sheet.y?.variable, tiles.rows],
    ...small,
  ]);
  const loops = kernel.locals.flatMap(({ demand }) => demand.loops);
  const group = sizesOf([
    ...loops.map(({ variable, extent }) => [variable, extent] as const),
    [chunking?.axis.variable, tiles.chunk],
    [sheet.x?.variable, tiles.lanes * tiles.across],
    [sheet.y?.variable, tiles.rows * tiles.down],
    ...small,
  ]);
  const registers = kernel.registers.map((member) => {
    const extents = extentsOf(member, item);
    const isAlong = sheet.x && member.demand.indices[0]?.steps.has(sheet.x.variable);
    return { member, extents, lanes: lanesOf(member, extents[0] ?? 1, isAlong ? tiles.lanes : 1) };
  });
  const locals = kernel.locals.map((member) => localTile(member, group, tiles));
  const across = Math.max(tiles.across, ...locals.map((local) => local.across));
  return { item, group, registers, locals, groupSize: across * tiles.down };
}
