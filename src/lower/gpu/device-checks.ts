// A kernel cannot return an error. A check that fails in one sets a flag instead, and the host
// looks at the flags when the kernel is done.

import { eq, int, load, not } from "../../ir/build.ts";
import { printedText } from "../../ir/printed.ts";
import type { Block, Check, For, Stmt } from "../../ir/stmt.ts";
import { mapBlocks, replaceEach, someStmt } from "../../ir/traverse-stmt.ts";
import type { Program } from "../program.ts";
import { ifStmt, isBlockLoop, newBuffer } from "../statements.ts";

/** The values that a work-item saw are gone, so only constants are shown. */
function fixedText({ message }: Check): string {
  const texts = message.map((part) => {
    if (typeof part === "string") {
      return part;
    }
    return part.kind === "const" ? printedText(part.type, part.value) : "?";
  });
  return texts.join("");
}

function withFlags(kernel: For): Block {
  if (!someStmt(kernel.body, ({ kind }) => kind === "check")) {
    return [kernel];
  }
  const buffer = newBuffer("failed", "i32");
  const checks: Check[] = [];
  const setFlag = (check: Check, index: number, value: number): Stmt => ({
    kind: "store",
    origin: check.origin,
    buffer,
    indices: [int(index)],
    value: int(value),
    marksFailure: value === 0 ? undefined : fixedText(check),
  });
  const flag = (outer: Block): Block => {
    const index = outer.findIndex(({ kind }) => kind === "check");
    const check = outer[index];
    const before = (index < 0 ? outer : outer.slice(0, index)).map((stmt) => mapBlocks(stmt, flag));
    if (check?.kind !== "check") {
      return before;
    }
    const raise = [setFlag(check, checks.push(check) - 1, 1)];
    const rest = flag(outer.slice(index + 1));
    // What follows may rely on the check, so it is skipped, unless others wait for it at a barrier.
    return someStmt(rest, ({ kind }) => kind === "barrier")
      ? [...before, ifStmt(check.origin, not(check.condition), raise), ...rest]
      : [...before, ifStmt(check.origin, check.condition, rest, raise)];
  };
  const flagging = flag([kernel]);
  return [
    {
      kind: "allocate",
      origin: kernel.origin,
      buffer,
      memory: "host",
      extents: [int(checks.length)],
    },
    ...checks.map((check, index) => setFlag(check, index, 0)),
    ...flagging,
    ...checks.map((check, index) => ({
      ...check,
      condition: eq(load(buffer, [int(index)]), 0),
      message: [fixedText(check)],
    })),
  ];
}

export function lowerDeviceChecks(program: Program): Program {
  const visit = (block: Block): Block =>
    replaceEach(block, (stmt) => (isBlockLoop(stmt) ? withFlags(stmt) : mapBlocks(stmt, visit)));
  return { ...program, body: visit(program.body) };
}
