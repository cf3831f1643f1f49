// The problem that the page draws. The verdict rests on random data at awkward sizes; this one has
// the user's files, or the program's own data, or a sample picture, at sizes that suit them.

import type { NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import { countElements, rearrange } from "../../validate/arrays.ts";
import { chooseProblem, chooseShapes, type Given } from "../../validate/problem/choose.ts";
import { meetsDemands } from "../../validate/problem/data.ts";
import { fitOutputs } from "../../validate/problem/fit.ts";
import { bufferInputs, type Problem } from "../../validate/problem/problem.ts";
import { Refusal } from "../../validate/refusal.ts";
import type { Rebuilt } from "../rebuild.ts";
import { FileError } from "./npy.ts";
import { sampleArray } from "./pictures.ts";
import { type Fitted, fitUpload, MAX_ELEMENTS, type Uploads } from "./upload.ts";

export interface Scene {
  readonly problem: Problem;
  /** Where each input's values come from, in a few words. */
  readonly origins: ReadonlyMap<string, string>;
  /** What the user gave that is not used, and why. */
  readonly objections: readonly string[];
}

/** Takes on inputs one at a time, for as long as the pipeline has sizes that suit them all. */
class Stagehand {
  readonly objections: string[] = [];
  readonly placed = new Map<string, Fitted>();
  /** On random data. */
  problem: Problem;
  readonly #rebuilt: Rebuilt;
  readonly #given: Given;

  constructor(rebuilt: Rebuilt) {
    this.#rebuilt = rebuilt;
    let given: Given = { ...rebuilt.given, isForShow: true };
    if ((given.extents?.size || given.inputExtents) && this.#isTooLarge(given)) {
      this.objections.push(
        `The page draws up to ${MAX_ELEMENTS} elements of a buffer, so these pictures are smaller than the sizes given.`,
      );
      given = { ...given, extents: undefined, inputExtents: undefined };
    }
    this.problem = chooseProblem(rebuilt.pipeline, rebuilt.module, given);
    this.#given = { ...given, params: this.problem.params };
  }

  /** Gives the reason if it cannot. */
  place(name: string, fitted: Fitted): string | undefined {
    const { pipeline, module } = this.#rebuilt;
    const inputExtents = new Map(this.#given.inputExtents);
    for (const [input, { array }] of [...this.placed, [name, fitted] as const]) {
      inputExtents.set(
        input,
        array.dims.map(({ extent }) => extent),
      );
    }
    try {
      const given = fitOutputs(pipeline, module, { ...this.#given, inputExtents });
      if (this.#isTooLarge(given)) {
        return `a buffer would have more than ${MAX_ELEMENTS} elements`;
      }
      this.problem = chooseProblem(pipeline, module, given);
    } catch (error) {
      if (error instanceof Refusal) {
        return error.message.replace(/\.$/, "");
      }
      throw error;
    }
    this.placed.set(name, fitted);
    return undefined;
  }

  #isTooLarge(given: Given): boolean {
    const shapes = chooseShapes(this.#rebuilt.pipeline, this.#rebuilt.module, given);
    return [...shapes.values()].some((dims) => countElements(dims) > MAX_ELEMENTS);
  }
}

function placeUploads(stagehand: Stagehand, { module }: Rebuilt, uploads: Uploads): void {
  const usual = stagehand.problem.inputs;
  for (const { buffer } of bufferInputs(module)) {
    const upload = uploads.get(buffer.name);
    try {
      const fitted = upload && fitUpload(upload, buffer, defined(usual.get(buffer.name)).dims);
      const reason = fitted && stagehand.place(buffer.name, fitted);
      if (reason !== undefined) {
        stagehand.objections.push(`${upload?.file} does not fit: ${reason}.`);
      }
    } catch (error) {
      if (!(error instanceof FileError)) {
        throw error;
      }
      stagehand.objections.push(`${error.message}.`);
    }
  }
}

function sceneWith({ problem, placed, objections }: Stagehand, usesSamples: boolean): Scene {
  const inputs = new Map<string, NdArray>();
  const origins = new Map<string, string>();
  for (const [position, [name, random]] of [...problem.inputs].entries()) {
    const { type, dims } = random;
    const own = placed.get(name);
    const sample = usesSamples && !own ? sampleArray(type, dims, position) : undefined;
    inputs.set(name, own ? rearrange(own.array, dims) : (sample ?? random));
    origins.set(name, own?.origin ?? (sample ? "sample data" : "random data"));
  }
  return { problem: { ...problem, inputs }, origins, objections };
}

/** Throws a Refusal if the given parameters or sizes are not legal. */
export function chooseScene(rebuilt: Rebuilt, uploads: Uploads): Scene {
  const stagehand = new Stagehand(rebuilt);
  placeUploads(stagehand, rebuilt, uploads);
  for (const { buffer, value } of bufferInputs(rebuilt.module)) {
    if (value && !stagehand.placed.has(buffer.name)) {
      stagehand.place(buffer.name, { array: value, origin: "the program's data" });
    }
  }
  const scene = sceneWith(stagehand, true);
  return meetsDemands(rebuilt.pipeline, scene.problem) ? scene : sceneWith(stagehand, false);
}
