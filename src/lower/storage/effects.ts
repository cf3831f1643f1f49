// Makes statements of what expressions do besides giving a value: printing, requiring and tracing.
// Also drops promises, which bounds inference has used by now.

import { nth } from "../../ir/assert.ts";
import { read } from "../../ir/build.ts";
import type { Call, Expr, FuncId, Message, Read } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Block, Origin, Stmt } from "../../ir/stmt.ts";
import { finder, nodesOf, rewriter } from "../../ir/traverse.ts";
import { allExprs, exprsOf, mapExprs, rewriteBlock } from "../../ir/traverse-stmt.ts";
import { funcOf } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { guarded } from "../statements.ts";

/** In the format of Halide's own traces. */
function trace(
  event: "Load" | "Store",
  origin: Origin,
  func: FuncId,
  element: number,
  args: readonly Expr[],
): Stmt {
  const coordinates = args.flatMap((arg, index): Message => (index === 0 ? [arg] : [", ", arg]));
  const message = [
    `${event} ${func.name}.${element}(`,
    ...coordinates,
    ") = ",
    read(func, args, element),
    "\n",
  ];
  return { kind: "print", origin, message };
}

function loadTrace(pipeline: Pipeline, origin: Origin, { source, element, args }: Read): Block {
  const isTraced = source.kind === "func" && funcOf(pipeline, source).schedule.traceLoads;
  return isTraced ? [trace("Load", origin, source, element, args)] : [];
}

function effectsOf(pipeline: Pipeline, origin: Origin, node: Expr): Block {
  if (node.kind === "read") {
    return loadTrace(pipeline, origin, node);
  }
  if (node.kind !== "effect") {
    return [];
  }
  const { condition, message } = node;
  const own = { ...origin, span: node.span ?? origin.span };
  return node.effect === "print"
    ? guarded(own, condition, [{ kind: "print", origin: own, message }])
    : [{ kind: "check", origin: own, failure: "requirement", condition, message }];
}

function storeTraces(pipeline: Pipeline, stmt: Stmt): Block {
  const isTraced = stmt.kind === "provide" && funcOf(pipeline, stmt.func).schedule.traceStores;
  return isTraced
    ? stmt.values.map((_, element) => trace("Store", stmt.origin, stmt.func, element, stmt.args))
    : [];
}

function isPromise(expr: Expr): expr is Call {
  return expr.kind === "call" && expr.name === "promiseClamped";
}

function hasEffects({ pipeline, body }: Program): boolean {
  const isTraced = ({ schedule }: Func): boolean => !!(schedule.traceLoads || schedule.traceStores);
  const holdsEffect = finder((expr) => expr.kind === "effect" || isPromise(expr));
  return [...pipeline.funcs.values()].some(isTraced) || allExprs(body).some(holdsEffect);
}

export function extractEffects(program: Program): Program {
  const { pipeline } = program;
  if (!hasEffects(program)) {
    return program;
  }
  const strip = rewriter((expr) => {
    if (expr.kind === "effect") {
      return expr.value;
    }
    return isPromise(expr) ? nth(expr.args, 0) : expr;
  });
  const body = rewriteBlock(program.body, (stmt) => {
    const before = [...nodesOf(exprsOf(stmt))].flatMap((node) =>
      effectsOf(pipeline, stmt.origin, node),
    );
    const stripped = mapExprs(stmt, strip);
    return [
      ...rewriteBlock(before, (effect) => mapExprs(effect, strip)),
      stripped,
      ...storeTraces(pipeline, stripped),
    ];
  });
  return { ...program, body };
}
