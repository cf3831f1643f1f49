// Python's `sum` and its kind take a name, and no Func to define. So the schedule finds the Func
// of such a reduction in the pipeline by that name, which the call is given if it has none.

import type { FuncObject } from "../../halide/func/func.ts";

import { isNameless, lastArgument, operationOf, ownerOf } from "./inline-reductions.ts";
import type { Program } from "./program.ts";
import { type Edit, keyOf } from "./text.ts";
import type { Trace } from "./trace.ts";

export interface Lookup {
  readonly name: string;
  readonly edits: readonly Edit[];
}

/** For the inline reductions among the Funcs. One may serve many. */
export function lookupsFor(funcs: readonly FuncObject[], program: Program): Lookup[] {
  const lookups = new Map<string, Lookup>();
  const counts = new Map<string, number>();
  for (const definition of program.trace.firstDefinitionsOf(funcs)) {
    const { func, span } = definition;
    const operation = operationOf(definition, program);
    if (operation && !isNameless(definition, program)) {
      lookups.set(func.givenName, { name: func.givenName, edits: [] });
    } else if (operation && !lookups.has(keyOf(span))) {
      const owner = ownerOf(definition, program);
      const count = (counts.get(`${owner} ${operation}`) ?? 0) + 1;
      counts.set(`${owner} ${operation}`, count);
      // With the number at the end, one name would be the start of the next.
      const name = `${owner}${count > 1 ? `_${count}` : ""}_${operation}`;
      lookups.set(keyOf(span), { name, edits: [lastArgument(span, `name="${name}"`, program)] });
    }
  }
  return [...lookups.values()].filter(({ name }) => /^\w+$/.test(name));
}

/** Whether one of the texts of `foundBy` is this lookup's. */
export function isFoundBy(text: string, { name }: Lookup): boolean {
  return text.startsWith(`("${name}", `);
}

/**
 * Each Func by the text that follows the finder's name, such as `("total", 2)[0]`. Halide numbers
 * the names that it has seen before, so only their start is matched, and they sort as they were made.
 */
export function foundBy(lookups: readonly Lookup[], trace: Trace): [string, FuncObject][] {
  const made = new Set(trace.definitions.map(({ func }) => func));
  const reductions = [...made].filter((one) => one.stages.length > 1 && trace.funcs.includes(one));
  return lookups.flatMap(({ name }) => {
    const found = reductions.filter((func) => func.name.startsWith(name));
    return found.every(({ givenName }) => givenName === name)
      ? found.map((func, index): [string, FuncObject] => [
          `("${name}", ${found.length})[${index}]`,
          func,
        ])
      : [];
  });
}

/** The Python function that does the same in the schedule. */
export function finderLines(finder: string, pipeline: string, indent: string): string[] {
  const body = [
    `funcs = map(${pipeline}.get_func, range(100_000))`,
    "named = (f for f in funcs if f.has_update_definition() and f.name().startswith(name))",
    "found = [next(named) for _ in range(count)]",
    "return sorted(found, key=lambda f: (len(f.name()), f.name()))",
  ];
  return [`def ${finder}(name, count):`, ...body.map((line) => indent + line), ""];
}
