// The C++ front end: preprocesses, parses and evaluates a source.

import { createHalide } from "../../halide/halide.ts";
import { StopEvaluation } from "../../halide/protocol.ts";
import { nth } from "../../ir/assert.ts";
import { Budget } from "../../ir/budget.ts";
import { type Diagnostic, DiagnosticError, refuse } from "../../ir/diagnostic.ts";
import type { SourceFile } from "../../ir/source.ts";
import type {
  Environment,
  EvaluateOptions,
  Evaluation,
  Frontend,
  WasmLoader,
} from "../frontend.ts";
import { loadParser, type Parse } from "../tree.ts";
import { halideNamespace } from "./evaluate/bridge.ts";
import { describeValue } from "./evaluate/convert.ts";
import { Exit, type Machine, Thrown } from "./evaluate/machine.ts";
import { attempt } from "./evaluate/overloads.ts";
import { findSnippetStart, runProgram } from "./evaluate/program.ts";
import type { Namespace } from "./evaluate/scope.ts";
import { Instance } from "./evaluate/values.ts";
import { Exception } from "./library/exceptions.ts";
import { createLibrary } from "./library/library.ts";
import { Stream } from "./library/streams.ts";
import { parseProgram } from "./syntax/parse.ts";
import { readTokens } from "./syntax/sources.ts";
import type { BuiltInTypes } from "./syntax/type-names.ts";

export async function loadCppFrontend(loadWasm: WasmLoader): Promise<Frontend> {
  const parse = await loadParser("tree-sitter-cpp", loadWasm);
  return { evaluate: (main, options, environment) => evaluate(parse, main, options, environment) };
}

function createMachine(options: EvaluateOptions, environment: Environment): Machine {
  const { gpu, generatorParams } = options;
  const budget = new Budget(options);
  return {
    halide: createHalide(environment, { language: "cpp", gpu, generatorParams, budget }),
    environment,
    budget,
    library: createLibrary(),
    notes: [],
    functions: new Map(),
    registrations: [],
    generatorClasses: [],
    caught: [],
    compiledOperations: 0,
    keysByType: new WeakMap(),
    keysBySpelling: new Map(),
  };
}

function builtInTypes(machine: Machine): BuiltInTypes {
  const site = { machine, span: { file: 0, start: 0, end: 0 } };
  const { library, halide } = machine;
  const root = halideNamespace(halide.root, site);
  const isTypeIn = (namespace: Namespace, name: string): boolean => {
    const kind = attempt(() => namespace.find(name, site))?.kind;
    // The traits that end in _v are templates of values.
    return kind === "type" || (kind === "template" && !name.endsWith("_v"));
  };
  return {
    isGlobal: (name) => isTypeIn(library.globals, name) || isTypeIn(root, name),
    isInStd: (name) => isTypeIn(library.std, name),
  };
}

function refuseUncaught({ value, span }: Thrown, machine: Machine): never {
  // `user_assert` and `user_error` throw the stream that holds their message.
  if (value instanceof Stream) {
    refuse("assertion-failed", span, value.text.trim());
  }
  const exception = value instanceof Instance ? value.base : value;
  const text =
    exception instanceof Exception
      ? exception.message
      : typeof value === "string"
        ? value
        : undefined;
  const type = describeValue(value, { machine, span });
  return refuse(
    "uncaught-exception",
    span,
    `Nothing catches this ${type}${text ? `: ${text}` : "."}`,
  );
}

function run(
  parse: Parse,
  files: SourceFile[],
  machine: Machine,
  func: string | undefined,
): number {
  try {
    const program = parseProgram(
      readTokens(files, machine.environment),
      builtInTypes(machine),
      parse,
    );
    machine.snippetStart = findSnippetStart(program);
    return runProgram(program, machine, nth(files, 0).name, func);
  } catch (error) {
    if (error instanceof Exit || error instanceof StopEvaluation) {
      return error instanceof Exit ? error.status : 0;
    }
    if (error instanceof Thrown) {
      refuseUncaught(error, machine);
    }
    throw error;
  }
}

function evaluate(
  parse: Parse,
  main: SourceFile,
  options: EvaluateOptions,
  environment: Environment,
): Evaluation {
  const files = [main];
  const machine = createMachine(options, environment);
  const finish = (exitStatus: number, ...errors: Diagnostic[]): Evaluation => {
    return {
      files,
      diagnostics: [...machine.halide.diagnostics, ...machine.notes, ...errors],
      exitStatus,
    };
  };
  try {
    return finish(run(parse, files, machine, options.func));
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return finish(1, error.diagnostic);
    }
    throw error;
  }
}
