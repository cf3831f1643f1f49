// What the page shows of a compilation: plain data, which a worker can post.

import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Listing } from "../ir/listing.ts";
import { type Position, positionAt, type SourceFile } from "../ir/source.ts";
import type { Controls } from "./data/controls.ts";
import type { Links } from "./links.ts";
import type { StageMark } from "./stage-marks.ts";

/** A diagnostic that stands alone: it names its file, and its place there. */
export interface Located extends Diagnostic {
  readonly file: string;
  readonly start: Position;
  readonly end: Position;
  /** The file that the fix, if any, changes. */
  readonly fixFile?: string;
}

export interface Generated {
  readonly loopNest: Listing;
  readonly host: Listing;
  /** In OpenCL C for either target, since that is the form which the page can run. */
  readonly kernels: Listing;
  /** Only for CUDA. */
  readonly ptx?: Listing;
  readonly stages: readonly StageMark[];
  readonly controls: Controls;
  readonly links: Links;
  readonly hasKernels: boolean;
  readonly offersParallelOffload: boolean;
}

export interface ConsoleChunk {
  readonly stream: "stdout" | "stderr";
  readonly text: string;
}

export interface Report {
  /** The name of each distinct pipeline that the program has marked. */
  readonly pipelines: readonly string[];
  readonly chosen: number;
  /** Undefined if an error stands in the way. */
  readonly generated: Generated | undefined;
  readonly diagnostics: readonly Located[];
  readonly console: readonly ConsoleChunk[];
  /** Undefined while the program is still running. */
  readonly exitStatus: number | undefined;
}

export const KERNELS_FILE = "kernels.cl";
export const PTX_FILE = "kernels.ptx";

/** Leaves out diagnostics in files that are not known yet. */
export function locate(
  diagnostics: readonly Diagnostic[],
  files: readonly SourceFile[],
): Located[] {
  return diagnostics.flatMap((diagnostic) => {
    const { span, fix } = diagnostic;
    const file = files[span.file];
    if (!file) {
      return [];
    }
    return {
      ...diagnostic,
      file: file.name,
      start: positionAt(file.text, span.start),
      end: positionAt(file.text, span.end),
      fixFile: fix && files[fix.span.file]?.name,
    };
  });
}
