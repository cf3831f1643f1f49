// Keeps the store's results in step with its workspace. All the work happens in workers.

import { proxy } from "comlink";
import { shallow } from "zustand/shallow";
import type { CompileApi } from "../../../workers/compile.ts";
import type { ValidateApi } from "../../../workers/validate.ts";
import type { Outcome } from "../../driver/check.ts";
import type { Controls } from "../../driver/data/controls.ts";
import type { Uploads } from "../../driver/data/upload.ts";
import type { Report } from "../../driver/report.ts";
import type { Workspace } from "../../driver/workspace.ts";
import { listingText } from "../../ir/listing.ts";
import { hasError, withoutStandIn } from "./cut-short.ts";
import { saveFile } from "./save-file.ts";
import { filterByName } from "./settings.ts";
import { complain, storeReaches, useStore } from "./store.ts";
import { startThread } from "./threads.ts";
import { WorkerLane } from "./worker-lane.ts";

const LIMIT_MS = 60_000;
/** Validating takes every core of a machine without a GPU, so it waits for a pause in typing. */
const PAUSE_MS = 150;

/** A quick program ends within this time, and then the console does not blink. */
const PREVIEW_DELAY_MS = 50;
/** After compiling for this long, the output on the screen is marked as stale. */
const STALE_MS = 1000;
/** The compiler's first few runs take several times as long as the later ones. */
const REHEARSALS = 8;
const REHEARSAL_DELAY_MS = 300;

const compiler = new WorkerLane<CompileApi>({
  spawn: (onCrash) => startThread("compile", onCrash),
  patienceMs: 1000,
  limitMs: LIMIT_MS,
});

export function validatorLane(): WorkerLane<ValidateApi> {
  return new WorkerLane({
    spawn: (onCrash) => startThread("validate", onCrash),
    patienceMs: 3000,
    limitMs: LIMIT_MS,
  });
}

const validator = validatorLane();
const downloader = validatorLane();
let pause: ReturnType<typeof setTimeout> | undefined;
let staleness: ReturnType<typeof setTimeout> | undefined;
let compileMs = Infinity;
let revision = 0;
/** The last report of a whole run without errors, and which opening of work it is about. */
let lastGood: { report: Report; opening: number } | undefined;

function showOutcome(outcome: Outcome): void {
  useStore.setState({ outcome, mismatch: outcome.mismatch });
}

function conclude(verdict: Outcome["verdict"], summary: string): void {
  showOutcome({ verdict, summary, diagnostics: [] });
}

/** Where a program marks several pipelines, the other Params and sizes are for another one. */
function ownSettings({ params, extents }: Workspace, controls: Controls): Partial<Workspace> {
  const names = new Set([
    ...controls.params.map(({ name }) => name),
    ...controls.sizes.flatMap(({ name, buffers }) => [name, ...buffers]),
  ]);
  const isOwn = (name: string): boolean => names.has(name);
  return { params: filterByName(params, isOwn), extents: filterByName(extents, isOwn) };
}

/** The workspace with the shown pipeline named, so that its program need not run past it. */
export function shownWorkspace(): Workspace {
  const { workspace, report, isCompiling } = useStore.getState();
  if (isCompiling) {
    return workspace;
  }
  const hasSeveral = workspace.pipeline !== undefined || (report?.pipelines.length ?? 0) > 1;
  const controls = hasSeveral ? report?.generated?.controls : undefined;
  return {
    ...workspace,
    ...(controls && ownSettings(workspace, controls)),
    pipeline: report?.chosen,
  };
}

function settle(workspace: Workspace): void {
  useStore.setState(({ uploads }) => ({ settled: { revision: ++revision, workspace, uploads } }));
}

function validate(kernels: string): void {
  const workspace = shownWorkspace();
  settle(workspace);
  validator.submit({
    language: workspace.language,
    async run(api, isCurrent) {
      const wgsl = await api.translateKernels(kernels);
      if (!isCurrent()) {
        return;
      }
      useStore.setState({ wgsl });
      const outcome = await api.check(workspace);
      if (isCurrent()) {
        showOutcome(outcome);
      }
    },
    fail: (reason) => conclude("inconclusive", `Validation did not finish. ${reason}`),
  });
}

function forgetVerdict(): void {
  clearTimeout(pause);
  validator.cancel();
  useStore.setState({ outcome: undefined, settled: undefined });
}

