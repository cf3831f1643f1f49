// Compiles the inputs that pass a limit, and prints each refusal as a line of JSON. It is a program
// of its own, so that it can run under a memory cap.
// Arguments: the steps that endless programs get, then the first case and the end of the cases.

import { frontendFor } from "../../../frontend/testing/capture.ts";
import { type Diagnostic, DiagnosticError } from "../../../ir/diagnostic.ts";
import { describeLimit, isLimit, LIMITS } from "../../../ir/limits.ts";
import { positionAt } from "../../../ir/source.ts";
import { lower } from "../../../lower/lower.ts";
import { compileKernels } from "../../../opencl/compile.ts";
import { selectPipeline } from "../../evaluate.ts";
import { programOf } from "../../workspace-program.ts";
import { EXCESSES, type Excess } from "./cases.ts";

const FRONTENDS = { cpp: await frontendFor("cpp"), python: await frontendFor("python") };

function diagnose({ language, text }: Excess, stepLimit: number): readonly Diagnostic[] {
  if (language === "opencl") {
    return compileKernels(text).diagnostics;
  }
  const program = programOf({ language, source: text }, FRONTENDS[language], () => undefined);
  const { pipeline, diagnostics } = selectPipeline({ ...program, stepLimit });
  try {
    if (pipeline && !diagnostics.some(isLimit)) {
      lower(pipeline, { target: "opencl", offload: "none" });
    }
    return diagnostics;
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return [error.diagnostic];
    }
    throw error;
  }
}

const [steps, first, end] = process.argv.slice(2).map(Number);

for (const excess of EXCESSES.slice(first, end)) {
  const { language, name, text, limit } = excess;
  const isEndless = limit === "steps";
  const before = process.cpuUsage();
  const refusal = diagnose(excess, isEndless ? steps : LIMITS.steps.most).at(-1);
  const { user, system } = process.cpuUsage(before);
  const isRight =
    refusal?.message.includes(describeLimit(limit, isEndless ? steps : undefined)) === true &&
    positionAt(text, refusal.span.start).line === text.split("\n").length;
  const seconds = (user + system) / 1e6;
  const megabytes = process.resourceUsage().maxRSS / 1024;
  console.log(
    JSON.stringify({ language, name, isRight, message: refusal?.message, seconds, megabytes }),
  );
}
