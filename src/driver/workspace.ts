// All that a user gives the page. It is the JSON of permalinks and of saved work, so a field may be
// added if it is optional, and none may ever change its meaning.

import * as v from "valibot";
import { ALL_ON_GPU, VARIANTS } from "../ir/choices.ts";

/** Keeps every key, since `constructor` and `__proto__` are legal names for a parameter. */
function table<Value>(value: v.GenericSchema<Value>): v.GenericSchema<Record<string, Value>> {
  return v.custom(
    (input) =>
      input instanceof Object &&
      !Array.isArray(input) &&
      Object.values(input).every((item) => v.is(value, item)),
  );
}

/** The editor shows no byte-order mark, so one must not count in columns. */
const FileText = v.pipe(
  v.string(),
  v.transform((text) => text.replace(/^\ufeff/, "")),
);
const Setting = v.union([v.string(), v.number(), v.boolean()]);
const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const WorkspaceSchema = v.object({
  language: v.picklist(["cpp", "python"]),
  source: FileText,
  /** The local headers that the source may include. */
  headers: v.optional(v.array(v.object({ name: v.string(), text: FileText }))),
  func: v.optional(v.string()),
  generatorParams: v.optional(table(Setting)),
  offload: v.optional(v.picklist(["none", "parallel"])),
  /** What the host code, the kernels and the download are for. The default is OpenCL. */
  target: v.optional(v.picklist(["opencl", "cuda"])),
  /** Which choices are left to run time, and the settings to validate them with. */
  hybrid: v.optional(v.boolean()),
  localVariants: v.optional(v.boolean()),
  gpuRatio: v.optional(v.pipe(Count, v.maxValue(ALL_ON_GPU))),
  variant: v.optional(v.picklist(VARIANTS)),
  /** Which of the captured pipelines is shown, counting from 0. */
  pipeline: v.optional(Count),
  /** The scalar inputs and the sizes of buffers to validate with. */
  params: v.optional(table(Setting)),
  extents: v.optional(table(v.array(Count))),
  /** Edited text that stands in for the generated kernels. */
  kernels: v.optional(FileText),
  /** The generated text that `kernels` began as. */
  kernelsBase: v.optional(v.string()),
  /** The lesson whose exercise this is. One from outside the course brings its file's text. */
  lesson: v.optional(v.object({ name: v.string(), text: v.optional(v.string()) })),
});

export type Workspace = Readonly<v.InferOutput<typeof WorkspaceSchema>>;

export const MAIN_FILE_NAMES = { cpp: "pipeline.cpp", python: "pipeline.py" } as const;
