// Tells of each kernel's results whether the planned transfers bring them back to the host never,
// at once, or lazily. It changes nothing that runs.

import type { Buffer } from "../../ir/expr.ts";
import type { Block, KernelResult, Launch, Stmt } from "../../ir/stmt.ts";
import { mapBlocks, someStmt } from "../../ir/traverse-stmt.ts";
import type { Program } from "../program.ts";

function bringsBack(stmt: Stmt, buffer: Buffer, action: "copy" | "join"): boolean {
  return (
    stmt.kind === "transfer" &&
    stmt.buffer === buffer &&
    stmt.action === action &&
    stmt.side === "host"
  );
}

/** A stage may take many launches, as from a loop over planes. They are all one piece of work. */
function isOtherWork(stmt: Stmt, { origin }: Launch): boolean {
  return stmt.kind === "launch"
    ? stmt.origin.func !== origin.func || stmt.origin.stage !== origin.stage
    : stmt.kind === "store" || stmt.kind === "atomic";
}

/** `later` is all that may run after the launch, in order. */
function resultOf(launch: Launch, buffer: Buffer, later: Block, isOutput: boolean): KernelResult {
  const result = (copyBack: KernelResult["copyBack"], when: string): KernelResult => ({
    buffer,
    copyBack,
    why: `${buffer.name} is ${when}.`,
  });
  let isDelayed = false;
  for (const stmt of later) {
    if (!isDelayed && someStmt([stmt], (inner) => bringsBack(inner, buffer, "join"))) {
      return result("at once", "copied back at once, to join the host's rows, if there are any");
    }
    if (!isDelayed && bringsBack(stmt, buffer, "copy")) {
      return result("at once", "copied back at once, since the host needs it next");
    }
    if (someStmt([stmt], (inner) => bringsBack(inner, buffer, "copy"))) {
      return result("lazily", "copied back lazily, when the host first uses it");
    }
    isDelayed ||= someStmt([stmt], (inner) => isOtherWork(inner, launch));
  }
  if (!isOutput) {
    return result("never", "never copied back, since only kernels use it");
  }
  return isDelayed
    ? result("lazily", "copied back lazily, when the call ends or the caller asks for it")
    : result("at once", "copied back at once, or lazily if the caller keeps it on the device");
}

export function explainCopyBack(program: Program): Program {
  const outputs = new Set(
    program.pipeline.outputs.flatMap(({ buffers }) => buffers.map(({ buffer }) => buffer)),
  );
  const explain = (launch: Launch, later: Block): Launch => ({
    ...launch,
    results: launch.kernel.parameters.flatMap((parameter) =>
      parameter.kind === "buffer" && parameter.isWritten
        ? [resultOf(launch, parameter.buffer, later, outputs.has(parameter.buffer))]
        : [],
    ),
  });
  const visit = (block: Block, after: Block): Block =>
    block.map((stmt, index) => {
      if (!someStmt([stmt], ({ kind }) => kind === "launch")) {
        return stmt;
      }
      // A loop's next iteration comes after its body too.
      const later = [...block.slice(stmt.kind === "for" ? index : index + 1), ...after];
      return stmt.kind === "launch"
        ? explain(stmt, later)
        : mapBlocks(stmt, (inner) => visit(inner, later));
    });
  return { ...program, body: visit(program.body, []) };
}
