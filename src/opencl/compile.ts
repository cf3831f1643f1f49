// From the text of OpenCL C 1.2 to a typed tree, or to the errors in it.

import { assert, nth } from "../ir/assert.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";
import { replacePositions } from "../preprocessor/positions.ts";
import { preprocess } from "../preprocessor/preprocess.ts";
import type { CompileFunction } from "./check/call.ts";
import { checkWholeProgram } from "./check/whole-program.ts";
import { Cursor } from "./parse/cursor.ts";
import { parseFile } from "./parse/functions.ts";
import { Parser } from "./parse/parser.ts";
import { OPENCL_ENVIRONMENT } from "./parse/predefined.ts";
import type { FunctionDefinition, Program } from "./tree.ts";

export interface Compiled {
  /** Undefined exactly when there is an error. */
  readonly program: Program | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function compileKernels(text: string, file = 0): Compiled {
  try {
    const span = { file, start: 0, end: 0 };
    const pragmas: string[] = [];
    const environment = { ...OPENCL_ENVIRONMENT, pragma: (said: string) => pragmas.push(said) };
    const files = new Map([[file, { name: "kernels.cl", text }]]);
    const tokens = replacePositions(preprocess({ text, file }, environment), files);
    const parser = new Parser(new Cursor(tokens, span), libraryCompiler(), false);
    const functions = parseFile(parser);
    if (parser.errors.length > 0) {
      return { program: undefined, diagnostics: parser.errors };
    }
    checkWholeProgram(functions);
    const kernels = functions.filter((definition) => definition.isKernel);
    const isStrict = pragmas.includes("OPENCL FP_CONTRACT OFF");
    return { program: { kernels, constants: parser.constants, isStrict, span }, diagnostics: [] };
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return { program: undefined, diagnostics: [error.diagnostic] };
    }
    throw error;
  }
}

/** Compiles library functions out of reach of the user's macros and names, and shares them. */
function libraryCompiler(): CompileFunction {
  const shared = new Map<string, FunctionDefinition>();

  function compile(text: string, span: Span): FunctionDefinition {
    const known = shared.get(text);
    if (known !== undefined) {
      return known;
    }
    const tokens = preprocess({ text, file: span.file }, OPENCL_ENVIRONMENT);
    const cursor = new Cursor(
      tokens.map((token) => ({ ...token, span })),
      span,
    );
    const parser = new Parser(cursor, compile, true);
    const functions = parseFile(parser);
    assert(parser.errors.length === 0, `${parser.errors[0]?.message} In: ${text}`);
    const definition = nth(functions, -1);
    // One that touches memory is not shared, so that a fault in it is blamed on the right call.
    if (definition.parameters.every(({ type }) => type.kind !== "pointer")) {
      shared.set(text, definition);
    }
    return definition;
  }

  return compile;
}
