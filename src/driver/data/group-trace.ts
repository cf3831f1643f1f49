// All that one work-group does to memory, as steps to play. It runs the kernels' text, so it shows
// what an edit does.

import type { ArrayDim } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import { type Position, positionAt } from "../../ir/source.ts";
import { bytesOf, type ScalarType } from "../../ir/type.ts";
import { innermostElement, sizeOf } from "../../opencl/types.ts";
import type { WorkItem } from "../../simulator/findings.ts";
import type { AccessSite } from "../../simulator/observe/observer.ts";
import { type TracedAccess, Tracer } from "../../simulator/observe/tracer.ts";
import { volumeOf } from "../../simulator/runtime/machine.ts";
import type { Region } from "../../simulator/runtime/region.ts";
import type { Action } from "../../simulator/runtime/reporter.ts";
import { denseShape } from "../../validate/problem/shapes.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { ArgumentError } from "../arguments.ts";
import type { Subject } from "../inspect/subject.ts";
import { rowsFor } from "./axes.ts";
import { type Dataset, isInMemory } from "./dataset.ts";
import { orderSteps } from "./order-steps.ts";
import { sceneOf, survey } from "./survey.ts";

/** An array that the group touches. */
export interface Memory {
  /** A dataset's name, or else the kernel's. */
  readonly name: string;
  readonly isDataset: boolean;
  readonly isLocal: boolean;
  readonly type: ScalarType;
  readonly dims: readonly ArrayDim[];
}

/** A place in the kernels' text. */
export interface Quote {
  readonly start: Position;
  /** On one line. */
  readonly text: string;
}

/** One access in the text, by all the work-items that reach it in the same iteration. */
export interface AccessStep {
  readonly kind: Action;
  /** An index into the trace's memories. */
  readonly memory: number;
  /** In bytes, for each work-item. */
  readonly size: number;
  readonly quote: Quote;
  /** The work-items' places in the group, rising, and the byte at which each one's access starts. */
  readonly items: Int32Array;
  readonly offsets: Int32Array;
  /** What each leaves in local memory, `size` bytes apiece. */
  readonly stored?: Uint8Array;
}

export type Step = AccessStep | { readonly kind: "barrier" };

export interface GroupTrace extends Pick<WorkItem, "launch" | "group"> {
  readonly memories: readonly Memory[];
  readonly steps: readonly Step[];
  /** Whether the end is missing, because there were too many accesses. */
  readonly isCutShort: boolean;
}

const MAX_ACCESSES = 2 ** 18;

class GroupHasRun extends Error {}

/** Ends the run as soon as its group is done. */
class ImpatientTracer extends Tracer {
  override resume(workItem: WorkItem, item: number, phase: number): void {
    super.resume(workItem, item, phase);
    if (this.isComplete) {
      throw new GroupHasRun();
    }
  }
}

/** A nested array's rows are its innermost arrays, padding included. */
function memoryOf({ buffer, layout }: Region, datasets: readonly Dataset[]): Memory {
  const dataset = datasets.find((each) => each.name === buffer && isInMemory(each));
  if (dataset) {
    const { type, dims } = dataset.actual;
    return { name: dataset.name, isDataset: true, isLocal: false, type, dims };
  }
  const element = innermostElement(layout.type);
  const type = element.kind === "number" ? element.scalar : "u8";
  let row = layout.type;
  while (row.kind === "array" && row.element.kind === "array") {
    row = row.element;
  }
  const extents =
    row === layout.type
      ? rowsFor(layout.size / bytesOf(type))
      : [sizeOf(row) / bytesOf(type), layout.size / sizeOf(row)];
  const isLocal = layout.space === "local";
  return { name: layout.name, isDataset: false, isLocal, type, dims: denseShape(extents) };
}

function quoteOf({ span }: AccessSite, kernels: string): Quote {
  const text = kernels.slice(span.start, span.end).replace(/\s+/g, " ");
  return { start: positionAt(kernels, span.start), text };
}

function stepOf(accesses: readonly TracedAccess[], memory: number, quote: Quote): AccessStep {
  const { site, stored: isKept } = nth(accesses, 0);
  const stored = isKept && new Uint8Array(accesses.length * site.size);
  for (const [index, access] of accesses.entries()) {
    stored?.set(access.stored ?? [], index * site.size);
  }
  const items = Int32Array.from(accesses, ({ item }) => item);
  const offsets = Int32Array.from(accesses, ({ offset }) => offset);
  return { kind: site.action, memory, size: site.size, quote, items, offsets, stored };
}

export async function groupTrace(
  subject: Subject,
  wanted: Pick<WorkItem, "launch" | "group">,
): Promise<GroupTrace> {
  const { datasets, launches } = await survey(subject);
  const shape = launches[wanted.launch];
  if (!shape) {
    throw new ArgumentError(`There is no launch ${wanted.launch + 1}.`);
  }
  const tracer = new ImpatientTracer(wanted, MAX_ACCESSES / volumeOf(shape.groupSize));
  try {
    const { problem } = subject.once(sceneOf);
    await runOnDevice(subject.rebuilt.module, problem, subject.newSimulator(tracer));
  } catch (error) {
    if (!(error instanceof GroupHasRun)) {
      throw error;
    }
  }

  const { accesses, isCutShort } = tracer;
  const regions = [...new Set(accesses.map(({ region }) => region))];
  const sites = [...new Set(accesses.map(({ site }) => site))];
  const quotes = sites.map((site) => quoteOf(site, subject.kernels));
  const steps = orderSteps(accesses).flatMap((instructions, phase): Step[] => [
    ...(phase > 0 ? [{ kind: "barrier" } as const] : []),
    ...instructions.map((each) => {
      const { region, site } = nth(each, 0);
      return stepOf(each, regions.indexOf(region), nth(quotes, sites.indexOf(site)));
    }),
  ]);
  const memories = regions.map((region) => memoryOf(region, datasets));
  return { launch: wanted.launch, group: wanted.group, memories, steps, isCutShort };
}
