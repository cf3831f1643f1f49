// The validate worker: all that runs the reference or a device. It compiles from the source again,
// so that killing it costs the compile worker nothing.

import type { Settled } from "../src/app/state/store.ts";
import type { OpenDevice } from "../src/driver/arbitrate.ts";
import { check, type Outcome, translateKernels } from "../src/driver/check.ts";
import type { Upload } from "../src/driver/data/upload.ts";
import type { Download } from "../src/driver/download.ts";
import { type QuestionName, type Reply, reply, replyOf } from "../src/driver/inspect/questions.ts";
import { Subject } from "../src/driver/inspect/subject.ts";
import type { Progress, Proposal, SearchRequest } from "../src/driver/tuning/workspace-tuning.ts";
import type { Workspace } from "../src/driver/workspace.ts";
import { DeviceError } from "../src/opencl/device.ts";
import { WebGpu } from "../src/webgpu/webgpu.ts";
import { commonApi } from "./common.ts";
import { frontendFor } from "./frontends.ts";

const webGpu = navigator.gpu && new WebGpu(navigator.gpu);

const openDevice: OpenDevice = async (program) => {
  if (!webGpu) {
    throw new DeviceError(
      isSecureContext
        ? "This browser has no WebGPU."
        : "Browsers offer WebGPU only over HTTPS or on localhost.",
    );
  }
  return webGpu.open(program);
};

let latest: { readonly revision: number; readonly subject: Subject } | undefined;

async function subjectOf({ revision, workspace, uploads }: Settled): Promise<Subject> {
  if (latest?.revision !== revision) {
    const frontend = await frontendFor(workspace.language);
    latest = { revision, subject: new Subject(workspace, frontend, openDevice, uploads) };
  }
  return latest.subject;
}

const PROGRESS_INTERVAL_MS = 300;

/** Quick work is never reported. */
function atIntervals(report: (activity: string) => void): (activity: string) => void {
  let last = performance.now();
  return (activity) => {
    if (performance.now() - last >= PROGRESS_INTERVAL_MS) {
      last = performance.now();
      report(activity);
    }
  };
}

export const api = {
  ...commonApi,

  translateKernels,

  async check(workspace: Workspace): Promise<Outcome> {
    const frontend = await frontendFor(workspace.language);
    const outcome = await check(workspace, frontend, openDevice);
    // If the device was lost on the way, that was the simulator's verdict. A new one gets one try.
    return (await webGpu?.forgetIfLost()) ? check(workspace, frontend, openDevice) : outcome;
  },

  async ask(
    settled: Settled,
    name: QuestionName,
    argument: unknown,
    report?: (activity: string) => void,
  ): Promise<Reply<unknown>> {
    const subject = await subjectOf(settled);
    subject.onProgress = atIntervals((activity) => report?.(activity));
    return reply(subject, name, argument);
  },

  async readUpload(file: File): Promise<Reply<Upload>> {
    return (await import("./uploads.ts")).readFile(file);
  },

  async propose(workspace: Workspace): Promise<Reply<Proposal>> {
    const { propose } = await import("../src/driver/tuning/workspace-tuning.ts");
    return replyOf(async () => propose(workspace, await frontendFor(workspace.language)));
  },

  async search(request: SearchRequest, report: (progress: Progress) => void): Promise<Reply<void>> {
    const { search } = await import("../src/driver/tuning/workspace-tuning.ts");
    const frontend = await frontendFor(request.workspace.language);
    return replyOf(() => search(request, frontend, openDevice, report));
  },

  async download(workspace: Workspace): Promise<Download> {
    const { prepareDownload } = await import("../src/driver/download.ts");
    return prepareDownload(workspace, await frontendFor(workspace.language));
  },
};

export type ValidateApi = typeof api;
