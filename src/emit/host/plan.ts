// What must be known about a whole host program before its first line is written.

import type { Buffer, Variable } from "../../ir/expr.ts";
import { imagesOf } from "../../ir/module.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { blocksOf, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import type { Namer } from "../syntax/namer.ts";
import { usesOf } from "../syntax/uses.ts";

export interface HostPlan {
  readonly variables: ReadonlySet<Variable>;
  /** What the host loads or stores. */
  readonly accessed: ReadonlySet<Buffer>;
  /** What is copied to the device, or given to a kernel. */
  readonly shared: ReadonlySet<Buffer>;
  /** What has its place changed or recorded. */
  readonly tracked: ReadonlySet<Buffer>;
  readonly writtenOnDevice: ReadonlySet<Buffer>;
  readonly images: ReadonlySet<Buffer>;
  /** The outermost parallel loops, and the names of the functions that their bodies become. */
  readonly tasks: ReadonlyMap<For, string>;
}

function outermostParallelLoops(block: Block): For[] {
  return block.flatMap((stmt) =>
    stmt.kind === "for" && stmt.mode === "parallel"
      ? [stmt]
      : blocksOf(stmt).flatMap(outermostParallelLoops),
  );
}

function sharedBy(stmt: Stmt): Buffer[] {
  if (stmt.kind === "launch") {
    return stmt.args.flatMap((arg) => ("buffer" in arg ? [arg.buffer] : []));
  }
  return stmt.kind === "transfer" && stmt.side === "device" ? [stmt.buffer] : [];
}

/** Whether the block's code calls the runtime, and so needs the context. */
export function callsRuntime(block: Block, plan: HostPlan): boolean {
  return someStmt(block, (stmt) => {
    switch (stmt.kind) {
      case "allocate":
        return stmt.memory !== "stack" && stmt.contents === undefined;
      case "for":
        return plan.tasks.has(stmt);
      default:
        return stmt.kind === "check" || stmt.kind === "launch";
    }
  });
}

/** `namer` gets the tasks' names, so that no variable can hide one. */
export function planHost(block: Block, namer: Namer): HostPlan {
  const { variables, read, written } = usesOf(block);
  const statements = statementsOf(block);
  const transfers = statements.filter((stmt) => stmt.kind === "transfer");
  const moves = transfers.filter(({ action, side }) => action !== "reserve" || side === "device");
  const writes = transfers.filter(({ action, side }) => action === "written" && side === "device");
  const taskName = ({ origin, variable }: For): string =>
    namer.declareGlobal(`${origin.func?.name ?? "loop"}_${variable.name}_task`);
  return {
    variables,
    accessed: new Set([...read, ...written]),
    shared: new Set(statements.flatMap(sharedBy)),
    tracked: new Set(moves.map((stmt) => stmt.buffer)),
    writtenOnDevice: new Set(writes.map((stmt) => stmt.buffer)),
    images: imagesOf(statements.flatMap((stmt) => (stmt.kind === "launch" ? stmt.kernel : []))),
    tasks: new Map(outermostParallelLoops(block).map((loop) => [loop, taskName(loop)])),
  };
}
