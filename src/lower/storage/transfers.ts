// Plans where each flat buffer lives, when it is copied and when it is freed. A copy is placed
// only where the side that needs the data is not known to have it.

import type { Buffer, Source } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Allocate, Block, Side, Stmt, Transfer } from "../../ir/stmt.ts";
import { finder } from "../../ir/traverse.ts";
import { blocksOf, exprsOf, mapBlocks, replaceEach, someStmt } from "../../ir/traverse-stmt.ts";
import { bufferArguments, definitionsOf, funcOf } from "../algorithm/graph.ts";
import type { PassContext, Program } from "../program.ts";
import { accessesOf, hasGpuLoop, isBlockLoop } from "../statements.ts";

interface Use {
  readonly side: Side;
  readonly isWrite: boolean;
  /** The statement that makes it. */
  readonly stmt: Stmt;
}

/** What is certain about a buffer. `empty` holds nothing worth copying yet. */
type State = "empty" | "unknown" | "both" | `${Side} only` | `${Side} at least`;

type States = Map<Buffer, State>;

const NAMES: Readonly<Record<Side, string>> = { host: "the host", device: "the device" };

function isHalf(stmt: Stmt): boolean {
  return stmt.kind === "if" && stmt.isHalf === true;
}

function isCurrent(state: State | undefined, side: Side): boolean {
  return state === "both" || state === `${side} only` || state === `${side} at least`;
}

function meet(a: State, b: State | undefined): State {
  if (a === b) {
    return a;
  }
  const side = (["host", "device"] as const).find(
    (either) => isCurrent(a, either) && isCurrent(b, either),
  );
  return side ? `${side} at least` : "unknown";
}

/** What is still certain after a half of a cut stage, which may have copied the buffer or not. */
function afterHalf(state: State, uses: readonly Use[]): State {
  return uses.some(({ isWrite }) => isWrite)
    ? "unknown"
    : meet(state, state === "empty" ? state : "both");
}

function touchesMemory(stmt: Stmt): boolean {
  const isWrite = stmt.kind === "store" || stmt.kind === "atomic";
  return isWrite || exprsOf(stmt).some(({ readsMemory }) => readsMemory);
}

/** Every use of every buffer in a statement, in order. */
function usesOf(stmt: Stmt, found = new Map<Source, Use[]>()): Map<Source, Use[]> {
  if (stmt.kind === "transfer") {
    const use = { side: stmt.side, isWrite: false, stmt };
    return found.set(stmt.buffer, [...(found.get(stmt.buffer) ?? []), use]);
  }
  if (blocksOf(stmt).length === 0 && !touchesMemory(stmt)) {
    return found;
  }
  const isLeaf = isBlockLoop(stmt) || !(hasGpuLoop([stmt]) || isHalf(stmt));
  const side = isBlockLoop(stmt) ? "device" : "host";
  const { reads, writes } = accessesOf([isLeaf ? stmt : mapBlocks(stmt, () => [])]);
  for (const source of new Set([...reads, ...writes])) {
    found.set(source, [...(found.get(source) ?? []), { side, isWrite: writes.has(source), stmt }]);
  }
  for (const inner of isLeaf ? [] : blocksOf(stmt).flat()) {
    usesOf(inner, found);
  }
  return found;
}

function transfer(
  action: Transfer["action"],
  buffer: Buffer,
  { side, stmt }: Use,
  why: string,
): Transfer {
  return { kind: "transfer", origin: stmt.origin, action, buffer, side, why };
}

class TransferPlanner {
  readonly #external: ReadonlySet<Buffer>;
  readonly #hasDevice: boolean;

  constructor(pipeline: Pipeline, hasDevice: boolean) {
    this.#external = new Set(bufferArguments(pipeline).map(({ buffer }) => buffer));
    this.#hasDevice = hasDevice;
  }

