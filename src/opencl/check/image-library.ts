// The text of the image built-ins, after section 8 of OpenCL 1.2. What that leaves undefined is
// reported as a fault.

import type { ScalarType } from "../../ir/type.ts";
import { CHANNEL_TYPES } from "../image.ts";
import { describeType, type NumberType, numberType } from "../types.ts";

/** What the suffix of a built-in says: the type of its values, and the pixels that it fits. */
interface PixelKind {
  readonly scalar: ScalarType;
  readonly stored: readonly ScalarType[];
}

export const PIXEL_KINDS: ReadonlyMap<string, PixelKind> = new Map<string, PixelKind>([
  ["f", { scalar: "f32", stored: ["f32"] }],
  ["i", { scalar: "i32", stored: ["i8", "i16", "i32"] }],
  ["ui", { scalar: "u32", stored: ["u8", "u16", "u32"] }],
]);

interface Access {
  readonly builtin: string;
  /** The image's. */
  readonly name: string;
  readonly rank: number;
  readonly pixel: PixelKind;
  readonly coordinates: NumberType;
}

const ADDRESSING = "(sampler & 14)";

function spell(scalar: ScalarType, lanes = 1): string {
  return describeType(numberType(scalar, lanes));
}

function eachAxis({ rank }: Access, glue: string, text: (axis: string) => string): string {
  return ["x", "y", "z"].slice(0, rank).map(text).join(glue);
}

function fields(access: Access, type = ""): string {
  const extents = eachAxis(access, ", ", (axis) => `${type}${axis}_extent`);
  const strides = eachAxis(access, ", ", (axis) => `${type}${axis}_stride`);
  return `${type}format, ${extents}, ${strides}`;
}

function coordinate({ rank }: Access, axis: string): string {
  return rank === 1 ? "at" : `at.${axis}`;
}

function hasFormat(type: ScalarType): string {
  return `format == ${CHANNEL_TYPES.get(type)?.code}`;
}

function checkFormat({ builtin, name, pixel }: Access, leave: string): string {
  const names = [...CHANNEL_TYPES.keys()].map((type) => `${hasFormat(type)} ? "${spell(type)}" :`);
  return `if (!(${pixel.stored.map(hasFormat).join(" || ")})) {
    __image_misuse("calls ${builtin} on ${name}, whose pixels are %s.", ${names.join(" ")} "");
    ${leave};
  }`;
}

/** Leaves `index` as the pixel's place in memory. `leave` runs for a pixel outside the image. */
function locatePixel(access: Access, verb: string, isFault: string, leave: string): string {
  const list = (text: (axis: string) => string): string => eachAxis(access, ", ", text);
  const [point, size] = [list(() => "%d"), eachAxis(access, " x ", () => "%d")];
  return `if (${eachAxis(access, " || ", (a) => `${a} < 0 || ${a} >= ${a}_extent`)}) {
    if (${isFault}) __out_of_bounds(
      "${verb} ${access.name} at (${point}), outside the ${size} pixels of that image.",
      ${list((axis) => axis)}, ${list((axis) => `${axis}_extent`)});
    ${leave};
  }
  int index = ${eachAxis(access, " + ", (axis) => `${axis} * ${axis}_stride`)};`;
}

function pixelFunction(access: Access): string {
  const { scalar, stored } = access.pixel;
  const loads = stored.map(
    (type) => `if (${hasFormat(type)}) return ((global const ${spell(type)} *)pixels)[index];`,
  );
  return `${spell(scalar)} pixel(global const void *pixels, ${fields(access, "int ")},
      bool has_border, ${eachAxis(access, ", ", (axis) => `int ${axis}`)}) {
    ${locatePixel(access, "reads", "!has_border", "return 0")}
    ${loads.join("\n")}
    return 0;
  }`;
}

function readFunction(access: Access, sampler: string, body: string): string {
  const { builtin, pixel, coordinates } = access;
  const result = spell(pixel.scalar, 4);
  return `${result} ${builtin}(global const void *pixels, ${fields(access, "int ")},
      ${sampler} ${describeType(coordinates)} at) {
    ${checkFormat(access, "return 0")}
    ${spell(pixel.scalar)} value = 0;
    ${body}
    return (${result})(value, 0, 0, 1);
  }`;
}

