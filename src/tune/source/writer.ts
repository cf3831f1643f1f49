// Gathers the lines of one schedule in the source's language, with the declarations that they need.
// No line holds a name that is not an identifier of the source's, or one that we made legal.

import type { Namer } from "../../emit/syntax/namer.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer, FuncId, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Collector } from "./collectors.ts";
import { finderLines, isFoundBy, type Lookup } from "./lookups.ts";
import type { Names } from "./names.ts";
import { MARKS, type Spelling } from "./spelling.ts";

const LINE_WIDTH = 84;

export interface WriterContext {
  readonly names: Names;
  readonly spelling: Spelling;
  readonly collectors: readonly Collector[];
  readonly lookups: readonly Lookup[];
  readonly outputs: readonly FuncId[];
  /** C++ cannot schedule a Func through a const variable, but can through a copy. */
  isConst(text: string): boolean;
}

export function directive(name: string, ...args: readonly (string | number)[]): string {
  return `.${name}(${args.join(", ")})`;
}

export class ScheduleWriter {
  readonly usedCollectors = new Set<Collector>();
  readonly usedLookups = new Set<Lookup>();
  readonly #context: WriterContext;
  readonly #namer: Namer;
  readonly #aliases = new Map<FuncId | Variable, string>();
  readonly #newLoops = new Map<string, string>();
  readonly #declared = { Var: [] as string[], RVar: [] as string[] };
  readonly #preamble: string[] = [];
  readonly #body: string[] = [];
  #finder: string | undefined;

  constructor(context: WriterContext, namer: Namer) {
    this.#context = context;
    this.#namer = namer;
  }

  member(...path: string[]): string {
    return this.#context.spelling.member(...path);
  }

  #alias(key: FuncId | Variable, type: string, value: () => string, wish = key.name): string {
    const { spelling } = this.#context;
    let name = this.#aliases.get(key);
    if (name === undefined) {
      const text = value();
      name = this.#namer.declare(wish);
      this.#aliases.set(key, name);
      this.#preamble.push(spelling.statement(spelling.bind(type, name, text)));
    }
    return name;
  }

  #find(lookup: Lookup, text: string): string {
    const { outputs, spelling } = this.#context;
    if (this.#finder === undefined) {
      const pipeline = `${this.member("Pipeline")}([${outputs.map((id) => this.func(id)).join(", ")}])`;
      this.#finder = this.#namer.declare("find_reductions");
      this.#preamble.unshift(...finderLines(this.#finder, pipeline, spelling.indent));
    }
    this.usedLookups.add(lookup);
    return this.#finder + text;
  }

  func(id: FuncId): string {
    const { names, collectors, lookups, isConst } = this.#context;
    const text = this.#aliases.get(id) ?? defined(names.funcs.get(id), "a Func's name");
    const lookup = lookups.find((one) => isFoundBy(text, one));
    if (lookup) {
      return this.#alias(id, "Func", () => this.#find(lookup, text), `${id.name}_func`);
    }
    const collector = collectors.find(({ list }) => text.startsWith(`${list}[`));
    if (collector) {
      this.usedCollectors.add(collector);
    }
    // Of many Funcs with one name, each takes the number that it has in its list.
    const numbered = text.replace(/_funcs\w*\[(\d+)\]$/, "_$1");
    const wish = numbered.startsWith(`${id.name.replace(/_\d+$/, "")}_`) ? numbered : id.name;
    return collector || isConst(text) ? this.#alias(id, "Func", () => text, wish) : text;
  }

  /** Makes `id` the wrapper through which a Func reads an input. */
  wrapImage(id: FuncId, image: Buffer, reader: FuncId): void {
    const { names, spelling } = this.#context;
    const wrapped = spelling.imageFunc(defined(names.images.get(image), "an input's name"));
    this.#alias(id, "Func", () => wrapped + directive(spelling.wrap, this.func(reader)));
  }

  /** One of the Vars that a Func is defined over, or one of the RVars of an update. */
  loop(func: Func, stage: number, variable: Variable): string {
    const dimension = func.variables.indexOf(variable);
    const { domain } = nth(func.stages, stage).definition;
    const position = domain.findIndex((one) => one.variable === variable);
    // Python's `import *` leaves out the implicit Vars.
    const text = /^_\d$/.test(variable.name)
      ? this.member(variable.name)
      : this.#context.names.loops.get(variable);
    if (text !== undefined) {
      return text;
    }
    return dimension >= 0
      ? this.#alias(variable, "Var", () => `${this.func(func.id)}.args()[${dimension}]`)
      : this.#alias(
          variable,
          "RVar",
          () => `${this.func(func.id)}.rvars(${stage - 1})[${position}]`,
        );
  }

  /** A name for loops that directives make: the first of the wishes that is free, or is spare. */
  newLoop(type: "Var" | "RVar", ...wishes: string[]): string {
    const key = `${type} ${wishes}`;
    const name = this.#newLoops.get(key) ?? this.#claimLoop(type, wishes);
    this.#newLoops.set(key, name);
    return name;
  }

  #claimLoop(type: "Var" | "RVar", wishes: readonly string[]): string {
    const isSpare = (wish: string): boolean =>
      type === "Var" && this.#context.names.spareVars.has(wish);
    const wish = wishes.find((one) => isSpare(one) || this.#namer.isFree(one)) ?? nth(wishes, 0);
    if (isSpare(wish)) {
      return wish;
    }
    const name = this.#namer.declare(wish);
    this.#declared[type].push(name);
    return name;
  }

  comment(text: string, opensParagraph = true): void {
    this.#body.push(...(opensParagraph ? [""] : []), `${this.#context.spelling.comment} ${text}`);
  }

  apply(subject: string, directives: readonly string[]): void {
    const lines = [subject];
    for (const [index, call] of directives.entries()) {
      const last = lines.length - 1;
      const mayBreak = index > 0 || subject.includes(" = ");
      if (mayBreak && nth(lines, last).length + call.length > LINE_WIDTH) {
        lines.push(call);
      } else {
        lines[last] += call;
      }
    }
    this.#body.push(...(directives.length > 0 ? this.#context.spelling.chain(lines) : []));
  }

  /** Gives the name of a variable for the Func that the directives make. */
  make(wish: string, subject: string, directives: readonly string[]): string {
    const name = this.#namer.declare(wish);
    this.apply(this.#context.spelling.bind("Func", name, subject), directives);
    return name;
  }

  lines(): string[] {
    const { spelling } = this.#context;
    const loops = Object.entries(this.#declared).flatMap(([type, names]) =>
      names.length > 0 ? spelling.declareLoops(type, names) : [],
    );
    const clearing = [...this.usedCollectors].flatMap(({ list, isGlobal }) =>
      isGlobal ? spelling.statement(`${list}.clear()`) : [],
    );
    const head = [...this.#preamble, ...clearing, ...loops];
    return [
      `${spelling.comment} ${MARKS.begin}`,
      ...spelling.scoped([...head, ...this.#body.slice(head.length > 0 ? 0 : 1)]),
      `${spelling.comment} ${MARKS.end}`,
    ];
  }
}
