// Gives a `let` to each value that is used more than once, or that the source named. Afterwards
// expressions can be printed as trees.

import { nth } from "../../ir/assert.ts";
import { newVariable, ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Load, Variable } from "../../ir/expr.ts";
import { movedTo } from "../../ir/origin.ts";
import type { Atomic, Block, Let, Stmt, Store } from "../../ir/stmt.ts";
import { finder, mapOperands, memoize, operandsOf, rewriter } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs } from "../../ir/traverse-stmt.ts";
import { bufferArguments } from "../algorithm/graph.ts";
import { shapeOf } from "../bounds/arguments.ts";
import type { LayoutVariable, Program } from "../program.ts";
import { axisName, isBlockLoop, letStmt, writesOf } from "../statements.ts";
import { removeUnusedLets } from "./simplify-block.ts";
import { type IndexRole, indexName, noteIndexRoles, ValueNamer } from "./value-names.ts";

/** In operations. Something smaller than the first reads better repeated than named. */
const WORTH_NAMING = 2;
const TOO_LONG_TO_READ = 60;

const FREE_KINDS: ReadonlySet<Expr["kind"]> = new Set(["const", "var", "cast", "lane"]);

/** The variables that hold values, by the one node that stands for each value. */
type Available = Map<Expr, Variable>;

/** `xi * 2 + 1` says more than any name for it would. */
function isScaledIndex(expr: Expr): boolean {
  const isProduct = expr.kind === "binary" && expr.op === "mul" && expr.type === "i32";
  return isProduct && expr.a.kind === "var" && expr.b.kind === "const";
}

class ValueSharer {
  readonly #nodes = new ExprMap<Expr>();
  readonly #labels = new Map<Expr, string>();
  readonly #roles = new Map<Expr, IndexRole>();
  readonly #namer = new ValueNamer();
  readonly #lasts: readonly Let[];

  /** `lasts` hold the last coordinates of the caller's buffers. */
  constructor(lasts: readonly Let[]) {
    this.#lasts = lasts;
  }

