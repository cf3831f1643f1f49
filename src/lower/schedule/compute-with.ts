// Applies `compute_with`: the loops of two independent stages, from the outermost to the named one,
// become one loop each. A merged loop covers both ranges, and each stage keeps to its own.

import { nth } from "../../ir/assert.ts";
import { add, allOf, ge, int, lt, max, min, newVariable, ref, sub } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, FuncId } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { NamedLoop } from "../../ir/schedule.ts";
import type { Block, For, Produce, Realize, Stmt } from "../../ir/stmt.ts";
import { mapBlocks } from "../../ir/traverse-stmt.ts";
import { companionsOf, funcOf, stageName } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { guarded, letStmt } from "../statements.ts";

/** One stage's loops, or what is left of them inside the loops that are merged so far. */
interface Member {
  readonly func: Func;
  readonly stage: number;
  readonly body: Block;
  readonly guards: readonly Expr[];
  /** The last loop that it shares with the stage it is computed with, until that loop is entered. */
  readonly until: NamedLoop | undefined;
}

function isParent({ func, stage }: Member, { until }: Member): boolean {
  return until?.func === func.id && (until.stage ?? 0) === stage;
}

/** Members that still share loops, each group led by the stage that the others follow. */
function groupsOf(members: readonly Member[]): Member[][] {
  const leaderOf = (member: Member, steps = 0): Member => {
    const parent = members.find((other) => isParent(other, member));
    return parent && steps < members.length ? leaderOf(parent, steps + 1) : member;
  };
  return [...new Set(members.map((member) => leaderOf(member)))].map((leader) => [
    leader,
    ...members.filter((member) => member !== leader && leaderOf(member) === leader),
  ]);
}

function refuseMerge(group: readonly Member[], reason: string): never {
  const tie = nth(
    group.flatMap(({ until }) => until ?? []),
    0,
  );
  const names = group.map(({ func, stage }) => stageName(func.id, stage)).join(" and ");
  return refuse(
    "compute-with-mismatch",
    tie.span,
    `${names} cannot be computed with each other: ${reason}.`,
  );
}

/** Splits a member into what comes before its next loop, and that loop. */
function peel(
  member: Member,
  group: readonly Member[],
): { before: Block; loop: For; guards: Expr[] } {
  const before: Stmt[] = [];
  const guards = [...member.guards];
  let block = member.body;
  for (;;) {
    const last = block.at(-1);
    for (const stmt of block.slice(0, -1)) {
      const needsGuard = stmt.kind === "produce" || stmt.kind === "check";
      before.push(...(needsGuard ? guarded(stmt.origin, allOf(guards), [stmt]) : [stmt]));
    }
    if (last?.kind === "for") {
      return { before, loop: last, guards };
    }
    if (last?.kind !== "if" || last.ifFalse.length > 0) {
      refuseMerge(
        group,
        "they must have the same loops, with no specializations, down to the one that is named",
      );
    }
    guards.push(last.condition);
    block = last.ifTrue;
  }
}

/** Each member brings the producers that it needs. One that several need is stored once for all. */
function withSharedStorage(before: Block): Block {
  const storage = new Map<FuncId, Realize>();
  for (const stmt of before.filter((stmt) => stmt.kind === "realize")) {
    const other = storage.get(stmt.func) ?? stmt;
    const box = stmt.box.map((interval, dimension) => ({
      min: min(interval.min, nth(other.box, dimension).min),
      max: max(interval.max, nth(other.box, dimension).max),
    }));
    storage.set(stmt.func, { ...stmt, box, folds: other === stmt ? stmt.folds : [] });
  }
  const lets = before.filter(({ kind }) => kind === "let");
  return [
    ...lets,
    ...storage.values(),
    ...before.filter(({ kind }) => kind !== "let" && kind !== "realize"),
  ];
}

/** How far each member's own loop variable runs ahead of the merged one. */
function shiftsOf(group: readonly Member[], loops: readonly For[]): Expr[] {
  const shiftOf = (index: number): Expr => {
    const member = nth(group, index);
    const parent = group.findIndex((other) => isParent(other, member));
    if (index === 0 || parent < 0) {
      return int(0);
    }
    const [own, other] = [nth(loops, index), nth(loops, parent)];
    const alignment = nth(member.func.stages, member.stage).schedule.alignments?.find(
      ({ loop }) => loop === undefined || loop.name === own.name,
    );
    const endOf = (loop: For): Expr =>
      alignment?.end === "last" ? add(loop.min, loop.extent) : loop.min;
    return alignment ? add(shiftOf(parent), sub(endOf(own), endOf(other))) : shiftOf(parent);
  };
  return group.map((_, index) => shiftOf(index));
}

