// Translates barrier-free statements, and whole functions.

import { nth, unreachable } from "../ir/assert.ts";
import type { Listing } from "../ir/listing.ts";
import { DeviceError } from "../opencl/device.ts";
import { evaluateConstant } from "../opencl/evaluate.ts";
import { statementsIn } from "../opencl/traverse.ts";
import type {
  Block,
  Declare,
  Expr,
  FunctionDefinition,
  Loop,
  Stmt,
  Switch,
  Variable,
} from "../opencl/tree.ts";
import { isWholeNumber, type Type } from "../opencl/types.ts";
import { compareLane } from "./arithmetic.ts";
import { Body, bare, type Code, call } from "./code.ts";
import { scalarValue, value } from "./expressions.ts";
import { store } from "./memory.ts";
import { initialize, perform } from "./places.ts";
import { leavesOf, literal, uint, wgslType } from "./scalars.ts";
import { faultCode, type Scope, type Shader } from "./scope.ts";
import { arrayType } from "./storage.ts";
import { addressedIn, assignedIn } from "./usage.ts";

/** WGSL allows no more. */
const MAX_PARAMETERS = 255;
/** An innermost loop that visibly ends within this many iterations is not counted. */
const MAX_UNCOUNTED_ITERATIONS = 64;

export type Signature = Pick<FunctionDefinition, "parameters" | "result" | "body" | "span">;

export function translateFunction(shader: Shader, name: string, definition: Signature): Listing {
  const { parameters, result, body: block, span } = definition;
  const body = new Body(span);
  const scope = { ...shader, body };
  const received = parameters.map((variable) => shader.storage.leafNames(variable));
  const list = parameters.flatMap(({ type }, index) =>
    nth(received, index).map((leaf) => `${leaf}: ${wgslType(leavesOf(type).scalar)}`),
  );
  if (list.length > MAX_PARAMETERS) {
    throw new DeviceError(`A function takes more than ${MAX_PARAMETERS} numbers, WGSL's limit.`);
  }
  const returned = result.kind === "void" ? undefined : resultType(result);
  body.block(`fn ${name}(${list.join(", ")})${returned ? ` -> ${returned}` : ""}`, () => {
    for (const [index, variable] of parameters.entries()) {
      receive(scope, variable, nth(received, index));
    }
    translateBlock(scope, block);
    if (returned !== undefined && block.at(-1)?.kind !== "return") {
      body.line(`return ${returned}();`);
    }
  });
  return body.listing;
}

function resultType(type: Type): string {
  const { scalar, count } = leavesOf(type);
  return count === 1 ? wgslType(scalar) : arrayType({ scalar, length: count });
}

function receive(scope: Scope, variable: Variable, leaves: readonly Code[]): void {
  if (scope.storage.isImmutable(variable)) {
    scope.storage.alias(variable, leaves);
  } else {
    reserve(scope, variable);
    store(scope, scope.storage.locate(variable), variable.type, leaves);
  }
}

function translateBlock(scope: Scope, block: Block): void {
  const { body } = scope;
  const outer = body.span;
  for (const stmt of block) {
    body.span = stmt.span;
    translateStatement(scope, stmt);
  }
  body.span = outer;
}

function captureBlock(scope: Scope, block: Block): Listing {
  return scope.body.capture(() => translateBlock(scope, block)).lines;
}

function translateStatement(scope: Scope, stmt: Stmt): void {
  const { body } = scope;
  switch (stmt.kind) {
    case "declare":
      declare(scope, stmt);
      break;
    case "evaluate":
      perform(scope, stmt.expr);
      break;
    case "if": {
      const condition = scalarValue(scope, stmt.condition);
      body.ifElse(condition, captureBlock(scope, stmt.ifTrue), captureBlock(scope, stmt.ifFalse));
      break;
    }
    case "loop":
      translateLoop(scope, stmt);
      break;
    case "switch":
      translateSwitch(scope, stmt);
      break;
    case "break":
    case "continue":
      body.line(`${stmt.kind};`);
      break;
    case "return":
      body.line(stmt.value === undefined ? "return;" : `return ${returned(scope, stmt.value)};`);
      break;
    default:
      unreachable(stmt);
  }
}

function returned(scope: Scope, expr: Expr): string {
  const leaves = value(scope, expr);
  return leaves.length === 1 ? bare(nth(leaves, 0)) : call(resultType(expr.type), ...leaves);
}

