// The Tune panel's state. A search goes on while the panel is closed.

import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { ValidateApi } from "../../../workers/validate.ts";
import type { Progress, Proposal } from "../../driver/tuning/workspace-tuning.ts";
import type { Workspace } from "../../driver/workspace.ts";
import type { SourceFile } from "../../ir/source.ts";
import { shownWorkspace, validatorLane } from "./engine.ts";
import { filesOf } from "./files.ts";
import { edit } from "./session.ts";
import { useStore } from "./store.ts";

/** The last candidate must still end within a worker's limit. */
const SEARCH_MS = 45_000;

interface Tuning {
  /** The files that the proposal would replace. */
  readonly base?: readonly SourceFile[];
  readonly proposal?: Proposal;
  readonly progress: readonly Progress[];
  readonly activity?: "scheduling" | "searching";
  readonly obstacle?: string;
}

export const useTuning = create<Tuning>(() => ({ progress: [] }));

const lane = validatorLane();

type Work = (
  api: Remote<ValidateApi>,
  workspace: Workspace,
  isCurrent: () => boolean,
) => Promise<Partial<Tuning>>;

function start(activity: Tuning["activity"], work: Work): void {
  const workspace = shownWorkspace();
  lane.stop();
  useTuning.setState({ base: filesOf(workspace), progress: [], activity }, true);
  lane.submit({
    language: workspace.language,
    async run(api, isCurrent) {
      const result = await work(api, workspace, isCurrent);
      if (isCurrent()) {
        useTuning.setState({ ...result, activity: undefined });
      }
    },
    fail: (obstacle) => useTuning.setState({ obstacle, activity: undefined }),
  });
}

export function proposeSchedule(): void {
  start("scheduling", async (api, workspace) => {
    const { answer, obstacle } = await api.propose(workspace);
    return { proposal: answer, obstacle };
  });
}

function record(latest: Progress): void {
  useTuning.setState(({ progress, proposal }) => ({
    progress: [...progress, latest],
    proposal: latest.isBest ? { files: latest.trial.files, notes: [] } : proposal,
  }));
}

export function startSearch(side: number): void {
  start("searching", async (api, workspace, isCurrent) => {
    const report = (latest: Progress): void => {
      if (isCurrent()) {
        record(latest);
      }
    };
    const { obstacle } = await api.search({ workspace, side, budgetMs: SEARCH_MS }, proxy(report));
    return { obstacle };
  });
}

export function stopSearch(): void {
  lane.stop();
  useTuning.setState({ activity: undefined });
}

/** Files that the program never includes are not among those proposed, and stay as they are. */
export function showsFiles(workspace: Workspace, files: readonly SourceFile[]): boolean {
  const current = filesOf(workspace);
  return files.every(
    ({ name, text }) => (current.find((file) => file.name === name)?.text ?? text) === text,
  );
}

/** The editor takes it as one step of its history. */
export function putFiles([main, ...others]: readonly SourceFile[]): void {
  const { headers } = useStore.getState().workspace;
  edit({
    source: main?.text,
    headers: headers?.map((header) => others.find(({ name }) => name === header.name) ?? header),
    offload: undefined,
  });
}
