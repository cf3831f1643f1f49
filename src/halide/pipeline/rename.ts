// A name is made unique in the whole program when it is first used, so a second `planes` becomes
// `planes_2`. This gives each part of a captured pipeline its own name back, where that is free
// within the pipeline. Other captures share its nodes, so none of them is changed.

import { nth } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Split, StageSchedule } from "../../ir/schedule.ts";
import { newBufferDim } from "../data/buffer-parameter.ts";
import { Names } from "../session.ts";

/** A FuncId, a Buffer, a Variable or a NamedLoop. */
export interface Named {
  readonly name: string;
}

type Renaming = readonly [node: Named, name: string];

function isNode(value: unknown): value is object {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
}

function rebuilt(node: object, change: (part: unknown) => unknown): object {
  const entries = node instanceof Map ? [...node] : Object.entries(node);
  const changed = entries.map(([key, part]) => [change(key), change(part)] as const);
  const before = entries.flat();
  if (changed.flat().every((part, index) => Object.is(part, before[index]))) {
    return node;
  }
  if (node instanceof Map) {
    return new Map(changed);
  }
  return Array.isArray(node) ? changed.map(([, part]) => part) : Object.fromEntries(changed);
}

/** Copies as much of the pipeline as leads to a renamed node, and keeps its sharing. */
function renameNodes(pipeline: Pipeline, names: ReadonlyMap<object, string>): Pipeline {
  const results = new Map<object, object>();
  const visit = (node: unknown): unknown => {
    if (!isNode(node)) {
      return node;
    }
    if (!results.has(node)) {
      const [copy, name] = [rebuilt(node, visit), names.get(node)];
      results.set(node, name === undefined ? copy : { ...copy, name });
    }
    return results.get(node);
  };
  return visit(pipeline) as Pipeline;
}

function isBuffer(node: Named): node is Buffer {
  return "dims" in node;
}

function shapeRenamings({ dims }: Buffer, name: string): Renaming[] {
  return [...dims.keys()].flatMap((axis) =>
    (["min", "extent", "stride"] as const).map(
      (part): Renaming => [nth(dims, axis)[part], newBufferDim(name, axis)[part].name],
    ),
  );
}

function partRenamings(givenNames: ReadonlyMap<Named, string>): Renaming[] {
  const names = new Names();
  return [...givenNames].flatMap(([node, given]): Renaming[] => {
    const name = names.claim(given);
    return [[node, name], ...(isBuffer(node) ? shapeRenamings(node, name) : [])];
  });
}

function variablesOf(split: Split): Named[] {
  if (split.kind === "rename") {
    return [split.old, split.renamed];
  }
  return [split.inner, split.outer, split.kind === "split" ? split.old : split.fused];
}

function stageLoops({ loops, splits, computeWith, specializations }: StageSchedule): Named[] {
  return [
    ...loops.map(({ variable }) => variable),
    ...splits.flatMap(variablesOf),
    ...(computeWith === undefined ? [] : [computeWith]),
    ...specializations.flatMap(({ schedule }) => stageLoops(schedule)),
  ];
}

function funcLoops({ variables, stages, schedule }: Func): Named[] {
  const levels = [schedule.computeAt, schedule.storeAt, schedule.hoistStorageAt];
  return [
    ...variables,
    ...stages.flatMap((stage) => stageLoops(stage.schedule)),
    ...levels.filter((level) => level?.kind === "loop"),
  ];
}

/** Loops are matched by name, so all the nodes that have one name get the same new one. */
function loopRenamings({ funcs }: Pipeline, labels: ReadonlyMap<string, string>): Renaming[] {
  const nodes = [...funcs.values()].flatMap(funcLoops);
  const taken = new Set(nodes.map(({ name }) => name));
  const chosen = new Map<string, string>();
  for (const name of [...taken]) {
    const label = labels.get(name);
    if (label !== undefined && !taken.has(label)) {
      taken.add(label);
      chosen.set(name, label);
    }
  }
  return nodes.map((node) => [node, chosen.get(node.name) ?? node.name]);
}

/**
 * `givenNames` has what the program calls each input and Func; of two that share a name, the first
 * wins. `varLabels` has the same for Vars, by their unique names.
 */
export function withGivenNames(
  pipeline: Pipeline,
  givenNames: ReadonlyMap<Named, string>,
  varLabels: ReadonlyMap<string, string>,
): Pipeline {
  const changes = [...partRenamings(givenNames), ...loopRenamings(pipeline, varLabels)].filter(
    ([node, name]) => name !== node.name,
  );
  return changes.length === 0 ? pipeline : renameNodes(pipeline, new Map(changes));
}
