// Writes the directives of a tiled kernel, and of the Funcs in its registers and local memory.

import { defined, nth } from "../../ir/assert.ts";
import type { Axis } from "../analysis/stage.ts";
import { isUnrolled } from "../plan/demand.ts";
import type { Chunking, Kernel, Member } from "../plan/kernel.ts";
import { type LocalTile, layOut, type RegisterTile } from "../plan/layout.ts";
import type { Tiles } from "../plan/plan.ts";
import { directive, type ScheduleWriter } from "../source/writer.ts";
import { StageWriter } from "./stage-writer.ts";

function each(name: string, loops: readonly string[]): string[] {
  return loops.map((loop) => directive(name, loop));
}

/** Halide 14 cannot vectorize a guarded loop for OpenCL. Lowering makes vectors of it even so. */
function laneMode({ sheet: { x } }: Kernel, { lanes, across }: Tiles, member?: Member): string {
  const steps = member?.demand.indices[0]?.steps.keys() ?? [];
  const isWhole = x?.isFixed && x.extent % (lanes * across) === 0;
  return isWhole && lanes > 1 && [...steps].every((loop) => loop === x.variable)
    ? "vectorize"
    : "unroll";
}

/** The loops of a tile: those in one work-item, over work-items, and over work-groups. */
interface Cut {
  readonly splits: string[];
  readonly lane: string[];
  readonly row: string[];
  readonly items: string[];
  readonly groups: string[];
}

/**
 * Halide 14 unrolls a Func in registers only if it can bound its extent. In a guarded tile that starts
 * at a constant, it can do so only if a work-item's part is split off before the group's.
 */
function startsWithItem({ sheet, registers, chunking }: Kernel, tiles: Tiles): boolean {
  const isAtRisk = (axis: Axis | undefined, size: number): boolean =>
    axis?.hasFixedStart === true && !(axis.isFixed && axis.extent % size === 0);
  return (
    registers.length > 0 &&
    !chunking &&
    (isAtRisk(sheet.x, tiles.lanes * tiles.across) || isAtRisk(sheet.y, tiles.rows * tiles.down))
  );
}

/** Splits each loop that has a name for its inner part. */
function splitting(
  loops: readonly string[],
  inners: readonly (string | undefined)[],
  sizes: readonly number[],
  ...tail: string[]
): string[] {
  const parts = loops.flatMap((loop, axis) => {
    const inner = inners[axis];
    return inner === undefined ? [] : [{ loop, inner, size: nth(sizes, axis) }];
  });
  return parts.length === 2
    ? [directive("tile", ...loops, ...parts.map(({ inner }) => inner), ...sizes, ...tail)]
    : parts.map(({ loop, inner, size }) => directive("split", loop, loop, inner, size, ...tail));
}

function cut(kernel: Kernel, names: StageWriter, tiles: Tiles): Cut {
  const { lanes, rows, across, down } = tiles;
  const [x, y] = [defined(kernel.sheet.x), kernel.sheet.y];
  const groups = names.loops(y ? [x, y] : [x]);
  const items = [names.made("itemX", x), ...(y ? [names.made("itemY", y)] : [])];
  const lane = lanes > 1 ? [names.made("lane", x)] : [];
  const row = y && rows > 1 ? [names.made("row", y)] : [];
  const own = [lane[0], row[0]];
  const splits = startsWithItem(kernel, tiles)
    ? [
        ...splitting(groups, own, [lanes, rows], names.guard),
        ...splitting(groups, items, [across, down], names.guard),
      ]
    : [
        ...splitting(groups, items, [across * lanes, down * rows], names.guard),
        ...splitting(items, own, [lanes, rows]),
      ];
  return { splits, lane, row, items, groups };
}

