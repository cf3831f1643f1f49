// How a front end calls the Halide API. Everything goes by name, so a front end knows no single
// Halide function. A user's mistake throws a DiagnosticError at the span of the call.

import type { ArrayDim, NdArray } from "../ir/array.ts";
import type { Budget } from "../ir/budget.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import { isLimit } from "../ir/limits.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Span } from "../ir/source.ts";
import type { HalideObject, TemplateArgument, Value } from "./value.ts";

/** Follows what a program does with its Funcs, for the sake of rewriting its source. */
export interface ApiObserver {
  /** A function or method has returned. */
  called(name: string, result: Value, span: Span): void;
  /** A Func has gained a definition. */
  defined(func: HalideObject, span: Span): void;
  /** The objects behind the Funcs and the inputs of the pipeline that is captured next, in order. */
  capturing(funcs: readonly HalideObject[], inputs: readonly object[]): void;
}

/** The world as the Halide API sees it. */
export interface Host {
  readonly observer?: ApiObserver;
  /** What `using_autoscheduler()` answers. */
  readonly isAutoscheduled?: boolean;
  /** Called for each `realize` or `compile_*` call. Returning `stop` ends the evaluation there. */
  capture(pipeline: Pipeline, outputExtents?: readonly (readonly number[])[]): "continue" | "stop";
  /**
   * Runs the scheduled pipeline on its inputs' `value`s, and fills one array for each output
   * buffer. With `canGrow`, as in `realize(sizes)`, a schedule may compute more than was asked for.
   * `print` takes the pipeline's output in place of `write`.
   */
  realize(
    pipeline: Pipeline,
    outputs: readonly NdArray[],
    canGrow: boolean,
    budget: Budget,
    print?: (text: string) => void,
  ): void;
  /** The shapes that the inputs with no `value` need, by name, for outputs of these shapes. */
  inferInputs(
    pipeline: Pipeline,
    outputs: readonly (readonly ArrayDim[])[],
  ): ReadonlyMap<string, readonly ArrayDim[]>;
  /** The text of `print_loop_nest`. */
  describeLoops(pipeline: Pipeline): string;
  /** Told of each note and warning at once, while the program still runs. */
  notice?(diagnostic: Diagnostic): void;
  write(stream: "stdout" | "stderr", text: string): void;
  /** A file that the program opens, such as an image, if there is one of that name. */
  readFile(path: string): Uint8Array | undefined;
  writeFile(path: string, bytes: Uint8Array): void;
  /** Whether a sample picture stands in for an image file that is not there. */
  readonly offersSamplePicture?: boolean;
}

export interface HalideOptions {
  /** The bindings differ in a few rules, such as the type of a float literal. */
  readonly language: "cpp" | "python";
  /** The GPU feature of the target that a Generator or the environment gives the source. */
  readonly gpu: "opencl" | "cuda" | undefined;
  readonly generatorParams: Readonly<Record<string, string>>;
  readonly budget: Budget;
}

/** Whether Halide would throw this too, so that a program may catch it. */
export function isHalideError(diagnostic: Diagnostic): boolean {
  return !isLimit(diagnostic) && !/^(unsupported|syntax)/.test(diagnostic.code);
}

/** Whether it comes from a pipeline that ran, as Halide's `RuntimeError` does. */
export function isRunTimeError({ code }: Diagnostic): boolean {
  return code.startsWith("refused-");
}

/** Thrown through the front end when the Host answers `stop`. It is not an error. */
export class StopEvaluation {}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";

/** `//` and `**` are Python's. */
export type BinaryOperator =
  ArithmeticOperator | ("==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" | "//" | "**");

export type UnaryOperator = "-" | "+" | "!" | "~";

export type AssignmentOperator = "=" | `${ArithmeticOperator}=`;

/** A Generator class of the program's, as the steps that make and run an instance. */
export interface GeneratorClass {
  /** The registered name, which names the pipeline. */
  readonly name: string;
  readonly span: Span;
  /**
   * Makes the instance. The Inputs, Outputs and GeneratorParams constructed meanwhile are its own.
   * `base` has the members that it inherits, such as `get_target`.
   */
  construct(base: HalideObject): void;
  /** Calls a method of the instance, or returns false if it has none of that name. */
  invoke(method: "configure" | "generate" | "schedule"): boolean;
  /** What the older `build` method returns, if there is one. */
  build?(): Value;
}

