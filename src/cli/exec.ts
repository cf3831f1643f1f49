// `offload exec`: runs a whole program. Its output and its exit status are its own.

import { isError, runProgram } from "../driver/evaluate.ts";
import { EXIT } from "./failure.ts";
import { loadProgram, printDiagnostics, type SourceOptions } from "./source.ts";

export async function exec(path: string, options: SourceOptions): Promise<number> {
  const { diagnostics, files, exitStatus } = runProgram(await loadProgram(path, options));
  const errors = diagnostics.filter(isError);
  printDiagnostics(errors, files);
  return errors.length > 0 ? EXIT.refusal : exitStatus & 0xff;
}
