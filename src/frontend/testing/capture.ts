// Evaluates a source under Node, for tests.

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { formatDiagnostic } from "../../ir/diagnostic.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { detectLanguage } from "../detect.ts";
import type {
  Environment,
  EvaluateOptions,
  Evaluation,
  Frontend,
  Language,
  WasmLoader,
} from "../frontend.ts";
import { loadFrontend } from "../load.ts";

export interface TestOptions extends Partial<EvaluateOptions> {
  readonly language?: Language;
  /** The text of each local header, by name. */
  readonly headers?: Readonly<Record<string, string>>;
  /** By default, `realize` computes nothing, and there are no files. */
  readonly environment?: Partial<Environment>;
}

export interface Outcome extends Evaluation {
  readonly pipelines: readonly Pipeline[];
  readonly stdout: string;
  readonly stderr: string;
  /** The errors as the command line prints them. Empty if there are none. */
  readonly errors: string;
}

export const loadWasm: WasmLoader = (name) =>
  readFile(createRequire(import.meta.url).resolve(`${name}/${name}.wasm`));

const frontends = new Map<Language, Promise<Frontend>>();

export function frontendFor(language: Language): Promise<Frontend> {
  const loading = frontends.get(language) ?? loadFrontend(language, loadWasm);
  frontends.set(language, loading);
  return loading;
}

export async function evaluateSource(text: string, options: TestOptions = {}): Promise<Outcome> {
  const { language = detectLanguage(text), headers = {}, environment, ...rest } = options;
  const pipelines: Pipeline[] = [];
  const output = { stdout: "", stderr: "" };
  const evaluation = (await frontendFor(language)).evaluate(
    { name: `pipeline.${language === "cpp" ? "cpp" : "py"}`, text },
    { gpu: "opencl", generatorParams: {}, stepLimit: 20_000_000, ...rest },
    {
      capture(pipeline) {
        pipelines.push(pipeline);
        return "continue";
      },
      realize() {},
      inferInputs: () => new Map(),
      describeLoops: () => "",
      write(stream, written) {
        output[stream] += written;
      },
      readHeader: (name) =>
        Object.hasOwn(headers, name) ? { name, text: headers[name] } : undefined,
      readFile: () => undefined,
      writeFile() {},
      ...environment,
    },
  );
  const errors = evaluation.diagnostics
    .filter(({ severity }) => severity === "error")
    .map((diagnostic) => formatDiagnostic(diagnostic, evaluation.files))
    .join("\n");
  return { ...evaluation, ...output, pipelines, errors };
}

/** The first pipeline that a source marks. Throws its diagnostic if it has none. */
export async function capturePipeline(
  source: string,
  options: TestOptions = {},
): Promise<Pipeline> {
  let first: Pipeline | undefined;
  const capture = (pipeline: Pipeline) => {
    first = pipeline;
    return "stop" as const;
  };
  const { errors } = await evaluateSource(source, {
    ...options,
    environment: { ...options.environment, capture },
  });
  if (first === undefined) {
    throw new Error(errors || "the source marks no pipeline");
  }
  return first;
}
