// Moves long runs of statements into functions of their own. V8 takes more than linear time to
// optimise a function, starts again when a branch first runs, and leaves a very long one alone.

import { expressionsIn } from "../../opencl/traverse.ts";
import type { Block, Stmt, Variable } from "../../opencl/tree.ts";
import { lanesOf } from "../../opencl/types.ts";
import { CONTROL, PATH, type Scope } from "./scope.ts";
import { assignedIn, declaredIn, jumpsOutOf, mentionedIn } from "./usage.ts";
import { DEFINED } from "./value.ts";

interface Run {
  readonly stmts: Stmt[];
  /** In operations on one lane, as are the constants below. It is 0 for what cannot move. */
  size: number;
}

const SHORTEST_RUN = 150;
const LONGEST_RUN = 600;
/** What it takes to hand one value back. */
const RESULT_COST = 10;

/** The names that hold a work-item's values. All others are global to the script, or labels. */
const LOCAL_NAME = /\b[vurnt]\d+\b/g;

function sizeOfBlock(block: Block): number {
  return expressionsIn(block).reduce((size, { type }) => size + lanesOf(type), 0);
}

function canMove(scope: Scope, stmt: Stmt): boolean {
  return jumpsOutOf(stmt).length === 0 && !scope.unit.barriers.among(expressionsIn([stmt]));
}

/** Cuts a block where a run is long enough, and around what cannot move. */
function runsOf(scope: Scope, block: Block): Run[] {
  const runs: Run[] = [];
  let isOpen = false;
  for (const stmt of block) {
    const isMovable = canMove(scope, stmt);
    const last = runs.at(-1);
    const size = isMovable ? sizeOfBlock([stmt]) : 0;
    if (last && isOpen && isMovable && last.size + size < LONGEST_RUN) {
      last.stmts.push(stmt);
      last.size += size;
    } else {
      runs.push({ stmts: [stmt], size });
    }
    isOpen = isMovable;
  }
  return runs;
}

function namesOf({ storage }: Scope, variable: Variable): string[] {
  const place = storage.get(variable);
  if (place?.kind !== "slots") {
    return place ? [place.region] : [];
  }
  return place.slots.flatMap(({ text, taint }) => (taint === DEFINED ? [text] : [text, taint]));
}

/** The variables that a run declares and that nothing else mentions. */
function confinedTo({ usage }: Scope, run: Block): Set<Variable> {
  const own = mentionedIn(expressionsIn(run), usage.arrays);
  return new Set(declaredIn(run, usage.arrays).filter((v) => own.get(v) === usage.mentions.get(v)));
}

function outline(scope: Scope, { stmts: run, size }: Run, write: (run: Block) => void): void {
  const { script, unit, usage } = scope;
  const firstOwnId = script.nextId;
  const body = script.collect(() => write(run));
  const confined = confinedTo(scope, run);
  const changed = [
    ...declaredIn(run, usage.arrays),
    ...assignedIn(expressionsIn(run), usage.arrays),
  ];
  const results = [...new Set(changed)].flatMap((v) => (confined.has(v) ? [] : namesOf(scope, v)));
  if (scope.counters.length > 0 && results.length * RESULT_COST > size) {
    script.line(body);
    return;
  }
  const names = new Set([...(body.match(LOCAL_NAME) ?? []), ...results]);
  const outer = [...names].filter((name) => Number(name.slice(1)) < firstOwnId);
  const parameters = [CONTROL, PATH, ...outer];
  const callee = script.declare(parameters, () => {
    script.line(body);
    script.line(results.map((name, index) => `${unit.results}[${index}] = ${name};`).join(" "));
  });
  script.line(`${callee}(${parameters});`);
  script.line(results.map((name, index) => `var ${name} = ${unit.results}[${index}];`).join(" "));
  for (const variable of confined) {
    scope.storage.delete(variable);
  }
}

/** Calls `write` for each run of a block, in order. */
export function writeInRuns(scope: Scope, block: Block, write: (run: Block) => void): void {
  for (const run of runsOf(scope, block)) {
    if (run.size >= SHORTEST_RUN) {
      outline(scope, run, write);
    } else {
      write(run.stmts);
    }
  }
}
