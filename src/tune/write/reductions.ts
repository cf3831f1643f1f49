// Writes the directives of the reductions whose terms are shared among work-items.

import { nth } from "../../ir/assert.ts";
import { nodeOf } from "../analysis/graph.ts";
import type { Kernel } from "../plan/kernel.ts";
import { type Bins, GROUP_LIMIT, type Partials } from "../plan/plan.ts";
import { termsOf } from "../plan/terms.ts";
import { directive, type ScheduleWriter } from "../source/writer.ts";
import { StageWriter } from "./stage-writer.ts";

/** A Func with one more dimension, which has the result for each slice of the domain. */
interface Sliced {
  readonly func: string;
  /** The loop of the original update over the slices. */
  readonly merge: string;
  /** The reduction loops within one slice, innermost first. */
  readonly loops: readonly string[];
}

function slice(names: StageWriter, steps: number): Sliced {
  const { loops, sliced } = termsOf(names.stage);
  const [merge, inner] = [names.reductionLoop("ro"), names.reductionLoop("ri")];
  const func = names.writer.make(`${names.stage.func.id.name}_slices`, names.subject, [
    names.split(names.loop(sliced), merge, inner, steps),
    directive("rfactor", merge, names.made("slice")),
  ]);
  return { func, merge, loops: loops.map((axis) => (axis === sliced ? inner : names.loop(axis))) };
}

/** Each group has one element of `func`, and its work-items take every so-manyth term. */
function shareTerms(
  names: StageWriter,
  func: string,
  update: string,
  loops: readonly string[],
  groups: readonly string[],
  across: number,
): void {
  const { writer } = names;
  const [turn, term, item] = [
    names.reductionLoop("rturn"),
    names.reductionLoop("ritem"),
    names.made("partial"),
  ];
  const partials = writer.make(`${names.stage.func.id.name}_partials`, update, [
    names.split(nth(loops, 0), turn, term, across),
    directive("rfactor", term, item),
  ]);
  writer.apply(update, [directive("reorder", term, ...groups), directive("gpu_blocks", ...groups)]);
  writer.apply(partials, [
    directive("compute_at", func, nth(groups, 0)),
    directive("gpu_threads", item),
  ]);
  writer.apply(partials + directive("update"), [
    directive("reorder", turn, ...loops.slice(1), item),
    directive("gpu_threads", item),
  ]);
}

export function writePartials(
  writer: ScheduleWriter,
  { stage }: Kernel,
  { across, slice: steps }: Partials,
): void {
  const names = new StageWriter(writer, stage);
  const pure = names.loops(stage.parallel);
  if (steps === Infinity) {
    writer.comment(`${across} work-items share the terms of each element.`);
    shareTerms(names, names.func, names.subject, names.loops(termsOf(stage).loops), pure, across);
    return;
  }
  writer.comment(
    `Each work-group reduces a slice with ${across} work-items. Then the slices are merged.`,
  );
  const { func, loops } = slice(names, steps);
  const [part, item] = [names.made("slice"), names.made("itemX")];
  writer.apply(func, [
    directive("compute_root"),
    ...(pure.length > 0 ? [directive("reorder", part, ...pure)] : []),
    directive("gpu_tile", part, item, across, names.guard),
    ...(pure.length > 0 ? [directive("gpu_blocks", ...pure)] : []),
  ]);
  const update = func + directive("update");
  shareTerms(names, func, update, loops, [...pure, part], across);
  const [first, ...others] = pure;
  writer.apply(
    names.subject,
    first === undefined
      ? [directive("gpu_single_thread")]
      : [
          directive("gpu_tile", first, item, across, names.guard),
          ...others.map((loop) => directive("gpu_blocks", loop)),
        ],
  );
}

export function writeBins(
  writer: ScheduleWriter,
  { graph, stage }: Kernel,
  { slice: steps, unrolled }: Bins,
): void {
  const names = new StageWriter(writer, stage);
  const { axes } = nodeOf(graph, stage);
  // Bins whose number the caller decides could be too many for local memory.
  const isLocal = axes.every(({ isFixed }) => isFixed);
  writer.comment("Each work-group counts a slice in bins of its own, and adds those to the whole.");
  const { func, merge, loops } = slice(names, steps);
  const [bin = "", ...planes] = names.loops(axes);
  const item = names.made("itemX");
  const overBins = (...outer: string[]): string[] => [
    names.split(bin, bin, item, GROUP_LIMIT),
    directive("reorder", bin, ...planes, item, ...outer),
    directive("gpu_threads", item),
  ];
  writer.apply(names.subject, [
    directive("atomic"),
    ...overBins(merge),
    directive("gpu_blocks", merge),
  ]);
  writer.apply(func, [
    directive("compute_at", names.func, merge),
    ...(isLocal ? [] : [directive("store_in", writer.member("MemoryType", "Heap"))]),
    ...overBins(),
  ]);
  const [turn, step] = [names.reductionLoop("rturn"), names.reductionLoop("rstep")];
  const term = names.reductionLoop("ritem");
  const first = nth(loops, 0);
  writer.apply(func + directive("update"), [
    directive("atomic"),
    names.split(first, turn, term, GROUP_LIMIT * unrolled),
    directive("split", term, step, term, GROUP_LIMIT),
    directive("reorder", step, turn, ...loops.slice(1), ...names.loops(stage.parallel), term),
    directive("gpu_threads", term),
    directive("unroll", step),
  ]);
}

export function writeAtomics(writer: ScheduleWriter, { stage }: Kernel): void {
  const names = new StageWriter(writer, stage);
  const { loops } = termsOf(stage);
  const [first = "", ...others] = names.loops(loops);
  const term = names.reductionLoop("ritem");
  const [planes, inside] = [
    others.slice(0, 2),
    [...others.slice(2), ...names.loops(stage.parallel)],
  ];
  const isInOrder = inside.length === 0 && loops[0] === stage.serial[0];
  writer.comment("A work-item for each term, which it adds atomically.");
  writer.apply(names.subject, [
    directive("atomic"),
    names.split(first, first, term, GROUP_LIMIT),
    ...(isInOrder ? [] : [directive("reorder", ...inside, term, first, ...planes)]),
    directive("gpu_blocks", first, ...planes),
    directive("gpu_threads", term),
  ]);
}
