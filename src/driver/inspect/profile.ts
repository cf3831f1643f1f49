// One run of the kernels on the simulator, with its counters and all that the host asked of it.

import { defined } from "../../ir/assert.ts";
import type { KernelLaunch } from "../../opencl/device.ts";
import type { KernelProfile } from "../../simulator/observe/profiler.ts";
import { type Work, WorkProfiler } from "../../simulator/observe/work-profiler.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { countElements } from "../../validate/arrays.ts";
import type { TraceEvent } from "../../validate/runner/device-session.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { smallVersionOf } from "../arbitrate.ts";
import { describeProblem } from "../check.ts";
import { factsOfLaunches, type KernelFacts } from "./kernel-facts.ts";
import type { Subject } from "./subject.ts";

export type KernelCard = KernelProfile & KernelFacts & Work;

export interface Profile {
  /** The buffers' sizes and the parameters' values: the verdict's, unless those are too large. */
  readonly problem: readonly string[];
  /** In all output buffers together. */
  readonly outputElements: number;
  /** Those that ran, in the order of their first launches. */
  readonly kernels: readonly KernelCard[];
  /** The text whose lines they count. */
  readonly text: string;
  readonly trace: readonly TraceEvent[];
}

class LaunchRecorder extends Simulator {
  readonly launches: KernelLaunch[] = [];

  override launch(launch: KernelLaunch): Promise<void> {
    this.launches.push(launch);
    return super.launch(launch);
  }
}

async function simulate(subject: Subject): Promise<Profile> {
  const { rebuilt, program, kernels, simulatorOptions } = subject;
  const problem = smallVersionOf(subject.problem, rebuilt);
  const observer = new WorkProfiler(program);
  const simulator = new LaunchRecorder(program, { ...simulatorOptions, observer });
  const { trace } = await runOnDevice(rebuilt.module, problem, simulator);
  const facts = factsOfLaunches(subject, simulator.launches);
  const cardOf = (counted: KernelProfile): KernelCard => ({
    ...counted,
    ...observer.workOf(counted.kernel),
    ...defined(facts.find(({ kernel }) => kernel === counted.kernel)),
  });
  const sizes = [...problem.outputs.values()].map(countElements);
  return {
    problem: describeProblem(problem),
    outputElements: sizes.reduce((total, size) => total + size, 0),
    kernels: observer.profiles(kernels).map(cardOf),
    text: kernels,
    trace,
  };
}

export function profile(subject: Subject): Promise<Profile> {
  return subject.once(simulate);
}
