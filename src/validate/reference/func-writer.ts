// Compiles a Func's definitions to JavaScript functions that compute a value on demand and remember
// it. No schedule is read and no bounds are inferred. Calls nest only as deep as the chain of Funcs,
// since each update runs its whole domain in a loop.

import type { NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import { sitesOf } from "../../ir/definition.ts";
import { allEqual } from "../../ir/equal.ts";
import type { Buffer, Expr, FuncId, Read, Source, Variable } from "../../ir/expr.ts";
import type { Definition, Func } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import { nodesOf, rewriter } from "../../ir/traverse.ts";
import { literal } from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";
import { type Bindings, boundValue, evaluate } from "../javascript/evaluate.ts";
import { type Compute, type Speller, writeExpressions } from "../javascript/expression-writer.ts";
import { Refusal } from "../refusal.ts";
import type { Meter } from "./budget.ts";
import type { Domain, StoreWriter } from "./domain.ts";
import { expressionsOf, type Layer, layersOf } from "./layers.ts";
import { type Storage, StorageWriter } from "./pages.ts";
import { type Edges, Plateaus } from "./plateaus.ts";

/** A Func that costs no more steps than this is recomputed at each read rather than remembered. */
const RECOMPUTE_LIMIT = 32;
const LOOKUP_COST = 8;
const LOAD_COST = 4;

/** An edge further out than this is never reached, and its neighbours might overflow. */
const FARTHEST_EDGE = 2 ** 20;

/** The states of a slice that has been run. It is lost if an update could have written anywhere. */
const SLICE_DONE = 1;
const SLICE_LOST = 2;

/** The JavaScript functions that give a Func's elements at some coordinates. */
interface Getters {
  readonly names: readonly string[];
  /** The steps that one call takes. */
  readonly cost: number;
}

/** How the code of one definition reads the Func that it defines. */
interface Self {
  readonly id: FuncId;
  read(node: Read, coordinates: readonly string[]): string;
}

/** Gives what is to be told of each point at which a Func or a buffer is read, if anything. */
export type Watch = (
  source: Source,
  element: number,
) => ((coordinates: readonly number[]) => void) | undefined;

function strayRead(buffer: Buffer, array: NdArray, span: Span): (...at: number[]) => never {
  return (...at) => {
    const ranges = array.dims.map(({ min, extent }) => `[${min}, ${min + extent - 1}]`).join(" x ");
    const message = `${buffer.name} is read at (${at.join(", ")}), but covers only ${ranges}`;
    throw new Refusal("buffer", span, message);
  };
}

export class FuncWriter {
  readonly #script: Script;
  readonly #domain: Domain;
  readonly #meter: Meter;
  readonly #bindings: Bindings;
  readonly #arrays: ReadonlyMap<Buffer, NdArray>;
  readonly #watch: Watch | undefined;
  readonly #storage: StorageWriter;
  readonly #plateaus: Plateaus;
  readonly #getters = new Map<Source, Getters>();
  readonly #names = new Map<Variable, string>();

  constructor(
    script: Script,
    domain: Domain,
    meter: Meter,
    bindings: Bindings,
    arrays: ReadonlyMap<Buffer, NdArray>,
    watch: Watch | undefined,
  ) {
    this.#script = script;
    this.#domain = domain;
    this.#meter = meter;
    this.#bindings = bindings;
    this.#arrays = arrays;
    this.#watch = watch;
    this.#storage = new StorageWriter(script, meter);
    this.#plateaus = new Plateaus(bindings);
  }

  /** Returns the names of its getters. The Funcs that it reads must be declared already. */
  declareFunc(func: Func): readonly string[] {
    const [base, ...updates] = layersOf(func);
    // A watcher must hear of every point.
    const edges = this.#watch ? [] : this.#plateaus.add(func);
    let getters = this.#declareBase(func, defined(base), edges);
    for (const layer of updates) {
      getters = this.#declareUpdates(func, layer, getters, edges);
    }
    const names = getters.names.map((getter, element) =>
      this.#declareWatched(func.id, element, getter),
    );
    this.#getters.set(func.id, { ...getters, names });
    return names;
  }

  #declareWatched(source: Source, element: number, getter: string): string {
    const notify = this.#watch?.(source, element);
    if (notify === undefined) {
      return getter;
    }
    const script = this.#script;
    const length = source.kind === "func" ? source.dimensions : source.dims.length;
    const at = Array.from({ length }, () => script.name("v"));
    return script.declare(at, () => {
      script.line(`${script.call(notify, `[${at}]`)};`);
      script.line(`return ${getter}(${at});`);
    });
  }

  /** The first layer reads the Func only where it writes, so its elements are local variables. */
  #declareBase(func: Func, { definitions }: Layer, edges: readonly Edges[]): Getters {
    const script = this.#script;
    const at = func.variables.map((variable) => this.#name(variable));
    const elements = func.id.types.map(() => script.name("element"));
    const results = elements.map((element) => this.#domain.finish(element));
    const self: Self = { id: func.id, read: (node) => nth(elements, node.element) };
    const writeElements = (): void => {
      script.line(`let ${elements.join(", ")};`);
      for (const definition of definitions) {
        this.#writeDefinition(definition, self, (compute) => {
          for (const [element, value] of definition.values.map(compute).entries()) {
            script.line(`${elements[element]} = ${value};`);
          }
        });
      }
    };

    const cost = this.#costOf(nth(definitions, 0));
    if (definitions.length === 1 && elements.length === 1 && cost <= RECOMPUTE_LIMIT) {
      const getter = script.declare(at, () => {
        writeElements();
        script.line(`return ${results[0]};`);
      });
      return { names: [getter], cost };
    }

    const storage = this.#declareStorage(func.id);
    const fill = script.declare(["index", ...at], () => {
      this.#spendOn(definitions);
      writeElements();
      this.#setCell(storage, "index", results);
    });
    const names = elements.map((_, element) =>
      script.declare(at, () => {
        this.#snapToEdges(at, edges);
        const index = storage.locate(at);
        script.line(`if (${storage.pages}.isSet[${index}] === 0) ${fill}(${[index, ...at]});`);
        script.line(`return ${storage.pages}.columns[${element}][${index}];`);
      }),
    );
    return { names, cost: LOOKUP_COST };
  }

  /** A later layer stores what it writes, and leaves the other elements to the layer below. */
  #declareUpdates(func: Func, layer: Layer, below: Getters, edges: readonly Edges[]): Getters {
    const script = this.#script;
    const at = func.variables.map((variable) => this.#name(variable));
    const pure = layer.pureDimensions.map((dimension) => nth(at, dimension));
    const storage = this.#declareStorage(func.id);
    const peeks = below.names.map((fallback, element) =>
      script.declare(at, () => {
        const index = storage.locate(at);
        script.line(`if (${storage.pages}.isSet[${index}] === 0) return ${fallback}(${at});`);
        script.line(`return ${storage.pages}.columns[${element}][${index}];`);
      }),
    );

    const runSlice = script.declare(pure, () => {
      this.#spendOn(layer.definitions);
      for (const definition of layer.definitions) {
        this.#writeScatter(func.id, definition, peeks, storage);
      }
      script.line(`return ${SLICE_DONE};`);
    });

    const slices = this.#storage.declare(pure.length, []);
    const names = peeks.map((peek, element) =>
      script.declare(at, () => {
        this.#snapToEdges(at, edges);
        const state = `${slices.pages}.isSet[${slices.locate(pure)}]`;
        const unknown = build.undef(nth(func.id.types, element));
        script.line(`if (${state} === 0) ${state} = ${runSlice}(${pure});`);
        script.line(
          `if (${state} === ${SLICE_LOST}) return ${this.#domain.operation(unknown, [])};`,
        );
        script.line(`return ${this.#domain.finish(`${peek}(${at})`)};`);
      }),
    );
    return { names, cost: 2 * LOOKUP_COST };
  }

  /** Moves coordinates that lie on a plateau to its edge. */
  #snapToEdges(at: readonly string[], edges: readonly Edges[]): void {
    for (const [dimension, { first, last }] of edges.entries()) {
      const name = nth(at, dimension);
      if (Math.abs(first) < FARTHEST_EDGE) {
        this.#script.line(`if (${name} < ${first}) ${name} = ${first};`);
      }
      if (Math.abs(last) < FARTHEST_EDGE) {
        this.#script.line(`if (${name} > ${last}) ${name} = ${last};`);
      }
    }
  }

  #writeScatter(id: FuncId, update: Definition, peeks: readonly string[], storage: Storage): void {
    const self: Self = {
      id,
      read: (node, at) => this.#domain.read(nth(peeks, node.element), at),
    };
    if (update.packet) {
      this.#writeDefinition(update, self, (compute) =>
        this.#writePacket(update, compute, peeks, storage),
      );
      return;
    }
    // Where the target is uncertain, each candidate is updated from its own old value.
    const target = update.args.map(() => build.newVariable("target"));
    const values = update.values.map(
      rewriter((node) =>
        node.kind === "read" && node.source === id && allEqual(node.args, update.args)
          ? build.read(id, target.map(build.ref), node.element)
          : node,
      ),
    );
    this.#writeDefinition(update, self, (compute) => {
      const store: StoreWriter = (at, merge) => {
        for (const [dimension, variable] of target.entries()) {
          this.#script.line(`const ${this.#name(variable)} = ${at[dimension]};`);
        }
        writeExpressions(this.#script, this.#speller(self, update.span), (computeAtTarget) => {
          const merged = values.map((value, element) =>
            merge(`${peeks[element]}(${at})`, computeAtTarget(value)),
          );
          this.#setCell(storage, storage.locate(at), merged);
        });
      };
      this.#domain.scatter(update.args.map(compute), store, `return ${SLICE_LOST};`);
    });
  }

  /** All the places and values are found before any is stored. */
  #writePacket(
    update: Definition,
    compute: Compute,
    peeks: readonly string[],
    storage: Storage,
  ): void {
    const settle = (expr: Expr): string => {
      const name = this.#script.name("v");
      this.#script.line(`const ${name} = ${compute(expr)};`);
      return name;
    };
    const sites = sitesOf(update).map(({ args, values }) => ({
      args: args.map(settle),
      values: values.map(settle),
    }));
    for (const { args, values } of sites) {
      const store: StoreWriter = (at, merge) =>
        this.#setCell(
          storage,
          storage.locate(at),
          values.map((value, element) => merge(`${peeks[element]}(${at})`, value)),
        );
      this.#domain.scatter(args, store, `return ${SLICE_LOST};`);
    }
  }

  /** Writes the loops over a definition's domain, and `body` where its predicates may hold. */
  #writeDefinition(definition: Definition, self: Self, body: (compute: Compute) => void): void {
    const script = this.#script;
    const loops = this.#rangesOf(definition).map(({ variable, min, extent }) => {
      const name = this.#name(variable);
      return `for (let ${name} = ${min}; ${name} < ${min + extent}; ${name}++)`;
    });
    script.block(`${loops.toReversed().join(" ")} point:`, () => {
      writeExpressions(script, this.#speller(self, definition.span), (compute) => {
        for (const predicate of definition.predicates) {
          script.line(`if (${compute(predicate)} === 0) break point;`);
        }
        body(compute);
      });
    });
  }

  #speller(self: Self, span: Span): Speller {
    const loads = new Map<Buffer, string>();
    return (node, operands) => {
      if (node.kind === "var") {
        return this.#names.get(node.variable) ?? literal(boundValue(this.#bindings, node.variable));
      }
      if (node.kind !== "read") {
        return this.#domain.operation(node, operands);
      }
      const { source } = node;
      if (source === self.id) {
        return self.read(node, operands);
      }
      if (source.kind === "func") {
        const getter = nth(defined(this.#getters.get(source)).names, node.element);
        return this.#domain.read(getter, operands);
      }
      const load =
        loads.get(source) ?? this.#declareWatched(source, 0, this.#declareLoad(source, span));
      loads.set(source, load);
      return this.#domain.read(load, operands);
    };
  }

  #declareLoad(buffer: Buffer, span: Span): string {
    const script = this.#script;
    const array = defined(this.#arrays.get(buffer), `the contents of ${buffer.name}`);
    const at = array.dims.map(() => script.name("v"));
    return script.declare(at, () => {
      const stray = this.#domain.stray(script.call(strayRead(buffer, array, span), ...at));
      const terms = array.dims.map(({ min, extent, stride }, dimension) => {
        const name = nth(at, dimension);
        script.line(`if (${name} < ${min} || ${name} >= ${min + extent}) return ${stray};`);
        return `(${name} - ${literal(min)}) * ${stride}`;
      });
      script.line(`return ${script.capture(array.elements)}[${["0", ...terms].join(" + ")}];`);
    });
  }

  #declareStorage({ types, dimensions }: FuncId): Storage {
    const columns = types.map((type) => this.#domain.newColumn(type));
    return this.#storage.declare(dimensions, columns);
  }

  /** The values are found first, since a read among them may make the arrays grow. */
  #setCell({ pages }: Storage, index: string, values: readonly string[]): void {
    const script = this.#script;
    for (const [element, value] of values.entries()) {
      const name = script.name("t");
      script.line(`const ${name} = ${value};`);
      script.line(`${pages}.columns[${element}][${index}] = ${name};`);
    }
    script.line(`${pages}.isSet[${index}] = 1;`);
  }

  #name(variable: Variable): string {
    const name = this.#names.get(variable) ?? this.#script.name("v");
    this.#names.set(variable, name);
    return name;
  }

  #rangesOf({ domain }: Definition): { variable: Variable; min: number; extent: number }[] {
    return domain.map(({ variable, min, extent }) => ({
      variable,
      min: Number(evaluate(min, this.#bindings)),
      extent: Math.max(Number(evaluate(extent, this.#bindings)), 0),
    }));
  }

  /** The steps for one point of a definition's domain. */
  #costOf(definition: Definition): number {
    let cost = 1;
    for (const node of nodesOf(expressionsOf(definition))) {
      if (node.kind === "read") {
        cost += this.#getters.get(node.source)?.cost ?? LOAD_COST;
      } else if (node.kind !== "const" && node.kind !== "var") {
        cost += 1;
      }
    }
    return cost;
  }

  #spendOn(definitions: readonly Definition[]): void {
    let steps = 0;
    for (const definition of definitions) {
      const points = this.#rangesOf(definition).reduce((count, { extent }) => count * extent, 1);
      steps += points * this.#costOf(definition);
    }
    this.#script.line(`${this.#script.capture(this.#meter)}.spendSteps(${steps});`);
  }
}
