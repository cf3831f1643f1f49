// Asks a host program whether it accepts some shapes and parameters, without running the pipeline.

import type { Expr, Variable } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { finder } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks } from "../../ir/traverse-stmt.ts";
import type { Bindings } from "../javascript/evaluate.ts";
import { Refusal } from "../refusal.ts";
import { compileHost } from "./host-writer.ts";
import { withSettings } from "./settings.ts";

const KEPT: ReadonlySet<Stmt["kind"]> = new Set(["let", "if", "check", "return"]);

/** The checks that stand outside all loops and read no memory, with what they depend on. */
function checksIn(host: Block): Block {
  const unknown = new Set<Variable>();
  const needsData = finder(
    (node: Expr) => node.kind === "load" || (node.kind === "var" && unknown.has(node.variable)),
  );
  const keep = (block: Block): Block =>
    block.flatMap((stmt) => {
      if (KEPT.has(stmt.kind) && !exprsOf(stmt).some(needsData)) {
        return [mapBlocks(stmt, keep)];
      }
      if (stmt.kind === "let") {
        unknown.add(stmt.variable);
      }
      return [];
    });
  return keep(host);
}

export function findRefusal(module: Module, bindings: Bindings): Refusal | undefined {
  try {
    const context = {
      bindings: withSettings(bindings, module),
      memory: new Map(),
      print: () => {},
    };
    compileHost(checksIn(module.host), context)();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) {
      return error;
    }
    throw error;
  }
}
