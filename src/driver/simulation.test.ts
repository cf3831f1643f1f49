import { expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { lower } from "../lower/lower.ts";
import { compileOrThrow } from "../opencl/testing/run.ts";
import { chooseProblem } from "../validate/problem/choose.ts";
import { simulateEdited } from "./simulation.ts";

async function runEdited(terms: number, edit: (text: string) => string) {
  const pipeline = await capturePipeline(
    `Var x, xi; RDom r(0, ${terms}); Func out("out"); out(x) = sum(x + r); out.gpu_tile(x, xi, 8);`,
    { func: "out" },
  );
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const program = compileOrThrow(edit(listingText(emitKernels(module))));
  const problem = chooseProblem(pipeline, module);
  return simulateEdited({ pipeline, module, problem }, program, { loopLimit: 8000 });
}

test("an endless loop in an edit is reported soon", async () => {
  const { summary } = await runEdited(10, (text) => text.replace("for (", "for (;;) {} for ("));
  expect(summary).toMatch(/still in this loop after \d{4} iterations/);
});

test("an edit may loop for as long as the generated kernel does", async () => {
  expect((await runEdited(5000, (text) => `${text}// Mine.`)).verdict).toBe("exact");
});
