// Lowers a snippet, for tests that look at what lowering made of it.

import { evaluateSource } from "../../frontend/testing/capture.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import { positionAt } from "../../ir/source.ts";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { runReference } from "../../validate/reference/reference.ts";
import { lower } from "../lower.ts";
import { faultsOf } from "./random/run.ts";

const PRELUDE =
  'ImageParam input(Int(16), 2, "input"); Func edge = BoundaryConditions::repeat_edge(input); ' +
  'Var x("x"), y("y"), xi("xi"), yi("yi"), yo("yo"); Func f("f"), g("g"), out("out");';

const OPTIONS = { target: "opencl", offload: "none" };

/** The snippet starts on line 1, and defines `out`. */
export async function lowered(snippet: string, options = {}) {
  const { pipelines, diagnostics } = await evaluateSource(PRELUDE + snippet, { func: "out" });
  const [pipeline] = pipelines;
  if (!pipeline) {
    throw new DiagnosticError(diagnostics.at(-1));
  }
  const result = lower(pipeline, { ...OPTIONS, ...options });
  const { module } = result;
  const ofKind = (block) => (kind) => statementsOf(block).filter((stmt) => stmt.kind === kind);
  return {
    ...result,
    pipeline,
    onHost: ofKind(module.host),
    inKernels: ofKind(module.kernels.flatMap(({ body }) => body)),
    reference: (given) =>
      runReference(pipeline, chooseProblem(pipeline, module, given)).get("out").elements,
    faults: async (given = {}) =>
      faultsOf(pipeline, chooseProblem(pipeline, module, given), { ...OPTIONS, ...options }),
  };
}

export async function refusalOf(snippet: string) {
  const { diagnostic } = await lowered(snippet).then(
    () => ({ diagnostic: { code: "accepted", span: { start: 0 } } }),
    (error) => (error.diagnostic ? error : Promise.reject(error)),
  );
  return { ...diagnostic, line: positionAt(PRELUDE + snippet, diagnostic.span.start).line };
}
