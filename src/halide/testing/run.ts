// Runs small programs for the API's tests. `realize` lowers the schedule and runs it on the host.

import { evaluateSource, type Outcome, type TestOptions } from "../../frontend/testing/capture.ts";
import { lower } from "../../lower/lower.ts";
import { inferInputs } from "../../validate/runner/infer-inputs.ts";
import { realize } from "../../validate/runner/realize.ts";

export function runProgram(source: string, options: TestOptions = {}): Promise<Outcome> {
  return evaluateSource(source, {
    ...options,
    environment: {
      realize(pipeline, outputs, canGrow, _budget, print = () => {}) {
        const { module } = lower(pipeline, { target: "cpu", offload: "none" });
        realize(module, outputs, canGrow, print);
      },
      inferInputs: (pipeline, outputs) =>
        inferInputs(lower(pipeline, { target: "cpu", offload: "none" }).module, outputs),
      ...options.environment,
    },
  });
}

/** What a program prints, without the last newline. Throws its diagnostic if it fails. */
export async function printedBy(source: string, options: TestOptions = {}): Promise<string> {
  const { errors, stdout } = await runProgram(source, options);
  if (errors !== "") {
    throw new Error(errors);
  }
  return stdout.trimEnd();
}

const PRELUDE = `
x, y, u, v = hl.vars("x y u v")
def show(f, n=6):
    result = f.realize([n])
    for b in result if isinstance(result, list) else [result]:
        print(*["%.7g" % b[i] if b.type().is_float() else b[i] for i in range(n)])
`;

/** Runs Python with the Vars `x`, `y`, `u` and `v`, and `show(func, n)` to print values. */
export function python(body: string, options: TestOptions = {}): Promise<string> {
  return printedBy(PRELUDE + body, { language: "python", ...options });
}
