// `offload exec`: runs a whole program. Its output and its exit status are its own.

import { isError, runProgram } from "../driver/evaluate.ts";
import { checkLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";
import { EXIT } from "./failure.ts";
import { loadProgram, printDiagnostics, type SourceOptions } from "./source.ts";

/** A whole program may well check its results at length. Its open-ended loops get no more. */
const MORE_STEPS = 100;

function checkMemory(span: Span): void {
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  checkLimit("objectMemory", heapUsed, span, "The program holds too much memory");
  checkLimit("arrayMemory", arrayBuffers, span, "The program holds too much memory");
}

export async function exec(path: string, options: SourceOptions): Promise<number> {
  const program = await loadProgram(path, options);
  const { diagnostics, files, exitStatus } = runProgram({
    ...program,
    stepLimit: options.steps ?? program.stepLimit * MORE_STEPS,
    loopStepLimit: program.stepLimit,
    checkMemory,
  });
  const errors = diagnostics.filter(isError);
  printDiagnostics(errors, files);
  return errors.length > 0 ? EXIT.refusal : exitStatus & 0xff;
}
