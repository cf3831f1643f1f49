// The stages that have storage, the side that computes each, and what each reads.

import { nth } from "../../ir/assert.ts";
import type { Source } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Block, Memory, Provide, Side } from "../../ir/stmt.ts";
import { blocksOf, statementsOf } from "../../ir/traverse-stmt.ts";
import {
  definitionsOf,
  readsOf,
  realizationOrder,
  stageName,
} from "../../lower/algorithm/graph.ts";
import { isBlockLoop } from "../../lower/statements.ts";
import type { Subject } from "./subject.ts";

export interface StageNode {
  /** A `result` is an output that has come back from the device. */
  readonly role: "input" | "stage" | "result";
  readonly label: string;
  readonly side: Side;
  /** The name of its Func, unless it is an input. */
  readonly func?: string;
  /** 0 is the pure definition. */
  readonly stage?: number;
  /** The names of the buffers that hold its values. */
  readonly buffers: readonly string[];
  /** Undefined for the caller's buffers. */
  readonly memory?: Memory;
  /** The nodes that it reads, by their indices. All come before it. */
  readonly sources: readonly number[];
}

type Storage = Pick<StageNode, "buffers" | "memory">;

interface Work {
  readonly provide: Provide;
  readonly side: Side;
}

function workIn(block: Block, side: Side): Work[] {
  return block.flatMap((stmt): Work[] =>
    stmt.kind === "provide"
      ? [{ provide: stmt, side }]
      : blocksOf(stmt).flatMap((inner) => workIn(inner, isBlockLoop(stmt) ? "device" : side)),
  );
}

function storageOf({ id }: Func, pipeline: Pipeline, { host, kernels }: Module): Storage {
  const output = pipeline.outputs.find(({ func }) => func === id);
  if (output) {
    return { buffers: output.buffers.map(({ buffer }) => buffer.name) };
  }
  const statements = statementsOf([...host, ...kernels.flatMap(({ body }) => body)]);
  // Stages may take turns in one array, so it is found by what is stored in it.
  const written = statements.flatMap((stmt) =>
    (stmt.kind === "store" || stmt.kind === "atomic") && stmt.origin.func === id ? stmt.buffer : [],
  );
  const allocations = statements
    .filter((stmt) => stmt.kind === "allocate")
    .filter(
      ({ origin, buffer }) => origin.func === id || (origin.func && written.includes(buffer)),
    );
  const sizedAtLaunch = kernels
    .flatMap(({ parameters }) => parameters)
    .flatMap((each) => (each.kind === "local" && written.includes(each.buffer) ? each : []));
  return {
    buffers: [...allocations, ...sizedAtLaunch].map(({ buffer }) => buffer.name),
    memory: sizedAtLaunch.length > 0 ? "local" : allocations[0]?.memory,
  };
}

class GraphBuilder {
  readonly nodes: StageNode[] = [];
  /** The nodes that last wrote each source: two, if both sides compute a part of it. */
  readonly #writers = new Map<Source, readonly number[]>();

  addStage(func: Func, stage: number, sides: readonly Side[], own: Storage): void {
    const reads = definitionsOf(nth(func.stages, stage)).flatMap(readsOf);
    const others = [...new Set(reads.map(({ source }) => source))].filter((s) => s !== func.id);
    const earlier = this.#writers.get(func.id) ?? [];
    const writers = sides.map((side) => {
      // A stage that one side computes whole needs both parts of what was divided.
      const needed = (all: readonly number[]): readonly number[] =>
        sides.length > 1 ? this.#nearest(all, side) : all;
      const sources = others.flatMap((source) => needed(this.#writersOf(source)));
      const node: StageNode = {
        role: "stage",
        label: stageName(func.id, stage),
        side,
        func: func.id.name,
        stage,
        ...own,
        sources: [...needed(earlier), ...sources],
      };
      return this.nodes.push(node) - 1;
    });
    this.#writers.set(func.id, writers.length > 0 ? writers : earlier);
  }

  addResult(output: Source): void {
    const sources = this.#writersOf(output);
    const first = sources.find((index) => nth(this.nodes, index).side === "device");
    if (first !== undefined) {
      const computed = nth(this.nodes, first);
      this.nodes.push({ ...computed, role: "result", label: output.name, side: "host", sources });
    }
  }

  #writersOf(source: Source): readonly number[] {
    const { kind, name } = source;
    if (kind === "buffer" && !this.#writers.has(source)) {
      this.#writers.set(source, [this.nodes.length]);
      this.nodes.push({ role: "input", label: name, side: "host", buffers: [name], sources: [] });
    }
    return this.#writers.get(source) ?? [];
  }

  #nearest(writers: readonly number[], side: Side): readonly number[] {
    const near = writers.filter((index) => nth(this.nodes, index).side === side);
    return near.length > 0 ? near : writers;
  }
}

export function stageGraph({ rebuilt }: Subject): StageNode[] {
  const { nest, snapshots, module } = rebuilt.lowered;
  // By now, inlined Funcs are part of their consumers.
  const { pipeline } = nth(snapshots, snapshots.length - 1).program;
  const work = workIn(nest, "host");
  const builder = new GraphBuilder();
  for (const func of realizationOrder(pipeline)) {
    const storage = storageOf(func, pipeline, module);
    for (const stage of func.stages.keys()) {
      const sides = work
        .filter(({ provide }) => provide.func === func.id && provide.origin.stage === stage)
        .map(({ side }) => side);
      builder.addStage(func, stage, [...new Set(sides)], storage);
    }
  }
  for (const { func } of pipeline.outputs) {
    builder.addResult(func);
  }
  return builder.nodes;
}
