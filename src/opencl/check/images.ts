// The built-ins that read, write and measure images. They become functions in OpenCL C on plain
// memory, so no device needs to know of images. Every image has one channel, as the host makes it.

import { defined, nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { CHANNEL_ORDER_R, imageFieldsOf } from "../image.ts";
import type { Expr } from "../tree.ts";
import { describeType, INT, lanesOf, type NumberType, numberType, SAMPLER } from "../types.ts";
import { type BuiltinCall, type CompileFunction, expectArgumentCount } from "./call.ts";
import { constant, convertImplicitly } from "./convert.ts";
import { imageFunctionText, PIXEL_KINDS } from "./image-library.ts";
import { vectorLiteral } from "./operators.ts";

interface ImageUse {
  readonly name: string;
  readonly rank: number;
  readonly isReadOnly: boolean;
  /** The pixels, then the fields. */
  readonly values: readonly Expr[];
}

const MEASURES = ["width", "height", "depth"];

/** An argument that must be an image, with the values that are passed in its place. */
export function useImage({ name, span }: BuiltinCall, arg: Expr | undefined): ImageUse {
  if (arg?.kind !== "variable" || arg.type.kind !== "pointer" || arg.type.imageRank === undefined) {
    refuse("type-mismatch", arg?.span ?? span, `'${name}' needs the name of an image here.`);
  }
  const fields = imageFieldsOf(arg.variable).map(
    (variable): Expr => ({ kind: "variable", type: INT, variable, span: arg.span }),
  );
  const { imageRank: rank, isConst: isReadOnly } = arg.type;
  return { name: arg.variable.name, rank, isReadOnly, values: [arg, ...fields] };
}

export function checkImageQuery(call: BuiltinCall, [what = ""]: readonly string[]): Expr {
  expectArgumentCount(call, 1);
  const { name, args, span } = call;
  const { rank, values } = useImage(call, args[0]);
  const extents = values.slice(2, 2 + rank);
  if (what === "channel_data_type" || what === "channel_order") {
    return what === "channel_order" ? constant(INT, CHANNEL_ORDER_R, span) : nth(values, 1);
  }
  if (what === "dim" && rank > 1) {
    const lanes = rank === 2 ? extents : [...extents, constant(INT, 0, span)];
    return vectorLiteral(numberType("i32", lanes.length), lanes, span);
  }
  return (
    extents[MEASURES.indexOf(what)] ??
    refuse("no-overload", span, `OpenCL has no ${name}(${describeType(nth(args, 0).type)}).`)
  );
}

function coordinateType(rank: number, given: Expr, mayBeFloat: boolean): NumberType {
  const isFloat = given.type.kind === "number" && given.type.scalar.startsWith("f");
  return numberType(isFloat && mayBeFloat ? "f32" : "i32", rank === 3 ? 4 : rank);
}

export function checkImageAccess(
  call: BuiltinCall,
  [verb = "", suffix = ""]: readonly string[],
  compile: CompileFunction,
): Expr {
  const { name, args, span } = call;
  const isRead = verb === "read";
  const hasSampler = isRead && args.length > 2;
  expectArgumentCount(call, isRead && !hasSampler ? 2 : 3);
  const image = useImage(call, args[0]);
  if (image.isReadOnly !== isRead) {
    const access = image.isReadOnly ? "read_only" : "write_only";
    const message = `'${image.name}' is ${access}, so '${name}' cannot ${verb} it.`;
    refuse("image-access", nth(args, 0).span, message);
  }
  const pixel = defined(PIXEL_KINDS.get(suffix));
  const coordinates = coordinateType(image.rank, nth(args, hasSampler ? 2 : 1), hasSampler);
  const types = [
    ...(hasSampler ? [SAMPLER] : []),
    coordinates,
    ...(isRead ? [] : [numberType(pixel.scalar, 4)]),
  ];
  if (hasSampler && lanesOf(nth(args, 1).type) > 1) {
    refuse("type-mismatch", nth(args, 1).span, `'${name}' takes its sampler before the position.`);
  }
  const rest = types.map((type, index) => convertImplicitly(nth(args, index + 1), type));
  const form = isRead ? (hasSampler ? "sample" : "read") : "write";
  const text = imageFunctionText(form, { ...image, builtin: name, pixel, coordinates });
  const callee = compile(text, span);
  const all = [...image.values, ...rest];
  return { kind: "call", type: callee.result, callee, args: all, isPerLane: false, span };
}
