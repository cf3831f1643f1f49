// The hand-written kernels in kernels/, each with a launch on random data.
//
// A kernel follows a comment such as `// launch 4x2 of 16x8`: its groups, then their size. Every
// buffer has BUFFER_LENGTH random elements, every scalar is 37, and every local pointer has 4 KiB.
// An image has as many pixels, of the type that ends its name: `from_u8`.

import { readdirSync, readFileSync } from "node:fs";
import { denseShape } from "../../validate/problem/shapes.ts";
import { declaredParameters } from "../image.ts";
import type { Variable } from "../tree.ts";
import { imageRankOf } from "../types.ts";
import { Random } from "./random.ts";
import { compileOrThrow, type Job } from "./run.ts";

export interface SampleFile {
  readonly name: string;
  readonly source: string;
  readonly jobs: readonly Job[];
}

const FOLDER = new URL("kernels/", import.meta.url);
const BUFFER_LENGTH = 8192;
const IMAGE_EXTENTS = { 1: [8192], 2: [128, 64], 3: [32, 16, 16] };

function dimensions(text: string): number[] {
  return [...text.split("x").map(Number), 1, 1].slice(0, 3);
}

function argumentFor({ name, type }: Variable, random: Random): Job["args"][number] {
  const extents = IMAGE_EXTENTS[imageRankOf(type)];
  if (extents !== undefined) {
    return { ...random.data(name.split("_").at(-1), BUFFER_LENGTH), dims: denseShape(extents) };
  }
  if (type.kind === "number") {
    return { kind: "scalar", type: type.scalar, value: type.scalar.endsWith("64") ? 37n : 37 };
  }
  if (type.kind !== "pointer" || type.space === "local") {
    return { kind: "local", bytes: 4096 };
  }
  return random.data(type.target.kind === "number" ? type.target.scalar : "u32", BUFFER_LENGTH);
}

export function sampleFiles(): SampleFile[] {
  return readdirSync(FOLDER).map((name) => {
    const source = readFileSync(new URL(name, FOLDER), "utf8");
    const random = new Random(1);
    const jobs = compileOrThrow(source).kernels.map((kernel) => {
      const comments = [...source.slice(0, kernel.span.start).matchAll(/launch (\S+) of (\S+)/g)];
      const [groups, groupSize] = comments[comments.length - 1].slice(1).map(dimensions);
      const args = declaredParameters(kernel).map((parameter) => argumentFor(parameter, random));
      return { kernel: kernel.name, groups, groupSize, args };
    });
    return { name, source, jobs };
  });
}
