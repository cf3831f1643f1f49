// The Python front end: runs a script, and then the Generators that it registered.

import { createHalide } from "../../halide/halide.ts";
import { StopEvaluation } from "../../halide/protocol.ts";
import { Budget } from "../../ir/budget.ts";
import { type Diagnostic, DiagnosticError, refuse } from "../../ir/diagnostic.ts";
import type { SourceFile } from "../../ir/source.ts";
import { cleanSource, withPlainSpaces } from "../../preprocessor/clean.ts";
import type {
  Environment,
  EvaluateOptions,
  Evaluation,
  Frontend,
  WasmLoader,
} from "../frontend.ts";
import { loadParser, type Parse } from "../tree.ts";
import { checkSyntax } from "./compile/check.ts";
import { Scope } from "./compile/scope.ts";
import { partsOf, Source } from "./compile/source.ts";
import { compileBlock } from "./compile/statements.ts";
import { builtInNames } from "./library/builtins.ts";
import { GeneratorSteps } from "./library/generators.ts";
import { importModule } from "./library/modules.ts";
import { builtInTypes } from "./library/types.ts";
import { findAttribute } from "./runtime/attributes.ts";
import { PythonError } from "./runtime/errors.ts";
import { toArray } from "./runtime/iteration.ts";
import { toText } from "./runtime/text.ts";
import type { RegisteredGenerator, Runtime, Site } from "./runtime/values.ts";

/** The status of `sys.exit`. Any other error is thrown on. */
function exitStatusOf(error: unknown, site: Site): number {
  const exception = error instanceof PythonError ? error.exception : undefined;
  if (typeof exception !== "object" || exception.class.name !== "SystemExit") {
    throw error;
  }
  const [code = null] = toArray(findAttribute(exception, "args", site) ?? "", site);
  if (code === null || typeof code === "bigint" || typeof code === "boolean") {
    return Number(BigInt.asUintN(8, BigInt(code ?? 0)));
  }
  site.runtime.environment.write("stderr", `${toText(code, site)}\n`);
  return 1;
}

function runScript(source: Source, site: Site): number {
  const builtins = new Scope("builtins", undefined, builtInNames(site.runtime));
  // A snippet often leaves its import out.
  builtins.set("hl", importModule("halide", site));
  const globals = new Scope("module", builtins);
  globals.set("__name__", "__main__");
  globals.set("__file__", site.runtime.fileName);
  try {
    compileBlock(source.root, source)(globals);
    return 0;
  } catch (error) {
    return exitStatusOf(error, site);
  }
}

function chooseGenerators(
  all: readonly RegisteredGenerator[],
  wanted: string | undefined,
): readonly RegisteredGenerator[] {
  const [first, second] = all;
  if (wanted === undefined || first === undefined || second === undefined) {
    return all;
  }
  const chosen = all.filter((one) => one.name === wanted || one.class.name === wanted);
  const names = all.map(({ name }) => name).join(", ");
  return chosen.length > 0
    ? chosen
    : refuse(
        "no-such-generator",
        first.span,
        `No Generator is named ${wanted}. There are: ${names}.`,
      );
}

function run(main: SourceFile, func: string | undefined, runtime: Runtime, parse: Parse): number {
  const tree = parse(cleanSource(main.text, 0), (start) => ({ file: 0, start, end: start }));
  checkSyntax(tree, main.text);
  const source = new Source(withPlainSpaces(main.text), tree.root, runtime);
  const site = source.site(partsOf(tree.root).at(-1) ?? tree.root);
  return runtime.budget.call(site.span, () => {
    const status = runScript(source, site);
    const generators = status === 0 ? chooseGenerators(runtime.generators, func) : [];
    runtime.halide.runGenerators(generators.map((one) => new GeneratorSteps(one, runtime)));
    if (status === 0 && !runtime.halide.hasCaptured()) {
      runtime.halide.captureUnmarked(func, site.span);
    }
    return status;
  });
}

function toDiagnostic(error: unknown): Diagnostic {
  if (error instanceof DiagnosticError) {
    return error.diagnostic;
  }
  if (!(error instanceof PythonError)) {
    throw error;
  }
  const { exception, message, span, fix } = error;
  const name = typeof exception === "string" ? exception : exception.class.name;
  const code = name === "NameError" ? "undeclared" : "python-exception";
  return {
    severity: "error",
    code,
    message: message === "" ? name : `${name}: ${message}`,
    span,
    fix,
  };
}

function evaluate(
  main: SourceFile,
  options: EvaluateOptions,
  environment: Environment,
  parse: Parse,
): Evaluation {
  const { gpu, generatorParams } = options;
  const budget = new Budget(options);
  const halide = createHalide(environment, { language: "python", gpu, generatorParams, budget });
  const runtime: Runtime = {
    halide,
    environment,
    budget,
    fileName: main.name,
    modules: new Map(),
    types: builtInTypes(),
    warnings: [],
    generators: [],
    identities: new Map(),
    handling: [],
  };
  const finish = (exitStatus: number, ...errors: Diagnostic[]): Evaluation => ({
    files: [main],
    diagnostics: [...halide.diagnostics, ...runtime.warnings, ...errors],
    exitStatus,
  });
  try {
    return finish(run(main, options.func, runtime, parse));
  } catch (error) {
    return error instanceof StopEvaluation ? finish(0) : finish(1, toDiagnostic(error));
  }
}

export async function loadPythonFrontend(loadWasm: WasmLoader): Promise<Frontend> {
  const parse = await loadParser("tree-sitter-python", loadWasm);
  return { evaluate: (main, options, environment) => evaluate(main, options, environment, parse) };
}
