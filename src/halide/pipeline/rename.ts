// A name is made unique in the whole program when it is first used, so a second `planes` becomes
// `planes_2`. This gives each part of a captured pipeline its own name back, where that is free
// within the pipeline. Other captures share its nodes, so none of them is changed.

import type { Buffer } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { newBufferDim } from "../data/buffer-parameter.ts";
import { Names } from "../session.ts";

/** A FuncId, a Buffer or a scalar input's Variable. */
export interface Named {
  readonly name: string;
}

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

/** Copies as much of a graph of plain data as leads to a replaced node, and keeps its sharing. */
function replaceNodes<T>(root: T, replacements: ReadonlyMap<object, object>): T {
  const results = new Map(replacements);
  const visit = (node: unknown): unknown => {
    if (!isNode(node)) {
      return node;
    }
    const result = results.get(node) ?? rebuilt(node, visit);
    results.set(node, result);
    return result;
  };
  return visit(root) as T;
}

function isBuffer(node: Named): node is Buffer {
  return "dims" in node;
}

function renamed(node: Named, name: string): [object, object][] {
  if (!isBuffer(node)) {
    return [[node, { ...node, name }]];
  }
  const shape = node.dims.map((old, axis) => ({ old, fresh: newBufferDim(name, axis) }));
  return [
    [node, { ...node, name, dims: shape.map(({ fresh }) => fresh) }],
    ...shape.flatMap(({ old, fresh }): [object, object][] => [
      [old.min, fresh.min],
      [old.extent, fresh.extent],
      [old.stride, fresh.stride],
    ]),
  ];
}

/** `givenNames` has what the program calls each part. Of two that share a name, the first wins. */
export function withGivenNames(
  pipeline: Pipeline,
  givenNames: ReadonlyMap<Named, string>,
): Pipeline {
  const names = new Names();
  const replacements = new Map<object, object>();
  for (const [node, given] of givenNames) {
    const name = names.claim(given);
    for (const [old, fresh] of name === node.name ? [] : renamed(node, name)) {
      replacements.set(old, fresh);
    }
  }
  return replacements.size === 0 ? pipeline : replaceNodes(pipeline, replacements);
}