const SAMPLING = `
  float position(uint sampler, float s, int extent) {
    if (${ADDRESSING} == CLK_ADDRESS_REPEAT) s -= floor(s);
    if (${ADDRESSING} == CLK_ADDRESS_MIRRORED_REPEAT) s = fabs(s - 2 * rint(0.5f * s));
    return sampler & CLK_NORMALIZED_COORDS_TRUE ? s * extent : s;
  }
  int address(uint sampler, int i, int extent) {
    if (${ADDRESSING} == CLK_ADDRESS_REPEAT) return (i + extent) % extent;
    if (${ADDRESSING} == CLK_ADDRESS_NONE || ${ADDRESSING} == CLK_ADDRESS_CLAMP) return i;
    return clamp(i, 0, extent - 1);
  }`;

function fetch(access: Access, index: (axis: string) => string): string {
  const indices = eachAxis(access, ", ", (a) => `address(sampler, ${index(a)}, ${a}_extent)`);
  return `pixel(pixels, ${fields(access)}, ${ADDRESSING} == CLK_ADDRESS_CLAMP, ${indices})`;
}

/** A neighbour that has no weight is not read, so it may lie outside the image. */
function interpolate(access: Access): string {
  const step = (axis: string): string => `(corner >> ${"xyz".indexOf(axis)} & 1)`;
  const fraction = (axis: string): string => `(${axis} - 0.5f - floor(${axis} - 0.5f))`;
  const share = (a: string): string => `(${step(a)} ? ${fraction(a)} : 1 - ${fraction(a)})`;
  return `for (int corner = 0; corner < ${2 ** access.rank}; corner++) {
    float weight = ${eachAxis(access, " * ", share)};
    if (weight != 0) {
      value += weight * ${fetch(access, (axis) => `(int)floor(${axis} - 0.5f) + ${step(axis)}`)};
    }
  }`;
}

function sample(access: Access): string {
  const { builtin, name, pixel, coordinates } = access;
  const forbid = (test: string, what: string): string =>
    `if (${test}) __image_misuse("calls ${builtin} on ${name} with ${what}, which is undefined.");`;
  const [isLinear, isNormalized] = ["sampler & CLK_FILTER_LINEAR", "sampler & 1"];
  const repeats = `${ADDRESSING} >= CLK_ADDRESS_REPEAT`;
  const check = forbid(`${repeats} && !(${isNormalized})`, "a sampler that repeats whole pixels");
  if (coordinates.scalar === "i32") {
    return `${check}
      ${forbid(`${isLinear} || ${isNormalized}`, "an int position and a sampler for floats")}
      value = ${fetch(access, (axis) => coordinate(access, axis))};`;
  }
  const place = (axis: string): string =>
    `float ${axis} = position(sampler, ${coordinate(access, axis)}, ${axis}_extent);`;
  const linear = pixel.scalar === "f32" ? interpolate(access) : forbid("1", "CLK_FILTER_LINEAR");
  return `${check}
    ${eachAxis(access, "\n", place)}
    if (${isLinear}) { ${linear} }
    else value = ${fetch(access, (axis) => `(int)floor(${axis})`)};`;
}

function writeFunction(access: Access): string {
  const { builtin, pixel, coordinates } = access;
  const stores = pixel.stored.map((type) => {
    const value = type === pixel.scalar ? "value.x" : `convert_${spell(type)}_sat(value.x)`;
    return `if (${hasFormat(type)}) ((global ${spell(type)} *)pixels)[index] = ${value};`;
  });
  return `void ${builtin}(global void *pixels, ${fields(access, "int ")},
      ${describeType(coordinates)} at, ${spell(pixel.scalar, 4)} value) {
    ${checkFormat(access, "return")}
    ${eachAxis(access, "\n", (axis) => `int ${axis} = ${coordinate(access, axis)};`)}
    ${locatePixel(access, "writes", "1", "return")}
    ${stores.join("\n")}
  }`;
}

/** The last function is the built-in. It takes the pixels, the image's fields, and then the rest. */
export function imageFunctionText(form: "read" | "sample" | "write", access: Access): string {
  if (form === "write") {
    return writeFunction(access);
  }
  if (form === "sample") {
    return SAMPLING + pixelFunction(access) + readFunction(access, "uint sampler,", sample(access));
  }
  const indices = eachAxis(access, ", ", (axis) => coordinate(access, axis));
  const body = `value = pixel(pixels, ${fields(access)}, false, ${indices});`;
  return pixelFunction(access) + readFunction(access, "", body);
}
