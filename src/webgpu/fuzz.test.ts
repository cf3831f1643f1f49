// Damaged kernels give diagnostics or valid WGSL, and never an exception.

import { afterAll, expect, test } from "vitest";
import { listingText } from "../ir/listing.ts";
import { compileKernels } from "../opencl/compile.ts";
import { DeviceError } from "../opencl/device.ts";
import { Random } from "../opencl/testing/random.ts";
import { sampleFiles } from "../opencl/testing/samples.ts";
import type { Program } from "../opencl/tree.ts";
import { tokenize } from "../preprocessor/tokens.ts";
import { translateKernel, typicalShape } from "../wgsl/translate.ts";
import { NODE_GPU } from "./testing/node-gpu.ts";

const ROUNDS = 200;

const device = await (await NODE_GPU.requestAdapter()).requestDevice();
afterAll(() => device.destroy());

/** A swap for a token of the same kind often leaves a program that still compiles. */
function damage(source: string, random: Random): { text: string; at: number } {
  const tokens = tokenize({ text: source, file: 0 });
  const { span, kind } = random.pick(tokens);
  const nearby = tokens.filter((token) => Math.abs(token.span.start - span.start) < 400);
  const similar = `${random.pick(nearby.filter((token) => token.kind === kind)).text} `;
  const [before, after] = [source.slice(0, span.start), source.slice(span.end)];
  const text = random.pick([
    source.slice(0, span.start + random.below(3)),
    before + after,
    before + random.pick(tokens).text + source.slice(span.start),
    ...Array(4).fill(before + similar + after),
  ]);
  return { text, at: span.start };
}

/** The errors in the WGSL of the kernel that was damaged. */
async function shaderErrors(program: Program, at: number): Promise<string[]> {
  const kernel = program.kernels.findLast(({ span }) => span.start <= at);
  if (kernel === undefined) {
    return [];
  }
  try {
    const code = listingText(translateKernel(program, kernel, typicalShape(kernel)).listing);
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    return messages.filter(({ type }) => type === "error").map(({ message }) => message);
  } catch (error) {
    return error instanceof DeviceError ? [] : [error.stack];
  }
}

test.each(sampleFiles())("$name", async ({ source }) => {
  const random = new Random(7);
  let survivors = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { text, at } = damage(source, random);
    const { program, diagnostics } = compileKernels(text);
    const context = text.slice(Math.max(0, at - 60), at + 60);
    expect(diagnostics.length > 0, context).toBe(program === undefined);
    for (const { span } of diagnostics) {
      expect(span.start <= span.end && span.end <= text.length, context).toBe(true);
    }
    if (program !== undefined) {
      survivors++;
      expect.soft(await shaderErrors(program, at), context).toEqual([]);
    }
  }
  expect(survivors).toBeGreaterThan(ROUNDS / 20);
});
