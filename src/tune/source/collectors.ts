// A Func that is made in a loop or a helper has no variable where the schedule stands. A collector
// is one added statement that puts it in a list, which every version of Halide accepts. Indices for
// `Pipeline::get_func` would not do: they follow the alphabet of names that Halide makes up.

import type { Namer } from "../../emit/syntax/namer.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import { nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import { canBeFollowed } from "./anchor.ts";
import { isBareArm, type Program } from "./erase.ts";

import type { Spelling } from "./spelling.ts";
import { contains, type Edit, keyOf, type SourceText } from "./text.ts";
import { type Event, type Execution, lineageOf } from "./trace.ts";

export interface Collector {
  readonly list: string;
  /** Whether the list outlives one construction of the pipeline, and so must be emptied. */
  readonly isGlobal: boolean;
  readonly edits: readonly Edit[];
}

interface Site {
  readonly execution: Execution;
  /** What the Func is called just after the statement. */
  readonly func: string;
  /** Set for an inline reduction, which is handed an element of the list. */
  readonly call?: Span;
}

const REDUCTION_CALL =
  /^(?:Halide::)?(sum|product|minimum|maximum|argmin|argmax)\s*\(.*[^"\s]\s*\)$/s;

/** A variable, a member or an element with a plain index, and then a definition's coordinates. */
const DEFINED_FUNC = {
  cpp: /^(\w+(?:(?:\.|->)\w+|\[(?:[\w\s*]|[-+](?![-+]))+\])*)\s*\([^=;]*\)\s*[-+*/]?=/,
  python: /^(\w+(?:\.\w+|\[[\w\s*+"'-]+\])*)\[[^=]*\]\s*[-+*/]?=/,
} as const;

function textOf({ texts }: Program, { file }: Span): SourceText {
  return nth(texts, file);
}

function siteOf(definition: Event, program: Program): Site | undefined {
  const { execution, func } = definition;
  if (execution?.outline.kind === "simple" && execution.after) {
    const { span } = execution.outline;
    const target = DEFINED_FUNC[program.language].exec(textOf(program, span).codeOf(span))?.[1];
    const named = execution.after.objects.get(target ?? "");
    // Of `f(x) = sum(...)`, the target is not the Func that the sum makes.
    const isOwn = named ? named === func : definition.span.start === span.start;
    if (target && isOwn && (program.language === "cpp" || canBeFollowed(execution, program))) {
      return { execution, func: target };
    }
  }
  for (const outer of lineageOf(execution).filter((one) => canBeFollowed(one, program))) {
    for (const [text, object] of outer.after?.objects ?? []) {
      if (object === func && !text.includes("[")) {
        return { execution: outer, func: text };
      }
    }
  }
  return undefined;
}

/** The statement around a site before which a variable would be in scope at the anchor too. */
function commonScopeOf(site: Execution, anchor: Span): Span | undefined {
  for (const execution of lineageOf(site)) {
    const { span, block, kind } = execution.outline;
    const isAround = (kind === "control" || kind === "other") && contains(span, site.outline.span);
    if (execution !== site && !isAround) {
      return undefined;
    }
    if (block.some((statement) => contains(statement, anchor)) && span.start <= anchor.start) {
      return span;
    }
  }
  return undefined;
}

function appending(program: Program, span: Span, line: string): Edit[] {
  const text = textOf(program, span);
  if (program.language === "python" || !isBareArm(text, span)) {
    return [text.insertAfter(span, [line])];
  }
  return [{ ...span, end: span.start, text: "{ " }, text.insertAfter(span, [line, "}"])];
}

/** C++'s `sum` and its kind take a Func to define, in place of the nameless one that they make. */
function reductionSiteOf({ execution, func, span }: Event, program: Program): Site | undefined {
  const name = REDUCTION_CALL.exec(textOf(program, span).codeOf(span))?.[1];
  return program.language === "cpp" && execution && name === func.givenName
    ? { execution, func: name, call: span }
    : undefined;
}

function fillingEdits(
  { execution, func, call }: Site,
  list: string,
  program: Program,
  spelling: Spelling,
): Edit[] {
  return call
    ? [
        {
          ...call,
          start: call.end - 1,
          end: call.end - 1,
          text: `, ${list}.emplace_back("${func}")`,
        },
      ]
    : appending(program, execution.outline.span, spelling.append(list, func));
}

/** Collectors for those of the Funcs that some statement can name. One may serve many. */
export function collectorsFor(
  funcs: readonly FuncObject[],
  anchor: Span,
  program: Program,
  spelling: Spelling,
  namer: Namer,
): Collector[] {
  const { definitions } = program.trace;
  const sites = new Map<string, Site>();
  for (const func of funcs) {
    const first = definitions.find((definition) => definition.func === func);
    const site = first && (reductionSiteOf(first, program) ?? siteOf(first, program));
    if (site) {
      sites.set(`${keyOf(site.call ?? site.execution.outline.span)} ${site.func}`, site);
    }
  }
  return [...sites.values()].map((site): Collector => {
    const { execution, func } = site;
    const { span } = execution.outline;
    const list = namer.declare(`${func.replace(/\[.*|^self\./g, "")}_funcs`);
    const scope = commonScopeOf(execution, anchor);
    const home = textOf(program, span.file === 0 ? anchor : span);
    const declaration = [spelling.declareList(list, scope === undefined)];
    const edits = [
      scope
        ? textOf(program, scope).insertBefore(scope, declaration)
        : home.insertAt(spelling.afterImport(home), declaration, ""),
      ...fillingEdits(site, list, program, spelling),
    ];
    return { list, isGlobal: scope === undefined, edits };
  });
}
