// Places a barrier wherever a work-item may next touch shared memory that another has touched.

import type { Source } from "../../ir/expr.ts";
import { joinOrigins } from "../../ir/origin.ts";
import type { Barrier, Block, Realize, Stmt } from "../../ir/stmt.ts";
import { blocksOf, mapBlocks, statementsOf } from "../../ir/traverse-stmt.ts";
import { type Accesses, accessesOf } from "../statements.ts";

export interface Sharing {
  /** The Funcs whose elements more than one work-item may touch. */
  readonly contended: ReadonlySet<Source>;
  /** Those of them whose own stages need not wait for each other. */
  readonly ownedWhileComputed: ReadonlySet<Source>;
}

function nothing(): Accesses {
  return { reads: new Set(), writes: new Set() };
}

function merged(a: Accesses, b: Accesses): Accesses {
  return { reads: new Set([...a.reads, ...b.reads]), writes: new Set([...a.writes, ...b.writes]) };
}

function isSolo(stmt: Stmt): boolean {
  return stmt.kind === "if" && stmt.isSolo === true;
}

/** The work that certainly comes before any barrier that the statement may get inside. */
function openingWork(stmt: Stmt): Block {
  if (isSolo(stmt) || stmt.kind === "barrier") {
    return [stmt];
  }
  return blocksOf(stmt).flatMap(
    (block) => block.map(openingWork).find((work) => work.length > 0) ?? [],
  );
}

function listed(sources: readonly Source[]): string {
  return sources.map((source) => source.name).join(" and ");
}

class BarrierPlacer {
  readonly #sharing: Sharing;
  readonly #storage: readonly Realize[];
  /** Accesses since the last barrier. */
  #pending = nothing();

  constructor(sharing: Sharing, body: Block) {
    this.#storage = statementsOf(body).filter((stmt) => stmt.kind === "realize");
    this.#sharing = sharing;
  }

  readonly block = (block: Block): Block => {
    const result: Stmt[] = [];
    for (const stmt of block) {
      const barrier = this.#barrierBefore(openingWork(stmt));
      if (barrier) {
        const preparation = ["let", "comment", "realize"];
        result.splice(
          result.findLastIndex(({ kind }) => !preparation.includes(kind)) + 1,
          0,
          barrier,
        );
        this.#pending = nothing();
      }
      result.push(this.#statement(stmt));
    }
    return result;
  };

  #statement(stmt: Stmt): Stmt {
    if (isSolo(stmt)) {
      this.#pending = merged(this.#pending, this.#accessesOf([stmt]));
      return stmt;
    }
    if (stmt.kind === "barrier") {
      this.#pending = nothing();
      return stmt;
    }
    if (stmt.kind === "produce") {
      return mapBlocks(stmt, this.block);
    }
    const before = this.#pending;
    let after = before;
    const result = mapBlocks(stmt, (body) => {
      this.#pending = before;
      const placed = stmt.kind === "for" ? this.#loopBody(body) : this.block(body);
      after = merged(after, this.#pending);
      return placed;
    });
    this.#pending = after;
    return result;
  }

  /** An iteration follows what was pending before the loop, or at the end of the iteration before. */
  #loopBody(body: Block): Block {
    const before = this.#pending;
    const first = this.block(body);
    this.#pending = merged(before, this.#pending);
    return this.block(first);
  }

  /** The Func that some work computes, if each work-item keeps to its own elements of it. */
  #ownedBy(work: Block): Source | undefined {
    const func = work[0]?.origin.func;
    const isOneFunc = work.every(({ origin }) => origin.func === func);
    return func && isOneFunc && this.#sharing.ownedWhileComputed.has(func) ? func : undefined;
  }

  #accessesOf(work: Block): Accesses {
    const accesses = accessesOf(work);
    const owned = this.#ownedBy(work);
    if (owned) {
      accesses.reads.delete(owned);
    }
    return accesses;
  }

  #barrierBefore(work: Block): Barrier | undefined {
    const [first] = work;
    const { reads, writes } = this.#accessesOf(work);
    const owned = this.#ownedBy(work);
    const rivalWrites = [...this.#pending.writes].filter((source) => source !== owned);
    const among = (sources: Set<Source>, earlier: Set<Source>): Source[] =>
      [...sources].filter((source) => this.#sharing.contended.has(source) && earlier.has(source));
    const awaited = among(reads, this.#pending.writes);
    const reused = among(writes, new Set([...this.#pending.reads, ...rivalWrites]));
    if (!first || (awaited.length === 0 && reused.length === 0)) {
      return undefined;
    }
    const why =
      awaited.length > 0
        ? `${first.origin.func?.name} reads ${listed(awaited)} that other work-items wrote`
        : `other work-items must be done with ${listed(reused)} before it is overwritten`;
    const causes = this.#storage.filter(({ func }) => [...awaited, ...reused].includes(func));
    const origin = joinOrigins(first.origin, ...causes.map((cause) => cause.origin));
    return { kind: "barrier", origin, fences: ["local"], why };
  }
}

export function placeBarriers(body: Block, sharing: Sharing): Block {
  return sharing.contended.size === 0 ? body : new BarrierPlacer(sharing, body).block(body);
}
