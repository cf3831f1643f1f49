// A source file on disk as a program, and its diagnostics on standard error.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Offload, type Program, selectPipeline, type World } from "../driver/evaluate.ts";
import { sourceOf } from "../driver/reschedule.ts";
import { detectLanguage } from "../frontend/detect.ts";
import type { Language, WasmLoader } from "../frontend/frontend.ts";
import { loadFrontend } from "../frontend/load.ts";
import { type Diagnostic, DiagnosticError, formatDiagnostic } from "../ir/diagnostic.ts";
import { LIMITS } from "../ir/limits.ts";
import type { Target } from "../ir/module.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { SourceFile } from "../ir/source.ts";
import { type Scheduled, scheduleAutomatically } from "../tune/scheduler.ts";
import type { Source } from "../tune/source/template.ts";
import { attempt, EXIT } from "./failure.ts";
import { scheduleDiff } from "./schedule-diff.ts";

/** What a shell reports of a program whose reader, such as `head`, has gone. */
const BROKEN_PIPE = 141;

export interface SourceOptions {
  readonly func?: string;
  readonly pipeline?: number;
  readonly generatorParam?: readonly (readonly [string, string])[];
  readonly offload?: Offload;
  /** Whether our schedule takes the place of the written one. */
  readonly isAutomatic?: boolean;
  readonly target?: Target;
  readonly steps?: number;
}

const loadWasm: WasmLoader = async (name) =>
  readFileSync(new URL(/* @vite-ignore */ `${name}.wasm`, import.meta.url));

function languageOf({ name, text }: SourceFile): Language {
  if (/\.py$/i.test(name)) {
    return "python";
  }
  return /\.(cpp|cc|cxx|h|hpp)$/i.test(name) ? "cpp" : detectLanguage(text);
}

export function readSource(path: string): SourceFile {
  const bytes = attempt(`read ${path}`, () => readFileSync(path));
  return { name: path, text: new TextDecoder().decode(bytes) };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Headers come from beside their includer, and other files from the working directory. */
const DISK: World = {
  write(stream, text) {
    process[stream].write(text);
    if (process[stream].errored) {
      process.exit(BROKEN_PIPE);
    }
  },
  readHeader(name, includer) {
    const path = isAbsolute(name) ? name : join(dirname(includer.name), name);
    return isFile(path) ? readSource(path) : undefined;
  },
  readFile: (path) =>
    isFile(path) ? attempt(`read ${path}`, () => readFileSync(path)) : undefined,
  writeFile: (path, bytes) => attempt(`write ${path}`, () => writeFileSync(path, bytes)),
};

/** For a program that runs only to give up its pipeline: it prints nothing and changes no file. */
function quietDisk(): World {
  const written = new Map<string, Uint8Array>();
  return {
    ...DISK,
    write: () => undefined,
    readFile: (path) => written.get(path) ?? DISK.readFile(path),
    writeFile: (path, bytes) => written.set(path, bytes),
  };
}

export async function loadProgram(path: string, options: SourceOptions): Promise<Program> {
  const main = readSource(path);
  // Optimising the parser takes longer than parsing one file, and Node would wait for it at exit.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  return {
    frontend: await loadFrontend(languageOf(main), loadWasm),
    main,
    world: DISK,
    offload: options.offload ?? "none",
    gpu: options.target === "cpu" ? undefined : options.target,
    generatorParams: Object.fromEntries(options.generatorParam ?? []),
    choice: { func: options.func, pipeline: options.pipeline && options.pipeline - 1 },
    stepLimit: options.steps ?? LIMITS.steps.most,
  };
}

export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  files: readonly SourceFile[],
): void {
  for (const diagnostic of diagnostics) {
    console.error("%s", formatDiagnostic(diagnostic, files));
  }
}

/** They speak of the written schedule, which an automatic one replaces. */
const NOTES_ON_SCHEDULE: readonly string[] = ["update-on-host", "hint-ignored"];

export interface Reporter {
  print(diagnostics: readonly Diagnostic[]): void;
  /** Gives the number by which spans name a further file. */
  addFile(file: SourceFile): number;
  /** What an automatic schedule changes in the source, as a patch. */
  scheduleDiff(): string | undefined;
}

/** Hands the file's pipeline to `use`, and prints the diagnostics that it reports or throws. */
export async function withPipeline(
  path: string,
  options: SourceOptions,
  use: (pipeline: Pipeline, reporter: Reporter, source: Source) => Promise<void> | void,
): Promise<number> {
  const world = { ...quietDisk(), isAutoscheduled: options.isAutomatic };
  const program = { ...(await loadProgram(path, options)), world };
  const selection = selectPipeline(program);
  const files = [...selection.files];
  const stillHolds = ({ code }: Diagnostic): boolean =>
    !(options.isAutomatic && NOTES_ON_SCHEDULE.includes(code));
  printDiagnostics(selection.diagnostics.filter(stillHolds), files);
  if (!selection.pipeline) {
    return EXIT.refusal;
  }
  const source = sourceOf(program, languageOf(program.main), selection);
  let scheduled: Scheduled | undefined;
  const inOriginal = (diagnostic: Diagnostic): Diagnostic => ({
    ...diagnostic,
    span: scheduled?.originalSpan(diagnostic.span) ?? diagnostic.span,
  });
  const reporter: Reporter = {
    print: (more) => printDiagnostics(more.map(inOriginal), files),
    addFile: (file) => files.push(file) - 1,
    scheduleDiff: () => scheduled && scheduleDiff(program, source, scheduled),
  };
  try {
    scheduled = options.isAutomatic ? scheduleAutomatically(source) : undefined;
    printDiagnostics(scheduled?.notes ?? [], files);
    await use(scheduled?.pipeline ?? selection.pipeline, reporter, source);
    return EXIT.success;
  } catch (error) {
    if (!(error instanceof DiagnosticError)) {
      throw error;
    }
    reporter.print([error.diagnostic]);
    return EXIT.refusal;
  }
}
