// A name is made unique in the whole program when it is first used, so a second `planes` becomes
// `planes_2`. This gives each part of a captured pipeline its own name back, where that is free
// within the pipeline. Other captures share its nodes, so none of them is changed.

import { read, ref, withOrigin } from "../../ir/build.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Split, StageSchedule } from "../../ir/schedule.ts";
import { mapAll, mapOperands } from "../../ir/traverse.ts";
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

function isExpr(node: object): node is Expr {
  return "readsMemory" in node;
}

function rebuilt(node: object, change: (part: unknown) => unknown): object {
  if (Array.isArray(node)) {
    return mapAll(node, change);
  }
  if (node instanceof Map) {
    return new Map([...node].map(([key, part]) => [change(key), change(part)]));
  }
  let copy: Record<string, unknown> | undefined;
  for (const [key, part] of Object.entries(node)) {
    const changed = change(part);
    if (!Object.is(changed, part)) {
      copy ??= Object.assign<Record<string, unknown>, object>({}, node);
      copy[key] = changed;
    }
  }
  return copy ?? node;
}

/** An expression is made again, since its hash depends on the names in it. */
function rebuiltExpr(expr: Expr, change: <T>(part: T) => T): Expr {
  const node = mapOperands(expr, change);
  if (node.kind === "var" && change(node.variable) !== node.variable) {
    return withOrigin(ref(change(node.variable)), node.span, node.label);
  }
  if (node.kind === "read" && change(node.source) !== node.source) {
    return withOrigin(read(change(node.source), node.args, node.element), node.span, node.label);
  }
  return node;
}

/** Copies as much of the pipeline as leads to a renamed node, and keeps its sharing. */
function renameNodes(pipeline: Pipeline, names: ReadonlyMap<object, string>): Pipeline {
  const results = new Map<object, object>();
  const visit = <T>(node: T): T => {
    if (!isNode(node)) {
      return node;
    }
    if (!results.has(node)) {
      const copy = isExpr(node) ? rebuiltExpr(node, visit) : rebuilt(node, visit);
      const name = names.get(node);
      results.set(node, name === undefined ? copy : Object.assign({}, copy, { name }));
    }
    return results.get(node) as T;
  };
  return visit(pipeline);
}

function isBuffer(node: Named): node is Buffer {
  return "dims" in node;
}

function shapeRenamings({ dims }: Buffer, name: string): Renaming[] {
  return dims.flatMap((dim, axis) => {
    const renamed = newBufferDim(name, axis);
    return (["min", "extent", "stride"] as const).map(
      (part): Renaming => [dim[part], renamed[part].name],
    );
  });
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