/** The text of generator parameters, by name. */
export type GeneratorSettings = ReadonlyMap<string, string>;

export interface Halide {
  /** The namespace `Halide`, which is also the module `halide`. */
  readonly root: HalideObject;
  /** The notes and warnings so far. */
  readonly diagnostics: readonly Diagnostic[];

  /**
   * A member of a namespace, class, enum or instance, if it has one of that name: a method comes
   * bound to its object. What Halide has and we do not support is refused here.
   */
  lookup(owner: HalideObject, name: string, span: Span): Value;
  /** The names that `lookup` finds, for suggestions and completion. */
  namesIn(owner: HalideObject): string[];
  setMember(owner: HalideObject, name: string, value: Value, span: Span): void;
  /** Gives a class, function or method its template arguments. */
  instantiate(generic: HalideObject, args: readonly TemplateArgument[], span: Span): HalideObject;

  /** Calls a function or method, constructs an instance of a class, or applies `f(x, y)`. */
  call(
    callee: HalideObject,
    args: readonly Value[],
    span: Span,
    keywords?: ReadonlyMap<string, Value>,
  ): Value;
  /** `object[index]`. Python's `f[x, y]` passes a list. */
  index(object: HalideObject, index: Value, span: Span): Value;
  /** At least one operand is a HalideObject. */
  binary(operator: BinaryOperator, a: Value, b: Value, span: Span): Value;
  unary(operator: UnaryOperator, operand: HalideObject, span: Span): Value;
  /**
   * Returns what the variable that held the target holds afterwards. That is the target itself
   * where the assignment acts on it, as in `f(x) += 1` or `output = f`.
   */
  assign(target: HalideObject, operator: AssignmentOperator, value: Value, span: Span): Value;

  /** Whether the value is of a class, converts to it implicitly, or neither. */
  match(value: Value, to: HalideObject): "exact" | "converts" | "none";
  /** Implicit conversion to a class, as in `Expr e = 0` or `Func f = input`. */
  convert(value: Value, to: HalideObject, span: Span): HalideObject;
  classOf(object: HalideObject): HalideObject;
  /** C++'s copy: a handle such as a Func is shared, and a value such as a Tuple is duplicated. */
  copy(object: HalideObject): HalideObject;
  /** Says which variable is given the object. Returns the object that the variable is to hold. */
  label(object: HalideObject, name: string): HalideObject;
  /** What the object stands for in host code, if anything: a GeneratorParam's value, say. */
  toHost(object: HalideObject): Value;
  /** The elements, if the object can be looped over or unpacked. */
  elementsOf(object: HalideObject, span: Span): readonly Value[] | undefined;
  /** As `std::cout` or `str` shows it. */
  toText(object: HalideObject): string;
  /** A Buffer over the array's own memory. */
  wrapArray(array: NdArray): HalideObject;
  /** The memory of a Buffer, if the object is one. */
  arrayOf(object: HalideObject): NdArray | undefined;

  /** Makes an instance of each, runs it and captures its pipeline. */
  runGenerators(generators: readonly GeneratorClass[]): void;
  /** Makes an instance for the program to use. Its base has `apply` and `compile_to_callable`. */
  createGenerator(generator: GeneratorClass, settings: GeneratorSettings, context?: Value): void;
  /** Makes an instance, runs it on inputs given in order or by name, and gives its Outputs. */
  callGenerator(
    generator: GeneratorClass,
    settings: GeneratorSettings,
    inputs: readonly Value[],
    named: ReadonlyMap<string, Value>,
  ): readonly HalideObject[];
  /** Lets the program ask for a Generator by its name. */
  registerGenerator(name: string, make: () => GeneratorClass): void;
  /** Whether any pipeline has been captured. */
  hasCaptured(): boolean;
  /**
   * Captures the output of a program that marked none: the Func of that name, or else the last
   * that nothing reads. Returns false if the program defined no Func.
   */
  captureUnmarked(name: string | undefined, span: Span): boolean;
}
