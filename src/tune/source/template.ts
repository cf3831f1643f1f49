// A source with its schedule taken out and a place kept for another. The program is run to learn
// where that place is, and run again to confirm that it still defines the same algorithm.

import { Namer } from "../../emit/syntax/namer.ts";
import type { Language, Observer } from "../../frontend/frontend.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import { type Diagnostic, DiagnosticError, refuse } from "../../ir/diagnostic.ts";
import type { FuncId } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { SourceFile, Span } from "../../ir/source.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { expressionsOf } from "../../validate/reference/layers.ts";
import { chooseAnchor } from "./anchor.ts";
import { type Collector, collectorsFor } from "./collectors.ts";
import { eraseSchedule } from "./erase.ts";
import { foundBy, type Lookup, lookupsFor } from "./lookups.ts";
import { type Names, namesOf } from "./names.ts";
import { keepForOtherArms } from "./other-arms.ts";
import { following, type Program } from "./program.ts";
import { MARKS, type Spelling, spellingOf } from "./spelling.ts";
import { applyEdits, contains, type Edit, SourceText, spanBefore } from "./text.ts";
import { Trace } from "./trace.ts";
import { ScheduleWriter } from "./writer.ts";

export interface Source {
  readonly language: Language;
  /** The main file, then its headers. */
  readonly files: readonly SourceFile[];
  /** Runs a version of the files as far as the pipeline that is meant. Throws its first error. */
  evaluate(files: readonly SourceFile[], observer?: Observer): Pipeline;
}

export interface Rewritten {
  readonly files: readonly SourceFile[];
  /** Where a span of these files lies in the original ones. */
  originalSpan(span: Span): Span;
}

/** A statement that does nothing in either language, and holds the schedule's place. */
const PROBE = '"The schedule goes here."';

const PYTHON_KEYWORDS =
  `False None True as assert async await def del elif except finally from global
  import in is lambda nonlocal pass raise with yield hl halide`.split(/\s+/);

const OLD_BLOCK = new RegExp(
  String.raw`^([ \t]*)(?://|#) ${MARKS.begin}[^]*?(?://|#) ${MARKS.end}[ \t]*`,
  "m",
);
const OLD_LINES = new RegExp(String.raw`^.*  (?://|#) ${MARKS.line}[ \t]*\r?\n`, "gm");
const OLD_ARGUMENTS = /\b\w+_funcs\w*\.emplace_back\(("\w+")\)(?=\s*\))/g;

/** Takes out a schedule of ours, but keeps its place, and the names of its reductions. */
function withoutMarked({ text }: SourceFile, file: number, language: Language): Edit[] {
  const replacing = (match: RegExpExecArray, replacement: string): Edit => {
    return { file, start: match.index, end: match.index + match[0].length, text: replacement };
  };
  const block = OLD_BLOCK.exec(text);
  const probe = block && replacing(block, `${block[1]}${PROBE}${language === "cpp" ? ";" : ""}`);
  const lists = [...text.matchAll(OLD_LINES), ...text.matchAll(OLD_ARGUMENTS)];
  return [...(probe ? [probe] : []), ...lists.map((match) => replacing(match, match[1] ?? ""))];
}

function traceFor(files: readonly SourceFile[]): Trace {
  const file = files.findIndex(({ text }) => text.includes(PROBE));
  const start = files[file]?.text.indexOf(PROBE);
  return new Trace(start === undefined ? undefined : { file, start, end: start });
}

/** In an order that the schedule has no say in. */
function definedFuncs({ definitions, funcs }: Trace): FuncObject[] {
  return [...new Set(definitions.map(({ func }) => func))].filter((func) => funcs.includes(func));
}

/** Enough to notice a definition that an edit has lost or changed. */
function outlineOfAlgorithm(trace: Trace): string {
  const stages = definedFuncs(trace).flatMap((func) => func.stages);
  const nodes = stages.flatMap(({ definition }) => [...nodesOf(expressionsOf(definition))]);
  return nodes.map((node) => (node.kind === "const" ? node.value : node.kind)).join();
}

/** The Funcs of the bare pipeline that were at the root before. */
function storedBefore({ funcs }: Pipeline, trace: Trace, before: Trace): Set<FuncId> {
  const [ids, written] = [[...funcs.keys()], definedFuncs(before)];
  const stored = definedFuncs(trace).filter(
    (_, index) => nth(written, index).schedule.computeAt?.level.place === "root",
  );
  return new Set(stored.map((func) => nth(ids, trace.funcs.indexOf(func))));
}

