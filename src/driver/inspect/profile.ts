// One run of the kernels on the simulator, with its counters and all that the host asked of it.

import { type KernelProfile, Profiler } from "../../simulator/observe/profiler.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { countElements } from "../../validate/arrays.ts";
import type { TraceEvent } from "../../validate/runner/device-session.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { EDITED_LOOP_LIMIT, smallVersionOf } from "../arbitrate.ts";
import { describeProblem } from "../check.ts";
import type { Subject } from "./subject.ts";

export interface Profile {
  /** The buffers' sizes and the parameters' values: the verdict's, unless those are too large. */
  readonly problem: readonly string[];
  /** In all output buffers together. */
  readonly outputElements: number;
  /** Those that ran, in the order of their first launches. */
  readonly kernels: readonly KernelProfile[];
  readonly trace: readonly TraceEvent[];
}

async function simulate(subject: Subject): Promise<Profile> {
  const { rebuilt, program, kernels, workspace } = subject;
  const problem = smallVersionOf(subject.problem, rebuilt);
  const observer = new Profiler();
  const loopLimit = workspace.kernels === undefined ? undefined : EDITED_LOOP_LIMIT;
  const simulator = new Simulator(program, { observer, loopLimit });
  const { trace } = await runOnDevice(rebuilt.module, problem, simulator);
  const sizes = [...problem.outputs.values()].map(countElements);
  return {
    problem: describeProblem(problem),
    outputElements: sizes.reduce((total, size) => total + size, 0),
    kernels: observer.profiles(kernels),
    trace,
  };
}

export function profile(subject: Subject): Promise<Profile> {
  return subject.once(simulate);
}
