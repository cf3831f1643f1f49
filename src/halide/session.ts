// The state of one evaluation: the names in use, and what each variable, Func and buffer of the IR
// stands for. Nothing in the API outlives its Session.

import { defined, nth } from "../ir/assert.ts";
import { newVariable } from "../ir/build.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Buffer, Expr, FuncId, Variable } from "../ir/expr.ts";
import type { BufferContents } from "./data/buffer.ts";
import type { BufferParameter } from "./data/buffer-parameter.ts";
import type { ParamObject } from "./data/param.ts";
import type { FuncObject } from "./func/func.ts";
import type { RDomObject } from "./func/rdom.ts";
import type { GeneratorObject } from "./pipeline/generator.ts";
import type { ContextObject } from "./pipeline/generator-context.ts";
import type { GeneratorClass, HalideOptions, Host } from "./protocol.ts";

type Role =
  | { readonly kind: "var" }
  | { readonly kind: "rvar"; readonly domain: RDomObject }
  | { readonly kind: "param"; readonly param: ParamObject }
  | { readonly kind: "shape"; readonly owner: BufferParameter }
  | { readonly kind: "packet"; readonly size: number }
  /** Stands for a random word until a definition says which coordinates it depends on. */
  | { readonly kind: "random"; readonly seeds: readonly Expr[] };

/** Hands out names that differ from each other. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #suffixes = new Map<string, number>();

  has(name: string): boolean {
    return this.#taken.has(name);
  }

  reserve(name: string): void {
    this.#taken.add(name);
  }

  claim(wish: string): string {
    let name = wish;
    let suffix = this.#suffixes.get(wish) ?? 1;
    while (this.#taken.has(name)) {
      name = `${wish}_${++suffix}`;
    }
    this.#suffixes.set(wish, suffix);
    this.#taken.add(name);
    return name;
  }
}

/** The name of an input. One that the program spells out is kept, and any other is made unique. */
export class InputName {
  #name: string | undefined;
  #label: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly spelt: string | undefined,
    private readonly fallback: string,
  ) {
    this.#name = spelt;
    if (spelt !== undefined) {
      session.funcNames.reserve(spelt);
    }
  }

  label(name: string): void {
    if (this.#name === undefined) {
      this.#label ??= name;
    }
  }

  /** What the program calls it. */
  get given(): string {
    return this.spelt ?? this.#label ?? this.fallback;
  }

  get text(): string {
    this.#name ??= this.session.funcNames.claim(this.given);
    return this.#name;
  }
}

export class Session {
  readonly diagnostics: Diagnostic[] = [];
  readonly roles = new Map<Variable, Role>();
  readonly funcs = new Map<FuncId, FuncObject>();
  readonly buffers = new Map<Buffer, BufferParameter | BufferContents>();
  /** What stands in for the memory of each Buffer made over `nullptr`, or deallocated. */
  readonly absentMemory = new WeakSet<ArrayBufferLike>();
  /** In the order of their first definitions. */
  readonly definedFuncs: FuncObject[] = [];
  readonly loopNames = new Names();
  /** Those that `unique_name` has given. */
  readonly uniqueNames = new Names();
  /** What the program calls each Var, by its unique name. */
  readonly varLabels = new Map<string, string>();
  /** Inputs take their names from here too. */
  funcNames = new Names();
  /** The Generator that is being constructed or run. */
  generator: GeneratorObject | undefined;
  /** Those that have been entered. The last gives a new Generator its target. */
  readonly contexts: ContextObject[] = [];
  readonly registeredGenerators = new Map<string, () => GeneratorClass>();
  /** Those that the program has run itself, and so need no run of their own. */
  readonly usedGenerators = new Set<string>();
  hasCaptured = false;
  strictFloat = false;
  /** Halide seeds its random numbers with these counts, so they follow Halide's. */
  readonly counts = { definitions: 0, randomFloats: 0, randomInts: 0 };

  readonly #namedVars = new Map<string, Variable>();
  readonly #reductionNames = new Set<string>();
  readonly #reported = new Set<string>();

  constructor(
    readonly host: Host,
    readonly options: HalideOptions,
  ) {}

  /** Says each thing once for each place, however often the place is evaluated. */
  report(diagnostic: Diagnostic): void {
    const key = `${diagnostic.code} ${diagnostic.span.file} ${diagnostic.span.end}`;
    if (!this.#reported.has(key)) {
      this.#reported.add(key);
      this.diagnostics.push(diagnostic);
      this.host.notice?.(diagnostic);
    }
  }

  /** A Var unlike any other, with a name as close to the wish as is free. */
  freshVar(wish: string): Variable {
    const variable = newVariable(this.loopNames.claim(wish));
    this.varLabels.set(variable.name, wish);
    this.roles.set(variable, { kind: "var" });
    return variable;
  }

  /** Vars that the program gives the same name are the same Var. */
  namedVar(name: string): Variable {
    const variable = this.#namedVars.get(name) ?? this.freshVar(name);
    this.#namedVars.set(name, variable);
    return variable;
  }

  /** RDoms may share names, since a stage has only one. They may not share them with Vars. */
  reductionName(choices: readonly string[]): string {
    const free = choices.find(
      (name) => this.#reductionNames.has(name) || !this.loopNames.has(name),
    );
    const name = free ?? this.loopNames.claim(nth(choices, -1));
    this.loopNames.reserve(name);
    this.#reductionNames.add(name);
    return name;
  }

  funcOf(id: FuncId): FuncObject {
    return defined(this.funcs.get(id), "the object of a Func");
  }
}