function merge(group: readonly Member[]): Block {
  const leader = nth(group, 0);
  if (group.length === 1) {
    return guarded(nth(leader.body, 0).origin, allOf(leader.guards), leader.body);
  }
  const peeled = group.map((member) => peel(member, group));
  const loops = peeled.map(({ loop }) => loop);
  const lead = nth(loops, 0);
  if (loops.some(({ name, mode }) => name !== lead.name || mode !== lead.mode)) {
    refuseMerge(group, `their loops differ at ${loops.map(({ name }) => name).join(" and ")}`);
  }
  const variable = newVariable(lead.variable.name);
  const counter = ref(variable);
  const shifts = shiftsOf(group, loops);
  const starts = loops.map((loop, index) => sub(loop.min, nth(shifts, index)));
  const first = starts.reduce((a, b) => min(a, b));
  const end = loops
    .map((loop, index) => add(nth(starts, index), loop.extent))
    .reduce((a, b) => max(a, b));
  const inner = group.map((member, index): Member => {
    const { loop, guards } = nth(peeled, index);
    const start = nth(starts, index);
    const inRange = [ge(counter, start), lt(counter, add(start, loop.extent))];
    const until = member.until?.name === lead.name ? undefined : member.until;
    return { ...member, body: loop.body, guards: [...guards, ...inRange], until };
  });
  const body = [
    ...loops.map((loop, index) =>
      letStmt(loop.origin, loop.variable, add(counter, nth(shifts, index))),
    ),
    ...inStageOrder(inner),
  ];
  return [
    ...withSharedStorage(peeled.flatMap(({ before }) => before)),
    { ...lead, variable, min: first, extent: sub(end, first), body },
  ];
}

/** Merges each group, in an order that keeps every Func's stages in theirs. */
function inStageOrder(members: readonly Member[]): Block {
  let waiting = groupsOf(members);
  const result: Stmt[] = [];
  while (waiting.length > 0) {
    const mustWait = (group: readonly Member[]): boolean =>
      waiting.some(
        (other) =>
          other !== group &&
          other.some((a) => group.some((b) => a.func === b.func && a.stage < b.stage)),
      );
    const next =
      waiting.find((group) => !mustWait(group)) ??
      refuseMerge(waiting.flat(), "their stages would run out of order");
    if (new Set(next.map(({ func }) => func)).size < next.length) {
      refuseMerge(next, "two of them are stages of one Func");
    }
    result.push(...merge(next));
    waiting = waiting.filter((group) => group !== next);
  }
  return result;
}

/** The companions' productions are neighbours, with only their Realizes in between. */
function mergeProductions(pipeline: Pipeline, productions: readonly Produce[]): Stmt {
  const members = productions.flatMap(({ func: id, body }) => {
    const func = funcOf(pipeline, id);
    return func.stages.map(
      ({ schedule }, stage): Member => ({
        func,
        stage,
        body: [nth(body, stage)],
        guards: [],
        until: schedule.computeWith,
      }),
    );
  });
  const orphan = members.find(
    (member) => member.until && !members.some((other) => isParent(other, member)),
  );
  if (orphan) {
    refuseMerge([orphan], `${orphan.until?.func.name} must be computed at the same loop`);
  }
  return nth(
    productions.reduceRight<Block>(
      (body, production) => [{ ...production, body }],
      inStageOrder(members),
    ),
    0,
  );
}

export function fuseStages(program: Program): Program {
  const { pipeline } = program;
  const funcs = [...pipeline.funcs.values()];
  if (!funcs.some(({ stages }) => stages.some(({ schedule }) => schedule.computeWith))) {
    return program;
  }
  const visit = (outer: Block): Block => {
    const block = outer.map((stmt) => mapBlocks(stmt, visit));
    return block.flatMap((stmt) => {
      if (stmt.kind !== "produce") {
        return stmt;
      }
      const companions = companionsOf(funcs, funcOf(pipeline, stmt.func));
      const productions = block.filter(
        (other): other is Produce =>
          other.kind === "produce" && companions.has(funcOf(pipeline, other.func)),
      );
      return productions.at(-1) === stmt ? mergeProductions(pipeline, productions) : [];
    });
  };
  return { ...program, body: visit(program.body) };
}
