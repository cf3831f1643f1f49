// The interval reference: the same definitions as the exact one, evaluated on intervals. It assumes
// that the exact one refused nothing, so what it cannot bound is merely unknown.

import { nth } from "../../ir/assert.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { finder, operandsOf } from "../../ir/traverse.ts";
import { isFloat, type Scalar } from "../../ir/type.ts";
import { INFIX } from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";
import { spellOperation } from "../javascript/operations.ts";
import type { Problem } from "../problem/problem.ts";
import { type Budget, UNLIMITED } from "../reference/budget.ts";
import type { Domain, StoreWriter } from "../reference/domain.ts";
import { compileEvaluator, type Evaluator } from "../reference/evaluator.ts";
import { algorithmFuncs, expressionsOf } from "../reference/layers.ts";
import type { Column } from "../reference/pages.ts";
import { canOverflow } from "./integer.ts";
import { type Operation, operationOf } from "./operations.ts";
import {
  choose,
  hull,
  isFlipped,
  pointsOf,
  seal,
  UNDECIDED,
  UNKNOWN,
  type Value,
} from "./value.ts";

/** An estimate, for the memory budget. */
const BYTES_PER_VALUE = 96;

/** Reads at uncertain coordinates: the result may be that at any of them. */
function gather(getter: (...at: Scalar[]) => Value, coordinates: readonly Value[]): Value {
  const values = pointsOf(coordinates)?.map((point) => getter(...point));
  return values ? hull(values, coordinates.some(isFlipped)) : UNKNOWN;
}

function areCertain(operands: readonly string[]): string {
  const tests = operands.map((operand) => `typeof ${operand} !== "object"`);
  return ["true", ...tests].join(" && ");
}

class IntervalDomain implements Domain {
  readonly #script: Script;
  readonly #operations = new Map<string, Operation>();
  /** False for arithmetic on coordinates and integer parameters, which needs no intervals. */
  readonly #mayVary = finder(
    ({ kind, type }) => kind === "read" || kind === "undef" || isFloat(type),
  );

  constructor(script: Script) {
    this.#script = script;
  }

  operation(node: Expr, operands: readonly string[]): string {
    const script = this.#script;
    if (node.kind === "undef" || node.kind === "effect") {
      return node.kind === "undef" ? script.capture(UNKNOWN) : nth(operands, 1);
    }
    const exact = spellOperation(script, node, operands);
    if (node.kind === "const" || !this.#mayVary(node)) {
      return exact;
    }
    const general = script.call(this.#operationOf(node), ...operands);
    if (node.kind === "select" || [node, ...operandsOf(node)].some(({ type }) => isFloat(type))) {
      return general;
    }
    const conditions = [areCertain(operands)];
    if (node.kind === "binary" && canOverflow(node.type, node.op)) {
      conditions.push(`${operands[0]} ${INFIX[node.op]} ${operands[1]} === (${exact})`);
    }
    return `${conditions.join(" && ")} ? (${exact}) : ${general}`;
  }

  read(getter: string, coordinates: readonly string[]): string {
    const gathered = this.#script.call(gather, getter, `[${coordinates}]`);
    return `${areCertain(coordinates)} ? ${getter}(${coordinates}) : ${gathered}`;
  }

  finish(value: string): string {
    return this.#script.call(seal, value);
  }

  stray(): string {
    return this.#script.capture(UNKNOWN);
  }

  /** Each element that an uncertain target may be keeps its old value or takes the new one. */
  scatter(coordinates: readonly string[], store: StoreWriter, giveUp: string): void {
    const script = this.#script;
    const points = script.name("points");
    const target = coordinates.map(() => script.name("v"));
    const certain = `[[${coordinates}]]`;
    const all = script.call(pointsOf, `[${coordinates}]`);
    script.line(`const ${points} = ${areCertain(coordinates)} ? ${certain} : ${all};`);
    script.line(`if (${points} === undefined) ${giveUp}`);
    script.block(`for (const [${target}] of ${points})`, () => {
      store(target, (old, next) => {
        const either = script.call(choose, script.capture(UNDECIDED), old, next);
        return `${points}.length === 1 ? ${next} : ${either}`;
      });
    });
  }

  newColumn(): Column {
    let cells: Value[] = [];
    return {
      bytesPerCell: BYTES_PER_VALUE,
      resize(length) {
        cells = cells.concat(new Array(length - cells.length).fill(UNKNOWN));
        return cells;
      },
    };
  }

  /** Equal operations share one function, so that their calls have equal text and are merged. */
  #operationOf(node: Expr): Operation {
    const detail = "op" in node ? node.op : node.kind === "call" ? node.name : "";
    const key = [node.kind, detail, node.type, nth(operandsOf(node), 0).type].join();
    const operation = this.#operations.get(key) ?? operationOf(node);
    this.#operations.set(key, operation);
    return operation;
  }
}

/** Whether every correct device computes just what the exact reference does. */
export function isCertain(pipeline: Pipeline): boolean {
  const reads = finder(({ kind }) => kind === "read");
  const isUncertain = finder(
    (node) =>
      isFloat(node.type) ||
      node.kind === "undef" ||
      (node.kind === "binary" && canOverflow(node.type, node.op) && reads(node)),
  );
  return !algorithmFuncs(pipeline).some(({ stages }) =>
    stages.some(({ definition }) => expressionsOf(definition).some(isUncertain)),
  );
}

export function compileIntervals(
  pipeline: Pipeline,
  problem: Problem,
  budget: Budget = UNLIMITED,
): Evaluator<Value> {
  return compileEvaluator(pipeline, problem, budget, (script) => new IntervalDomain(script));
}
