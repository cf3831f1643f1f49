// Finds what a work-group could stage in local memory: the patterns that it reads over one tile of
// bounded size, at some positions more than once.

import { constantOf } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, FuncId, Read, Source, Variable } from "../../ir/expr.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, mapOperands, memoize, variablesOf } from "../../ir/traverse.ts";
import { exprsOf, mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";
import { readsIn } from "../algorithm/graph.ts";
import { boundOutside } from "../bounds/invariant.ts";
import type { Footprint } from "../bounds/sweep.ts";
import { touchedBoxes } from "../bounds/touched.ts";
import { product } from "../gpu/grid.ts";
import { descend, mapKnowing } from "../knowing.ts";
import { accessesOf, extentOf, isBlockLoop, isThreadMode } from "../statements.ts";
import { elementBytes } from "../storage/kernel-memory.ts";
import { outsideOf } from "./divisible.ts";
import { TapFinder } from "./taps.ts";

/** All the reads of one pattern. */
interface Candidate {
  /** The Func that would hold the pattern's values, by position. */
  readonly id: FuncId;
  readonly source: Source;
  readonly pattern: Expr;
  readonly holes: readonly Variable[];
  readonly positions: ExprMap<readonly Expr[]>;
  /** At how many positions a group reads it, were they all different. */
  count: number;
  movesWithGroup: boolean;
  /** The dimensions in which a window of unknown radius moves with the work-items. */
  readonly openWindows: Set<number>;
}

export interface Stencil extends Readonly<Candidate> {
  /** A group's first position, and extents that suit all groups and are known before the launch. */
  readonly corner: readonly Expr[];
  readonly extents: readonly Expr[];
}

/** The statements whose reads bounds inference covers. */
function canReadTiles({ kind }: Stmt): boolean {
  return kind === "let" || kind === "if" || kind === "provide";
}

export function readingTiles(work: Block, tiles: readonly Readonly<Candidate>[]): Block {
  const redirect = memoize<Expr>((expr, recur) => {
    for (const { id, positions } of expr.kind === "read" ? tiles : []) {
      const position = positions.get(expr);
      if (position) {
        return inheritOrigin(build.read(id, position.map(recur)), expr);
      }
    }
    return mapOperands(expr, recur);
  });
  return rewriteBlock(work, (stmt) => (canReadTiles(stmt) ? mapExprs(stmt, redirect) : stmt));
}

/** Looks over the work of one group. The simplifier must know what holds where that work starts. */
export class StencilSurvey {
  readonly stencils: readonly Stencil[];
  /** The local memory that the group has already, as far as it is constant. */
  localBytes = 0;
  readonly #kernel: For;
  readonly #simplifier: Simplifier;
  readonly #taps: TapFinder;
  readonly #sources: ReadonlySet<Source>;
  readonly #loops: readonly For[];
  readonly #candidates: Candidate[] = [];
  readonly #byPattern = new ExprMap<Candidate>();

  constructor(kernel: For, work: Block, simplifier: Simplifier) {
    const statements = statementsOf([kernel]);
    const { reads, writes } = accessesOf([kernel]);
    this.#kernel = kernel;
    this.#simplifier = simplifier;
    this.#loops = statements.filter((stmt) => stmt.kind === "for");
    this.#sources = new Set(outsideOf([kernel], reads).filter((source) => !writes.has(source)));
    this.#taps = new TapFinder(
      new Set(statements.flatMap((stmt) => ("variable" in stmt ? [stmt.variable] : []))),
    );
    this.#walk(work, new Map());

    const moving = this.#candidates.filter(({ movesWithGroup }) => movesWithGroup);
    const ids = moving.map(({ id }) => id);
    const boxes = touchedBoxes(readingTiles(work, moving), ids, simplifier);
    this.stencils = moving.flatMap(
      (each) => this.#measure(each, defined(boxes.get(each.id))) ?? [],
    );
  }

  /** `trips` holds the most iterations of each enclosing loop. */
  #walk(block: Block, trips: ReadonlyMap<For, number>): Block {
    return mapKnowing(this.#simplifier, block, (stmt) => {
      if (stmt.kind === "realize" && ![...trips.keys()].some(({ mode }) => isThreadMode(mode))) {
        const length = product(stmt.box.map((interval) => this.#bound(extentOf(interval))));
        this.localBytes += Number.isFinite(length) ? length * elementBytes(stmt) : 0;
      }
      for (const each of canReadTiles(stmt) ? readsIn(exprsOf(stmt)) : []) {
        if (this.#sources.has(each.source)) {
          this.#count(each, trips);
        }
      }
      const inside =
        stmt.kind === "for" ? new Map(trips).set(stmt, this.#bound(stmt.extent)) : trips;
      return descend(this.#simplifier, stmt, (inner) => this.#walk(inner, inside));
    });
  }

  #bound(expr: Expr): number {
    return Math.max(1, upperBound(expr, this.#simplifier.facts));
  }

  /** The loops that move some expressions, directly or through lets and other loops' mins. */
  #loopsBehind(exprs: readonly Expr[], loops: Iterable<For>): For[] {
    const { facts } = this.#simplifier;
    const found = variablesOf(exprs);
    for (const variable of found) {
      const source = facts.valueOf(variable) ?? facts.intervalOf(variable)?.min;
      for (const more of variablesOf(source ? [source] : [])) {
        found.add(more);
      }
    }
    return [...loops].filter(({ variable }) => found.has(variable));
  }

  #isFixedAtLaunch({ min, extent }: For): boolean {
    return this.#loopsBehind([min, extent], this.#loops).length === 0;
  }

  #count(each: Read, trips: ReadonlyMap<For, number>): void {
    const { pattern, position } = this.#taps.tapOf(each);
    const candidate = this.#byPattern.get(pattern) ?? this.#newCandidate(each, pattern);
    if (candidate.positions.get(each)) {
      return;
    }
    const tripsOf = (loop: For): number => defined(trips.get(loop));
    const isWindow = (loops: readonly For[]): boolean =>
      loops.some(({ mode }) => isThreadMode(mode)) &&
      loops.some(
        (loop) =>
          !isThreadMode(loop.mode) && tripsOf(loop) === Infinity && this.#isFixedAtLaunch(loop),
      );
    candidate.positions.set(each, position);
    candidate.count += product(this.#loopsBehind(position, trips.keys()).map(tripsOf));
    candidate.movesWithGroup ||= this.#loopsBehind(position, this.#loops).some(isBlockLoop);
    for (const [dimension, coordinate] of position.entries()) {
      if (isWindow(this.#loopsBehind([coordinate], trips.keys()))) {
        candidate.openWindows.add(dimension);
      }
    }
  }

  #newCandidate({ source, element, type, args }: Read, pattern: Expr): Candidate {
    const isTuple = source.kind === "func" && source.types.length > 1;
    const name = `${source.name}${isTuple ? `.${element}` : ""}_tile`;
    const candidate: Candidate = {
      id: { kind: "func", name, types: [type], dimensions: args.length },
      source,
      pattern,
      holes: args.map((_, dimension) => this.#taps.holeFor(dimension)),
      positions: new ExprMap(),
      count: 0,
      movesWithGroup: false,
      openWindows: new Set(),
    };
    this.#candidates.push(candidate);
    this.#byPattern.set(pattern, candidate);
    return candidate;
  }

  #measure(candidate: Candidate, { dims }: Footprint): Stencil | undefined {
    const corner: Expr[] = [];
    const extents: Expr[] = [];
    for (const { min, max } of dims) {
      const extent =
        min && max && boundOutside(extentOf({ min, max }), this.#kernel.variable, this.#simplifier);
      if (!min || !extent || readsIn([min, extent]).length > 0) {
        return undefined;
      }
      corner.push(min);
      extents.push(this.#simplifier.simplify(build.max(extent, 1)));
    }
    const { count, openWindows } = candidate;
    const sizes = extents.map((extent, dimension) =>
      openWindows.has(dimension) ? 1 : (constantOf(extent) ?? Infinity),
    );
    const isReused = count > product(sizes);
    return isReused ? { ...candidate, corner, extents } : undefined;
  }
}
