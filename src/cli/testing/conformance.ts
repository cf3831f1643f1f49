// A conformance case's arguments, and the comparison of its outputs with those that Halide gave.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeNpy } from "../../driver/data/npy.ts";
import type { NdArray } from "../../ir/array.ts";

export function loadNpy(path: string): NdArray {
  return decodeNpy(path, readFileSync(path));
}

/** For `./pipeline` and `offload run`, which then save each output as `PREFIX.NAME.npy`. */
export function runArguments({ folder, inputs = {}, params = {}, outputs }, prefix): string[] {
  return [
    ...Object.entries(inputs).map(([name, file]) => `${name}=${join(folder, file)}`),
    ...Object.entries(params).map(([name, value]) => `${name}=${value}`),
    ...Object.entries(outputs).flatMap(([name, { extents }]) => [
      `${name}=${prefix}.${name}.npy`,
      `--output_extents=${name}:[${extents}]`,
    ]),
  ];
}

/** One sentence for each output that is not within the case's tolerance. */
export function differencesFromHalide(
  { folder, outputs, tolerance },
  outputNamed: (name: string) => NdArray,
): string[] {
  const isClose = (got, want) =>
    got === want ||
    Object.is(got, want) ||
    (Number.isFinite(want) &&
      Math.abs(got - want) <= tolerance.abs + tolerance.rel * Math.abs(want));

  return Object.entries(outputs).flatMap(([name, { file }]) => {
    const [got, want] = [outputNamed(name), loadNpy(join(folder, file))];
    const [gotShape, wantShape] = [got, want].map(({ type, dims }) => JSON.stringify([type, dims]));
    if (gotShape !== wantShape) {
      return `${name} is ${gotShape}, not ${wantShape}`;
    }
    const at = got.elements.findIndex((value, index) => !isClose(value, want.elements[index]));
    return at < 0 ? [] : `${name}[${at}] is ${got.elements[at]}, not ${want.elements[at]}`;
  });
}