function renewVerdict(): void {
  forgetVerdict();
  const { workspace, generated, isStale } = useStore.getState();
  if (generated && !isStale) {
    pause = setTimeout(validate, PAUSE_MS, workspace.kernels ?? listingText(generated.kernels));
  } else {
    conclude("error", "The pipeline does not compile.");
  }
}

function accept(given: Report): void {
  clearTimeout(staleness);
  staleness = undefined;
  const before = useStore.getState();
  const opening = before.openings;
  const earlier = lastGood?.opening === opening ? lastGood.report : undefined;
  const report = withoutStandIn(given, before.workspace.pipeline, earlier);
  if (report.generated && report.exitStatus !== undefined && !hasError(report)) {
    lastGood = { report, opening };
  }
  const generated = report.generated ?? before.generated;
  useStore.setState({ report, generated, isCompiling: false, isStale: !report.generated });
  // A running program reports again, often about the same pipeline.
  if (before.isCompiling || before.report?.chosen !== report.chosen) {
    renewVerdict();
  }
}

function abandon(reason: string): void {
  const { report, isCompiling } = useStore.getState();
  if (report && !isCompiling) {
    const notice = { stream: "stderr", text: `\n[${reason}]\n` } as const;
    accept({ ...report, console: [...report.console, notice], exitStatus: 1 });
  } else {
    useStore.setState({ report: undefined, isCompiling: false, isStale: true });
    conclude("error", `Compiling did not finish. ${reason}`);
  }
}

function markStaleIfCompiling(): void {
  staleness = undefined;
  useStore.setState(({ isCompiling, isStale }) => ({ isStale: isStale || isCompiling }));
}

function compile(workspace: Workspace): void {
  forgetVerdict();
  useStore.setState({ isCompiling: true });
  compiler.submit({
    language: workspace.language,
    async run(api, isCurrent) {
      staleness ??= setTimeout(markStaleIfCompiling, STALE_MS);
      const receive = (report: Report): void => {
        if (isCurrent()) {
          accept(report);
        }
      };
      const preview = (report: Report): void => void setTimeout(receive, PREVIEW_DELAY_MS, report);
      const start = performance.now();
      receive(await api.compile(workspace, proxy(preview)));
      compileMs = performance.now() - start;
    },
    fail: abandon,
  });
}

/** Makes the first keystroke as quick as the rest, if the page is idle after its first verdict. */
async function warmUp(workspace: Workspace): Promise<void> {
  await storeReaches(({ outcome }) => outcome !== undefined);
  await new Promise((resolve) => setTimeout(resolve, REHEARSAL_DELAY_MS));
  if (useStore.getState().workspace !== workspace || compileMs > STALE_MS) {
    return;
  }
  compiler.submit({
    language: workspace.language,
    async run(api, isCurrent) {
      for (let count = 0; count < REHEARSALS && isCurrent(); count++) {
        await api.rehearse(workspace);
      }
    },
    fail: () => undefined,
  });
}

function differOnlyInKernels(a: Workspace, b: Workspace): boolean {
  const blank = { kernels: "", kernelsBase: "" };
  return shallow({ ...a, ...blank }, { ...b, ...blank });
}

/** The panels follow. The verdict does not depend on it. */
export function setUploads(uploads: Uploads): void {
  useStore.setState({ uploads });
  const { settled } = useStore.getState();
  if (settled) {
    settle(settled.workspace);
  }
}

export function startEngine(): void {
  const first = useStore.getState().workspace;
  compile(first);
  void warmUp(first);
  useStore.subscribe(({ workspace, isCompiling }, before) => {
    if (workspace === before.workspace) {
      return;
    }
    if (!isCompiling && differOnlyInKernels(workspace, before.workspace)) {
      renewVerdict();
    } else {
      compile(workspace);
    }
  });
}

export function download(): void {
  const workspace = shownWorkspace();
  const finish = (message: string | undefined): void => {
    useStore.setState({ isDownloading: false });
    if (message) {
      complain(message);
    }
  };
  useStore.setState({ isDownloading: true });
  downloader.submit({
    language: workspace.language,
    async run(api) {
      const { file, message } = await api.download(workspace);
      if (file) {
        saveFile(file.name, file.zip, "application/zip");
      }
      finish(message);
    },
    fail: (reason) => finish(`The download did not finish. ${reason}`),
  });
}
