// The bounds of anything that has a shape: an input, an output buffer or a concrete Buffer.

import { int, ref } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Call } from "../call.ts";
import type { Value } from "../value.ts";
import { BufferObject } from "./buffer.ts";
import { asBufferParameter } from "./buffer-parameter.ts";

export function shapeOf(value: Value, call: Call): { min: Expr; extent: Expr }[] | undefined {
  if (value instanceof BufferObject) {
    return value
      .contents(call)
      .array.dims.map(({ min, extent }) => ({ min: int(min), extent: int(extent) }));
  }
  return asBufferParameter(value)
    ?.allDims(call)
    .map(({ min, extent }) => ({ min: ref(min), extent: ref(extent) }));
}
