// The local arrays of constant size, which open a kernel.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Allocate, Stmt } from "../../ir/stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { product } from "../gpu/grid.ts";

export function isLocalArray(stmt: Stmt): stmt is Allocate & { readonly memory: "local" } {
  return (
    stmt.kind === "allocate" &&
    stmt.memory === "local" &&
    stmt.extents.every(({ kind }) => kind === "const")
  );
}

export function lengthsOf({ extents }: Allocate): number[] {
  return extents.map((extent) => constantOf(extent) ?? 0);
}

export function bytesIn(array: Allocate): number {
  return product(lengthsOf(array)) * bytesOf(array.buffer.type);
}