function leftoverDirective({ funcs }: Pipeline): Span | undefined {
  for (const { stages, schedule } of funcs.values()) {
    const traces = stages.flatMap(({ schedule: { splits, loops, specializations } }) => [
      ...splits,
      ...specializations,
      ...loops.filter(({ mode }) => mode !== "serial"),
    ]);
    const first = traces[0] ?? schedule.computeAt ?? schedule.storeAt;
    if (first) {
      return first.span;
    }
  }
  return undefined;
}

function refuseRewrite(span: Span, reason: string): never {
  return refuse("cannot-reschedule", span, `The schedule cannot be replaced: ${reason}`);
}

export class Template {
  /** The algorithm alone. Its spans lie in a text that nobody sees: map them with `originalSpan`. */
  readonly pipeline: Pipeline;
  readonly written: Pipeline;
  readonly originalSpan: Rewritten["originalSpan"];
  readonly names: Names;
  readonly storedAsWritten: ReadonlySet<FuncId>;
  /** About what taking the schedule out costs. Their spans lie in the original files. */
  readonly warnings: readonly Diagnostic[];
  readonly #source: Source;
  readonly #unmarking: readonly Edit[];
  readonly #files: readonly SourceFile[];
  readonly #program: Program;
  readonly #text: SourceText;
  readonly #anchor: Span;
  readonly #erasures: readonly Edit[];
  readonly #spelling: Spelling;
  readonly #namer = new Namer();
  readonly #lookups: readonly Lookup[];
  #collectors: readonly Collector[];

