// Ties each generated line to the pieces of source that shaped it, as plain data for the page.

import type { Expr } from "../ir/expr.ts";
import type { Listing } from "../ir/listing.ts";
import type { Module } from "../ir/module.ts";
import type { Func, Pipeline } from "../ir/pipeline.ts";
import type { StageSchedule } from "../ir/schedule.ts";
import { type Position, positionAt, type SourceFile, type Span } from "../ir/source.ts";
import type { Origin } from "../ir/stmt.ts";
import { nodesOf } from "../ir/traverse.ts";
import { exprsOf, statementsOf } from "../ir/traverse-stmt.ts";

/** A piece of source: a definition, a directive, a named Expr or a declaration. */
export interface Anchor {
  readonly file: string;
  readonly start: Position;
  readonly end: Position;
  /** The Funcs that it defines or schedules. In a loop or a helper, there may be several. */
  readonly funcs: readonly string[];
  readonly isDefinition: boolean;
}

export interface LineLink {
  /** The first is the line's own origin. */
  readonly anchors: readonly Anchor[];
  /** The Func that the line works for, and the definition of it, if it is about one. */
  readonly func?: string;
  readonly definition?: Anchor;
}

/** One for each line of a listing. */
export type LineLinks = readonly (LineLink | undefined)[];

export interface Links {
  readonly anchors: readonly Anchor[];
  readonly loopNest: LineLinks;
  readonly host: LineLinks;
  readonly kernels: LineLinks;
  readonly ptx: LineLinks;
}

function stageDirectives(schedule: StageSchedule): (Span | undefined)[] {
  const { splits, loops, specializations, atomic, allowRaceConditions, computeWith } = schedule;
  return [
    ...splits.map(({ span }) => span),
    ...loops.flatMap(({ span, earlier = [] }) => [span, ...earlier]),
    ...specializations.flatMap((special) => [special.span, ...stageDirectives(special.schedule)]),
    ...[atomic, allowRaceConditions, computeWith?.span],
  ];
}

function directivesOf({ stages, schedule }: Func): Span[] {
  const { computeAt, storeAt, hoistStorageAt, memory, bounds, storage } = schedule;
  const own = [
    computeAt,
    storeAt,
    hoistStorageAt,
    memory,
    ...bounds,
    ...storage.map((d) => d.fold),
  ];
  return [
    ...own.map((directive) => directive?.span),
    ...stages.flatMap((stage) => stageDirectives(stage.schedule)),
  ].filter((span) => span !== undefined);
}

function encloses(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

function exprsByOrigin(modules: readonly Module[]): Map<Origin, Expr[]> {
  const exprs = new Map<Origin, Expr[]>();
  const blocks = modules.flatMap(({ host, kernels }) => [host, ...kernels.map(({ body }) => body)]);
  for (const stmt of blocks.flatMap(statementsOf)) {
    if (stmt.kind === "let" || stmt.kind === "store" || stmt.kind === "atomic") {
      exprs.set(stmt.origin, [...(exprs.get(stmt.origin) ?? []), ...exprsOf(stmt)]);
    }
  }
  return exprs;
}

class Linker {
  readonly anchors = new Map<string, Anchor & { readonly funcs: string[] }>();
  readonly #pipeline: Pipeline;
  readonly #files: readonly SourceFile[];
  readonly #exprs: ReadonlyMap<Origin, readonly Expr[]>;
  /** Their spans, shortest first. */
  readonly #definitions: readonly Span[];
  readonly #links = new Map<Origin, LineLink | undefined>();

  constructor(pipeline: Pipeline, modules: readonly Module[], files: readonly SourceFile[]) {
    this.#pipeline = pipeline;
    this.#files = files;
    this.#exprs = exprsByOrigin(modules);
    const funcs = [...pipeline.funcs.values()];
    const definitionsOf = ({ stages }: Func): Span[] => stages.map((s) => s.definition.span);
    this.#definitions = funcs
      .flatMap(definitionsOf)
      .toSorted((a, b) => a.end - a.start - (b.end - b.start));
    for (const func of funcs) {
      this.#claim(definitionsOf(func), func, true);
    }
    for (const func of funcs) {
      this.#claim(directivesOf(func), func, false);
    }
  }

  lines(listing: Listing): LineLinks {
    return listing.map(({ origin }) => {
      if (origin && !this.#links.has(origin)) {
        this.#links.set(origin, this.#link(origin));
      }
      return origin && this.#links.get(origin);
    });
  }

  #claim(spans: readonly Span[], { id }: Func, isDefinition: boolean): void {
    for (const span of spans) {
      const funcs = this.#anchor(span, isDefinition)?.funcs;
      if (funcs && !funcs.includes(id.name)) {
        funcs.push(id.name);
      }
    }
  }

  #anchor(span: Span, isDefinition = false): (Anchor & { funcs: string[] }) | undefined {
    const key = `${span.file}:${span.start}:${span.end}`;
    const file = this.#files[span.file];
    if (file && !this.anchors.has(key)) {
      const [start, end] = [positionAt(file.text, span.start), positionAt(file.text, span.end)];
      this.anchors.set(key, { file: file.name, start, end, funcs: [], isDefinition });
    }
    return this.anchors.get(key);
  }

  #definitionAround(span: Span): Span | undefined {
    return this.#definitions.find((definition) => encloses(definition, span));
  }

  /** The inlined definitions and the named Exprs whose arithmetic a statement does. */
  #ingredients(origin: Origin): Span[] {
    return [...nodesOf(this.#exprs.get(origin) ?? [])].flatMap(({ kind, span, label }) => {
      if (!span || kind === "var" || kind === "const") {
        return [];
      }
      return this.#definitionAround(span) ?? (label === undefined ? [] : span);
    });
  }

  #link(origin: Origin): LineLink | undefined {
    const { span, related = [], func, stage = 0 } = origin;
    // What marks the pipeline may be a whole class, and says nothing about one line.
    if (!func && encloses(span, this.#pipeline.span)) {
      return undefined;
    }
    const spans = [this.#definitionAround(span) ?? span, ...related, ...this.#ingredients(origin)];
    const defining = func && this.#pipeline.funcs.get(func)?.stages[stage]?.definition.span;
    return {
      anchors: [...new Set(spans.flatMap((each) => this.#anchor(each) ?? []))],
      func: func?.name,
      definition: defining && this.#anchor(defining),
    };
  }
}

/** Leaves out what lies in files that are not known yet. */
export function linkPanes(
  pipeline: Pipeline,
  modules: readonly Module[],
  listings: Readonly<Record<"loopNest" | "host" | "kernels", Listing> & { ptx?: Listing }>,
  files: readonly SourceFile[],
): Links {
  const linker = new Linker(pipeline, modules, files);
  return {
    loopNest: linker.lines(listings.loopNest),
    host: linker.lines(listings.host),
    kernels: linker.lines(listings.kernels),
    ptx: linker.lines(listings.ptx ?? []),
    anchors: [...linker.anchors.values()],
  };
}