  /** Makes equal expressions one node. */
  readonly #intern = rewriter((expr) => {
    const node = this.#nodes.get(expr) ?? expr;
    if (node === expr) {
      this.#nodes.set(node, node);
    }
    if (expr.label && !this.#labels.has(node)) {
      this.#labels.set(node, expr.label);
    }
    return node;
  });

  readonly #weightOf = memoize<number>((expr, recur) => {
    const isSplat = expr.kind === "vector" && expr.elements.length === 1;
    const isFree = FREE_KINDS.has(expr.kind) || isSplat || isScaledIndex(expr);
    return operandsOf(expr).reduce((weight, operand) => weight + recur(operand), isFree ? 0 : 1);
  });

  block(original: Block, outer: Available): Block {
    const block = original.map((stmt) => mapExprs(stmt, this.#intern));
    const writes = writesOf(block);
    const loadsWritten = finder((expr) => expr.kind === "load" && writes.has(expr.buffer));
    const changes = (expr: Expr): boolean => expr.readsMemory && loadsWritten(expr);
    const available = new Map(outer);
    const inBlock = this.#countUses(block, available);
    const labelCounts = new Map<string, number>();
    for (const node of inBlock.keys()) {
      const label = this.#labels.get(node);
      if (label !== undefined) {
        labelCounts.set(label, (labelCounts.get(label) ?? 0) + 1);
      }
    }

    const result: Stmt[] = [];
    for (const stmt of block) {
      const roots = exprsOf(stmt);
      const inStmt = roots.some(changes) ? this.#countUses([stmt], available) : inBlock;
      const previous = stmt.kind === "atomic" ? stmt.update : undefined;
      const isInsideSwap =
        previous && finder((expr) => expr.kind === "var" && expr.variable === previous);
      // The host works out the grid and the size of local memory, and has no let of the kernel.
      const isHostSide = isBlockLoop(stmt) || (stmt.kind === "allocate" && stmt.memory === "local");
      const deserves = (node: Expr, value: Expr): boolean => {
        if (isHostSide || isInsideSwap?.(node) || (stmt.kind === "let" && node === stmt.value)) {
          return false;
        }
        const isShared = ((changes(node) ? inStmt : inBlock).get(node) ?? 0) > 1;
        const label = this.#labels.get(node);
        const isNamed =
          label !== undefined &&
          labelCounts.get(label) === 1 &&
          node.kind !== "load" &&
          !roots.includes(node);
        const least = isShared && (label || node.kind === "call") ? 1 : WORTH_NAMING;
        const needed = isShared || isNamed ? least : TOO_LONG_TO_READ + 1;
        return value.size >= needed && this.#weightOf(value) >= needed;
      };
      const share = memoize<Expr>((node, recur) => {
        const known = available.get(node);
        const value = known ? ref(known) : mapOperands(node, recur);
        if (known || node.kind === "const" || node.kind === "var" || !deserves(node, value)) {
          return value;
        }
        const role = this.#roles.get(node);
        const name = this.#labels.get(node) ?? (role && indexName(node, role));
        const variable = name
          ? newVariable(name, node.type, node.lanes)
          : this.#namer.variableFor(value);
        result.push(letStmt(movedTo(stmt.origin, node.span), variable, value));
        if (!changes(node)) {
          available.set(node, variable);
        }
        return ref(variable);
      });
      const shared = mapExprs(stmt, share);
      if (
        stmt.kind === "let" &&
        !changes(stmt.value) &&
        !available.has(stmt.value) &&
        stmt.value.kind !== "var"
      ) {
        available.set(stmt.value, stmt.variable);
      }
      result.push(
        mapBlocks(shared, (inner) =>
          isBlockLoop(stmt) ? this.#kernel(inner) : this.block(inner, available),
        ),
      );
    }
    return result;
  }

  /**
   * A kernel works out its own values, and so takes no argument that has no meaning of its own. It
   * gets its own tables too, since its variables have the names, and so the hashes, of any other's.
   */
  #kernel(body: Block): Block {
    const sharer = new ValueSharer(this.#lasts);
    return sharer.block(
      body,
      new Map(this.#lasts.map(({ value, variable }) => [sharer.#intern(value), variable])),
    );
  }

  #countUses(block: Block, available: Available): Map<Expr, number> {
    const counts = new Map<Expr, number>();
    const count = (node: Expr): void => {
      const earlier = counts.get(node) ?? 0;
      counts.set(node, earlier + 1);
      if (earlier === 0 && !available.has(node)) {
        if (node.kind === "load") {
          this.#noteIndices(node);
        }
        operandsOf(node).forEach(count);
      }
    };
    for (const stmt of block) {
      if (stmt.kind === "store" || stmt.kind === "atomic") {
        this.#noteIndices(stmt);
      }
      exprsOf(stmt).forEach(count);
    }
    return counts;
  }

  #noteIndices({ buffer, indices }: Load | Store | Atomic): void {
    if (indices.length === 1) {
      noteIndexRoles(buffer, nth(indices, 0), this.#roles);
    }
  }
}

export function shareValues(program: Program): Program {
  const { pipeline } = program;
  const layoutVariables = new Map<Variable, LayoutVariable>(program.layoutVariables);
  const lasts = bufferArguments(pipeline).flatMap(({ buffer, span }) =>
    shapeOf(buffer).map(({ max }, dimension) => {
      const variable = newVariable(`${buffer.name}_max_${axisName(dimension)}`);
      layoutVariables.set(variable, { buffer });
      return letStmt({ span }, variable, max);
    }),
  );
  const body = new ValueSharer(lasts).block([...lasts, ...program.body], new Map());
  return { ...program, layoutVariables, body: removeUnusedLets(body) };
}
