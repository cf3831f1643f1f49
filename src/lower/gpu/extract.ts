// Lifts each grid out of the host program, as a kernel and its launch. Kernel names and the order
// of parameters are a convention on which users' edited kernels depend: see docs/runtime.md.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { allOf, gt, mul, ref } from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Kernel, KernelParameter } from "../../ir/module.ts";
import type { Allocate, Block, For, LaunchArgument, Origin, Stmt } from "../../ir/stmt.ts";
import { variablesOf } from "../../ir/traverse.ts";
import { allExprs, statementsOf } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { bufferArguments, stageName } from "../algorithm/graph.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { accessesOf, allocatedIn, guarded, isBlockLoop } from "../statements.ts";
import { enterGrid, type Grid, product } from "./grid.ts";

interface Binding {
  readonly parameter: KernelParameter;
  readonly argument: LaunchArgument;
}

function isLocal(stmt: Stmt): stmt is Allocate & { memory: "local" } {
  return stmt.kind === "allocate" && stmt.memory === "local";
}

function constantBytes({ buffer, extents }: Allocate): number | undefined {
  const length = product(extents.map((extent) => constantOf(extent) ?? Number.NaN));
  return Number.isNaN(length) ? undefined : length * bytesOf(buffer.type);
}

/** `32x8`, without trailing dimensions of 1. */
export function formatShape(extents: readonly number[]): string {
  return extents.slice(0, Math.max(1, extents.findLastIndex((extent) => extent > 1) + 1)).join("x");
}

function summarize({ origin, items, body }: Grid, tile: readonly number[]): string {
  const size = items.map(({ count }) => count);
  const locals = body.filter(isLocal).map(constantBytes);
  const bytes = locals.reduce<number>((total, own) => total + (own ?? 0), 0);
  const workers = product(size) === 1 ? "one work-item" : `${formatShape(size)} work-items`;
  const amount = locals.includes(undefined)
    ? "local memory that is sized at launch"
    : `${bytes} B of local memory`;
  const means = locals.length > 0 ? `${workers} and ${amount}` : workers;
  const subject = origin.func ? stageName(origin.func, origin.stage) : "kernel";
  const shape = formatShape(tile);
  const article = /^(8|1[18]x)/.test(shape) ? "an" : "a";
  const work = shape.includes("x") ? `${article} ${shape} tile` : `${shape} elements`;
  return product(tile) > 1 && !origin.stage
    ? `${subject}: each work-group computes ${work}, with ${means}.`
    : `${subject}: each work-group has ${means}.`;
}

function freeVariables({ groups, items }: Grid, body: Block): Set<Variable> {
  const free = variablesOf(allExprs(body));
  for (const { id } of [...groups, ...items]) {
    free.delete(id);
  }
  for (const stmt of statementsOf(body)) {
    if ("variable" in stmt) {
      free.delete(stmt.variable);
    } else if (stmt.kind === "atomic" && typeof stmt.update !== "string") {
      free.delete(stmt.update);
    }
  }
  return free;
}

class Extractor {
  readonly #program: Program;
  readonly #simplifier: Simplifier;
  readonly #layouts = new Map<Buffer, Variable[]>();
  readonly #names = new Set<string>();

  constructor(program: Program, simplifier: Simplifier) {
    this.#program = program;
    this.#simplifier = simplifier;
    for (const [variable, { buffer }] of program.layoutVariables) {
      this.#layouts.set(buffer, [...(this.#layouts.get(buffer) ?? []), variable]);
    }
  }

  launch(outermost: For): Block {
    const grid = enterGrid(outermost, this.#simplifier);
    const { origin } = grid;
    const sizedAtLaunch = grid.body
      .filter(isLocal)
      .filter((stmt) => constantBytes(stmt) === undefined);
    const body = grid.body.filter((stmt) => !sizedAtLaunch.some((local) => local === stmt));
    const bindings = this.#bindings(grid, body, sizedAtLaunch);
    const kernel: Kernel = {
      name: this.#name(origin),
      summary: summarize(grid, this.#program.tiles.get(origin) ?? []),
      parameters: bindings.map(({ parameter }) => parameter),
      groupSize: grid.items.map(({ count }) => count),
      groupIds: grid.groups.map(({ id }) => id),
      localIds: grid.items.map(({ id }) => id),
      body,
      origin,
      itemOrigin: grid.itemOrigin,
    };
    const groups = grid.groups.map(({ count }) => count);
    const uncertain = groups
      .map((count) => gt(count, 0))
      .filter((test) => !this.#simplifier.proves(test));
    const args = bindings.map(({ argument }) => argument);
    return guarded(origin, allOf(uncertain), [{ kind: "launch", origin, kernel, groups, args }]);
  }

  #name({ func, stage, variant }: Origin): string {
    const stem = `compute_${func?.name.replace(/[^A-Za-z0-9]+/g, "_")}${stage ? `_update${stage - 1}` : ""}`;
    const ending = variant ? `_${variant}` : "";
    let name = `${stem}${ending}`;
    for (let count = 2; this.#names.has(name); count++) {
      name = `${stem}_${count}${ending}`;
    }
    this.#names.add(name);
    return name;
  }

  /** Buffers that are only read, then those that are written, each with its layout; then the rest. */
  #bindings(grid: Grid, body: Block, locals: readonly Allocate[]): Binding[] {
    const { pipeline, images } = this.#program;
    const { reads, writes } = accessesOf(body);
    const own = allocatedIn(grid.body);
    const declared = bufferArguments(pipeline).map(({ buffer }) => buffer);
    const buffers = [...new Set([...declared, ...reads, ...writes])]
      .filter((source): source is Buffer => source.kind === "buffer" && !own.has(source))
      .filter((buffer) => reads.has(buffer) || writes.has(buffer))
      .toSorted((a, b) => Number(writes.has(a)) - Number(writes.has(b)));

    const free = freeVariables(grid, body);
    const take = (variables: Iterable<Variable>): Binding[] =>
      [...variables]
        .filter((variable) => free.delete(variable))
        .map((variable) => this.#scalar(variable));
    const scalars = pipeline.inputs.flatMap((input) =>
      input.kind === "scalar" ? [input.variable] : [],
    );
    return [
      ...buffers.flatMap((buffer): Binding[] => [
        {
          parameter: {
            kind: "buffer",
            buffer,
            isWritten: writes.has(buffer),
            imageRank: images.get(buffer),
          },
          argument: { kind: "buffer", buffer },
        },
        ...take(this.#layouts.get(buffer) ?? []),
      ]),
      ...locals.map(
        ({ buffer, extents }): Binding => ({
          parameter: { kind: "local", buffer },
          argument: {
            kind: "local",
            length: extents.slice(1).reduce<Expr>((a, b) => mul(a, b), nth(extents, 0)),
          },
        }),
      ),
      ...take(scalars),
      ...take(free),
    ];
  }

  #scalar(variable: Variable): Binding {
    const { buffer, hostOffset } = this.#program.layoutVariables.get(variable) ?? {};
    const argument: LaunchArgument =
      buffer && hostOffset
        ? { kind: "offset", buffer, value: this.#simplifier.simplify(hostOffset) }
        : { kind: "scalar", value: ref(variable) };
    return { parameter: { kind: "scalar", variable }, argument };
  }
}

export function extractKernels(program: Program): Program {
  const simplifier = simplifierFor(program.pipeline);
  const extractor = new Extractor(program, simplifier);
  const body = replaceKnowing(simplifier, program.body, (stmt) =>
    isBlockLoop(stmt) ? extractor.launch(stmt) : undefined,
  );
  return { ...program, body };
}