  /** `states` holds the buffers that still need planning here, and is brought up to date. */
  block(block: Block, states: States): Block {
    const uses = block.map((stmt) => usesOf(stmt));
    const frees = new Map<number, Stmt[]>();
    return replaceEach(block, (stmt, index): Block => {
      if (stmt.kind !== "allocate" || (stmt.memory !== "host" && stmt.memory !== "device")) {
        const planned = this.#statement(stmt, uses[index] ?? new Map(), states);
        return [...planned, ...(frees.get(index) ?? [])];
      }
      const { buffer, origin } = stmt;
      const last = uses.findLastIndex((used) => used.has(buffer));
      if (last < index) {
        return [];
      }
      frees.set(last, [...(frees.get(last) ?? []), { kind: "free", origin, buffer }]);
      return [
        this.#allocate(
          stmt,
          uses.flatMap((used) => used.get(buffer) ?? []),
          states,
        ),
      ];
    });
  }

  #allocate(stmt: Allocate, uses: readonly Use[], states: States): Allocate {
    const isOnHost = stmt.contents !== undefined || uses.some(({ side }) => side === "host");
    if (!uses.some(({ side }) => side === "device")) {
      return stmt;
    }
    if (isOnHost) {
      states.set(stmt.buffer, stmt.contents ? "host only" : "empty");
    }
    return { ...stmt, memory: isOnHost ? "mirrored" : "device" };
  }

  #statement(stmt: Stmt, used: ReadonlyMap<Source, readonly Use[]>, states: States): Block {
    const before: Stmt[] = [];
    const after: Stmt[] = [];
    const mixed: States = new Map();
    for (const [buffer, state] of this.#hasDevice ? states : []) {
      const uses = used.get(buffer) ?? [];
      const [first] = uses;
      if (!first) {
        continue;
      }
      if (isHalf(stmt)) {
        states.set(buffer, afterHalf(state, uses));
      } else if (uses.every(({ side }) => side === first.side) && !someStmt([stmt], isHalf)) {
        states.set(buffer, this.#prepare(buffer, state, uses, before, after));
      } else if (stmt.kind === "for") {
        mixed.set(buffer, this.#beforeLoop(buffer, state, uses, before));
      } else {
        mixed.set(buffer, state);
      }
    }
    return [...before, isBlockLoop(stmt) ? stmt : this.#inside(stmt, mixed, states), ...after];
  }

  /** For uses that are all on one side. */
  #prepare(
    buffer: Buffer,
    state: State,
    uses: readonly Use[],
    before: Stmt[],
    after: Stmt[],
  ): State {
    const [first] = uses;
    const write = uses.find((use) => use.isWrite);
    if (!first) {
      return state;
    }
    const { side } = first;
    const user = first.stmt.origin.func?.name ?? "The pipeline";
    let prepared = state;
    if (state === "empty" && this.#external.has(buffer)) {
      before.push(
        transfer(
          "reserve",
          buffer,
          first,
          `${buffer.name} is about to be written on ${NAMES[side]}, so nothing is copied there.`,
        ),
      );
    } else if (state !== "empty" && !isCurrent(state, side)) {
      const why = write
        ? `${buffer.name} is updated on ${NAMES[side]}, which needs its values so far.`
        : `${user} reads ${buffer.name} on ${NAMES[side]}.`;
      before.push(transfer("copy", buffer, first, why));
      prepared = state === "unknown" ? `${side} at least` : "both";
    }
    if (!write) {
      return prepared;
    }
    if (prepared !== `${side} only`) {
      after.push(
        transfer(
          "written",
          buffer,
          write,
          `Only ${NAMES[side]} has the current ${buffer.name} now.`,
        ),
      );
    }
    return `${side} only`;
  }

  /** For a loop that uses a buffer on both sides. Returns what holds in every iteration. */
  #beforeLoop(buffer: Buffer, state: State, uses: readonly Use[], before: Stmt[]): State {
    if (uses.some((use) => use.isWrite)) {
      if (state === "empty") {
        this.#prepare(buffer, state, uses.filter((use) => use.isWrite).slice(0, 1), before, before);
      }
      return "unknown";
    }
    const onSide = (side: Side): Use[] => uses.filter((use) => use.side === side);
    const onHost = this.#prepare(buffer, state, onSide("host"), before, before);
    return this.#prepare(buffer, onHost, onSide("device"), before, before);
  }

  /** Plans the buffers in `mixed` inside a statement, and records what holds after it. */
  #inside(stmt: Stmt, mixed: States, states: States): Stmt {
    const outcomes: States[] = stmt.kind === "for" ? [mixed] : [];
    const planned = mapBlocks(stmt, (block) => {
      const outcome = new Map(mixed);
      outcomes.push(outcome);
      return this.block(block, outcome);
    });
    for (const buffer of mixed.keys()) {
      states.set(buffer, outcomes.map((outcome) => outcome.get(buffer) ?? "unknown").reduce(meet));
    }
    return planned;
  }
}

/** An output keeps what the caller put in it wherever its definition is `undef`. */
function keepsContents(pipeline: Pipeline, buffer: Buffer): boolean {
  const output = pipeline.outputs.find(({ buffers }) =>
    buffers.some((argument) => argument.buffer === buffer),
  );
  const definitions = output
    ? funcOf(pipeline, output.func).stages.slice(0, 1).flatMap(definitionsOf)
    : [];
  const hasUndef = finder(({ kind }) => kind === "undef");
  return !output || definitions.some(({ values }) => values.some(hasUndef));
}

export function planTransfers(program: Program, { options }: PassContext): Program {
  const { pipeline } = program;
  const states: States = new Map(
    bufferArguments(pipeline).map(({ buffer }) => [
      buffer,
      keepsContents(pipeline, buffer) ? "unknown" : "empty",
    ]),
  );
  return {
    ...program,
    body: new TransferPlanner(pipeline, options.target !== "cpu").block(program.body, states),
  };
}
