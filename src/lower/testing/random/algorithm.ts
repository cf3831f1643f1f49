// Random algorithms over two dimensions. All their arithmetic is defined and exact: narrow and
// unsigned types wrap, and int32 and float32 only ever hold small values.

import type { Dice } from "./dice.ts";
import type { Syntax } from "./syntax.ts";

export interface RandomStage {
  /** The Funcs that it reads, itself aside. */
  readonly reads: Set<RandomFunc>;
  /** Its loops before any directive, innermost first. */
  readonly reductions: readonly string[];
  readonly pure: readonly string[];
  /** Whether its reductions are sums, which may be reordered. */
  readonly isSum: boolean;
}

export interface RandomFunc {
  readonly name: string;
  readonly types: readonly string[];
  readonly stages: readonly RandomStage[];
}

const WRAPPING = ["u8", "i8", "u16", "i16", "u32", "u64"];
const BOUNDARIES = [
  "repeat_edge",
  "mirror_image",
  "mirror_interior",
  "repeat_image",
  "constant_exterior",
];

export class AlgorithmWriter {
  readonly lines: string[] = [];
  readonly funcs: RandomFunc[] = [];
  readonly #dice: Dice;
  readonly #syntax: Syntax;
  #reads = new Set<RandomFunc>();

  constructor(dice: Dice, syntax: Syntax) {
    this.#dice = dice;
    this.#syntax = syntax;
    const boundary = dice.pick(BOUNDARIES);
    const args = boundary === "constant_exterior" ? ["input", this.#call("u8", "7")] : ["input"];
    this.lines.push(
      syntax.opening,
      syntax.declare("ImageParam", "input", [this.#call("UInt", "8"), "2"]),
      syntax.declare("Var", "x"),
      syntax.declare("Var", "y"),
      syntax.bind("Func", "edge", this.#call(`BoundaryConditions::${boundary}`, ...args)),
    );
  }

  addFunc(name: string): void {
    const dice = this.#dice;
    const types = Array.from({ length: dice.chance(15) ? 2 : 1 }, () => dice.pick(WRAPPING));
    this.lines.push(this.#syntax.declare("Func", name));
    const values = types.map((type, element) => this.#value(type, ["x", "y"], 2, element === 0));
    const stages = [this.#define(name, ["x", "y"], values, [], false)];
    while (stages.length < 3 && dice.chance(25)) {
      stages.push(this.#update(name, types, `r${name}${stages.length}`));
    }
    this.funcs.push({ name, types, stages });
  }

  #call(name: string, ...args: string[]): string {
    return `${this.#syntax.name(name)}(${args.join(", ")})`;
  }

  #define(
    name: string,
    args: string[],
    values: string[],
    reductions: string[],
    isSum: boolean,
  ): RandomStage {
    const syntax = this.#syntax;
    const value = values.length === 1 ? values[0] : syntax.tuple(values);
    this.lines.push(syntax.statement(`${syntax.at(name, args)} = ${value}`));
    const reads = this.#reads;
    this.#reads = new Set();
    return {
      reads,
      reductions,
      isSum,
      pure: ["x", "y"].filter((variable) => args.includes(variable)),
    };
  }

  #update(name: string, types: readonly string[], r: string): RandomStage {
    const dice = this.#dice;
    const syntax = this.#syntax;
    const [rx, ry] = [`${r}.x`, `${r}.y`];
    const own = (args: string[], element: number): string =>
      syntax.at(name, args) + (types.length > 1 ? `[${element}]` : "");
    const declare = (...ranges: [number, number][]): void => {
      this.lines.push(
        syntax.domain(
          r,
          ranges.map(([min, extent]) => [`${min}`, `${extent}`]),
        ),
      );
    };
    const sums = (args: string[], at: string[]): string[] =>
      types.map((type, element) => `${own(args, element)} + ${this.#value(type, at, 1)}`);

    const kind = dice.pick(["window", "window", "scan", "scatter", "pointwise"]);
    if (kind === "window") {
      declare([dice.between(-2, 0), dice.between(1, 5)], [dice.between(-1, 1), dice.between(1, 3)]);
      if (dice.chance(30)) {
        this.lines.push(
          syntax.statement(`${r}.where(${dice.pick([`${rx} <= ${ry}`, `(${rx} + x) % 3 != 0`])})`),
        );
      }
      return this.#define(
        name,
        ["x", "y"],
        sums(["x", "y"], [`x + ${rx}`, `y + ${ry}`]),
        [rx, ry],
        true,
      );
    }
    if (kind === "scatter") {
      declare([0, dice.between(3, 20)], [0, dice.between(1, 6)]);
      const args = [this.#call("i32", `${syntax.at("edge", [rx, ry])} / 32`), "y"];
      return this.#define(name, args, sums(args, [rx, `y + ${ry}`]), [rx, ry], true);
    }
    // The other element of a Tuple is read too, so that the order of its stores matters.
    const mixed = (from: string[], at: string[]): string[] =>
      types.map(
        (type, element) =>
          `${this.#call(type, own(from, types.length - 1 - element))} * 3 + ${this.#value(type, at, 1)}`,
      );
    if (kind === "pointwise") {
      return this.#define(name, ["x", "y"], mixed(["x", "y"], ["x", "y"]), [], false);
    }
    declare([1, dice.between(2, 20)]);
    const [at, before] = dice.chance(50)
      ? [
          [rx, "y"],
          [`${rx} - 1`, "y"],
        ]
      : [
          ["x", rx],
          ["x", `${rx} - 1`],
        ];
    return this.#define(name, at, mixed(before, at), [rx], false);
  }

  #coordinates([x, y]: string[]): string[] {
    const dice = this.#dice;
    const shifted = (at: string): string => `${at} + ${dice.between(-2, 2)}`;
    if (dice.chance(80)) {
      return [shifted(x), shifted(y)];
    }
    const gathered = this.#call("i32", `${this.#syntax.at("edge", [x, y])} % 5`);
    return dice.pick([
      [`(${shifted(x)}) / 2`, `(${shifted(y)}) / 3`],
      [`(${x}) * 2`, shifted(y)],
      [y, x],
      [`11 - (${x})`, y],
      [this.#call("clamp", shifted(x), "2", "30"), `(${y}) % 4`],
      [`${x} + ${gathered}`, y],
    ]);
  }

  #tap(type: string, at: string[], mustReadLast: boolean): string {
    const dice = this.#dice;
    const source =
      mustReadLast || dice.chance(60) ? this.funcs.at(-1) : dice.pick([undefined, ...this.funcs]);
    const element = source && source.types.length > 1 ? `[${dice.between(0, 1)}]` : "";
    if (source) {
      this.#reads.add(source);
    }
    return this.#call(
      type,
      this.#syntax.at(source?.name ?? "edge", this.#coordinates(at)) + element,
    );
  }

  /** No form lets a simplifier drop a read, so that what a schedule names is always there. */
  #value(type: string, at: string[], depth: number, mustReadLast = false): string {
    const dice = this.#dice;
    if (depth === 0) {
      return this.#tap(type, at, mustReadLast);
    }
    const a = this.#value(type, at, dice.between(0, depth - 1), mustReadLast);
    const b = (): string => this.#value(type, at, depth - 1);
    const small = (value: string): string => this.#call("i32", this.#call("i8", value));
    const constant = (low: number, high: number): string =>
      this.#call(type, `${dice.between(low, high)}`);
    const quarter = (value: string): string =>
      this.#call(
        dice.pick(["floor", "ceil"]),
        `${this.#call("f32", value)} * ${this.#syntax.float(0.25)}`,
      );
    const forms = [
      () => `(${a} + ${b()})`,
      () => `(${a} * 3 - ${b()})`,
      () => `(${a} * (${b()} | ${constant(1, 1)}))`,
      () => `(${a} ^ (${b()} >> ${constant(1, 3)}))`,
      () => `(${a} / ${constant(2, 7)} + ${b()} % ${constant(3, 9)})`,
      () => `(${a} + ${b()} / ${this.#call(type, at[0])})`,
      () => this.#call(dice.pick(["min", "max"]), a, b()),
      () => this.#call(type, this.#call("absd", a, b())),
      () => this.#call("select", `(${at[0]} + ${at[1]}) % 3 == 0`, a, b()),
      () => this.#call("select", `${a} > ${constant(0, 90)}`, b(), constant(0, 100)),
      () =>
        this.#call(
          type,
          `(${small(a)} * ${dice.between(-5, 5) || 1} - (${at[1]})) / ${dice.pick([-3, 2, 4, 5])} + ${small(b())}`,
        ),
      // Halide would merge two casts in a row into one from float, which is undefined below 0.
      () => this.#call(type, `${this.#call("i32", quarter(small(a)))} + 1`),
    ];
    return dice.pick(forms)();
  }
}
