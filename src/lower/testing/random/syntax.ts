// How C++ and Python spell the same Halide, so that one seed gives one program in both.

export interface Syntax {
  readonly opening: string;
  /** A name in Halide's namespace, such as `TailStrategy::RoundUp`. */
  name(path: string): string;
  at(func: string, args: readonly string[]): string;
  tuple(values: readonly string[]): string;
  float(value: number): string;
  declare(type: string, name: string, args?: readonly string[]): string;
  domain(name: string, ranges: readonly (readonly [string, string])[]): string;
  bind(type: string, name: string, value: string): string;
  statement(text: string): string;
}

export const CPP: Syntax = {
  opening: "using namespace Halide::ConciseCasts;",
  name: (path) => path,
  at: (func, args) => `${func}(${args.join(", ")})`,
  tuple: (values) => `Tuple(${values.join(", ")})`,
  float: (value) => `${value}f`,
  declare: (type, name, args = []) => `${type} ${name}(${[...args, `"${name}"`].join(", ")});`,
  domain: (name, ranges) => `RDom ${name}(${ranges.flat().join(", ")}, "${name}");`,
  bind: (type, name, value) => `${type} ${name} = ${value};`,
  statement: (text) => `${text};`,
};

export const PYTHON: Syntax = {
  opening: "import halide as hl",
  name: (path) => `hl.${path.replaceAll("::", ".")}`,
  at: (func, args) => `${func}[${args.join(", ")}]`,
  tuple: (values) => `(${values.join(", ")})`,
  float: (value) => `hl.f32(${value})`,
  declare: (type, name, args = []) => `${name} = hl.${type}(${[...args, `"${name}"`].join(", ")})`,
  domain: (name, ranges) =>
    `${name} = hl.RDom([${ranges.map((range) => `(${range.join(", ")})`).join(", ")}], "${name}")`,
  bind: (_, name, value) => `${name} = ${value}`,
  statement: (text) => text.replaceAll(".in(", ".in_("),
};