  constructor(source: Source) {
    const { language } = source;
    this.#source = source;
    this.#unmarking = source.files.flatMap((file, index) => withoutMarked(file, index, language));
    this.#files = applyEdits(source.files, this.#unmarking);
    const { program, written } = this.#observe();
    this.written = written;
    this.#program = program;
    const anchor =
      chooseAnchor(program) ??
      refuseRewrite(
        spanBefore(this.#unmarking, written.span),
        "no statement lies between the last definition and this use of the pipeline. Give the output a variable, on a line of its own.",
      );
    this.#anchor = anchor.outline.span;
    this.#text = nth(program.texts, this.#anchor.file);
    this.#spelling = spellingOf(language, this.#text);
    const oldProbe = program.trace.probeRuns.includes(anchor) ? [this.#withoutProbe()] : [];
    const erasure = eraseSchedule(program, this.#anchor);
    const { copies, warnings } = keepForOtherArms(program, anchor, erasure, this.#spelling.indent);
    this.#erasures = [...erasure.edits, ...copies, ...oldProbe];
    this.warnings = warnings.map((one) => ({
      ...one,
      span: spanBefore(this.#unmarking, one.span),
    }));
    this.#reserveWords(program.trace);

    const visible = new Set(anchor.after?.objects.values());
    const hidden = program.trace.funcs.filter((func) => !visible.has(func));
    this.#collectors = collectorsFor(hidden, this.#anchor, program, this.#spelling, this.#namer);
    this.#lookups = language === "python" ? lookupsFor(hidden, program) : [];
    const { pipeline, trace, rewritten } = this.#probe();
    this.pipeline = pipeline;
    this.originalSpan = rewritten.originalSpan;
    this.names = this.#confirm(trace, program.trace);
    this.storedAsWritten = storedBefore(pipeline, trace, program.trace);
  }

  #observe(): { program: Program; written: Pipeline } {
    const { language } = this.#source;
    const trace = traceFor(this.#files);
    const written = this.#source.evaluate(this.#files, trace);
    const ids = [...written.funcs.keys()];
    const program = {
      language,
      texts: this.#files.map((file, index) => new SourceText(file, index, language)),
      trace,
      outputs: written.outputs.map(({ func }) => nth(trace.funcs, ids.indexOf(func))),
    };
    return { program, written };
  }

  #withoutProbe(): Edit {
    const { file, start, end } = this.#anchor;
    return { file, start: this.#text.lineStart(start), end: this.#text.nextLine(end), text: "" };
  }

  /** Our names hide none of the source's, and our Vars differ from all that it defines Funcs over. */
  #reserveWords({ funcs }: Trace): void {
    for (const [index, file] of applyEdits(this.#files, this.#erasures).entries()) {
      const { code } = new SourceText(file, index, this.#source.language);
      this.#namer.reserve(...new Set(code.match(/\w+/g)));
    }
    const variables = funcs.flatMap((func) => func.variables);
    this.#namer.reserve(...PYTHON_KEYWORDS, ...variables.map(({ name }) => name));
  }

  /** Runs the bare algorithm. A collector that does not compile, given no Func, is dropped. */
  #probe(): { pipeline: Pipeline; trace: Trace; rewritten: Rewritten } {
    const additions = [...this.#collectors, ...this.#lookups];
    const rewritten = this.#rewrite([this.#spelling.statement(PROBE)], additions);
    const trace = traceFor(rewritten.files);
    try {
      return { pipeline: this.#source.evaluate(rewritten.files, trace), trace, rewritten };
    } catch (error) {
      if (!(error instanceof DiagnosticError)) {
        throw error;
      }
      const { span, message } = error.diagnostic;
      const others = this.#collectorsAwayFrom(error.diagnostic, rewritten.files);
      if (others.length === this.#collectors.length) {
        refuseRewrite(rewritten.originalSpan(span), `without it, the program fails. ${message}`);
      }
      this.#collectors = others;
      return this.#probe();
    }
  }

  #collectorsAwayFrom({ span }: Diagnostic, files: readonly SourceFile[]): Collector[] {
    const text = new SourceText(nth(files, span.file), span.file, this.#source.language);
    const line = text.text.slice(text.lineStart(span.start), text.nextLine(span.end));
    return this.#collectors.filter(({ list }) => !line.includes(list));
  }

  #confirm(trace: Trace, before: Trace): Names {
    const { pipeline, originalSpan } = this;
    const leftover = leftoverDirective(pipeline);
    if (leftover) {
      refuseRewrite(
        originalSpan(leftover),
        "this directive cannot be taken out of the code around it.",
      );
    }
    const isSame = outlineOfAlgorithm(trace) === outlineOfAlgorithm(before);
    const sees = ({ after }: Trace["probeRuns"][0]): boolean =>
      [...(after?.objects.values() ?? [])].some((object) => object === trace.funcs.at(-1));
    const objects = (trace.probeRuns.findLast(sees) ?? trace.probeRuns.at(-1))?.after?.objects;
    if (!isSame || !objects) {
      refuseRewrite(
        originalSpan(pipeline.span),
        "without it, the program defines another pipeline.",
      );
    }
    const isCollected = (text: string): boolean =>
      this.#collectors.some(({ list }) => text.startsWith(`${list}[`));
    const reachable = new Map([...objects, ...foundBy(this.#lookups, trace)]);
    const names = namesOf(pipeline, trace, reachable, isCollected);
    const nameless = pipeline.outputs.find(({ func }) => !names.funcs.has(func));
    if (nameless) {
      const reason = `no variable holds the output ${nameless.func.name}. Give it one.`;
      refuseRewrite(originalSpan(pipeline.span), reason);
    }
    return names;
  }

  #rewrite(block: readonly string[], additions: readonly (Collector | Lookup)[]): Rewritten {
    const edits = [...this.#erasures, ...additions.flatMap((addition) => addition.edits)];
    const all = [...edits, ...this.#placing(this.#setOff(block, edits))];
    return {
      files: applyEdits(this.#files, all),
      originalSpan: (span) => spanBefore(this.#unmarking, spanBefore(all, span)),
    };
  }

  /** After the anchor, and after whatever is erased along with it. */
  #placing(lines: readonly string[]): Edit[] {
    const anchor = this.#anchor;
    const erased = this.#erasures.find((edit) => contains(edit, anchor));
    const end = erased
      ? this.#text.codeBefore({ ...erased, start: erased.end }).length
      : anchor.end;
    return following(this.#program, { ...anchor, end }, lines, this.#spelling.indent);
  }

  /** With a blank line at each end that meets another statement of its scope. */
  #setOff(block: readonly string[], edits: readonly Edit[]): string[] {
    const files = applyEdits(this.#files, [...edits, ...this.#placing([PROBE])]);
    const { text } = nth(files, this.#anchor.file);
    const [before = "", after = ""] = text.split(PROBE);
    const opensParagraph = /[\n{:][ \t]*\r?\n[ \t]*$/.test(before);
    const nextIndent = /^\r?\n([ \t]*)[^\s}]/.exec(after)?.[1];
    const isFollowed = nextIndent === this.#text.indentOf(this.#anchor);
    return [...(opensParagraph ? [] : [""]), ...block, ...(isFollowed ? [""] : [])];
  }

  /** The source, with the schedule that `write` gives. */
  fill(write: (writer: ScheduleWriter) => void): Rewritten {
    const constants = this.#text.code.matchAll(
      /\bconst\s+(?:Halide::)?(?:Func|auto)\s*&?\s*(\w+)/g,
    );
    const constNames = new Set([...constants].map(([, name]) => name));
    const context = {
      names: this.names,
      spelling: this.#spelling,
      collectors: this.#collectors,
      lookups: this.#lookups,
      outputs: this.pipeline.outputs.map(({ func }) => func),
      isConst: (text: string): boolean => constNames.has(text),
    };
    const writer = new ScheduleWriter(context, new Namer(this.#namer));
    write(writer);
    return this.#rewrite(writer.lines(), [...writer.usedCollectors, ...writer.usedLookups]);
  }
}
