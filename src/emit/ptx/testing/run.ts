// Compiles for CUDA, and runs the PTX on the interpreter.

import { capturePipeline, type TestOptions } from "../../../frontend/testing/capture.ts";
import { listingText } from "../../../ir/listing.ts";
import { lower } from "../../../lower/lower.ts";
import { chooseProblem } from "../../../validate/problem/choose.ts";
import { validate } from "../../../validate/validate.ts";
import { emitPtx } from "../../ptx.ts";
import { PtxInterpreter } from "./interpreter.ts";

export async function compilePtx(source: string, options: TestOptions = {}) {
  const pipeline = await capturePipeline(source, options);
  const { module } = lower(pipeline, { target: "cuda", offload: "none" });
  return { pipeline, module, text: listingText(emitPtx(module)) };
}

/** The verdict against the reference, for outputs of the given extents. */
export async function verdictOf({ pipeline, module, text }, extents: number[]) {
  const given = new Map(module.outputs.map(({ buffer }) => [buffer.name, extents]));
  const problem = chooseProblem(pipeline, module, { extents: given });
  const { verdict, summary } = await validate({
    pipeline,
    module,
    problem,
    device: new PtxInterpreter(text),
  });
  return verdict === "exact" || verdict === "within-rounding" ? verdict : summary;
}
