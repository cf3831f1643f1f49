// What the page shows, and how it is kept. Each edit is saved, so opening something else never
// loses work.

import type { Workspace } from "../../driver/workspace.ts";
import { listingText } from "../../ir/listing.ts";
import { hasDraft, removeDraft, saveDraft } from "./drafts.ts";
import { IS_EMBEDDED } from "./embedding.ts";
import { useStore } from "./store.ts";
import { type Opened, rememberTab } from "./tab.ts";
import { restoreView } from "./view.ts";

/** A link in the address bar must describe what the page shows. A frame's link is its identity. */
export function dropLink(): void {
  if (location.hash && !IS_EMBEDDED) {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

/** The draft is gone if another tab has edited it, or if storage refused it before a reload. */
export function keepShownWork(): void {
  const { workspace, draftKey } = useStore.getState();
  if (draftKey !== undefined && !hasDraft(draftKey)) {
    useStore.setState({ draftKey: saveDraft(workspace) });
  }
}

/** Leaves the address bar and the editors' undo history as they are. */
export function switchTo({ workspace, key, view }: Opened): void {
  keepShownWork();
  const isLeavingLesson = useStore.getState().workspace.lesson && !workspace.lesson;
  useStore.setState({ workspace, draftKey: key, openFile: undefined, discarded: undefined });
  if (view) {
    restoreView(view);
  } else if (isLeavingLesson) {
    // The lesson hid some of the panes.
    restoreView({});
  }
  rememberTab();
}

/** Leaves the address bar as it is. */
export function show(opened: Opened): void {
  switchTo(opened);
  useStore.setState(({ openings }) => ({ openings: openings + 1 }));
}

export function open(opened: Opened): void {
  dropLink();
  show(opened);
}

export function deleteDraft(key: string): void {
  removeDraft(key);
  if (useStore.getState().draftKey === key) {
    useStore.setState({ draftKey: undefined });
  }
}

/** Edited kernels remember the text that they began as, which shows when the pipeline moves on. */
function withKernelsBase(workspace: Workspace): Workspace {
  const { generated } = useStore.getState();
  const kernelsBase =
    workspace.kernels === undefined
      ? undefined
      : (workspace.kernelsBase ?? (generated && listingText(generated.kernels)));
  return { ...workspace, kernelsBase };
}

export function edit(change: Partial<Workspace>): void {
  const { workspace: before, draftKey } = useStore.getState();
  const workspace = withKernelsBase({ ...before, ...change });
  dropLink();
  useStore.setState({ workspace, draftKey: saveDraft(workspace, draftKey) });
  if (workspace.target !== before.target) {
    useStore.setState({ kernelsTab: undefined });
  }
  rememberTab();
}