function tilingDirectives(kernel: Kernel, names: StageWriter, tiles: Tiles): string[] {
  const { sheet, stage, graph } = kernel;
  const { splits, lane, row, items, groups } = cut(kernel, names, tiles);
  const [small, serial, rest] = [
    names.loops(sheet.small),
    names.loops(stage.serial),
    names.loops(sheet.rest),
  ];
  const [plane, ...further] = rest;
  const isInOrder = small.length + serial.length === 0 && row.length <= lane.length;
  if (isInOrder && lane.length + rest.length === 0) {
    const sizes = sheet.y ? [tiles.across, tiles.down] : [tiles.across];
    return [directive("gpu_tile", ...groups, ...items, ...sizes, names.guard)];
  }
  const order = [...lane, ...row, ...small, ...serial, ...items, ...groups, ...rest];
  const isPlain = isInOrder && stage.isPointwise && stage.index === 0;
  return [
    ...splits,
    ...(isPlain ? [] : [directive("reorder", ...order)]),
    ...further.map((loop) => directive("fuse", defined(plane), loop, defined(plane))),
    directive("gpu_blocks", ...groups, ...rest.slice(0, 1)),
    directive("gpu_threads", ...items),
    ...each(laneMode(kernel, tiles), lane),
    ...each("unroll", [...row, ...small, ...(isUnrolled(graph, stage) ? serial : [])]),
  ];
}

/** A short reduction is written out whole, and a long one a few steps at a time. */
function stepsOf(
  kernel: Kernel,
  names: StageWriter,
  innermost: string,
  unrolled: number,
): { splits: string[]; inner: string[]; unrolls: string[] } {
  const { serial } = names.stage;
  if (isUnrolled(kernel.graph, names.stage)) {
    return { splits: [], inner: [], unrolls: each("unroll", names.loops(serial)) };
  }
  const inner =
    unrolled > 1 && (serial[0]?.extent ?? 0) > unrolled ? [names.reductionLoop("rstep")] : [];
  const splits = inner.map((step) => names.split(innermost, innermost, step, unrolled));
  return { splits, inner, unrolls: each("unroll", inner) };
}

function writeRegisters(
  kernel: Kernel,
  writer: ScheduleWriter,
  tile: RegisterTile,
  tiles: Tiles,
  level: string,
): void {
  const { node } = tile.member;
  // A split would put a division in the extent, which Halide then could not bound either.
  const isSplit = tile.lanes > 1 && !startsWithItem(kernel, tiles);
  for (const stage of node.stages) {
    const names = new StageWriter(writer, stage);
    const [pure, serial] = [names.loops(node.axes), names.loops(stage.serial)];
    const [x = "", r = ""] = [pure[0], serial[0]];
    const steps = stepsOf(kernel, names, r, tiles.unrolled);
    const lane = isSplit ? [names.made("lane")] : [];
    const order = [...lane, ...pure, ...steps.inner, ...serial];
    writer.apply(names.subject, [
      ...(stage.index === 0 ? [level] : []),
      ...lane.map((name) => names.split(x, x, name, tile.lanes)),
      ...steps.splits,
      ...(serial.length > 0 && pure.length > 0 ? [directive("reorder", ...order)] : []),
      ...each(laneMode(kernel, tiles, tile.member), lane),
      ...each(
        "unroll",
        pure.filter((_, dimension) => nth(tile.extents, dimension) > 1),
      ),
      ...steps.unrolls,
    ]);
  }
}

function writeLocal(writer: ScheduleWriter, tile: LocalTile, level: string, mode: string): void {
  const { member, lanes, rows, turns, across, second } = tile;
  const { func, stages, axes, copy } = member.node;
  if (copy) {
    writer.wrapImage(func.id, copy.image, copy.reader);
  }
  const names = new StageWriter(writer, nth(stages, 0));
  const loops = names.loops(axes);
  const items = loops.filter((_, dimension) => dimension === 0 || dimension === second);
  const [x = "", y = ""] = items;
  const lane = lanes > 1 ? [names.made("lane")] : [];
  const turn = turns > 1 ? [names.made("turn")] : [];
  const row = rows > 1 ? [names.made("row")] : [];
  const inside = [...lane, ...turn, ...row, ...loops.filter((loop) => !items.includes(loop))];
  writer.apply(names.subject, [
    level,
    ...lane.map((name) => names.split(x, x, name, lanes)),
    ...turn.map((name) => names.split(x, name, x, across)),
    ...row.map((name) => names.split(y, y, name, rows)),
    ...(inside.length > lane.length ? [directive("reorder", ...inside, ...items)] : []),
    ...(items.length > 0 ? [directive("gpu_threads", ...items)] : []),
    ...each(mode, lane),
    ...each("unroll", [...turn, ...row]),
  ]);
}