/** Declares whatever WGSL variables the variable needs in this function. */
function reserve({ body, storage }: Scope, variable: Variable): void {
  const location = storage.locate(variable);
  if (storage.isHoisted(variable) || location.kind === "bytes") {
    return;
  }
  if (location.kind === "slots") {
    body.line(`var ${location.array}: ${arrayType(location)};`);
    return;
  }
  for (const leaf of location.leaves) {
    body.line(`var ${leaf}: ${wgslType(leavesOf(variable.type).scalar)};`);
  }
}

function declare(scope: Scope, { variable, initial }: Declare): void {
  const { body, storage } = scope;
  const location = storage.locate(variable);
  if (initial === undefined || location.kind !== "registers" || storage.isHoisted(variable)) {
    reserve(scope, variable);
    if (initial !== undefined) {
      initialize(scope, location, initial);
    }
    return;
  }
  for (const [index, code] of value(scope, initial).entries()) {
    const leaf = nth(location.leaves, index);
    if (storage.isImmutable(variable)) {
      body.let(code, leaf);
    } else {
      body.line(`var ${leaf} = ${bare(code)};`);
    }
  }
}

function translateLoop(scope: Scope, loop: Loop): void {
  const { body } = scope;
  const { condition, step } = loop;
  translateBlock(scope, loop.start);
  const test = body.capture(() => (condition ? scalarValue(scope, condition) : "true"));
  const advance = body.capture(() => step && perform(scope, step)).lines;
  const iteration = (): void => {
    if (!isShort(loop)) {
      body.line(`if is_runaway(${faultCode(scope, "runaway-loop", loop.span)}, 1u) { break; }`);
    }
    translateBlock(scope, loop.body);
  };
  if (loop.testsFirst && test.lines.length === 0 && advance.length <= 1) {
    const update = advance[0]?.text.slice(0, -1) ?? "";
    body.block(`for (; ${bare(test.result)}; ${update})`, iteration);
    return;
  }
  body.block("loop", () => {
    if (loop.testsFirst) {
      body.append(test.lines);
      body.line(`if !${test.result} { break; }`);
    }
    iteration();
    body.block("continuing", () => {
      body.append(loop.testsFirst ? advance : test.lines);
      if (!loop.testsFirst) {
        body.line(`break if !${test.result};`);
      }
    });
  });
}

/** Whether it is `for (int i = first; i < limit; i++)`, with no loop inside and few iterations. */
function isShort({ start: [start], condition, step, body }: Loop): boolean {
  if (start?.kind !== "declare" || !start.initial || condition?.kind !== "compare") {
    return false;
  }
  const isCounter = (e: Expr): boolean => e.kind === "variable" && e.variable === start.variable;
  const increment =
    step?.kind === "assign" && step.previous && isCounter(step.target) && step.value;
  const countsUp =
    increment &&
    increment.kind === "binary" &&
    increment.op === "add" &&
    evaluateConstant(increment.b) === 1;
  const count = Number(evaluateConstant(condition.b)) - Number(evaluateConstant(start.initial));
  return (
    countsUp === true &&
    isWholeNumber(start.variable.type) &&
    condition.op === "lt" &&
    isCounter(condition.a) &&
    count <= MAX_UNCOUNTED_ITERATIONS &&
    !assignedIn(body).has(start.variable) &&
    !addressedIn(body).has(start.variable) &&
    statementsIn(body).every(({ kind }) => kind !== "loop")
  );
}

/** WGSL's cases do not fall through, so it finds the first clause and runs all from there. */
function translateSwitch(scope: Scope, { selector, clauses }: Switch): void {
  const { body } = scope;
  const { scalar } = leavesOf(selector.type);
  const selected = body.let(scalarValue(scope, selector));
  const first = body.temporary();
  const fallback = clauses.findIndex(({ isDefault }) => isDefault);
  body.line(`var ${first} = ${uint(fallback < 0 ? clauses.length : fallback)};`);
  for (const [index, { values }] of clauses.entries()) {
    for (const label of values) {
      const matches = compareLane(body, "eq", scalar, selected, literal(scalar, label));
      body.line(`if ${bare(matches)} { ${first} = ${uint(index)}; }`);
    }
  }
  body.block("switch 0u", () =>
    body.block("default", () => {
      for (const [index, clause] of clauses.entries()) {
        body.ifElse(`${first} <= ${uint(index)}`, captureBlock(scope, clause.body));
      }
    }),
  );
}
