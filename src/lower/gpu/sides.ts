// Settles which side runs each loop. Afterwards no parallel loop holds a kernel or is inside one,
// and no vectorized loop holds a GPU loop.

import { add, div, int, lt, mul, newVariable, ref } from "../../ir/build.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { mapBlocks, replaceEach, rewriteBlock } from "../../ir/traverse-stmt.ts";
import type { PassContext, Program } from "../program.ts";
import { countingLoop, hasGpuLoop, ifStmt, isGpuMode, letStmt } from "../statements.ts";

/** One warp: an offloaded loop often has few iterations, and each is long. */
const OFFLOAD_GROUP_SIZE = 32;

function serialize(block: Block, isAffected: (loop: For) => boolean): Block {
  return rewriteBlock(block, (stmt) =>
    stmt.kind === "for" && isAffected(stmt) ? { ...stmt, mode: "serial" } : stmt,
  );
}

function withoutParallelLoops(block: Block): Block {
  return serialize(block, ({ mode }) => mode === "parallel");
}

/** A kernel as host loops, of which the outermost is parallel. */
export function onHostThreads(kernel: For): For {
  const body = serialize(withoutParallelLoops(kernel.body), ({ mode }) => isGpuMode(mode));
  return { ...kernel, mode: "parallel", body };
}

/** One work-item for each iteration. */
function offloadLoop({ origin, variable, min, extent, body, name }: For): For {
  const group = newVariable(`${variable.name}_group`);
  const item = newVariable(`${variable.name}_item`);
  const work = [
    letStmt(origin, variable, add(add(min, mul(ref(group), OFFLOAD_GROUP_SIZE)), ref(item))),
    ifStmt(origin, lt(ref(variable), add(min, extent)), withoutParallelLoops(body)),
  ];
  const items = countingLoop(origin, "gpuThread", item, int(OFFLOAD_GROUP_SIZE), work);
  const groups = div(add(extent, OFFLOAD_GROUP_SIZE - 1), OFFLOAD_GROUP_SIZE);
  return { ...countingLoop(origin, "gpuBlock", group, groups, [items]), name };
}

function withoutVectorsAroundGpuLoops(block: Block, report: PassContext["report"]): Block {
  return serialize(block, ({ mode, body, name, origin }) => {
    const isAround = mode === "vectorized" && hasGpuLoop(body);
    if (isAround) {
      const message = `The loop over ${name} runs serially, because it has GPU loops inside it. Use reorder() to make it innermost.`;
      report({ severity: "warning", code: "gpu-inside-vector", span: origin.span, message });
    }
    return isAround;
  });
}

export function assignSides(program: Program, { options, report }: PassContext): Program {
  const bandings = new Map(program.bandings);
  const assign = (stmt: Stmt): Stmt => {
    if (stmt.kind === "for" && stmt.mode === "gpuBlock") {
      return options.target === "cpu"
        ? onHostThreads(stmt)
        : { ...stmt, body: withoutParallelLoops(stmt.body) };
    }
    const isParallel = stmt.kind === "for" && stmt.mode === "parallel" && options.target !== "cpu";
    if (isParallel && hasGpuLoop(stmt.body)) {
      const message = `The loop over ${stmt.name} runs serially, because the kernels inside it share one command queue.`;
      report({ severity: "note", code: "parallel-launches", span: stmt.origin.span, message });
      return assign({ ...stmt, mode: "serial" });
    }
    if (isParallel && options.offload === "parallel") {
      const kernel = offloadLoop(stmt);
      const banding = bandings.get(stmt.variable);
      if (banding) {
        const scales = [...banding.scales, { gathers: int(OFFLOAD_GROUP_SIZE) }];
        bandings.set(kernel.variable, { ...banding, scales });
      }
      return kernel;
    }
    return mapBlocks(stmt, (block) => replaceEach(block, assign));
  };
  const body = withoutVectorsAroundGpuLoops(program.body, report).map(assign);
  return { ...program, body, bandings };
}
