// The Tune panel's work, whose results are picks. A search goes on while the panel is closed.

import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { ValidateApi } from "../../../workers/validate.ts";
import type { Progress } from "../../driver/tuning/workspace-tuning.ts";
import type { Workspace } from "../../driver/workspace.ts";
import { defined } from "../../ir/assert.ts";
import type { SourceFile } from "../../ir/source.ts";
import { shownWorkspace, validatorLane } from "./engine.ts";
import { filesOf } from "./files.ts";
import { type Picks, usePicks } from "./picks.ts";
import { edit } from "./session.ts";
import { useStore } from "./store.ts";

/** The last candidate must still end within a worker's limit. */
const SEARCH_MS = 45_000;

interface Tuning {
  readonly activity?: "scheduling" | "searching";
  readonly obstacle?: string;
}

export const useTuning = create<Tuning>(() => ({}));

const lane = validatorLane();

type Results = NonNullable<Picks["tuning"]>;

/** What the latest work has found. Other results in the picks have come with a link. */
let results: Results | undefined;

function publish(latest: Results): void {
  results = latest;
  usePicks.setState({ tuning: latest });
}

usePicks.subscribe(({ tuning }, before) => {
  if (tuning !== before.tuning && tuning !== results) {
    stopSearch();
  }
});

/** Gives the obstacle, if it meets one. */
type Work = (
  api: Remote<ValidateApi>,
  workspace: Workspace,
  isCurrent: () => boolean,
) => Promise<string | undefined>;

function start(activity: Tuning["activity"], work: Work): void {
  const workspace = shownWorkspace();
  lane.stop();
  publish({ base: filesOf(workspace), progress: [] });
  useTuning.setState({ activity }, true);
  lane.submit({
    language: workspace.language,
    async run(api, isCurrent) {
      const obstacle = await work(api, workspace, isCurrent);
      if (isCurrent()) {
        useTuning.setState({ obstacle }, true);
      }
    },
    fail: (obstacle) => useTuning.setState({ obstacle }, true),
  });
}

export function proposeSchedule(): void {
  start("scheduling", async (api, workspace, isCurrent) => {
    const { answer, obstacle } = await api.propose(workspace);
    if (isCurrent()) {
      publish({ ...defined(results), proposal: answer });
    }
    return obstacle;
  });
}

/** Only the best trial's files and notes are kept. */
function record({ trial: { files, notes, ...trial }, ...rest }: Progress): void {
  const { base, proposal, progress } = defined(results);
  publish({
    base,
    proposal: rest.isBest ? { files, notes: notes.map(({ message }) => message) } : proposal,
    progress: [...progress, { trial, ...rest }],
  });
}

export function startSearch(side: number): void {
  start("searching", async (api, workspace, isCurrent) => {
    const report = (latest: Progress): void => {
      if (isCurrent()) {
        record(latest);
      }
    };
    const { obstacle } = await api.search({ workspace, side, budgetMs: SEARCH_MS }, proxy(report));
    return obstacle;
  });
}

export function stopSearch(): void {
  lane.stop();
  useTuning.setState({}, true);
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
