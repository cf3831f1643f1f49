// What the page's panels ask about: one workspace, with all that has been worked out from it so
// far. Each part is computed when it is first needed, and then kept.

import { emitKernels } from "../../emit/kernels.ts";
import type { Frontend } from "../../frontend/frontend.ts";
import { defined } from "../../ir/assert.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import { listingText } from "../../ir/listing.ts";
import { compileKernels } from "../../opencl/compile.ts";
import type { Program } from "../../opencl/tree.ts";
import type { Observer } from "../../simulator/observe/observer.ts";
import { Simulator, type SimulatorOptions } from "../../simulator/simulator.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { EDITED_LOOP_LIMIT, type OpenDevice } from "../arbitrate.ts";
import type { Uploads } from "../data/upload.ts";
import { isError } from "../evaluate.ts";
import { type Rebuilt, rebuild } from "../rebuild.ts";
import type { Workspace } from "../workspace.ts";

function rebuiltOf({ workspace, frontend }: Subject): Rebuilt {
  return rebuild(workspace, frontend);
}

function kernelsOf({ workspace, rebuilt }: Subject): string {
  return workspace.kernels ?? listingText(emitKernels(rebuilt.module));
}

function programOf({ kernels }: Subject): Program {
  const { program, diagnostics } = compileKernels(kernels);
  if (!program) {
    throw new DiagnosticError(defined(diagnostics.find(isError)));
  }
  return program;
}

function problemOf({ rebuilt }: Subject): Problem {
  return chooseProblem(rebuilt.pipeline, rebuilt.module, rebuilt.given);
}

export class Subject {
  readonly workspace: Workspace;
  readonly frontend: Frontend;
  readonly openDevice: OpenDevice;
  /** The user's own data, which is for pictures and never for the verdict. */
  readonly uploads: Uploads;
  /** Is told what long work is doing, in a few words, and perhaps very often. */
  onProgress: (activity: string) => void = () => undefined;
  readonly #results = new Map<unknown, unknown>();

  constructor(
    workspace: Workspace,
    frontend: Frontend,
    openDevice: OpenDevice,
    uploads: Uploads = new Map(),
  ) {
    this.workspace = workspace;
    this.frontend = frontend;
    this.openDevice = openDevice;
    this.uploads = uploads;
  }

  /** Calls `compute` the first time only, so it must be the same function each time. */
  once<Result>(compute: (subject: Subject) => Result): Result {
    if (!this.#results.has(compute)) {
      this.#results.set(compute, compute(this));
    }
    return this.#results.get(compute) as Result;
  }

  get rebuilt(): Rebuilt {
    return this.once(rebuiltOf);
  }

  /** The text of the kernels: the user's edit, if there is one. */
  get kernels(): string {
    return this.once(kernelsOf);
  }

  get program(): Program {
    return this.once(programOf);
  }

  /** The sizes and data that the verdict is about. */
  get problem(): Problem {
    return this.once(problemOf);
  }

  get simulatorOptions(): SimulatorOptions {
    const names = this.program.kernels.map(({ name }) => name);
    return {
      // An edited kernel may never end, and is stopped sooner.
      loopLimit: this.workspace.kernels === undefined ? undefined : EDITED_LOOP_LIMIT,
      onGroup: (kernel, group, groups) => {
        const place = `kernel ${names.indexOf(kernel) + 1} of ${names.length}`;
        this.onProgress(`Simulating ${kernel} (${place}), work-group ${group + 1} of ${groups}`);
      },
    };
  }

  newSimulator(observer?: Observer): Simulator {
    return new Simulator(this.program, { ...this.simulatorOptions, observer });
  }
}
