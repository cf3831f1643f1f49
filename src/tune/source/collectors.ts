// A Func that is made in a loop or a helper has no variable where the schedule stands. A collector
// is one added statement that puts it in a list, which every version of Halide accepts. Indices for
// `Pipeline::get_func` would not do: they follow the alphabet of names that Halide makes up.

import type { Namer } from "../../emit/syntax/namer.ts";
import type { FuncObject } from "../../halide/func/func.ts";
import type { Span } from "../../ir/source.ts";
import { canBeFollowed } from "./anchor.ts";
import {
  isNameless,
  lastArgument,
  operationOf,
  ownerOf,
  quotedNameOf,
} from "./inline-reductions.ts";
import { following, type Program, stemOf, targetOf, textOf } from "./program.ts";
import type { Spelling } from "./spelling.ts";
import { contains, type Edit, keyOf } from "./text.ts";
import { type Event, type Execution, lineageOf } from "./trace.ts";

export interface Collector {
  readonly list: string;
  /** Whether the list outlives one construction of the pipeline, and so must be emptied. */
  readonly isGlobal: boolean;
  readonly edits: readonly Edit[];
}

interface Site {
  readonly execution: Execution;
  /** What the Func is called just after the statement. An inline reduction is given this name. */
  readonly func: string;
  /** Set for an inline reduction, which is handed an element of the list. */
  readonly call?: { readonly span: Span; handOver(argument: string): Edit };
}

function siteOf(definition: Event, program: Program): Site | undefined {
  const { execution, func } = definition;
  if (execution?.outline.kind === "simple" && execution.after) {
    const { span } = execution.outline;
    const target = targetOf(execution.outline, program);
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

/** C++'s `sum` and its kind take a Func to define, in place of a name for the one that they make. */
function reductionSiteOf(definition: Event, program: Program): Site | undefined {
  const { execution, func, span } = definition;
  if (program.language !== "cpp" || !execution || !operationOf(definition, program)) {
    return undefined;
  }
  const quoted = quotedNameOf(definition, program);
  if (quoted) {
    const handOver = (text: string): Edit => ({ ...quoted, text });
    return { execution, func: func.givenName, call: { span, handOver } };
  }
  const handOver = (text: string): Edit => lastArgument(span, text, program);
  const name = `${ownerOf(definition, program)}_${func.givenName}`;
  return isNameless(definition, program)
    ? { execution, func: name, call: { span, handOver } }
    : undefined;
}

function fillingEdits(
  { execution, func, call }: Site,
  list: string,
  program: Program,
  spelling: Spelling,
): Edit[] {
  return call
    ? [call.handOver(`${list}.emplace_back("${func}")`)]
    : following(program, execution.outline.span, [spelling.append(list, func)], spelling.indent);
}

/** Collectors for those of the Funcs that some statement can name. One may serve many. */
export function collectorsFor(
  funcs: readonly FuncObject[],
  anchor: Span,
  program: Program,
  spelling: Spelling,
  namer: Namer,
): Collector[] {
  const sites = new Map<string, Site>();
  for (const first of program.trace.firstDefinitionsOf(funcs)) {
    const site = reductionSiteOf(first, program) ?? siteOf(first, program);
    if (site) {
      sites.set(`${keyOf(site.call?.span ?? site.execution.outline.span)} ${site.func}`, site);
    }
  }
  return [...sites.values()].map((site): Collector => {
    const { execution, func } = site;
    const { span } = execution.outline;
    const list = namer.declare(`${stemOf(func)}_funcs`);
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
