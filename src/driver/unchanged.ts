// Tells whether a program has marked the same pipeline again. Variables and Funcs are identities
// that each capture may make afresh, so this matches two graphs node for node. A wrong `false`
// would only cost time.

import type { Elements } from "../ir/array.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import { bytesIn } from "../validate/arrays.ts";

function haveSameBytes(a: Elements, b: Elements): boolean {
  const [left, right] = [bytesIn(a), bytesIn(b)];
  let index = 0;
  while (index < left.length && left[index] === right[index]) {
    index++;
  }
  return index === left.length && index === right.length;
}

function isElements(value: object): value is Elements {
  return ArrayBuffer.isView(value);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function partsOf(node: object): unknown[] {
  if (node instanceof Map) {
    return [...node].flat();
  }
  // Lowering leaves notes on the expressions of the earlier pipeline.
  return Object.entries(node)
    .filter(([key]) => key !== "notes")
    .flat();
}

/** Whether two graphs of plain data have the same values and the same sharing. */
export function isSameData(first: unknown, second: unknown): boolean {
  const partners = new Map<object, object>();
  const taken = new Set<object>();
  const pending: [unknown, unknown][] = [[first, second]];

  const matches = (a: unknown, b: unknown): boolean => {
    if (!isObject(a) || !isObject(b)) {
      return Object.is(a, b);
    }
    if (partners.has(a) || taken.has(b)) {
      return partners.get(a) === b;
    }
    partners.set(a, b);
    taken.add(b);
    if (isElements(a) || isElements(b)) {
      return isElements(a) && isElements(b) && haveSameBytes(a, b);
    }
    const [left, right] = [partsOf(a), partsOf(b)];
    for (const [index, part] of left.entries()) {
      pending.push([part, right[index]]);
    }
    return left.length === right.length;
  };

  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    if (!matches(...pair)) {
      return false;
    }
  }
  return true;
}

/** All that decides the generated code: not the marking call, and not the inputs' values. */
function essenceOf(pipeline: Pipeline): unknown {
  const inputs = pipeline.inputs.map((input) => ({ ...input, value: undefined, span: undefined }));
  return { ...pipeline, inputs, span: undefined };
}

export function isSamePipeline(a: Pipeline, b: Pipeline): boolean {
  return a === b || (a.name === b.name && isSameData(essenceOf(a), essenceOf(b)));
}
