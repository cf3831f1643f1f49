// How an image is passed to a function: as a pointer to its pixels, followed by ints that the text
// does not declare. These fields are its format, then its extents, then its strides in pixels.

import { defined } from "../ir/assert.ts";
import type { Span } from "../ir/source.ts";
import type { ScalarType } from "../ir/type.ts";
import type { ImageArgument, PlainArgument } from "./device.ts";
import type { FunctionDefinition, Variable } from "./tree.ts";
import { INT } from "./types.ts";

export const CHANNEL_ORDER_R = 0x10b0;

/** OpenCL's name and number for the format of each type of pixel. */
export const CHANNEL_TYPES: ReadonlyMap<ScalarType, { name: string; code: number }> = new Map([
  ["i8", { name: "SIGNED_INT8", code: 0x10d7 }],
  ["i16", { name: "SIGNED_INT16", code: 0x10d8 }],
  ["i32", { name: "SIGNED_INT32", code: 0x10d9 }],
  ["u8", { name: "UNSIGNED_INT8", code: 0x10da }],
  ["u16", { name: "UNSIGNED_INT16", code: 0x10db }],
  ["u32", { name: "UNSIGNED_INT32", code: 0x10dc }],
  ["f32", { name: "FLOAT", code: 0x10de }],
] as const);

export function newImageFields(image: string, rank: number, span: Span): Variable[] {
  const extents = ["width", "height", "depth"].slice(0, rank);
  const strides = ["stride_x", "stride_y", "stride_z"].slice(0, rank);
  return ["format", ...extents, ...strides].map((field) => ({
    name: `${image}_${field}`,
    type: INT,
    space: "private",
    isConst: true,
    span,
  }));
}

export function imageFieldsOf({ imageFields = [] }: Variable): readonly Variable[] {
  return imageFields;
}

/** The parameters that the text declares. */
export function declaredParameters({ parameters }: FunctionDefinition): Variable[] {
  const fields = new Set(parameters.flatMap(imageFieldsOf));
  return parameters.filter((parameter) => !fields.has(parameter));
}

export function takeImageApart({ memory, dims }: ImageArgument): PlainArgument[] {
  const format = defined(CHANNEL_TYPES.get(memory.type === "bool" ? "u8" : memory.type)).code;
  const fields = [format, ...dims.map((dim) => dim.extent), ...dims.map((dim) => dim.stride)];
  return [
    { kind: "memory", memory, imageDims: dims },
    ...fields.map((value): PlainArgument => ({ kind: "scalar", type: "i32", value })),
  ];
}