/** Each work-item keeps its part of the group's tile. The loop over chunks is outside them all. */
function chunkedDirectives(
  kernel: Kernel,
  names: StageWriter,
  { member, axis }: Chunking,
  tiles: Tiles,
): string[] {
  const { stage, writer } = names;
  const { sheet } = kernel;
  const spread = [sheet.x, sheet.y].flatMap((own) =>
    own ? nth(member.node.axes, kernel.stage.parallel.indexOf(own)) : [],
  );
  const items = names.loops(spread);
  const others = names.loops(member.node.axes.filter((other) => !spread.includes(other)));
  const [lane, row] = [names.made("lane"), sheet.y ? [names.made("row")] : []];
  const tiling = directive(
    sheet.y ? "tile" : "split",
    ...items,
    ...(sheet.y ? [] : items),
    lane,
    ...row,
    tiles.lanes,
    ...row.map(() => tiles.rows),
    names.guard,
  );
  const modes = [
    directive("gpu_threads", ...items),
    directive(laneMode(kernel, tiles), lane),
    ...each("unroll", [...row, ...others]),
  ];
  if (stage.index === 0) {
    // Halide finds no constant size through the guards: it refuses Register, but Stack takes ours.
    const sizes = [tiles.lanes * tiles.across, tiles.rows * tiles.down];
    const bounds = items.map((loop, axis) => directive("bound_storage", loop, nth(sizes, axis)));
    const order =
      others.length > 0 ? [directive("reorder", lane, ...row, ...others, ...items)] : [];
    return [
      directive("store_in", writer.member("MemoryType", "Stack")),
      ...bounds,
      tiling,
      ...order,
      ...modes,
    ];
  }
  const [chunk, step] = [names.reductionLoop("ro"), names.reductionLoop("ri")];
  const serial = [...names.loops(stage.serial.slice(0, -1)), step];
  const steps = stepsOf(kernel, names, nth(serial, 0), tiles.unrolled);
  return [
    names.split(names.loop(axis), chunk, step, tiles.chunk),
    ...steps.splits,
    tiling,
    directive("reorder", lane, ...row, ...others, ...steps.inner, ...serial, ...items, chunk),
    ...modes,
    ...steps.unrolls,
  ];
}

/** Gives the level at which the reduction's operands are staged. */
function writeChunked(
  kernel: Kernel,
  writer: ScheduleWriter,
  chunking: Chunking,
  tiles: Tiles,
  level: string,
): string {
  const stages = chunking.member.node.stages.map((stage) => new StageWriter(writer, stage));
  for (const names of stages) {
    const opening = names.stage.index === 0 ? [level] : [];
    writer.apply(names.subject, [...opening, ...chunkedDirectives(kernel, names, chunking, tiles)]);
  }
  const update = nth(stages, 1);
  return directive("compute_at", update.func, update.reductionLoop("ro"));
}

function describe({ sheet }: Kernel, { lanes, rows, across, down }: Tiles): string {
  const size = (width: number, height: number): string =>
    sheet.y ? `${width}x${height}` : `${width}`;
  const part = lanes * rows > 1 ? `, and a work-item ${size(lanes, rows)}` : "";
  return `A work-group computes ${size(across * lanes, down * rows)} elements${part}.`;
}

export function writeTiles(
  writer: ScheduleWriter,
  kernel: Kernel,
  tiles: Tiles,
  opening: readonly string[],
): void {
  const { sheet, chunking } = kernel;
  const names = new StageWriter(writer, kernel.stage);
  const x = defined(sheet.x);
  const { registers, locals } = layOut(kernel, tiles);
  writer.comment(describe(kernel, tiles));
  writer.apply(names.subject, [...opening, ...tilingDirectives(kernel, names, tiles)]);
  let groupLevel = directive("compute_at", names.func, names.loop(x));
  if (registers.length > 0) {
    writer.comment("In registers:", false);
  }
  if (chunking) {
    groupLevel = writeChunked(kernel, writer, chunking, tiles, groupLevel);
  }
  for (const tile of chunking ? [] : registers.toReversed()) {
    writeRegisters(
      kernel,
      writer,
      tile,
      tiles,
      directive("compute_at", names.func, names.made("itemX", x)),
    );
  }
  if (locals.length > 0) {
    writer.comment(
      chunking ? `In local memory, ${tiles.chunk} steps at a time:` : "In local memory:",
      false,
    );
  }
  for (const tile of locals.toReversed()) {
    writeLocal(writer, tile, groupLevel, laneMode(kernel, tiles, tile.member));
  }
}
