// Assembles the C project that a user downloads.

import { listingText } from "../ir/listing.ts";
import type { Module } from "../ir/module.ts";
import { backEndOf } from "./back-end.ts";
import { interfaceOf } from "./host/interface.ts";
import { emitHost } from "./host.ts";
import { emitHeader } from "./project/header.ts";
import { makefileText } from "./project/makefile.ts";
import { readmeText } from "./project/readme.ts";
import { runtimeFiles } from "./project/runtime-files.ts";
import { emitSignature } from "./project/signature.ts";
import { type Sample, sampleFiles } from "./sample.ts";

export interface ProjectOptions {
  readonly module: Module;
  /** The user's edit of the kernels. */
  readonly kernels?: string;
  /** What `make check` runs on. Without it, `make check` fails and says why. */
  readonly sample?: Sample;
}

/** By relative path. Paths hold only ASCII letters, digits, `_`, `.` and `/`. */
export function buildProject(options: ProjectOptions): Map<string, string | Uint8Array> {
  const { module } = options;
  const api = interfaceOf(module);
  const sample = options.sample && sampleFiles(api, options.sample);
  const files = new Map<string, string | Uint8Array>([
    ["README.md", readmeText(module, api, sample)],
    ["Makefile", makefileText(module, api, sample)],
    [`${api.name}.h`, listingText(emitHeader(module, api))],
    ["host.c", listingText(emitHost(module))],
    ["signature.c", listingText(emitSignature(module, api))],
    ...runtimeFiles(module.target),
    ...(sample?.files ?? []),
  ]);
  const backEnd = backEndOf(module);
  if (backEnd) {
    files.set(backEnd.kernelFile, options.kernels ?? listingText(backEnd.emitKernels(module)));
  }
  return files;
}
